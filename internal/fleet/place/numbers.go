package place

import (
	"cmp"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/function"
)

// checkPools catches an Override that names a NumberPool which the fleet does not have.
func (f *Fleet) checkPools(c *function.Context) {
	for _, o := range f.Overrides {
		for _, name := range o.Pools() {
			if f.pools[name] == nil {
				c.Fail(o.From.Errorf("spec.numbers", "names the NumberPool %q, and the fleet has %s; correct the name, or add that NumberPool",
					name, cmp.Or(diag.List(slices.Collect(maps.Keys(f.pools))), "none")))
			}
		}
	}
}

// standInNumbers lets each pool's first number stand in for the real one, which is known only once the plans are settled.
func (f *Fleet) standInNumbers(p *Placement) {
	for _, n := range p.Values.Numbers() {
		if pool := f.pools[n.Pool]; pool != nil {
			p.Values.SetNumber(n.Name, int64(pool.Range.First))
		}
	}
}

// GiveNumbers puts the real numbers, by the names of their values, into the placement's context and patches.
func (p *Placement) GiveNumbers(numbers map[string]int64) error {
	for name, number := range numbers {
		p.Values.SetNumber(name, number)
	}
	return p.applyValues()
}

// Numbers returns the numbers that the placement's package is made with.
func (p *Placement) Numbers() []layout.Number {
	if p.Blueprint == nil {
		return nil
	}
	var numbers []layout.Number
	for _, n := range p.Values.Numbers() {
		numbers = append(numbers, layout.Number{Name: n.Name, Pool: n.Pool, Value: p.Values.Number(n.Name)})
	}
	return numbers
}

// LookUpNumbers gives the placements the numbers that the root's plans have for them. It is for the functions that
// settle no plans.
func (f *Fleet) LookUpNumbers(c *function.Context, placements []*Placement) {
	if len(f.pools) == 0 || c.Failed() {
		return
	}
	planned := map[string][]*ledger.Entry{}
	for _, o := range f.Root.Of(siteplan.Type()) {
		if siteplan.IsPlan(o) {
			plan := siteplan.Read(o)
			planned[plan.Cluster] = plan.Numbers
		}
	}
	var errs sharedErrors
	for _, p := range placements {
		numbers := map[string]int64{}
		for _, n := range p.Values.Numbers() {
			i := slices.IndexFunc(planned[p.Site], func(e *ledger.Entry) bool { return e.Network == n.Pool && e.Holder == n.Holder && !e.Retired })
			if i < 0 {
				errs.add(p, n.From.Errorf("spec.numbers", "has %s, for which the cluster's plan has no number; run `specialize fleet`, which hands them out", n.Name))
				continue
			}
			numbers[n.Name] = int64(planned[p.Site][i].Range.First)
		}
		errs.add(p, p.GiveNumbers(numbers))
	}
	errs.report(c)
}
