// Package ipam answers IPClaims.
package ipam

import (
	_ "embed"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns ipam.
func Function() function.Function {
	info := function.Info{
		Name: "ipam", Summary: "Answer IPClaims from the SitePlan, and extend it at the plan root", Doc: doc,
		Example: "specialize ipam upf",
	}
	info.Resources = []function.Resource{siteplan.Resource()}
	return function.New(info, func(c *function.Call[alloc.Settings]) error {
		return alloc.Run(c.Context, c.Settings, claims.Kinds{Addresses: true})
	})
}
