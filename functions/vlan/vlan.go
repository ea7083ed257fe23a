// Package vlan answers VLANClaims.
package vlan

import (
	_ "embed"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns vlan.
func Function() function.Function {
	info := function.Info{
		Name: "vlan", Summary: "Answer VLANClaims from the SitePlan, and extend it at the plan root", Doc: doc,
		Example: "specialize vlan upf",
	}
	return function.New(info, func(c *function.Call[alloc.Settings]) error {
		return alloc.Run(c.Context, c.Settings, claims.Kinds{VLANs: true})
	})
}
