package nodetemplate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/internal/diag"
)

const (
	capiOwnerKey = "cluster.x-k8s.io/owner-name" // an annotation
	rolePrefix   = "node-role.kubernetes.io/"
)

// groupLabels are tried in this order. Two labels of one provider name the same groups.
var groupLabels = [...]struct{ key, provider string }{
	{"eks.amazonaws.com/nodegroup", "eks"},
	{"alpha.eksctl.io/nodegroup-name", "eks"},
	{"kops.k8s.io/instancegroup", "kops"},
	{"kubernetes.azure.com/agentpool", "aks"},
	{"agentpool", "aks"},
	{"cloud.google.com/gke-nodepool", "gke"},
	{"doks.digitalocean.com/node-pool", "doks"},
	{"karpenter.sh/nodepool", "karpenter"},
	{capiOwnerKey, "capi"},
}

// group holds the nodes that one template stands for.
type group struct {
	name     string
	label    string // what named it; empty for a group of look-alikes
	naming   naming
	members  []*machine // by name
	standing *machine   // a template that is in the package already
	source   *machine
	info     *nodeInfo // the source's
	// provisional is true if the source is a bad node.
	provisional bool
	// perMachine holds the keys of the labels that belong to single machines.
	perMachine map[string]bool
}

// groups sorts the package's Nodes into groups, each with its source chosen.
func (j *job) groups() ([]*group, error) {
	groups := map[string]*group{} // by their template's name
	groupFor := func(name, label, provider string) *group {
		n := templateNaming(name, provider)
		if groups[n.node()] == nil {
			groups[n.node()] = &group{name: name, label: label, naming: n}
		}
		return groups[n.node()]
	}

	var unlabelled, finished []*machine
	for _, m := range j.machines {
		if m.generated || j.isFinished(m) {
			finished = append(finished, m)
		} else if name, label, provider := j.groupOf(m); name != "" {
			g := groupFor(name, label, provider)
			g.members = append(g.members, m)
		} else {
			unlabelled = append(unlabelled, m)
		}
	}
	if len(unlabelled) > 0 {
		if j.GroupLabel != "" && len(groups) == 0 {
			return nil, j.errorf("no Node has the label %s that groupLabel names; correct the setting, or leave it out", j.GroupLabel)
		}
		var bare []string
		for _, m := range unlabelled {
			bare = append(bare, m.Name)
		}
		if len(groups) == 0 {
			bare = []string{"all"}
		}
		j.warnf("Nodes with no %s (%s) are grouped by role, instance type and capacity; label them, and name the label in groupLabel",
			cmp.Or(j.GroupLabel, "known group label"), diag.Some(bare, ", "))
		for name, members := range lookAlikes(unlabelled) {
			groupFor(name, "", "").members = members
		}
	}

	dumped := len(groups) > 0
	for _, m := range finished {
		name, label, provider := j.groupOf(m)
		switch {
		case m.Annotations[copyOfKey] != "":
		case !m.generated:
			if g := groupFor(cmp.Or(name, m.Name), label, provider); g.standing == nil || g.standing.generated {
				g.standing = m
			} else { // two templates of one group stand side by side
				groups["/"+m.Name] = &group{name: m.Name, naming: templateNaming(m.Name, ""), standing: m}
			}
		case groups[m.Name] != nil:
			groups[m.Name].standing = cmp.Or(groups[m.Name].standing, m)
		case !dumped || j.KeepEmptyGroups:
			groups[m.Name] = &group{name: cmp.Or(m.Annotations[groupKey], m.Name), label: label, naming: namingOf(m.Name), standing: m}
		}
	}

	sorted := slices.SortedFunc(maps.Values(groups), func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.naming.suffix, b.naming.suffix))
	})
	for _, g := range sorted {
		j.chooseSource(g)
	}
	return sorted, nil
}

// isFinished reports whether a Node is a template to use as it is. Only from=template makes one anew, and not in order to copy it.
func (s settings) isFinished(m *machine) bool { return m.marked && (s.From == "node" || s.Copies > 0) }

// groupOf returns the group that a node says it is in, or "".
func (j *job) groupOf(m *machine) (name, label, provider string) {
	valueOf := func(key string) string {
		value := cmp.Or(m.Labels[key], m.Annotations[key])
		if key == capiOwnerKey && m.Annotations["cluster.x-k8s.io/owner-kind"] != "MachinePool" {
			return j.deploymentOf(value)
		}
		return value
	}
	for _, known := range groupLabels {
		if j.GroupLabel == "" || j.GroupLabel == known.key {
			if name := valueOf(known.key); name != "" {
				return name, known.key, known.provider
			}
		}
	}
	if j.GroupLabel == "" {
		return "", "", ""
	}
	return valueOf(j.GroupLabel), j.GroupLabel, j.GroupLabel
}

// deploymentOf turns a MachineSet's name into that of its MachineDeployment, if the package has it. The set's name gains a
// new last part at each rollout.
func (inv *inventory) deploymentOf(set string) string {
	stem, name := set[:max(strings.LastIndexByte(set, '-'), 0)], set
	for _, o := range inv.scalables {
		if o.Name() == set {
			return set
		}
		if stem != "" && o.Name() == stem && o.Type().Kind == "MachineDeployment" {
			name = stem
		}
	}
	return name
}

// lookAlikes groups nodes by role, instance type and capacity, and names each group after those.
func lookAlikes(machines []*machine) map[string][]*machine {
	byShape := map[string][]*machine{}
	for _, m := range machines {
		shape := []string{shapeName(m, false), cmp.Or(m.Labels[corev1.LabelOSStable], "linux"), cmp.Or(m.Labels[corev1.LabelArchStable], "amd64")}
		for _, name := range offered(m.Status.Capacity) {
			if amount := m.Status.Capacity[name]; name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage {
				shape = append(shape, fmt.Sprint(name, "=", amount.AsApproximateFloat64()))
			}
		}
		key := strings.Join(shape, " ")
		byShape[key] = append(byShape[key], m)
	}
	groups, taken := map[string][]*machine{}, names{}
	for _, shape := range slices.Sorted(maps.Keys(byShape)) {
		for _, sameMemory := range splitBy(corev1.ResourceMemory, byShape[shape]) {
			for _, members := range splitBy(corev1.ResourceEphemeralStorage, sameMemory) {
				slices.SortFunc(members, func(a, b *machine) int { return cmp.Compare(a.Name, b.Name) })
				groups[taken.unique("", shapeName(members[0], true))] = members
			}
		}
	}
	return groups
}

// splitBy cuts machines into runs that have about the same capacity of one resource.
func splitBy(name corev1.ResourceName, machines []*machine) [][]*machine {
	slices.SortStableFunc(machines, func(a, b *machine) int {
		amount := a.Status.Capacity[name]
		return amount.Cmp(b.Status.Capacity[name])
	})
	var runs [][]*machine
	for _, m := range machines {
		if last := len(runs) - 1; last >= 0 && alike(name, runs[last][0].Status.Capacity[name], m.Status.Capacity[name]) {
			runs[last] = append(runs[last], m)
		} else {
			runs = append(runs, []*machine{m})
		}
	}
	return runs
}

// shapeName is a node's roles and instance type. With sized, its cores and memory stand in for a missing type.
func shapeName(m *machine, sized bool) string {
	var roles []string
	for key, value := range m.Labels {
		if role, ok := strings.CutPrefix(key, rolePrefix); ok {
			roles = append(roles, role)
		} else if key == "kubernetes.io/role" {
			roles = append(roles, value)
		}
	}
	for i, role := range roles {
		if role == "master" {
			roles[i] = "control-plane"
		}
	}
	slices.Sort(roles)
	name := cmp.Or(strings.Join(slices.Compact(roles), "-"), "worker")
	if model := cmp.Or(m.Labels[corev1.LabelInstanceTypeStable], m.Labels[corev1.LabelInstanceType]); model != "" {
		return name + "-" + model
	} else if sized {
		capacity := m.Status.Capacity
		return fmt.Sprintf("%s-%dcpu-%.0fgi", name, capacity.Cpu().Value(), math.Round(capacity.Memory().AsApproximateFloat64()/(1<<30)))
	}
	return name
}
