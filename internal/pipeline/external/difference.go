package external

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// Difference names the objects and fields in which two outputs differ, or returns "". It shows no value, since a value
// that varies is often a password.
func Difference(before, after []*krm.Object) string {
	pending := map[krm.ID][]*krm.Object{}
	for _, o := range after {
		pending[o.ID()] = append(pending[o.ID()], o)
	}
	var places []string
	for _, o := range before {
		others := pending[o.ID()]
		if len(others) == 0 {
			// Its name may be random, and then would differ from site to site.
			places = append(places, "metadata.name of a "+o.Type().Kind)
			continue
		}
		pending[o.ID()] = others[1:]
		for _, path := range differingFields(nil, o.Root(), others[0].Root()) {
			places = append(places, path+" of "+o.String())
		}
	}
	if places == nil && len(after) != len(before) {
		return "the number of objects"
	}
	// A Secret comes first, since the checksums of it in other objects only follow.
	slices.SortStableFunc(places, func(a, b string) int { return strings.Count(b, " of Secret ") - strings.Count(a, " of Secret ") })
	return diag.Some(places, ", ")
}

func differingFields(paths []string, a, b krm.Field) []string {
	switch {
	case a.IsMap() && b.IsMap() && a.Len() == b.Len():
		others := maps.Collect(b.Entries())
		for key, value := range a.Entries() {
			paths = differingFields(paths, value, others[key])
		}
	case a.IsList() && b.IsList() && a.Len() == b.Len():
		others := b.Items()
		for i, item := range a.Items() {
			paths = differingFields(paths, item, others[i])
		}
	case !a.Equal(b.Copy()):
		paths = append(paths, a.Path())
	}
	return paths
}
