// Package siteplan reads and writes the SitePlan, and the slices that are cut from it for single packages.
package siteplan

import (
	"github.com/specialize/specialize/functions/internal/inject"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// RootKey marks the Kptfile of the one package that may allocate.
const RootKey = "specialize.krm/plan-root"

// Type returns the type of plans and slices.
func Type() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "SitePlan"} }

// IsRoot reports whether a Kptfile, which may be nil, has the mark.
func IsRoot(kptfile *krm.Object) bool { return kptfile != nil && kptfile.Annotation(RootKey) == "true" }

// IsSlice reports whether an object is a slice, or the injection point for one.
func IsSlice(o *krm.Object) bool {
	return o.Is(Type()) && (o.Get("spec", "package").Exists() || o.Annotation(inject.PointKey) != "")
}

// IsPlan reports whether an object is a cluster's plan.
func IsPlan(o *krm.Object) bool { return o.Is(Type()) && !IsSlice(o) }
