package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// askForNumbers adds the placements' numbers to what the plans must settle. A unit's requests are in the order of its
// Values.Numbers.
func (r *run) askForNumbers() error {
	r.eachWithNumbers(func(u *unit) error {
		had, err := r.earlierNumbers(u)
		for _, n := range u.placed.Values.Numbers() {
			request := &ledger.NumberRequest{Claimant: ledger.Claimant{Cluster: u.placed.Site, From: n.From}, Pool: n.Pool, Holder: n.Holder}
			if i := slices.IndexFunc(had, func(g layout.Number) bool { return g.Name == n.Name && g.Pool == n.Pool }); i >= 0 {
				request.Current = ledger.One(int(had[i].Value))
				u.hadValues = u.before != nil
			}
			u.numbers = append(u.numbers, request)
		}
		return err
	})
	var requests []*ledger.NumberRequest
	for _, u := range r.units {
		requests = append(requests, u.numbers...)
	}
	r.book.SetNumbers(requests)
	return nil
}

func (r *run) earlierNumbers(u *unit) ([]layout.Number, error) {
	before := r.earlier(u)
	if before == nil {
		return nil, nil
	}
	err := before.ReadNumbers()
	return before.Numbers, err
}

// giveNumbers puts the settled numbers in the place of their stand-ins. The demands were read with the stand-ins, so
// they are read again, and must be the same.
func (r *run) giveNumbers() error {
	r.eachWithNumbers(func(u *unit) error {
		numbers := map[string]int64{}
		for i, n := range u.placed.Values.Numbers() {
			numbers[n.Name], _ = u.numbers[i].Answer()
		}
		if err := u.placed.GiveNumbers(numbers); err != nil {
			return err
		}
		return r.checkDemandsStay(u)
	})
	return nil
}

func (r *run) checkDemandsStay(u *unit) error {
	list := r.open(u)
	plan, results := r.renderer.Begin(list, u.placed, u.before)
	if u.keepIfFailed(results) {
		return nil
	}
	var before, now []string
	for _, d := range u.demands {
		before = append(before, d.Summary()...)
	}
	if u.keepIfFailed(plan.Claim(func(pkg *krm.Package) { now = append(now, render.ReadDemand(pkg, r.labels).Summary()...) })) {
		return nil
	}
	if slices.Equal(before, now) {
		return list.Err()
	}
	var names []string
	for _, n := range u.placed.Values.Numbers() {
		names = append(names, fmt.Sprintf("%s of %s", n.Name, n.From.ID))
	}
	return fmt.Errorf("a number (%s) changes which addresses, VLANs or peers %s asks for, and those are settled together with the numbers; "+
		"use the number elsewhere in the package, or give a plain value", strings.Join(names, " or "), u.placed.Label())
}

func (r *run) eachWithNumbers(do func(*unit) error) {
	units := where(r.units, func(u *unit) bool { return u.placed != nil && len(u.placed.Values.Numbers()) > 0 })
	r.progress.total += len(units)
	r.pass(units, do)
}
