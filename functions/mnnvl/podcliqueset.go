package mnnvl

import (
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

func podCliqueSetType() krm.Type {
	return krm.Type{APIVersion: "grove.io/v1alpha1", Kind: "PodCliqueSet"}
}

// readSpots returns a set's places, its own first, and the field that holds each one's annotations.
func readSpots(o *krm.Object) (spots []spot, holders []krm.Field) {
	add := func(at place, holder krm.Field) {
		spots, holders = append(spots, spot{at, readMarks(holder.Get("annotations"))}), append(holders, holder)
	}
	add(place{}, o.Get("metadata"))
	for _, list := range []string{scalingGroupList, cliqueList} {
		for _, item := range o.Get("spec", "template", list).Items() {
			if item.Exists() {
				add(place{list, item.Get("name").Text()}, item)
			}
		}
	}
	return spots, holders
}

// readMarks goes by the entries, since a key with a null value is present, and empty to Kubernetes.
func readMarks(annotations krm.Field) marks {
	m := marks{}
	for key, value := range annotations.Entries() {
		if key == autoKey || key == groupKey {
			m[key] = mark{text: value.Text(), bare: value.Exists() && !value.IsString()}
		}
	}
	return m
}

func writeMarks(holder krm.Field, old, now marks) {
	for _, key := range groveKeys {
		_, had := old[key]
		_, has := now[key]
		for other := range now {
			if _, known := old[other]; had && !has && !known {
				holder.Get("annotations").Rename(key, other) // which keeps the line's place and comments
			}
		}
		if had && !has {
			holder.Get("annotations").Delete(key)
		}
	}
	for _, key := range groveKeys {
		if value, has := now[key]; has && value != old[key] {
			holder.Get("annotations", key).Set(krm.Str(value.text))
		}
	}
}

// podCliqueSet applies the rules to one set, and returns its places as they end up.
func (j job) podCliqueSet(o *krm.Object, before *earlier) []spot {
	spots, holders := readSpots(o)
	a := admission{site: j.site, before: before, set: set{name: o.Name(), replicas: o.Get("spec", "replicas").Int(), spots: slices.Clone(spots)}}
	w := j.newWorkload(o)
	sharing := newSharing(j.devices, o)
	scalingGroupOf := map[string]int{}
	for i, s := range spots {
		switch s.list {
		case scalingGroupList:
			for _, name := range holders[i].Get("cliqueNames").Strings() {
				scalingGroupOf[name] = i
			}
		case cliqueList:
			group := scalingGroupOf[s.name]
			shared := sharing.claimsOf(holders[i], holders[group], group > 0)
			w.pods = append(w.pods, j.readPod(w, workload.OfClique(holders[i]), shared))
			a.cliques = append(a.cliques, clique{own: i, scalingGroup: group})
		}
	}

	wired := j.connect(w, j.wantsWiring(w, a.replicas))
	for i, p := range w.pods {
		a.cliques[i].injectable, a.cliques[i].hasChannel = p.Plain, p.own != nil || wired && p.hasGPUs()
	}
	a.admit()
	for i, s := range spots {
		writeMarks(holders[i], s.marks, a.spots[i].marks)
	}
	for _, f := range a.findings {
		j.report(f.severity, holders[f.spot].Get("annotations", f.key).Errorf("%s", f.text))
	}
	for i, c := range a.cliques {
		if p := w.pods[i]; j.site.enabled && !c.hasChannel && !a.optedOut(c) {
			j.warnOfPod(p, c.injectable && a.enrolled(c))
			if p.hasGPUs() && !p.Plain {
				j.Warn(p.spec.Errorf("gets its GPUs only through DRA, so Grove would inject nothing whatever the annotation says; "+
					"ask for %s, or with spec.replicas: 1 annotate the set %s: \"true\"", workload.GPUResource, optInKey))
			}
		}
	}
	return a.spots
}

// wantsWiring reports whether a set is to have a ComputeDomain of ours, because Grove's would miss some of its GPUs.
// All its GPU cliques then join ours, since pods in two domains cannot reach each other.
func (j job) wantsWiring(w *workloadObject, replicas int) bool {
	switch {
	case !j.granted(w):
	case !slices.ContainsFunc(w.pods, func(p pod) bool { return p.hasGPUs() && !p.Plain }):
		j.Note(w.optIn().Errorf("is not needed: no clique gets its GPUs only through DRA, so Grove's own annotation decides"))
	case replicas != 1:
		j.Fail(w.object.Get("spec", "replicas").Errorf("is %d, but %s gives one ComputeDomain where each replica needs its own; "+
			"make it 1, or ask for the GPUs as %s", replicas, optInKey, workload.GPUResource))
	default:
		return true
	}
	return false
}

func (j job) report(severity krm.Severity, err error) {
	var results krm.Results
	results.Add(severity, err)
	j.Report(results)
}
