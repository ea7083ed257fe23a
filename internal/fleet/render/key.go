package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
)

// Key stands for everything that goes into rendering a placement. Placements with one key give the same objects.
type Key struct {
	blueprint *krm.Package
	inputs    string
}

// Keys tells which placements have equal inputs. It is not safe for concurrent use.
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
	if t.readsSite || p.HasPipeline() || !p.IsGenerated() && (len(p.Overrides) > 0 || t.readsContext && len(p.Injectors) > 0) {
		return Key{}, false
	}
	if len(p.Values.Numbers()) > 0 { // they differ by site, and are not known yet
		return Key{}, false
	}
	inputs := fmt.Sprintf("%q %q", p.Package, p.Provides)
	for _, applied := range p.Patches {
		inputs += fmt.Sprintf(" %q %q %q %q", applied.Name, applied.Stage, applied.Target, applied.Text)
	}
	if t.readsContext {
		inputs += fmt.Sprintf(" %q %q", p.Context, p.RemoveKeys)
	}
	return Key{p.Blueprint, inputs}, true
}

// IsPlain reports whether the placement is just manifests, perhaps patched, and so can ask for nothing.
func (k *Keys) IsPlain(p *place.Placement) bool {
	t := k.traitsOf(p.Blueprint)
	return !t.readsSite && !t.readsContext && !p.HasPipeline() && len(p.Blueprint.Children) == 0 && len(p.Values.Numbers()) == 0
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
