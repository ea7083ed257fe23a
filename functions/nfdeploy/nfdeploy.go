// Package nfdeploy finishes a package's NFDeployments, and keeps its readiness gate.
package nfdeploy

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"

	"github.com/specialize/specialize/functions/internal/delivery"
	"github.com/specialize/specialize/functions/internal/deployment"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/patch"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns nfdeploy.
func Function() function.Function {
	info := function.Info{Name: "nfdeploy", Summary: "Write the requirements' answers into the NFDeployment, and set the readiness gate", Doc: doc}
	return function.New(info, func(c *function.Call[struct{}]) error {
		kinds := append(deployment.Kinds(), nephioapi.NFDeployment, nephioapi.IPClaim, nephioapi.IPPrefix, nephioapi.VLANClaim, nephioapi.VLAN)
		err := readiness.ForEach(c.List, kinds, func(pkg *krm.Package, conditions readiness.Conditions) error {
			p := finisher{Context: c.Context, pkg: pkg, conditions: conditions}
			p.finish(kinds)
			return nil
		})
		// A package that has the gate and nothing to specialize must not wait for ever.
		for _, pkg := range c.List.Packages() {
			if slices.Contains(pkg.Gates(), readiness.Gate) && pkg.Kptfile.Get("status", "conditions").Len() == 0 {
				pkg.Conditions().Set(gate("", nil))
			}
			if pkg.Kptfile != nil && !patch.HasSteps(pkg.Kptfile) {
				err = errors.Join(err, delivery.Receive(pkg))
			}
		}
		return err
	})
}

type finisher struct {
	*function.Context
	pkg        *krm.Package
	conditions readiness.Conditions
}

func (f finisher) finish(kinds []nephioapi.Kind) {
	var subjects []*krm.Object
	for _, kind := range kinds {
		subjects = append(subjects, kind.In(f.pkg)...)
	}
	nfs := requirements.Of(f.pkg, nephioapi.NFDeployment)
	if _, known := f.conditions.Get(readiness.Gate); len(subjects) == 0 && !known && !slices.Contains(f.pkg.Gates(), readiness.Gate) {
		return
	}
	f.pkg.AddGate(readiness.Gate)
	_, unusable := workloadcluster.Of(f.pkg)
	if len(nfs) == 0 {
		unusable = nil // claims that need the cluster have said so themselves
	}
	cause := cmp.Or(readiness.CauseOf(unusable), f.checkRequirements(nfs))

	gone, allWritten := deployment.Gone(f.pkg, f.conditions), true
	for _, nf := range nfs {
		waiting := cmp.Or(readiness.CauseOf(unusable), deployment.Waiting(f.pkg, f.conditions, nf, nephioapi.Interface, nephioapi.DataNetwork, nephioapi.Dependency))
		f.conditions.Record(nephioapi.RefOf(nf), "", waiting)
		if waiting == "" {
			deployment.Fill(f.pkg, nf, gone)
			deployment.FillRefs(f.pkg, nf, gone)
		}
		allWritten, cause = allWritten && waiting == "", cmp.Or(cause, waiting)
	}
	f.forget(subjects, gone, allWritten, kinds)
	cause = cmp.Or(cause, f.conditions.Cause(requirements.Refs(subjects)...))
	if cause == "" {
		cause = f.checkRunnable()
	}
	f.conditions.Set(gate(cause, unusable))
}

func gate(cause string, unusable error) krm.Condition {
	switch {
	case unusable != nil:
		return krm.Condition{Type: readiness.Gate, Reason: "Failed", Message: cause}
	case cause != "":
		return krm.Condition{Type: readiness.Gate, Reason: "Specialize", Message: cause}
	}
	return krm.Condition{Type: readiness.Gate, True: true, Reason: "Ready"}
}

// checkRequirements gives each requirement a condition. It returns a cause if their NFDeployment is missing altogether.
func (f finisher) checkRequirements(nfs []*krm.Object) (cause string) {
	present := requirements.Refs(nfs)
	for _, kind := range deployment.Kinds() {
		for _, o := range kind.In(f.pkg) {
			ref, owner := nephioapi.RefOf(o), nephioapi.OwnerOf(o)
			if _, known := f.conditions.Get(string(ref)); kind == nephioapi.Capacity {
				f.conditions.Set(krm.Condition{Type: string(ref), True: true, Reason: string(owner), Message: "child local resource -> done"})
			} else if !known {
				f.conditions.Wait(ref, owner, readiness.Pending(ref))
			}
			if slices.Contains(present, owner) || o.Get("spec", "networkInstance", "name").Text() == nephioapi.DefaultNetwork {
				continue
			}
			field := o.Get("metadata", "annotations", nephioapi.OwnerKey)
			if len(nfs) > 0 {
				f.Warn(field.Errorf("names no NFDeployment of the package, so none takes it; set it to %s", present[0]))
			} else if owner.Is(nephioapi.NFDeployment) {
				cause = cmp.Or(cause, readiness.CauseOf(field.Errorf("names the NFDeployment %s, and the package has none; add it", owner.Name())))
			}
		}
	}
	return cause
}

// forget removes the conditions of objects that are gone. Those that Fill needs stay, as True, until it has run.
func (f finisher) forget(subjects []*krm.Object, gone []krm.Condition, filled bool, kinds []nephioapi.Kind) {
	keep := make(map[nephioapi.Ref]bool, len(subjects))
	for _, o := range append(nephioapi.Config.In(f.pkg), subjects...) {
		keep[nephioapi.RefOf(o)] = true
	}
	for _, c := range gone {
		if !filled {
			keep[nephioapi.Ref(c.Type)], c.True, c.Message = true, true, "delete resource"
			f.conditions.Set(c)
		}
	}
	f.conditions.Delete(func(c krm.Condition) bool {
		ref := nephioapi.Ref(c.Type)
		return !keep[ref] && (ref.Is(nephioapi.Config) || slices.ContainsFunc(kinds, ref.Is))
	})
}
