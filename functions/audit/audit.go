// Package audit is a validator for addresses and VLANs.
package audit

import (
	_ "embed"
	"errors"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns audit.
func Function() function.Function {
	return function.New(function.Info{
		Name: "audit", Summary: "Find overlapping subnets, duplicate addresses and VLANs, and packages that disagree with their plan", Doc: doc,
		Example: "specialize audit fleet",
	}, run)
}

func run(c *function.Call[struct{}]) error {
	packages := c.List.Packages()
	sitePlans := c.List.Of(siteplan.Type())
	book, err := alloc.Open(packages[0], sitePlans, claims.Kinds{})
	if err != nil {
		return err
	}
	var surveyed []*audit.Package
	seen := map[[2]string]bool{}
	for _, pkg := range packages {
		book.Networks.Add(networks.Read(pkg))
		p := audit.Of(pkg)
		surveyed, seen[[2]string{p.Cluster, p.Name}] = append(surveyed, p), true
	}
	for _, o := range sitePlans {
		spec := o.Get("spec")
		if spec.Get("package").Exists() && !seen[[2]string{spec.Get("cluster").Text(), spec.Get("package").Text()}] {
			surveyed = append(surveyed, audit.OfSlice(o))
		}
	}
	disagreements := audit.Check(surveyed, book.Plans()) // first, since checking the plans drops their conflicting entries
	return errors.Join(book.Check(), disagreements, audit.StaleCopies(c.List))
}
