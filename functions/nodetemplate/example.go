package nodetemplate

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/internal/diag"
)

// acceleratorLabels say that a node has GPUs, before its driver has offered them.
var acceleratorLabels = [...]string{
	"cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator", "kubernetes.azure.com/accelerator", "cluster-api/accelerator",
}

// flaw says why a real node is a bad example of its group, or gives "". The autoscaler also passes over a node that
// became ready within the last minute, which takes a clock.
func (j *job) flaw(m *machine) string {
	switch ready := m.condition(corev1.NodeReady); {
	case ready == "":
		return "has no Ready condition"
	case ready != "true":
		return "is not ready"
	case m.condition(corev1.NodeDiskPressure) == "true":
		return "has disk pressure"
	case m.condition(corev1.NodeNetworkUnavailable) == "true":
		return "has no network"
	case m.Spec.Unschedulable:
		return "is cordoned"
	case m.deleted:
		return "is being deleted"
	}
	for _, taint := range m.Spec.Taints {
		if j.classify(taint.Key) == disqualifying {
			return "has the taint " + taint.Key
		}
	}
	for _, label := range acceleratorLabels {
		if m.Labels[label] != "" && len(extendedResources(m.Status.Allocatable)) == 0 && len(j.slices[m.Name]) == 0 {
			return "has the label " + label + " but offers no GPU yet"
		}
	}
	return ""
}

// chooseSource picks what a group's template is made from: the first good node, else a template that is there already,
// else the first bad node.
func (j *job) chooseSource(g *group) {
	good := g.members
	if j.From == "node" {
		good = slices.DeleteFunc(slices.Clone(good), func(m *machine) bool { return j.flaw(m) != "" })
	}
	switch {
	case len(good) > 0:
		// A node whose drivers have not all registered yet shows less than the next one will have.
		g.source = slices.MaxFunc(good, func(a, b *machine) int { return j.drivers(a) - j.drivers(b) })
	case g.standing != nil && len(g.members) == 0:
		g.source = g.standing
	case g.standing != nil && g.standing.Annotations[provisionalKey] == "":
		g.source = g.standing
		j.Warn(g.source.object.Errorf("stays as it is, since group %s has no good node (%s %s); dump the cluster again when one is healthy",
			g.name, g.members[0].Name, j.flaw(g.members[0])))
	default:
		g.source, g.provisional = g.members[0], true
		j.Warn(g.source.object.Errorf("%s, but is the example of group %s, which has no better node; dump the cluster again when one is healthy",
			j.flaw(g.source), g.name))
	}
	g.perMachine = j.machineLabels(g)
	j.warnOfDisagreement(g, good)
}

// drivers counts the ways in which a node's device and storage drivers have shown themselves.
func (j *job) drivers(m *machine) int {
	return min(len(j.slices[m.Name]), 1) + min(len(j.csiNodes[m.Name]), 1)
}

func (j *job) warnOfDisagreement(g *group, peers []*machine) {
	example, differences := g.source, map[string]bool{}
	taints := j.taintSet(example)
	var odd, oddTaints []string
	ofLabels := false
	for _, m := range peers {
		differs := false
		note := func(what string) { differences[what], differs = true, true }
		for _, pair := range [][2]*machine{{m, example}, {example, m}} {
			for name, amount := range pair[0].Status.Allocatable {
				if !alike(name, amount, pair[1].Status.Allocatable[name]) {
					note("allocatable " + string(name))
				}
			}
			for key, value := range pair[0].Labels {
				if other, has := pair[1].Labels[key]; (!has || other != value) && !g.perMachine[key] && (j.Output == "template" || !isPlaceLabel(key)) {
					note("label " + key)
					ofLabels = true
				}
			}
		}
		if own := j.taintSet(m); !maps.Equal(own, taints) {
			note("taints")
			for taint, key := range overlay(own, taints) {
				if own[taint] != taints[taint] {
					oddTaints = append(oddTaints, key)
				}
			}
		}
		if differs {
			odd = append(odd, m.Name)
		}
	}
	if len(odd) == 0 {
		return
	}
	wayOut := "make them alike, or set groupLabel to a label that tells them apart"
	if ofLabels {
		wayOut += "; list a label that names one machine in machineLabels"
	}
	if len(oddTaints) > 0 {
		wayOut += "; if a taint (" + diag.List(oddTaints) + ") is one that a new node lacks, list it in statusTaints"
	}
	j.warnf("the nodes of group %s disagree in %s: the template follows %s, which differs from %s; %s",
		g.name, diag.Some(slices.Sorted(maps.Keys(differences)), ", "), example.Name, diag.Some(odd, ", "), wayOut)
}

// taintSet returns the key of each lasting taint, by the taint's text.
func (j *job) taintSet(m *machine) map[string]string {
	set := map[string]string{}
	for _, taint := range j.lastingTaints(m.Spec.Taints) {
		set[taint.ToString()] = taint.Key
	}
	return set
}
