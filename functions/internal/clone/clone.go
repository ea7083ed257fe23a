// Package clone makes a named copy of a package, for an output folder that may hold an earlier one.
package clone

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/inject"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/lib/krm"
)

// Make turns the list into a clone with the given name, to be written over existing. Of existing, which may be
// empty, the clone keeps the plans, the plan root's mark and the subpackages that it does not have itself.
func Make(list *krm.List, name string, existing *krm.List) (results krm.Results) {
	packages, old := list.Packages(), existing.Packages()
	top := packages[0]
	inject.Rename(top, name)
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

	dirs, planned := map[string]bool{}, map[string]bool{}
	for _, pkg := range packages {
		dirs[pkg.Dir] = true
	}
	var kept []*krm.Object
	for _, pkg := range old {
		for _, o := range pkg.Items() {
			if siteplan.IsPlan(o) {
				planned[o.Get("spec", "cluster").Text()] = true
			}
			if siteplan.IsPlan(o) || !dirs[pkg.Dir] {
				kept = append(kept, o)
			}
		}
	}
	for _, o := range list.Items() {
		if siteplan.IsPlan(o) && planned[o.Get("spec", "cluster").Text()] {
			o.Remove()
		}
	}
	slices.SortStableFunc(kept, func(a, b *krm.Object) int { return strings.Compare(a.Path, b.Path) })
	list.Add(kept...)
	return results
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
