// Package nad writes a NetworkAttachmentDefinition for each Interface whose claims are answered.
package nad

import (
	"cmp"
	_ "embed"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/networks"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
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
		return readiness.ForEach(c.List, []nephioapi.Kind{nephioapi.Interface}, func(pkg *krm.Package, conditions readiness.Conditions) error {
			return specialize(pkg, conditions, routesFor(pkg))
		})
	})
}

func specialize(pkg *krm.Package, conditions readiness.Conditions, routes func(network string) networks.Routes) error {
	cluster, unusable := workloadcluster.Of(pkg)
	claimsOf := map[nephioapi.Ref][]*krm.Object{}
	for _, claim := range pkg.Of(nephioapi.IPClaim.Type(), nephioapi.VLANClaim.Type()) {
		if owner := nephioapi.OwnerOf(claim); claim.Annotation(nephioapi.DeleteKey) != "true" {
			claimsOf[owner] = append(claimsOf[owner], claim)
		}
	}
	// The condition is the one that `interface` has made for the NAD, which older packages have under another name.
	conditionOf := map[nephioapi.Ref]nephioapi.Ref{}
	for _, c := range conditions.All() {
		if nephioapi.Ref(c.Type).Is(nephioapi.NAD) {
			conditionOf[nephioapi.Ref(c.Reason)] = nephioapi.Ref(c.Type)
		}
	}
	nads := requirements.Children{Parent: nephioapi.Interface, Kinds: []nephioapi.Kind{nephioapi.NAD}, Keep: map[nephioapi.Ref]bool{}}
	live := map[nephioapi.Ref]bool{}
	for _, o := range requirements.Of(pkg, nephioapi.Interface) {
		a, owner := requirements.ReadInterface(o), nephioapi.RefOf(o)
		claims, condition := claimsOf[owner], conditionOf[owner]
		cause := a.Obstacle(cluster, unusable)
		if live[condition] = true; cause == "" && a.NAD() == "" {
			continue
		}
		if len(claims) == 0 && (a.Tagged || len(a.Families) > 0) {
			cause = cmp.Or(cause, readiness.Pending(owner))
		}
		if cause = cmp.Or(cause, conditions.Cause(requirements.Refs(claims)...), requirements.NoNamespace(o)); cause != "" {
			if nads.Keep[owner] = true; condition != "" {
				conditions.Wait(condition, owner, cause)
			}
			continue
		}
		condition = cmp.Or(condition, a.NAD())
		conditions.Done(condition, owner)
		live[condition] = true
		nad := requirements.NewDeployable(nephioapi.NAD, a.NAD().Name(), o)
		nad.Get("spec", "config").Set(krm.Str(configOf(a, cluster.Master, claims, routes(a.Network).All)))
		nads.Want = append(nads.Want, nad)
	}
	nads.DeleteConditions(conditions, live)
	_, err := nads.Sync(pkg, "spec.config")
	return err
}
