// Package slurm reads Slurm's topology.conf and topology.yaml, and the output of `scontrol show topology`.
package slurm

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/cycle"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

const hint = "give Slurm's topology.conf or topology.yaml, or the output of `scontrol show topology`"

// Provider reads tree and block topologies.
type Provider struct {
	// Topology picks one of those in a topology.yaml.
	Topology string
}

// Source returns the provider under its name.
func (p Provider) Source() topology.Source {
	return topology.Source{
		Name: "slurm", Summary: "Slurm's `topology.conf`, `topology.yaml` or `scontrol show topology`, tree or block", Provider: p,
		Marks: []string{"switchname", "blockname", "ringname", "- topology:", "cluster_default"},
	}
}

// entry is a switch or a block, with its host lists as they were written.
type entry struct {
	name, nodes, children string
	line                  int
}

// file is one topology, from either format.
type file struct {
	origin           string
	switches, blocks []entry
	sizes            []string
	sizesLine        int
	// incomplete is true if a fault may have cost a switch its definition, so that a missing child says nothing.
	incomplete bool
	// reordered is true if a block's place among the others is not the one that scontrol gave it.
	reordered bool

	lists  expander
	faults diag.Faults
}

func (f *file) failf(line int, format string, args ...any) {
	place := f.origin
	if line > 0 {
		place += ", line " + strconv.Itoa(line)
	}
	f.faults.Addf("%s: %s", place, fmt.Sprintf(format, args...))
}

// Graph reads each capture as a topology of its own, which shares no name with the others.
func (p Provider) Graph(in topology.Input) (topology.Graph, error) {
	b := builder{defined: map[string]string{}, holder: map[string]claim{}}
	var errs []error
	for _, c := range in.Captures {
		f := &file{origin: c.Origin}
		if isYAML(c.Text) {
			f.readYAML(c.Text, p.Topology)
		} else {
			f.readConf(c.Text)
		}
		switch {
		case len(f.switches) > 0 && len(f.blocks) > 0:
			f.failf(f.blocks[0].line, "there are both switches and blocks; keep one kind")
		case len(f.switches) > 0:
			b.tree(f)
		case len(f.blocks) > 0:
			b.blocks(f)
		case f.faults.Err() == nil:
			f.failf(0, "there is no switch and no block; %s", hint)
		}
		errs = append(errs, f.faults.Err())
	}
	return b.Graph, errors.Join(errs...)
}

type builder struct {
	topology.Graph
	defined map[string]string // where each switch or block is
	holder  map[string]claim  // by node
}

type claim struct {
	file *file
	name string
}

// define checks an entry's name, and returns its nodes.
func (b *builder) define(f *file, e entry, isBlock bool) []string {
	if e.name == "" {
		f.failf(e.line, "a switch or block has no name; give it one")
		f.incomplete = true
	} else if first, twice := b.defined[e.name]; twice {
		f.failf(e.line, "%s is defined already (%s); give each its own name", e.name, first)
		f.incomplete = true
	} else {
		b.defined[e.name] = fmt.Sprintf("%s, line %d", f.origin, e.line)
	}
	nodes := f.expand(e, e.nodes)
	for _, node := range nodes {
		if other, held := b.holder[node]; held && other.file != f {
			f.failf(e.line, "node %s is also in %s; keep one capture of it", node, other.file.origin)
		} else if held && isBlock && other.name != e.name {
			f.failf(e.line, "node %s is in two blocks, %s and %s; take it out of one", node, other.name, e.name)
		}
		b.holder[node] = claim{f, e.name}
	}
	return nodes
}

func (f *file) expand(e entry, list string) []string {
	names, err := f.lists.expand(list)
	if err != nil {
		f.failf(e.line, "the list %.60q of %s %v", list, e.name, err)
	}
	return names
}

func (b *builder) tree(f *file) {
	b.Declared = true
	children := map[string][]string{}
	var empty []string
	for _, e := range f.switches {
		if e.nodes != "" && e.children != "" {
			f.failf(e.line, "switch %s has both Nodes and Switches; give its nodes a leaf switch of their own", e.name)
		} else if e.nodes == "" && e.children == "" {
			empty = append(empty, e.name)
		}
		for _, node := range b.define(f, e, false) {
			b.Ports = append(b.Ports, topology.Port{Host: node, Switch: e.name})
		}
		children[e.name] = f.expand(e, e.children)
		for _, child := range children[e.name] {
			b.Links = append(b.Links, topology.Link{From: e.name, To: child})
		}
	}
	if !f.incomplete {
		f.checkChildren(children)
	}
	if len(empty) > 0 {
		b.Notef("%s: left out the switches that list neither nodes nor children: %s", f.origin, diag.List(empty))
	}
}

// checkChildren reports each undefined child once, and the cycles.
func (f *file) checkChildren(children map[string][]string) {
	lines, reported := map[string]int{}, map[string]bool{}
	for _, e := range f.switches {
		lines[e.name] = e.line
		var undefined []string
		for _, child := range children[e.name] {
			if _, defined := children[child]; !defined && !reported[child] {
				reported[child], undefined = true, append(undefined, child)
			}
		}
		if len(undefined) == 1 {
			f.failf(e.line, "switch %s has the child %s, which is not defined; define it, or take it out", e.name, undefined[0])
		} else if len(undefined) > 1 {
			f.failf(e.line, "switch %s has the children %s, which are not defined; define them, or take them out", e.name, diag.List(undefined))
		}
	}
	for _, loop := range cycle.Find(children) {
		f.failf(lines[loop[0]], "the switches form a cycle, %s; take one out of its parent", loop)
	}
}

// blocks makes a tier of the blocks, and one for each further size, which joins that many blocks in the file's order.
func (b *builder) blocks(f *file) {
	spans := f.spans()
	id := func(tier, i int) string {
		if tier == len(spans) {
			return ""
		}
		return fmt.Sprintf("%d %s", tier, f.blocks[i-i%spans[tier]].name)
	}
	for i, e := range f.blocks {
		if e.children != "" {
			f.failf(e.line, "block %s has Switches; a block has only Nodes", e.name)
		}
		b.Domains = append(b.Domains, topology.Domain{
			ID: id(0, i), Name: e.name, Parent: id(1, i), Tier: 1, TierName: "block", Hosts: b.define(f, e, true),
		})
		for tier := 1; tier < len(spans) && i%spans[tier] == 0; tier++ {
			b.Domains = append(b.Domains, topology.Domain{
				ID: id(tier, i), Name: fmt.Sprintf("%s-x%d", e.name, spans[tier]), Parent: id(tier+1, i),
				Description: fmt.Sprintf("up to %d blocks from %s", spans[tier], e.name),
				Tier:        tier + 1, TierName: fmt.Sprintf("block-x%d", spans[tier]),
			})
		}
	}
}

// spans returns how many blocks each tier joins. Like Slurm, it stops at the first tier that joins them all.
func (f *file) spans() []int {
	spans, base, last := []int{1}, 0, 0
	for _, text := range f.sizes {
		size, err := strconv.Atoi(strings.TrimSpace(text))
		if base == 0 {
			base = size
		}
		if err != nil || size <= last || size%base != 0 || (size/base)&(size/base-1) != 0 {
			f.failf(f.sizesLine, "the block size %.20q does not fit; each must be the first times a growing power of two, as in 8,16,32", text)
			break
		}
		last = size
		if size > base && slices.Max(spans) < len(f.blocks) {
			spans = append(spans, size/base)
		}
	}
	return spans
}
