package output

import (
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/krm"
)

// Porch gets a package's values from its variant and its patches from its slice, and it renders its own output again
// and again. These checks render the package in those ways too, and refuse it if the objects would differ.

// checkHandWritten refuses an Override whose values or revision matter to a variant that the run may not edit.
func (out Variants) checkHandWritten(rendered Rendered) error {
	p := rendered.Placement
	if p.IsGenerated() || p.Overrides == nil {
		return nil
	}
	asWritten := *p
	asWritten.Variant = p.Written
	difference := "takes another revision"
	if p.Upstream == p.Written.Upstream {
		difference = differenceOf(rendered.List, out.render(out.Renderer.Clone(&asWritten), rendered))
	}
	if difference == "" {
		return nil
	}
	return p.From.Errorf("", "is written by hand, so under Porch it cannot get the values or the revision of %s (without them the package %s); "+
		"write them into the variant, or replace it by a PackageVariantSet", p.Overrides[len(p.Overrides)-1].From, difference)
}

// checkPatches refuses patches that Porch could not apply, or could not take back.
func (out Variants) checkPatches(rendered Rendered, patches []patch.Patch) error {
	p := rendered.Placement
	if !patch.HasSteps(p.Blueprint.Kptfile.Clone()) || siteplan.Place(rendered.Top) == nil {
		return p.Blueprint.Kptfile.Errorf("lacks the patch steps that %s needs under output=variants; run `specialize adopt %s`", patches[0].Place(), p.Blueprint.Dir)
	}
	unpatched := *p
	unpatched.Patches = nil
	fresh := out.render(out.Renderer.Clone(&unpatched), rendered)
	if fresh == nil { // the package works only with its patches, and so only the second render can be tried
		return out.undoFault(p, patches, differenceOf(rendered.List, out.render(copyOf(rendered.List), rendered)))
	}
	freshAgain := out.render(copyOf(fresh), rendered)
	undone := copyOf(rendered.List)
	patch.Given(undone.Packages()[0]).Remove()
	difference := differenceOf(freshAgain, out.render(undone, rendered))
	if difference == "" && differenceOf(fresh, freshAgain) == "" {
		difference = differenceOf(rendered.List, out.render(copyOf(rendered.List), rendered))
	}
	return out.undoFault(p, patches, difference)
}

func (Variants) undoFault(p *place.Placement, patches []patch.Patch, difference string) error {
	if difference == "" {
		return nil
	}
	names := make([]string, len(patches))
	for i, applied := range patches {
		names[i] = applied.Place()
	}
	return fmt.Errorf("%s cannot be undone in %s, which Porch needs for each later render: the package %s; "+
		"try stage: after, make the change in a revision of the blueprint, or use output=packages", diag.Some(names, ", "), p.Label(), difference)
}

// render renders a package with the slice of the real render. It returns nil unless the package comes out ready.
func (out Variants) render(list *krm.List, like Rendered) *krm.List {
	cut := map[string]*krm.Object{}
	if like.Slice != nil {
		cut[like.Top.Dir] = like.Slice.Clone()
	}
	_, results := out.Renderer.Render(list, like.Placement, cut, nil)
	if results.Failed() || len(list.Packages()[0].NotReady()) > 0 {
		return nil
	}
	return list
}

func copyOf(list *krm.List) *krm.List { return krm.NewList(list.Dir, pipeline.Clones(list.Items())...) }

func deployed(list *krm.List) []*krm.Object {
	return slices.DeleteFunc(slices.Clone(list.Items()), func(o *krm.Object) bool { return o.IsLocalConfig() || o.Is(krm.Kptfile()) })
}

// differenceOf says how the deployable objects of got differ from those of want, or returns "". A nil list is not ready.
func differenceOf(want, got *krm.List) string {
	if want == nil {
		return ""
	}
	if got == nil {
		return "would not be ready"
	}
	others := map[krm.ID]*krm.Object{}
	for _, o := range deployed(got) {
		others[o.ID()] = o
	}
	for _, o := range deployed(want) {
		other := others[o.ID()]
		if other == nil {
			return "would lack " + o.String()
		}
		delete(others, o.ID())
		if o.SameAs(other) {
			continue
		}
		if changes := krm.DiffFields(o.Root(), other.Root()); changes != nil {
			return fmt.Sprintf("would differ in %s of %s", changes[0].Path, o)
		}
	}
	for _, o := range deployed(got) {
		if others[o.ID()] != nil {
			return "would also have " + o.String()
		}
	}
	return ""
}

// checkApp refuses what only fleet itself can put into a package.
func checkApp(p *place.Placement) error {
	var reason string
	switch {
	case p.Chart != "":
		reason = "is a Helm chart, and Porch renders only kpt packages"
	case p.App != nil && len(p.App.Objects) > 0:
		reason = "has objects, and a PackageVariant cannot carry any"
	case place.IsLent(p.Blueprint):
		reason = "has a blueprint without a Kptfile, and Porch clones only kpt packages"
	case p.App.Asks():
		reason = "has interfaces or pools, and under Porch only a blueprint's own Interfaces and DataNetworks get addresses"
	case p.Content.Namespace != "":
		reason = "has a namespace, and Porch sets none"
	case len(p.After) > 0:
		reason = "has after, and Porch keeps no order between packages"
	default:
		return nil
	}
	return &krm.Problem{Package: p.Dir(), Object: p.From.ID, Detail: reason + "; use output=packages"}
}
