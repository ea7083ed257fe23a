// Package nfdeploy finishes a package's NFDeployments, and keeps its readiness gate.
package nfdeploy

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns nfdeploy.
func Function() function.Function {
	info := function.Info{
		Name: "nfdeploy", Summary: "Write the requirements' answers into the NFDeployment, and set the readiness gate", Doc: doc,
		Example: "specialize nfdeploy upf --require-ready",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		kinds := append(nf.SourceKinds(), nephio.NFDeployment, nephio.IPClaim, nephio.IPPrefix, nephio.VLANClaim, nephio.VLAN)
		err := nephio.ForEach(c.List, kinds, func(pkg *krm.Package, conditions nephio.Conditions) error {
			p := finisher{Context: c.Context, pkg: pkg, conditions: conditions}
			p.finish(kinds)
			return nil
		})
		// A package that has the gate and nothing to specialize must not wait for ever.
		for _, pkg := range c.List.Packages() {
			if slices.Contains(pkg.Gates(), nephio.ReadinessGate) && pkg.Kptfile.Get("status", "conditions").Len() == 0 {
				pkg.Conditions().Set(gate("", nil))
			}
			if pkg.Kptfile != nil && !patch.HasSteps(pkg.Kptfile) {
				err = errors.Join(err, porch.Receive(pkg))
			}
		}
		return err
	})
}

type finisher struct {
	*function.Context
	pkg        *krm.Package
	conditions nephio.Conditions
}

func (f finisher) finish(kinds []nephio.Kind) {
	var subjects []*krm.Object
	for _, kind := range kinds {
		subjects = append(subjects, kind.In(f.pkg)...)
	}
	nfs := nf.Requirements(f.pkg, nephio.NFDeployment)
	if _, known := f.conditions.Get(nephio.ReadinessGate); len(subjects) == 0 && !known && !slices.Contains(f.pkg.Gates(), nephio.ReadinessGate) {
		return
	}
	f.pkg.AddGate(nephio.ReadinessGate)
	_, unusable := workloadcluster.Of(f.pkg)
	if len(nfs) == 0 {
		unusable = nil // claims that need the cluster have said so themselves
	}
	cause := cmp.Or(nephio.CauseOf(unusable), f.checkRequirements(nfs))

	gone, allWritten := nf.Gone(f.pkg, f.conditions), true
	for _, deployment := range nfs {
		waiting := cmp.Or(nephio.CauseOf(unusable), nf.Waiting(f.pkg, f.conditions, deployment, nephio.Interface, nephio.DataNetwork, nephio.Dependency))
		f.conditions.Record(nephio.RefOf(deployment), "", waiting)
		if waiting == "" {
			nf.Fill(f.pkg, deployment, gone)
			nf.FillRefs(f.pkg, deployment, gone)
		}
		allWritten, cause = allWritten && waiting == "", cmp.Or(cause, waiting)
	}
	f.forget(subjects, gone, allWritten, kinds)
	cause = cmp.Or(cause, f.conditions.Cause(nf.Refs(subjects)...))
	if cause == "" {
		cause = f.checkRunnable()
	}
	f.conditions.Set(gate(cause, unusable))
}

func gate(cause string, unusable error) krm.Condition {
	switch {
	case unusable != nil:
		return krm.Condition{Type: nephio.ReadinessGate, Reason: "Failed", Message: cause}
	case cause != "":
		return krm.Condition{Type: nephio.ReadinessGate, Reason: "Specialize", Message: cause}
	}
	return krm.Condition{Type: nephio.ReadinessGate, True: true, Reason: "Ready"}
}

// checkRequirements gives each requirement a condition. It returns a cause if one has no owner.
func (f finisher) checkRequirements(nfs []*krm.Object) (cause string) {
	present := nf.Refs(nfs)
	for _, kind := range nf.SourceKinds() {
		for _, o := range kind.In(f.pkg) {
			ref, owner := nephio.RefOf(o), nephio.OwnerOf(o)
			if _, known := f.conditions.Get(string(ref)); kind == nephio.Capacity {
				f.conditions.Set(krm.Condition{Type: string(ref), True: true, Reason: string(owner), Message: "child local resource -> done"})
			} else if !known {
				f.conditions.Wait(ref, owner, nephio.Pending(ref))
			}
			if slices.Contains(present, owner) || o.Get("spec", "networkInstance", "name").Text() == nephio.DefaultNetwork {
				continue
			}
			field := o.Get("metadata", "annotations", nephio.OwnerKey)
			isOwner := func(other *krm.Object) bool { return nephio.RefOf(other) == owner }
			if len(nfs) > 0 && !slices.ContainsFunc(f.pkg.Items(), isOwner) {
				cause = cmp.Or(cause, nephio.CauseOf(field.Errorf("names no NFDeployment of the package, so none takes it; "+
					"set it to %s, or to the workload that it is for", present[0])))
			} else if owner.Is(nephio.NFDeployment) {
				cause = cmp.Or(cause, nephio.CauseOf(field.Errorf("names the NFDeployment %s, and the package has none; add it", owner.Name())))
			}
		}
	}
	return cause
}

// forget removes the conditions of objects that are gone. Those that Fill needs stay, as True, until it has run.
func (f finisher) forget(subjects []*krm.Object, gone []krm.Condition, filled bool, kinds []nephio.Kind) {
	keep := make(map[nephio.Ref]bool, len(subjects))
	for _, o := range append(nephio.Config.In(f.pkg), subjects...) {
		keep[nephio.RefOf(o)] = true
	}
	for _, c := range gone {
		if !filled {
			keep[nephio.Ref(c.Type)], c.True, c.Message = true, true, "delete resource"
			f.conditions.Set(c)
		}
	}
	f.conditions.Delete(func(c krm.Condition) bool {
		ref := nephio.Ref(c.Type)
		return !keep[ref] && (ref.Is(nephio.Config) || slices.ContainsFunc(kinds, ref.Is))
	})
}
