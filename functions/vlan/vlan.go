// Package vlan answers VLANClaims.
package vlan

import (
	_ "embed"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns vlan.
func Function() function.Function {
	info := function.Info{Name: "vlan", Summary: "Answer VLANClaims from the SitePlan, and extend it at the plan root", Doc: doc}
	return function.New(info, func(c *function.Call[planner.Settings]) error {
		return planner.Run(c.Context, c.Settings, claims.Kinds{VLANs: true})
	})
}
