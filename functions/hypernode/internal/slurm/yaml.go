package slurm

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/internal/diag"
)

// isYAML reports whether the first line that says anything starts a YAML document or list.
func isYAML(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return strings.ContainsAny(line[:1], "-[%")
		}
	}
	return false
}

type yamlTopology struct {
	Name    string `yaml:"topology"`
	Default bool   `yaml:"cluster_default"`
	Tree    *struct {
		Switches []yamlEntry `yaml:"switches"`
	} `yaml:"tree"`
	Block *struct {
		Sizes  []string    `yaml:"block_sizes"`
		Blocks []yamlEntry `yaml:"blocks"`
	} `yaml:"block"`
	Others map[string]yaml.Node `yaml:",inline"`
}

type yamlEntry struct {
	Switch   yaml.Node            `yaml:"switch"`
	Block    yaml.Node            `yaml:"block"`
	Children hostList             `yaml:"children"`
	Nodes    hostList             `yaml:"nodes"`
	Others   map[string]yaml.Node `yaml:",inline"`
}

// hostList is one host list, or a YAML list of them.
type hostList string

func (h *hostList) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.SequenceNode {
		return n.Decode((*string)(h))
	}
	var items []string
	err := n.Decode(&items)
	*h = hostList(strings.Join(items, ","))
	return err
}

// readYAML reads the topology with the given name from topology.yaml, or else the first default one.
func (f *file) readYAML(text, name string) {
	var all []yamlTopology
	if err := yaml.Unmarshal([]byte(text), &all); err != nil {
		f.faults.Addf("%s is not a topology.yaml (%.200s); give a list of topologies, each with a tree or a block", f.origin, strings.Join(strings.Fields(err.Error()), " "))
		return
	}
	if len(all) == 0 {
		return
	}
	i := slices.IndexFunc(all, func(t yamlTopology) bool {
		return t.Name == name && name != "" || name == "" && (t.Default || len(all) == 1)
	})
	if i < 0 {
		names := make([]string, len(all))
		for j, t := range all {
			names[j] = t.Name
		}
		if name == "" {
			f.faults.Addf("%s has no topology with cluster_default: true; set topology to one of %s", f.origin, diag.List(names))
		} else {
			f.faults.Addf("%s has no topology %q; set topology to one of %s", f.origin, name, diag.List(names))
		}
		return
	}
	t := all[i]
	for _, shape := range []string{"flat", "ring", "torus3d"} {
		if n, is := t.Others[shape]; is && n.Value != "false" {
			f.failf(n.Line, "topology %q is of the type %s, which describes no hierarchy; set topology to a tree or a block one", t.Name, shape)
		}
	}
	if t.Tree != nil {
		for _, e := range t.Tree.Switches {
			f.addEntry(&f.switches, e, e.Switch)
		}
	}
	if t.Block != nil {
		f.sizes = t.Block.Sizes
		for _, e := range t.Block.Blocks {
			f.addEntry(&f.blocks, e, e.Block)
		}
	}
}

func (f *file) addEntry(into *[]entry, e yamlEntry, name yaml.Node) {
	if keys := slices.Sorted(maps.Keys(e.Others)); len(keys) > 0 {
		f.failf(e.Others[keys[0]].Line, "%q has the unknown keys %s; use switch, block, children or nodes", name.Value, diag.List(keys))
		f.incomplete = true
		return
	}
	if name.Alias != nil {
		name.Value = name.Alias.Value
	}
	*into = append(*into, entry{name: name.Value, nodes: string(e.Nodes), children: string(e.Children), line: name.Line})
}
