package patch

import (
	"slices"

	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
)

// Preview returns copies of the objects as the patches of the stage [Before] would leave them, or nil if no patch is
// for any of them. It passes over a patch that fails, which the render will report.
func Preview(objects []*krm.Object, patches []Patch) *krm.List {
	if !slices.ContainsFunc(patches, func(p Patch) bool { return p.Stage == Before && p.mayMatch(objects) }) {
		return nil
	}
	_, list := preview(objects, patches)
	return list
}

func preview(objects []*krm.Object, patches []Patch) (*application, *krm.List) {
	list := krm.NewList("", pipeline.Clones(objects)...)
	a := newApplication(list)
	for _, p := range patches {
		if p.Stage == Before {
			_ = a.apply(p)
		}
	}
	return a, list
}

// mayMatch tells without parsing the patch. So it is true for one that names its object itself.
func (p Patch) mayMatch(objects []*krm.Object) bool {
	if p.Target == nil {
		return true
	}
	matches, err := p.Target.matcher()
	return err == nil && slices.ContainsFunc(objects, matches)
}

// PlacesFor says where the patches of the stage [Before] were written that are for the object.
func PlacesFor(o *krm.Object, patches []Patch) []string {
	a, _ := preview([]*krm.Object{o}, patches)
	var places []string
	for _, p := range patches {
		if slices.Contains(a.matched, p.Name) {
			places = append(places, p.Place())
		}
	}
	return places
}
