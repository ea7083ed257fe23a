package audit

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// StaleCopies names each Config whose copy of an NFDeployment has an address or a pool that the original lacks. The
// Config's function would send its traffic there.
func StaleCopies(list *krm.List) error {
	originals := map[krm.ID][]*krm.Object{}
	for _, o := range nephio.NFDeployment.In(list) {
		originals[o.ID()] = append(originals[o.ID()], o)
	}
	var errs []error
	for _, o := range nephio.Config.In(list) {
		copied := o.Get("spec", "config")
		if !copied.IsMap() {
			continue
		}
		found := originals[krm.NewFrom(copied.Copy()).ID()]
		if len(found) != 1 {
			continue
		}
		now := UsesOf(found[0])
		for _, u := range new(Package).usesOf(nf.ReadDeployment(copied)) {
			isSame := func(e *ledger.Entry) bool { return e.Holder == u.Holder && e.Value().Prefix == u.Value().Prefix }
			if u.Prefix.IsValid() && !slices.ContainsFunc(now, isSame) {
				errs = append(errs, copied.Errorf("has %s on %s, and %s does not; run fleet or render on the plan root, which copies it again",
					u.Value().Prefix, u.Requirement(), diag.OriginOf(found[0])))
			}
		}
	}
	return errors.Join(errs...)
}

// Twins names each NFDeployment that another package of its cluster has too.
func Twins(packages []*Package) error {
	type owner struct {
		pkg  *Package
		from diag.Origin
	}
	var errs []error
	owners := map[[2]string]owner{}
	for _, p := range packages {
		for _, nf := range p.deployments {
			key := [2]string{p.Cluster, nf.ID.Name}
			if first, twice := owners[key]; !twice {
				owners[key] = owner{p, nf}
			} else if p.Cluster != "" && first.pkg != p {
				errs = append(errs, nf.Errorf("", "runs in cluster %s beside %s, with addresses of its own; "+
					"if one is to stand in for the other, give the packages %s and %s one name", p.Cluster, first.from, p.Name, first.pkg.Name))
			}
		}
	}
	return errors.Join(errs...)
}
