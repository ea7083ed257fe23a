// Package siteplan reads and writes the SitePlan, and the slices that are cut from it for single packages.
package siteplan

import (
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// RootKey marks the Kptfile of the one package that may allocate.
const RootKey = layout.PlanRootKey

// Type returns the type of plans and slices.
func Type() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "SitePlan"} }

// IsRoot reports whether a Kptfile, which may be nil, has the mark.
func IsRoot(kptfile *krm.Object) bool { return kptfile != nil && kptfile.Annotation(RootKey) == "true" }

// IsSlice reports whether an object is a slice, or the injection point for one.
func IsSlice(o *krm.Object) bool {
	return o.Is(Type()) && (o.Get("spec", "package").Exists() || o.Annotation(nephio.InjectionPointKey) != "")
}

// IsPlan reports whether an object is a cluster's plan.
func IsPlan(o *krm.Object) bool { return o.Is(Type()) && !IsSlice(o) }

// Domain is a plan root and every package at or below it.
type Domain struct {
	Root     *krm.Package
	Packages []*krm.Package
}

// Domains sorts packages, in the order of [krm.List.Packages], into those of each plan root and those under none.
// A root inside a root is a fault.
func Domains(packages []*krm.Package) (domains []*Domain, loose []*krm.Package) {
	of := map[*krm.Package]*Domain{}
	for _, pkg := range packages {
		d := of[pkg.Parent]
		if IsRoot(pkg.Kptfile) && d != nil {
			pkg.Kptfile.Get("metadata", "annotations", RootKey).Failf("makes this a plan root inside the plan root %s; "+
				"move its plans up there, and remove the annotation", d.Root.Name())
		} else if IsRoot(pkg.Kptfile) {
			d = &Domain{Root: pkg}
			domains = append(domains, d)
		}
		of[pkg] = d
		if d == nil {
			loose = append(loose, pkg)
		} else {
			d.Packages = append(d.Packages, pkg)
		}
	}
	return domains, loose
}
