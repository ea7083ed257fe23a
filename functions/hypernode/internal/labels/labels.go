// Package labels reads the topology that a cloud or an operator has written into the labels of Nodes.
package labels

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

// Name is the source's name.
const Name = "labels"

// Provider groups Nodes by their labels. The levels come from the first of its fields that has any.
type Provider struct {
	// Levels are label keys and presets, widest first.
	Levels []string
	// Preset names the labels of one origin.
	Preset string
	// Discovery is Volcano's discovery config.
	Discovery topology.Capture
	// Topologies holds the levels of Kueue's Topologies by name, and Topology picks one of several.
	Topologies map[string][]string
	Topology   string
}

// Source returns the provider under its name.
func (p Provider) Source() topology.Source {
	return topology.Source{
		Name: Name, Summary: "Nodes, as `kubectl get nodes` prints them in YAML or JSON", Provider: p,
		Marks: []string{"kind: node\n", "kind: nodelist", `"kind": "node`, `"kind":"node`, "networktopologydiscovery:"},
	}
}

// Graph makes a domain of each path of label values.
func (p Provider) Graph(in topology.Input) (g topology.Graph, err error) {
	if g.Nodes, err = p.read(in.Captures); err != nil {
		return g, err
	}
	nodes, err := Merge(in.Nodes, g.Nodes)
	if err != nil {
		return g, err
	} else if len(nodes) == 0 {
		return g, errors.New("there is no Node to read labels from; give the output of `kubectl get nodes -o yaml` as data=@FILE")
	}
	seen := map[string]bool{}
	for _, node := range nodes {
		for key := range node.Labels {
			seen[key] = true
		}
	}
	hierarchies, err := p.hierarchies(seen)
	if err != nil {
		return g, err
	}

	var faults diag.Faults
	var errs []error
	var keys []string
	placed := map[string]bool{}
	g.Levels = map[string][]string{}
	for _, h := range hierarchies {
		if err := h.check(); err != nil {
			errs = append(errs, err)
			continue
		}
		t := tree{hierarchy: h, index: map[string]int{}, parents: map[label]map[string]bool{}, lacking: map[string][]string{}}
		for _, node := range nodes {
			placed[node.Name] = t.add(node) || placed[node.Name]
		}
		t.report(&g, &faults)
		g.Domains, keys = append(g.Domains, t.domains...), append(keys, h.keys...)
		// Kueue would not use a node that lacks one of the levels.
		g.Levels[h.name] = slices.DeleteFunc(slices.Clone(h.keys), func(key string) bool { return isOptional(key) && t.lacking[key] != nil })
	}
	maps.DeleteFunc(placed, func(_ string, is bool) bool { return is })
	if len(g.Domains) == 0 && errs == nil {
		faults.Addf("no Node has a value for any of the labels %s; check the levels against the Nodes", diag.List(keys))
	} else if len(placed) > 0 {
		g.Notef("left out %s with none of the labels: %s", diag.Count(len(placed), "node"), diag.List(slices.Collect(maps.Keys(placed))))
	}
	return g, errors.Join(append(errs, faults.Err())...)
}

type label struct{ key, value string }

// tree holds the domains of one hierarchy.
type tree struct {
	hierarchy
	domains []topology.Domain
	index   map[string]int            // of domains, by ID
	parents map[label]map[string]bool // the complete paths that each label was seen below
	lacking map[string][]string       // nodes, by the key that they have no value for
}

// add puts a node into the domain of its nearest known level, and reports whether it has one.
func (t *tree) add(node topology.Node) bool {
	if !slices.ContainsFunc(t.keys, func(key string) bool { _, has := node.Labels[key]; return has }) {
		return false
	}
	id, parent, whole := t.name, -1, true
	for i, key := range t.keys {
		value := node.Labels[key]
		if isUnknown(value) {
			id, whole, t.lacking[key] = id+"\x00", false, append(t.lacking[key], node.Name)
			continue
		}
		id += "\x00" + value
		at, known := t.index[id]
		if !known {
			d := t.domain(id, i, node)
			if parent >= 0 {
				d.Parent = t.domains[parent].ID
			}
			if l := (label{key, value}); parent >= 0 && whole {
				if t.parents[l] == nil {
					t.parents[l] = map[string]bool{}
				}
				t.parents[l][t.domains[parent].Description] = true
			}
			at, t.index[id], t.domains = len(t.domains), len(t.domains), append(t.domains, d)
		}
		parent = at
	}
	if parent >= 0 {
		t.domains[parent].Hosts = append(t.domains[parent].Hosts, node.Name)
	}
	return true
}

// domain is named by its whole path, so that the same value turning up elsewhere renames nothing.
func (t *tree) domain(id string, level int, node topology.Node) topology.Domain {
	var names, pairs []string
	if t.name != "" {
		names = []string{t.name}
	}
	for _, key := range t.keys[:level+1] {
		if value := node.Labels[key]; isUnknown(value) {
			names = append(names, "_") // no label value is this
		} else {
			names, pairs = append(names, value), append(pairs, key+"="+value)
		}
	}
	return topology.Domain{
		ID: id, Name: strings.Join(names, "."), Description: strings.Join(pairs, ","), Tier: len(t.keys) - level, TierName: t.keys[level],
	}
}

func (t *tree) report(g *topology.Graph, faults *diag.Faults) {
	for _, key := range t.keys {
		if nodes := t.lacking[key]; nodes != nil && !isOptional(key) {
			g.Warnf("the label %s is missing, empty or a placeholder on %s (%s); such a node is placed by its other levels only, so label it",
				key, diag.Count(len(nodes), "node"), diag.List(nodes))
		}
	}
	split := map[string][]string{}
	for l, parents := range t.parents {
		if len(parents) > 1 {
			split[l.key] = append(split[l.key], l.value)
		}
	}
	for _, key := range t.keys {
		values := split[key]
		if values == nil {
			continue
		}
		first := slices.Min(values)
		under := diag.List(slices.Collect(maps.Keys(t.parents[label{key, first}])))
		if IsNVLink(key) {
			faults.Addf("the levels do not nest: %s=%s spans %s (such values: %s); put %s above the level that it spans, or leave it out",
				key, first, under, diag.List(values), key)
		} else {
			g.Warnf("%s=%s is under several parents, %s (such values: %s); each gets a HyperNode of its own, so check for a mislabel",
				key, first, under, diag.List(values))
		}
	}
}
