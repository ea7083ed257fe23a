// Package api uses each Go name that the manual of this release shows, with the type that it had. `make api` compiles it.
// Never change it.
package api

import (
	"iter"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/specialize/specialize"
	"github.com/specialize/specialize/functions/hypernode"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/sdk"
	"github.com/specialize/specialize/lib/topology"
)

var (
	_ func(specialize.Extras) int                      = specialize.Main
	_ func(...topology.Source) function.Function       = hypernode.Function
	_ func(function.Function) fn.ResourceListProcessor = sdk.Processor

	_ = specialize.Extras{
		Functions: []function.Function{function.New(function.Info{Name: "", Summary: "", Doc: ""}, run)},
		Providers: []topology.Source{{Name: "", Summary: "", Marks: []string{}, Provider: provider{}}},
	}
)

type settings struct{ File *function.File }

func run(c *function.Call[settings]) error {
	var (
		_ func(*krm.Package) (settings, error) = c.SettingsFor
		_ settings                             = c.Settings
		_ []*krm.Package                       = c.List.Packages()
		_                                      = []func(error){c.Fail, c.Warn, c.Note}
		_                                      = function.File{Path: "", Text: ""}
	)
	return nil
}

var (
	_ func(*krm.Package, ...krm.Type) []*krm.Object            = (*krm.Package).Of
	_ func(*krm.Package) *krm.Conditions                       = (*krm.Package).Conditions
	_ func(*krm.Package, string)                               = (*krm.Package).AddGate
	_ func(*krm.Package, krm.Generated) ([]*krm.Object, error) = (*krm.Package).Sync

	_ func(*krm.Object, ...string) krm.Field  = (*krm.Object).Get
	_ func(*krm.Object, string, ...any) error = (*krm.Object).Errorf

	_ func(krm.Field) string                       = krm.Field.Text
	_ func(krm.Field) int                          = krm.Field.Int
	_ func(krm.Field) []krm.Field                  = krm.Field.Items
	_ func(krm.Field) iter.Seq2[string, krm.Field] = krm.Field.Entries
	_ func(krm.Field, krm.Value)                   = krm.Field.Set
	_ func(krm.Field, krm.Value)                   = krm.Field.Merge
	_ func(krm.Field, string, ...any) error        = krm.Field.Errorf

	_ krm.Value = krm.Int(0)
	_           = krm.Type{APIVersion: "", Kind: ""}
)

type provider struct{}

func (provider) Graph(topology.Input) (topology.Graph, error) {
	_ = topology.Input{
		Captures: []topology.Capture{{Key: "", Origin: "", Text: ""}},
		Nodes:    []topology.Node{{Name: "", Labels: map[string]string{}}},
		Options:  map[string]string{},
	}
	return topology.Graph{
		Switches: []topology.Switch{{ID: "", Name: ""}},
		Ports:    []topology.Port{{Host: "", Adapter: "", Switch: ""}},
		Links:    []topology.Link{{From: "", To: ""}},
		Domains:  []topology.Domain{{ID: "", Name: "", Parent: "", Tier: 0, Hosts: []string{}}},
		Declared: true,
		Partial:  true,
		Warnings: []string{},
	}, nil
}
