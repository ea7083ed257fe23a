// Package nad writes a NetworkAttachmentDefinition for each Interface whose claims are answered.
package nad

import (
	_ "embed"

	"github.com/specialize/specialize/functions/internal/nephio"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns nad.
func Function() function.Function {
	info := function.Info{Name: "nad", Summary: "Write a NetworkAttachmentDefinition for each Interface", Doc: doc}
	return function.New(info, func(c *function.Call[struct{}]) error {
		routesFor := planner.Routes(c.List)
		return nephio.ForEach(c.List, []nephio.Kind{nephio.Interface}, func(pkg *krm.Package, conditions nephio.Conditions) error {
			return specialize(pkg, conditions, routesFor(pkg))
		})
	})
}

func specialize(pkg *krm.Package, conditions nephio.Conditions, routes func(network string) []string) error {
	cluster, unusable := nephio.ClusterOf(pkg)
	claimsOf := map[nephio.Ref][]*krm.Object{}
	for _, claim := range pkg.Of(nephio.IPClaim.Type(), nephio.VLANClaim.Type()) {
		if owner := nephio.OwnerOf(claim); claim.Annotation(nephio.DeleteKey) != "true" {
			claimsOf[owner] = append(claimsOf[owner], claim)
		}
	}
	nads := nephio.Children{Parent: nephio.Interface, Kinds: []nephio.Kind{nephio.NAD}, Keep: map[nephio.Ref]bool{}}
	wanted := map[nephio.Ref]bool{}
	for _, o := range nephio.Requirements(pkg, nephio.Interface) {
		a, owner := nephio.ReadInterface(o), nephio.RefOf(o)
		ref, claims := a.NAD(), claimsOf[owner]
		cause := a.Obstacle(cluster, unusable)
		if cause != "" {
			nads.Keep[owner] = true
			if _, known := conditions.Get(string(ref)); known {
				conditions.Wait(ref, owner, cause)
			}
		}
		if ref == "" || cause != "" {
			continue
		}
		if cause = conditions.Cause(nephio.Refs(claims)...); len(claims) == 0 && (a.Tagged || len(a.Families) > 0) {
			cause = nephio.Pending(owner)
		}
		wanted[ref] = true
		if conditions.Record(ref, owner, cause); cause != "" {
			nads.Keep[owner] = true
			continue
		}
		nad := nephio.NewDeployable(nephio.NAD, ref.Name(), o)
		nad.Get("spec", "config").Set(krm.Str(configOf(a, cluster.Master, claims, routes(a.Network))))
		nads.Want = append(nads.Want, nad)
	}
	nads.DeleteConditions(conditions, wanted)
	_, err := nads.Sync(pkg, "spec.config")
	return err
}
