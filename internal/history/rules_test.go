package history

import (
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// accepted is a run that exited 0.
type accepted struct {
	before, after folder
	settings      map[string]string
	log           string
	// pinned is what a person has typed into a plan for this run.
	pinned []netip.Prefix
}

// covers reports whether a setting such as prune covers <cluster>/<package>.
func (a accepted) covers(key, owner string) bool {
	cluster, pkg, _ := strings.Cut(owner, "/")
	return slices.ContainsFunc(strings.Split(a.settings[key], ","), func(name string) bool {
		return name == "true" || name == cluster || name == owner || name == "*/"+pkg
	})
}

// renamed returns what the run's rename makes of <cluster>/<package>.
func (a accepted) renamed(owner string) string {
	cluster, pkg, _ := strings.Cut(owner, "/")
	for pair := range strings.SplitSeq(a.settings["rename"], ",") {
		from, to, _ := strings.Cut(pair, ":")
		switch from {
		case cluster:
			cluster = to
		case pkg, cluster + "/" + pkg:
			pkg = to
		}
	}
	return cluster + "/" + pkg
}

// checkValues is rule 1. used holds the values that some package has run on and that nobody has reclaimed. It returns
// those for the next step.
func (a accepted) checkValues(used []value) (next []value, faults []string) {
	old, now, planned := valuesIn(a.before), valuesIn(a.after), plannedIn(a.after)
	// A retired address that a person has typed over is in no file any more, so no run can know of it.
	plannedBefore := plannedIn(a.before)
	used = slices.DeleteFunc(slices.Clone(used), func(v value) bool { return v.vlan == 0 && !plannedBefore.ContainsPrefix(v.prefix) })
	for _, v := range slices.Concat(used, old) {
		v.owner = a.renamed(v.owner)
		isPinned := slices.ContainsFunc(a.pinned, v.prefix.Overlaps)
		isShared := slices.ContainsFunc(old, func(other value) bool { return other.prefix.Overlaps(v.prefix) && a.renamed(other.owner) != v.owner })
		if isPinned || isShared || a.covers("reclaim", v.owner) || slices.Contains(next, v) { // a merge can give two sites one value
			continue
		}
		next = append(next, v)
		if v.vlan != 0 && !hasVLAN(a.after["plans/"+v.cluster()+".yaml"], v.vlan) || v.vlan == 0 && !planned.ContainsPrefix(v.prefix) {
			faults = append(faults, fmt.Sprintf("%s of %s has left the plans without being retired", v.text, v.owner))
		}
	}
	for i, v := range now {
		for _, other := range slices.Concat(next, now[:i]) {
			if other.owner != v.owner && other.prefix.Overlaps(v.prefix) {
				faults = append(faults, fmt.Sprintf("%s has %s, and %s has or had %s", v.owner, v.text, other.owner, other.text))
			}
		}
	}
	return next, faults
}

// checkRemovals is rule 2.
func (a accepted) checkRemovals() (faults []string) {
	now := packagesIn(a.after)
	for owner := range packagesIn(a.before) {
		if !now[owner] && !now[a.renamed(owner)] && !a.covers("prune", owner) {
			faults = append(faults, owner+" was removed without prune")
		}
	}
	return faults
}

// checkWarnings is rule 3.
func (a accepted) checkWarnings() (faults []string) {
	now, packages := map[[2]string]value{}, packagesIn(a.after)
	for _, v := range valuesIn(a.after) {
		now[[2]string{v.owner, v.label}] = v
	}
	for _, old := range valuesIn(a.before) {
		owner := old.owner
		if !packages[owner] {
			owner = a.renamed(owner)
		}
		v, stays := now[[2]string{owner, old.label}]
		if !stays || v.text == old.text {
			continue
		}
		told := slices.ContainsFunc(strings.Split(a.log, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "warning") && (strings.Contains(line, old.text) && strings.Contains(line, v.text) || strings.Contains(line, " more values"))
		})
		if !told {
			faults = append(faults, fmt.Sprintf("%s of %s went from %s to %s without a warning", old.label, owner, old.text, v.text))
		}
	}
	return faults
}

// checkFiles is rule 4: people's files stay, and the reservation counts wherever its plan is.
func (a accepted) checkFiles() (faults []string) {
	for name, text := range a.before {
		isOutput := strings.HasPrefix(name, "sites/") || strings.HasPrefix(name, "plans/") || name == "tracker.yaml" || name == "Kptfile"
		if (!isOutput || strings.Contains(text, ownMark)) && a.after[name] != text {
			faults = append(faults, name+" is somebody's own, and was changed")
		}
	}
	for _, v := range valuesIn(a.after) {
		if a.after[legacyFile] != "" && v.prefix.Overlaps(netip.MustParsePrefix(legacySubnet)) {
			faults = append(faults, v.owner+" has the reserved "+v.text)
		}
	}
	return faults
}

// checkClusters is rule 5.
func (a accepted) checkClusters() (faults []string) {
	old, now := packagesIn(a.before), packagesIn(a.after)
	had, has := map[string]bool{}, map[string][]string{}
	for owner := range now {
		has[path.Dir(owner)] = append(has[path.Dir(owner)], path.Base(owner))
	}
	for owner := range old {
		had[path.Dir(owner)] = true
	}
	for name := range a.before {
		cluster, ok := strings.CutSuffix(strings.TrimPrefix(name, "sites/"), "/kustomization.yaml")
		if !ok || strings.Contains(cluster, "/") || has[cluster] != nil {
			continue
		}
		successor, _, _ := strings.Cut(a.renamed(cluster+"/"), "/")
		goes := has[successor] != nil || !had[cluster] && a.covers("reclaim", cluster+"/")
		if text := a.after[name]; goes && text != "" || !goes && !strings.Contains(text, "resources: []") {
			faults = append(faults, fmt.Sprintf("cluster %s has no package, and its kustomization is %q", cluster, text))
		}
	}
	for cluster, packages := range has {
		var listed struct{ Resources []string }
		must(yaml.Unmarshal([]byte(a.after["sites/"+cluster+"/kustomization.yaml"]), &listed))
		slices.Sort(packages)
		if !slices.Equal(slices.DeleteFunc(listed.Resources, func(name string) bool { return name == "namespaces.yaml" }), packages) {
			faults = append(faults, fmt.Sprintf("cluster %s does not deploy just %v", cluster, packages))
		}
		if text := a.after["sites/"+cluster+"/namespaces.yaml"]; strings.Contains(text, "control-plane") && !strings.Contains(text, "prune: disabled") {
			faults = append(faults, "an agent may prune the invented Namespace of "+cluster)
		}
	}
	return faults
}
