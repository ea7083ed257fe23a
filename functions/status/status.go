// Package status rolls the dumps of a fleet's clusters up into its trackers' status.
package status

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/specialize/specialize/functions/internal/health"
	"github.com/specialize/specialize/functions/internal/observed"
	"github.com/specialize/specialize/functions/internal/roster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Strict bool `key:"strict" help:"Judge by Nephio's five condition types alone, with no regard to what an operator really writes or to its Deployments"`
}

// Function returns status.
func Function() function.Function {
	return function.New(function.Info{
		Name: "status", Summary: "Say from the clusters' dumps which network functions are up, and why the others are not", Doc: doc, Attach: observed.Dir,
	}, run)
}

func run(c *function.Call[settings]) error {
	fleet := roster.Read(c.List, observed.IsDump)
	assessment, err := observed.Assess(c.List, fleet, c.Settings.Strict)
	if err != nil {
		return err
	}
	if len(fleet.Trackers)+len(assessment.Verdicts) == 0 {
		return errors.New("there is no NFTopoTracker here, and no site's package with an NFDeployment; run `specialize fleet` first")
	}
	c.Warn(assessment.Warnings)

	byTracker := map[*krm.Object]map[string]health.Verdict{} // under nil, the packages that no tracker lists
	for _, f := range fleet.Functions {
		verdict, expected := assessment.Verdicts[f]
		if !expected {
			continue
		}
		if byTracker[f.Tracker] == nil {
			byTracker[f.Tracker] = map[string]health.Verdict{}
		}
		if byTracker[f.Tracker][f.ID] = verdict; verdict.State != health.Ready {
			c.NotReady(fmt.Errorf("%s is %s: %s", f.ID, verdict.State, verdict.Reason))
		}
	}
	for _, tracker := range fleet.Trackers {
		rollup := health.RollUp(byTracker[tracker])
		if rollup.Targeted == 0 {
			c.NotReady(tracker.Get("spec", "nfInstances").Errorf("is empty, so nothing is ready; check the topology's selectors"))
		}
		write(tracker, rollup)
		report(c.Context, tracker.ID().String(), rollup)
	}
	if untracked := byTracker[nil]; untracked != nil {
		report(c.Context, "packages in no tracker", health.RollUp(untracked))
	}
	return nil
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
