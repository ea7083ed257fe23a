// Package nad writes a NetworkAttachmentDefinition for each Interface whose claims are answered.
package nad

import (
	"cmp"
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
	// The condition is the one that `interface` has made for the NAD, which older packages have under another name.
	conditionOf := map[nephio.Ref]nephio.Ref{}
	for _, c := range conditions.All() {
		if nephio.Ref(c.Type).Is(nephio.NAD) {
			conditionOf[nephio.Ref(c.Reason)] = nephio.Ref(c.Type)
		}
	}
	nads := nephio.Children{Parent: nephio.Interface, Kinds: []nephio.Kind{nephio.NAD}, Keep: map[nephio.Ref]bool{}}
	live := map[nephio.Ref]bool{}
	for _, o := range nephio.Requirements(pkg, nephio.Interface) {
		a, owner := nephio.ReadInterface(o), nephio.RefOf(o)
		claims, condition := claimsOf[owner], conditionOf[owner]
		cause := a.Obstacle(cluster, unusable)
		if live[condition] = true; cause == "" && a.NAD() == "" {
			continue
		}
		if len(claims) == 0 && (a.Tagged || len(a.Families) > 0) {
			cause = cmp.Or(cause, nephio.Pending(owner))
		}
		if cause = cmp.Or(cause, conditions.Cause(nephio.Refs(claims)...), nephio.NoNamespace(o)); cause != "" {
			if nads.Keep[owner] = true; condition != "" {
				conditions.Wait(condition, owner, cause)
			}
			continue
		}
		condition = cmp.Or(condition, a.NAD())
		conditions.Done(condition, owner)
		live[condition] = true
		nad := nephio.NewDeployable(nephio.NAD, a.NAD().Name(), o)
		nad.Get("spec", "config").Set(krm.Str(configOf(a, cluster.Master, claims, routes(a.Network))))
		nads.Want = append(nads.Want, nad)
	}
	nads.DeleteConditions(conditions, live)
	_, err := nads.Sync(pkg, "spec.config")
	return err
}
