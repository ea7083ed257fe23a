// Package clone makes a named copy of a package, for an output folder that may hold an earlier one.
package clone

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Make turns the list into a clone with the given name, to be written over existing. Of existing, which may be
// empty, the clone keeps the plans, the plan root's mark, and the subpackages and fleet output that it does not have itself.
func Make(list *krm.List, name string, existing *krm.List) (results krm.Results) {
	packages, old := list.Packages(), existing.Packages()
	top := packages[0]
	nephio.RenamePackage(top, name)
	// Blueprints make the context's name their namespace, which a folder's name need not be fit for.
	if context, label := top.Context(), asLabel(name); context != nil && label != name {
		context.Get("data", "name").Set(krm.Str(label))
		results.Add(krm.Warning, context.Get("data", "name").Errorf("is %s, since %q cannot be a namespace; to choose it, name the folder so", label, name))
	}
	if top.Kptfile != nil {
		top.Kptfile.SetAnnotation(siteplan.RootKey, "")
		if siteplan.IsRoot(old[0].Kptfile) {
			top.Kptfile.SetAnnotation(siteplan.RootKey, "true")
		}
	}

	dirs, files := map[string]bool{}, map[string]bool{}
	for _, pkg := range packages {
		dirs[pkg.Dir] = true
	}
	for _, o := range list.Items() {
		files[o.Path] = true
	}
	var kept []*krm.Object
	plans := map[string]*krm.Object{}
	for _, pkg := range old {
		for _, o := range pkg.Items() {
			if siteplan.IsPlan(o) {
				plans[o.Get("spec", "cluster").Text()] = o
			}
			if siteplan.IsPlan(o) || !dirs[pkg.Dir] || isFleetOutput(o) && !files[o.Path] {
				kept = append(kept, o)
			}
		}
	}
	for _, o := range list.Of(siteplan.Type()) {
		if theirs := plans[o.Get("spec", "cluster").Text()]; theirs != nil && siteplan.IsPlan(o) {
			results.Add(krm.Error, checkIncluded(o, theirs))
			o.Remove()
		}
	}
	slices.SortStableFunc(kept, func(a, b *krm.Object) int { return strings.Compare(a.Path, b.Path) })
	list.Add(kept...)
	return results
}

func isFleetOutput(o *krm.Object) bool {
	return layout.Holds(layout.Sites, o.Path) || layout.Holds(layout.Variants, o.Path) ||
		nephio.NFTopoTracker.Is(o) && o.Annotation(porch.TopologyKey) != ""
}

// checkIncluded refuses a source's plan with an entry that the output's plan lacks, since only the output's counts.
func checkIncluded(own, theirs *krm.Object) error {
	known := entriesOf(siteplan.Read(theirs))
	for _, entry := range slices.Sorted(maps.Keys(entriesOf(siteplan.Read(own)))) {
		if !known[entry] {
			return own.Errorf("has %s, and the plan of that cluster in the output folder does not; "+
				"make the change in the output folder's plan too, or keep the plan in only one of the folders", entry)
		}
	}
	return own.Err()
}

func entriesOf(p *ledger.Plan) map[string]bool {
	entries := map[string]bool{}
	for e := range p.Entries() {
		text := e.String()
		if e.Prefix.IsValid() {
			text = e.Key() + " in network " + e.Network
		}
		if e.Reserved {
			text = "the reserved " + text
		}
		entries[text] = true
	}
	return entries
}

func asLabel(name string) string {
	const longest = 63
	label := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(label[:min(len(label), longest)], "-")
}
