package overview

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

func hyperNodeType() krm.Type {
	return krm.Type{APIVersion: "topology.volcano.sh/v1alpha1", Kind: "HyperNode"}
}

// fabrics gathers the HyperNodes by site, since they are a cluster's whichever of its packages deploys them.
func (s *surveyor) fabrics() []Fabric {
	forests := map[string]*forest{}
	for _, pkg := range s.Packages {
		name := cmp.Or(s.SiteOf(pkg), pkg.Dir, pkg.Name())
		for _, o := range pkg.Of(hyperNodeType()) {
			if forests[name] == nil {
				forests[name] = newForest()
			}
			forests[name].add(o)
		}
	}
	fabrics := make([]Fabric, 0, len(forests))
	for _, name := range slices.Sorted(maps.Keys(forests)) {
		fabrics = append(fabrics, Fabric{Name: name, Roots: forests[name].roots()})
	}
	return fabrics
}

// forest makes trees of HyperNodes that need not form any: admission lets cycles and second parents through.
type forest struct {
	nodes    map[string]HyperNode
	children map[string][]string
	placed   map[string]bool
}

func newForest() *forest {
	return &forest{nodes: map[string]HyperNode{}, children: map[string][]string{}, placed: map[string]bool{}}
}

func (f *forest) add(o *krm.Object) {
	spec := o.Get("spec")
	h := HyperNode{Name: o.Name(), Tier: spec.Get("tier").Int(), TierName: spec.Get("tierName").Text()}
	if switches := o.Annotation(layout.SwitchesKey); switches != "" {
		h.Switches = strings.Split(switches, "\n")
	}
	var children []string
	for _, member := range spec.Get("members").Items() {
		selector := member.Get("selector")
		switch name := selector.Get("exactMatch", "name").Text(); {
		case name != "" && member.Get("type").Text() == hyperNodeType().Kind:
			children = append(children, name)
		case name != "":
			h.Nodes = append(h.Nodes, name)
		case selector.Get("regexMatch").Exists():
			h.Selectors = append(h.Selectors, "names matching "+selector.Get("regexMatch", "pattern").Text())
		case selector.Get("labelMatch").Exists():
			labels, err := krm.Decode[metav1.LabelSelector](selector.Get("labelMatch"))
			if err != nil {
				selector.Get("labelMatch").Failf("is not a label selector; give it matchLabels or matchExpressions")
			}
			h.Selectors = append(h.Selectors, "labels "+metav1.FormatLabelSelector(&labels))
		}
	}
	f.nodes[h.Name], f.children[h.Name] = h, children
}

// roots returns the trees: first those of the HyperNodes without a parent, and then what only a cycle leads to.
func (f *forest) roots() []HyperNode {
	hasParent := map[string]bool{}
	for _, children := range f.children {
		for _, name := range children {
			hasParent[name] = true
		}
	}
	names := slices.SortedFunc(maps.Keys(f.nodes), func(a, b string) int { return cmp.Or(f.nodes[b].Tier-f.nodes[a].Tier, strings.Compare(a, b)) })
	var roots []HyperNode
	for _, inCycle := range []bool{false, true} {
		for _, name := range names {
			if hasParent[name] == inCycle && !f.placed[name] {
				roots = append(roots, f.tree(name))
			}
		}
	}
	return roots
}

func (f *forest) tree(name string) HyperNode {
	h, exists := f.nodes[name]
	if !exists {
		return HyperNode{Name: name, Fault: "does not exist"}
	}
	if f.placed[name] {
		return HyperNode{Name: name, Fault: "is in the tree already: it has two parents, or is in a cycle"}
	}
	f.placed[name], h.NodeCount = true, len(h.Nodes)
	for _, child := range f.children[name] {
		below := f.tree(child)
		h.Children, h.NodeCount = append(h.Children, below), h.NodeCount+below.NodeCount
	}
	return h
}
