package fleet

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/networks"
	"github.com/specialize/specialize/functions/internal/peers"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/krm"
)

// unit is a package tree that is rendered as one: a variant's, or one that people keep by hand.
type unit struct {
	variant *variant.Variant
	site    string
	earlier *earlierSite

	kept     *krm.Package
	provides map[string]string // by folder, where a kept package stands in for an instance

	parts     []*part // one for each of its packages
	hadValues bool
	results   krm.Results
	output    output
}

// part is the plain values that are kept of a package between passes.
type part struct {
	claims.Requests
	dir      string
	site     *peers.Site
	needs    []peers.Need
	networks networks.Copies
	surveyed *survey.Package
}

func (u *unit) holds(pkg *krm.Package) bool {
	return u.kept != nil && strings.HasPrefix(pkg.Dir+"/", u.kept.Dir+"/")
}

func (u *unit) provide(pkg *krm.Package, names string) {
	if u.provides == nil {
		u.provides = map[string]string{}
	}
	u.provides[pkg.Dir] = names
}

func (u *unit) hasNeeds() bool {
	return slices.ContainsFunc(u.parts, func(p *part) bool { return len(p.needs) > 0 })
}

func (u *unit) partAt(dir string) *part {
	if i := slices.IndexFunc(u.parts, func(p *part) bool { return p.dir == dir }); i >= 0 {
		return u.parts[i]
	}
	return nil
}

// keepIfFailed reports whether the results have failed, and then makes them the unit's.
func (u *unit) keepIfFailed(results krm.Results) bool {
	if results.Failed() {
		u.results = results
	}
	return results.Failed()
}
