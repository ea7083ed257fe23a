package fleet

import (
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Requests returns the addresses, VLANs and numbers that a fleet's packages ask for, with the fleet's stored settings.
// It runs the first stages on a copy of the list, and allocates nothing.
func Requests(list *krm.List, host function.Host, runner pipeline.Runner) (in ledger.Input, results krm.Results) {
	info := function.Info{Name: "fleet", SeesBlueprints: true, StoresSettings: true}
	survey := function.New(info, func(c *function.Call[Settings]) error {
		r := &run{Context: c.Context, Settings: c.Settings, runner: runner}
		place.WithBlueprints(c.Context, func() { r.stages(r.place, r.readDemands, r.askForNumbers) })
		for _, u := range r.units {
			in.NumberRequests = append(in.NumberRequests, u.numbers...)
			for _, d := range u.demands {
				in.Requests = append(in.Requests, d.Addresses...)
				in.VLANRequests = append(in.VLANRequests, d.VLANs...)
			}
		}
		return nil
	})
	results = survey.Run(krm.NewList(list.Dir, pipeline.Clones(list.Items())...), function.Input{Host: host})
	return in, results
}
