// Package status rolls the dumps of a fleet's clusters up into its trackers' status, and says which packages do not run as they should.
package status

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/specialize/specialize/internal/alloc/observed"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/health"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Complete bool      `key:"complete" default:"true" help:"With false, a package can be ready although its cluster's dump wholly lacks some of its kinds"`
	Clusters selection `key:"clusters" help:"Report on these clusters only, and let only them shut the gate: a label selector such as ring=1, or names"`
	Commands bool      `key:"commands" help:"Judge nothing, and print the command that dumps each cluster"`
	Strict   bool      `key:"strict" help:"Judge an NFDeployment by Nephio's five condition types alone, with no regard to what its operator really writes"`
}

// Function returns status.
func Function() function.Function {
	return function.New(function.Info{
		Name: "status", Summary: "Say from the clusters' dumps which packages run as they should, and why the others do not", Doc: doc, Attach: observed.Dir,
		StoresSettings: true,
		Example:        "specialize status fleet --require-ready -- clusters=ring=canary",
	}, run)
}

func run(c *function.Call[settings]) error {
	if c.Settings.Commands && c.Host.RequireReady {
		return errors.New("the setting commands=true judges nothing, so --require-ready could not fail; take one of them out")
	}
	fleet := topology.ReadRoster(c.List, observed.IsDump)
	assessment, err := observed.Assess(c.List, fleet, observed.Options{Strict: c.Settings.Strict, Partial: !c.Settings.Complete})
	if err != nil {
		return err
	}
	if len(fleet.Trackers)+len(assessment.Verdicts) == 0 {
		return errors.New("there is no NFTopoTracker here, and no site's package; run `specialize fleet` first")
	}
	if assessment.Clusters, err = c.Settings.Clusters.narrow(assessment.Clusters, fleet); err != nil {
		return err
	}
	if c.Settings.Commands {
		for _, cluster := range assessment.Clusters {
			if len(cluster.Needs) > 0 {
				c.Notef("%s", cluster.Command())
			}
		}
		return nil
	}
	c.Warn(assessment.Warnings())
	reportFunctions(c, fleet, assessment)
	for _, cluster := range assessment.Clusters {
		c.Fail(cluster.Damage)
		c.NotReady(errors.Join(cluster.Leftovers...))
	}
	reportDumps(c.Context, assessment.Clusters)
	return nil
}

// reportFunctions gives a tracker the status of all its functions, and reports on those of the assessment's clusters.
func reportFunctions(c *function.Call[settings], fleet *topology.Roster, assessment observed.Assessment) {
	selected := map[string]bool{}
	for _, cluster := range assessment.Clusters {
		selected[cluster.Name] = true
	}
	// Under nil are the packages that no tracker lists.
	all, reported := map[*krm.Object]map[string]health.Verdict{}, map[*krm.Object]map[string]health.Verdict{}
	for _, tracker := range append([]*krm.Object{nil}, fleet.Trackers...) {
		all[tracker], reported[tracker] = map[string]health.Verdict{}, map[string]health.Verdict{}
	}
	for _, f := range fleet.Functions {
		verdict, expected := assessment.Verdicts[f]
		if expected {
			all[f.Tracker][f.ID] = verdict
		}
		if !expected || !selected[f.Cluster] {
			continue
		}
		reported[f.Tracker][f.ID] = verdict
		if verdict.State != health.Ready {
			c.NotReady(fmt.Errorf("%s is %s: %s", f.ID, verdict.State, verdict.Reason))
		}
	}
	where := c.Settings.Clusters.phrase()
	for _, tracker := range fleet.Trackers {
		write(tracker, health.RollUp(all[tracker]))
		if len(all[tracker]) == 0 && where == "" {
			c.NotReady(tracker.Get("spec", "nfInstances").Errorf("is empty, so nothing is ready; check the topology's selectors"))
		}
		if len(reported[tracker]) > 0 || where == "" {
			report(c.Context, tracker.ID().String()+where, health.RollUp(reported[tracker]))
		}
	}
	if len(reported[nil]) > 0 {
		report(c.Context, "packages in no tracker"+where, health.RollUp(reported[nil]))
	}
}

// reportDumps says once, for all clusters that are alike, how they are dumped and what their dumps lack.
func reportDumps(c *function.Context, clusters []*observed.Cluster) {
	type advice struct{ command, unchecked string }
	var order []advice
	names := map[advice][]string{}
	for _, cluster := range clusters {
		if len(cluster.Needs) == 0 {
			continue
		}
		a := advice{diag.KubectlGet("", cluster.Needs), strings.Join(cluster.Unchecked, ", ")}
		if names[a] == nil {
			order = append(order, a)
		}
		names[a] = append(names[a], cluster.Name)
	}
	for _, a := range order {
		if a.unchecked == "" {
			c.Notef("the dump of %s is made by `%s`", diag.Some(names[a], ", "), a.command)
		} else {
			c.Notef("not checked on %s, since the dump has none: %s; make it with `%s`", diag.Some(names[a], ", "), a.unchecked, a.command)
		}
	}
}

// write sets the status. A tracker's schema has room for the names of the True conditions, and none for their reasons.
func write(tracker *krm.Object, r health.Rollup) {
	status := krm.Map()
	if generation := tracker.Get("metadata", "generation"); generation.Exists() {
		status = status.With("observedGeneration", krm.Int(generation.Int()))
	}
	tracker.Get("status").Set(status.With("targetedNFs", krm.Int(r.Targeted)).With("readyNFs", krm.Int(r.Ready)).
		With("availableNFs", krm.Int(r.Available)).With("stalledNFs", krm.Int(r.Stalled)).With("conditions", krm.SeqOf(r.True(), krm.Str).OrAbsent()))
}

func report(c *function.Context, subject string, r health.Rollup) {
	c.Notef("%s: %d of %d ready, %d available, %d stalled", subject, r.Ready, r.Targeted, r.Available, r.Stalled)
	for _, condition := range r.Conditions {
		c.Notef("%s: %s", subject, condition)
	}
}
