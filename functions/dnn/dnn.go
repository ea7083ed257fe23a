// Package dnn turns a DataNetwork's pools into claims, and the claims' answers into its status.
package dnn

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns dnn.
func Function() function.Function {
	info := function.Info{
		Name: "dnn", Summary: "Turn DataNetworks' pools into claims, and copy the answers into their status", Doc: doc,
		Claims:  function.ClaimsForRequirements,
		Example: "specialize dnn upf",
	}
	return declare(info, true)
}

// Answers returns the second half of dnn, for a chain in which it has made the claims already.
func Answers() function.Function { return declare(function.Info{Name: "dnn"}, false) }

func declare(info function.Info, makeClaims bool) function.Function {
	return function.New(info, func(c *function.Call[struct{}]) error {
		return nephio.ForEach(c.List, []nephio.Kind{nephio.DataNetwork}, func(pkg *krm.Package, conditions nephio.Conditions) error {
			return specialize(pkg, conditions, makeClaims)
		})
	})
}

type pool struct {
	name, family string
	length       int
}

func specialize(pkg *krm.Package, conditions nephio.Conditions, makeClaims bool) (err error) {
	cluster, unusable := workloadcluster.Of(pkg)
	claims := nf.Children{Parent: nephio.DataNetwork, Kinds: []nephio.Kind{nephio.IPClaim}, Keep: map[nephio.Ref]bool{}}
	networks := nf.Requirements(pkg, nephio.DataNetwork)
	pools := make([][]pool, len(networks))
	for i, o := range networks {
		pools[i] = readPools(o)
		if unusable != nil && len(pools[i]) > 0 {
			claims.Keep[nephio.RefOf(o)] = true
		} else if makeClaims {
			claims.Want = append(claims.Want, claimsOf(o, pools[i], cluster.Name)...)
		}
	}
	if makeClaims {
		err = claims.SyncClaims(pkg, conditions)
	}
	byOwner := claims.ByOwner(pkg)
	for i, o := range networks {
		ref := nephio.RefOf(o)
		cause := conditions.Cause(nf.Refs(byOwner[ref])...)
		if claims.Keep[ref] {
			cause = nephio.CauseOf(unusable)
		}
		conditions.Record(ref, nephio.OwnerOf(o), cause)
		if cause == "" {
			writeStatus(o, pools[i], byOwner[ref])
		}
	}
	return err
}

func claimsOf(o *krm.Object, pools []pool, cluster string) []*krm.Object {
	claims := make([]*krm.Object, len(pools))
	for i, p := range pools {
		claims[i] = nf.NewClaim(nephio.IPClaim, nf.ChildName(o, o.Name(), p.name), o, krm.Map().
			With("kind", krm.Str("pool")).
			With("selector", nf.Selector(p.family, cluster, "")).
			With("createPrefix", krm.Bool(true)).
			With("networkInstance", krm.Map().With("name", krm.Str(o.Get("spec", "networkInstance", "name").Text()))).
			With("prefixLength", krm.Int(p.length)))
	}
	return claims
}

func readPools(o *krm.Object) []pool {
	spec := o.Get("spec")
	spec.Only("networkInstance", "pools")
	var pools []pool
	seen := map[string]bool{}
	for _, item := range spec.Get("pools").Items() {
		item.Only("name", "prefixLength", "ipFamily", "nat")
		p := pool{item.Get("name").Text(), cmp.Or(item.Get("ipFamily").Text(), "ipv4"), parse.Decimal(item.Get("prefixLength"))}
		longest := map[string]int{"ipv4": 32, "ipv6": 128}[p.family]
		switch {
		case p.name == "" || seen[p.name]:
			item.Get("name").Failf("%q is missing or used twice; give each pool a name of its own", p.name)
		case longest == 0:
			item.Get("ipFamily").Failf("is %q; use ipv4 or ipv6", p.family)
		case p.length < 1 || p.length > longest:
			item.Get("prefixLength").Failf("is %d; use a length from 1 to %d for an %s pool", p.length, longest, p.family)
		default:
			pools, seen[p.name] = append(pools, p), true
		}
	}
	if network := spec.Get("networkInstance", "name"); len(pools) > 0 && network.Text() == "" {
		network.Failf("is missing; name the routing table that the pools come from")
	}
	return pools
}

// writeStatus lists the pools in the order of the spec, since operators take the first. claims is sorted by name.
func writeStatus(o *krm.Object, pools []pool, claims []*krm.Object) {
	o.Get("status").Set(krm.Map().With("pools", krm.SeqOf(pools, func(p pool) krm.Value {
		i, _ := slices.BinarySearchFunc(claims, nf.ChildName(o, o.Name(), p.name), func(claim *krm.Object, name string) int {
			return cmp.Compare(claim.Name(), name)
		})
		return krm.Map().With("name", krm.Str(p.name)).With("ipClaim", krm.Map().With("prefix", claims[i].Get("status", "prefix").Copy()))
	}).OrAbsent()))
}
