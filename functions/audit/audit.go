// Package audit is a validator for addresses and VLANs.
package audit

import (
	_ "embed"
	"errors"

	"github.com/specialize/specialize/functions/internal/claims"
	"github.com/specialize/specialize/functions/internal/networks"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Function returns audit.
func Function() function.Function {
	return function.New(function.Info{
		Name: "audit", Summary: "Find overlapping subnets, duplicate addresses and VLANs, and packages that disagree with their plan", Doc: doc,
	}, run)
}

func run(c *function.Call[struct{}]) error {
	packages := c.List.Packages()
	sitePlans := c.List.Of(siteplan.Type())
	book, err := planner.Open(packages[0], sitePlans, claims.Kinds{})
	if err != nil {
		return err
	}
	var surveyed []*survey.Package
	seen := map[[2]string]bool{}
	for _, pkg := range packages {
		book.Networks.Add(networks.Read(pkg))
		p := survey.Of(pkg)
		surveyed, seen[[2]string{p.Cluster, p.Name}] = append(surveyed, p), true
	}
	for _, o := range sitePlans {
		spec := o.Get("spec")
		if spec.Get("package").Exists() && !seen[[2]string{spec.Get("cluster").Text(), spec.Get("package").Text()}] {
			surveyed = append(surveyed, survey.OfSlice(o))
		}
	}
	c.Warn(survey.StaleCopies(c.List))
	disagreements := survey.Check(surveyed, book.Plans()) // first, since checking the plans drops their conflicting entries
	return errors.Join(book.Check(), disagreements)
}
