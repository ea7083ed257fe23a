package hypernode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// checkOwnTerms holds what a workload's author has told a scheduler against the site's tree. Such a job would wait for ever.
func (s *site) checkOwnTerms(w *workloadObject) {
	if s.Scheduler == kueue && (w.Is(volcanoJobType()) || w.Is(podGroupType())) {
		s.call.NotReady(w.Errorf("is one of Volcano's kinds, and the site's scheduler is Kueue; write it as a JobSet, or keep it off this site"))
	}
	if len(s.groups) == 0 {
		return
	}
	if path := topologyPath(w.Object); path != "" && len(w.edits) == 0 && s.Scheduler != kueue {
		s.checkNetworkTopology(w, workloadTarget{w.Object}.field(path))
	}
	for _, p := range w.pods {
		if len(p.edits) == 0 && len(s.levels) > 0 {
			s.checkLevel(p, p.Annotation(requiredKey), true)
			s.checkLevel(p, p.Annotation(preferredKey), false)
		}
	}
}

func (s *site) checkNetworkTopology(w *workloadObject, topology krm.Field) {
	limit := topology.Get("highestTierAllowed")
	highest := limit.Int()
	if name := topology.Get("highestTierName"); name.Text() != "" {
		tiers := tiersOf(s.groups)
		at := slices.IndexFunc(tiers, func(t tier) bool { return t.name == name.Text() })
		if at < 0 || s.Volcano.old {
			s.call.NotReady(name.Errorf("is %q, and no HyperNode of this site has that tierName; %s, or use the annotation %s",
				name.Text(), s.tierNames(tiers), keepKey))
			return
		}
		limit, highest = name, tiers[at].number
	}
	if !limit.Exists() || topology.Get("mode").Text() == "soft" {
		return
	}
	if why := s.misfit(w.gang(), highest, volcano); why != "" {
		s.call.NotReady(limit.Errorf("is %s, and the job fits in no HyperNode up to that tier: %s; make it smaller, or allow a higher tier", limit.Text(), why))
	}
}

func (s *site) tierNames(tiers []tier) string {
	var names []string
	for _, t := range tiers {
		if t.name != "" && !s.Volcano.old {
			names = append(names, t.name)
		}
	}
	if len(names) == 0 {
		return "set highestTierAllowed"
	}
	return "name one of " + diag.List(names)
}

// gang returns the least that Volcano must place at once. With minAvailable, it may leave out the largest pods.
func (w *workloadObject) gang() []demand {
	spare := 0
	if least := w.Get("spec", "minAvailable").Int(); least > 0 {
		spare = -least
		for _, p := range w.pods {
			spare += p.Count()
		}
	}
	demands := demandsOf(w.pods)
	slices.SortFunc(demands, func(a, b demand) int { return cmp.Compare(b.gpus, a.gpus) })
	for i := range demands {
		left := min(max(spare, 0), demands[i].pods)
		demands[i].pods -= left
		spare -= left
	}
	return slices.DeleteFunc(demands, func(d demand) bool { return d.pods == 0 })
}

func (s *site) checkLevel(p pod, annotation krm.Field, required bool) {
	level := annotation.Text()
	if level == "" || level == labels.Hostname {
		return
	}
	tiers := tiersOf(s.groups)
	at := slices.IndexFunc(tiers, func(t tier) bool { return s.levels[t.name] == level })
	if at < 0 {
		s.call.NotReady(annotation.Errorf("is %s, which is no level of this site's Topology; name one of %s, or use the annotation %s",
			level, diag.List(slices.Collect(maps.Values(s.levels))), keepKey))
		return
	}
	if why := s.misfit(demandsOf([]pod{p}), tiers[at].number, kueue); why != "" && required {
		s.call.NotReady(annotation.Errorf("is %s, and the pods fit in no such domain: %s; ask for fewer, or name a wider level", level, why))
	}
}
