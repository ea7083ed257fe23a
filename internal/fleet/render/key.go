package render

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/krm"
)

// Inputs is all that goes into the render of a placement, except for the files of its blueprint, its cluster's objects,
// its slice and its earlier output. It holds only plain values.
type Inputs struct {
	// Blueprint is the path of the blueprint.
	Blueprint, Package, Provides string
	Context                      map[string]string
	RemoveKeys                   []string
	Patches                      []string
	Content                      place.Content
	// Release is set if the blueprint is a chart.
	Release helm.Release
}

// InputsOf returns a placement's inputs as they are now. They are complete once the plans are settled.
func InputsOf(p *place.Placement) Inputs {
	inputs := Inputs{Blueprint: p.Blueprint.Dir, Package: p.Package, Provides: p.Provides, Context: p.Context, RemoveKeys: p.RemoveKeys, Content: p.Content}
	for _, applied := range p.Patches {
		inputs.Patches = append(inputs.Patches, fmt.Sprintf("%q %q %q %q", applied.Name, applied.Stage, applied.Target, applied.Text))
	}
	if p.Chart != "" {
		inputs.Release, inputs.Content.Helm.Values = p.Release(), nil
	}
	return inputs
}

// Key is the digest of some Inputs. Placements with one key give the same objects.
type Key [sha256.Size]byte

// Key returns the digest of the inputs.
func (in Inputs) Key() Key { return sha256.Sum256(fmt.Appendf(nil, "%#v", in)) }

// Keys tells which placements have equal inputs. Many goroutines may use it once IsPlain has seen each blueprint.
type Keys struct {
	runner pipeline.Runner
	traits map[*krm.Package]traits
}

// traits says which parts of a placement can reach the output of a blueprint.
type traits struct {
	// readsSite is true if the cluster itself matters: through injection, requirements or the earlier output.
	readsSite    bool
	readsContext bool
}

// NewKeys returns Keys for the blueprints of one run.
func NewKeys(runner pipeline.Runner) *Keys {
	return &Keys{runner: runner, traits: map[*krm.Package]traits{}}
}

// Of returns the placement's key, or false if its output depends on the cluster that it is for.
func (k *Keys) Of(p *place.Placement) (Key, bool) {
	t := k.traitsOf(p.Blueprint)
	if t.readsSite || p.App.Asks() || p.HasPipeline() || !p.IsGenerated() && (len(p.Overrides) > 0 || t.readsContext && len(p.Injectors) > 0) {
		return Key{}, false
	}
	if len(p.Values.Numbers()) > 0 { // they differ by site, and are not known yet
		return Key{}, false
	}
	inputs := InputsOf(p)
	if !t.readsContext {
		inputs.Context, inputs.RemoveKeys = nil, nil
	}
	return inputs.Key(), true
}

// ReadsSite reports whether the placement gets more from its variant or its cluster than its Inputs show.
func (k *Keys) ReadsSite(p *place.Placement) bool {
	return k.traitsOf(p.Blueprint).readsSite || p.HasPipeline() || !p.IsGenerated()
}

// IsPlain reports whether the placement is just manifests, perhaps patched, and so can ask for nothing.
func (k *Keys) IsPlain(p *place.Placement) bool {
	t := k.traitsOf(p.Blueprint)
	return !t.readsSite && !t.readsContext && !p.App.Asks() && !p.HasPipeline() && len(p.Blueprint.Children) == 0 && len(p.Values.Numbers()) == 0
}

func (k *Keys) traitsOf(blueprint *krm.Package) traits {
	if _, known := k.traits[blueprint]; !known {
		k.traits[blueprint] = k.inspect(blueprint)
	}
	return k.traits[blueprint]
}

func (k *Keys) inspect(blueprint *krm.Package) traits {
	objects := pipeline.Clones(blueprint.Tree())
	list := krm.NewList(blueprint.Dir, objects...)
	plan, err := k.runner.Plan(list)
	context := list.Packages()[0].Context()
	return traits{
		readsSite:    err != nil || plan.ReadsPrevious() || slices.ContainsFunc(objects, isSiteSpecific),
		readsContext: err != nil || plan.HasSteps() || context != nil && !context.IsLocalConfig(),
	}
}

func isSiteSpecific(o *krm.Object) bool {
	return o.Annotation(nephio.InjectionPointKey) != "" || strings.HasSuffix(o.Type().Group(), ".nephio.org") || o.Is(siteplan.Type())
}
