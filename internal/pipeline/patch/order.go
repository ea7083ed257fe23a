package patch

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/specialize/specialize/lib/krm"
)

// keepOrder puts the items that a merge has changed back in their places. kyaml moves each item of a patch to the
// front, where an init container would run too early, and a variable would come before those that it refers to.
// New items stay in front, as with kubectl. A patch that names several items sets their order among themselves.
func keepOrder(merged, original, patch krm.Field, schema *openapi.ResourceSchema) {
	switch {
	case schema == nil:
	case merged.IsMap() && original.IsMap() && patch.IsMap():
		for key, value := range patch.Entries() {
			keepOrder(merged.Get(key), original.Get(key), value, schema.Field(key))
		}
	case merged.IsList() && original.IsList() && patch.IsList():
		if keys := mergeKeys(patch, schema); len(keys) > 0 {
			keepItemOrder(merged, original, patch, keys[0], schema.Elements())
		}
	}
}

func keepItemOrder(merged, original, patch krm.Field, key string, schema *openapi.ResourceSchema) {
	nameOf := func(item krm.Field) string {
		if !item.IsMap() {
			return ""
		}
		return item.Get(key).Text()
	}
	was, changes := map[string]krm.Field{}, map[string]krm.Field{}
	for _, item := range original.Items() {
		was[nameOf(item)] = item
	}
	for _, item := range patch.Items() {
		changes[nameOf(item)] = item
	}
	// Each item of the patch that was there takes the new ones before it along, to the next place of such an item.
	var groups [][]krm.Field
	var pending []krm.Field
	untouched, stays := map[string][]krm.Field{}, map[string]bool{}
	for _, item := range merged.Items() {
		name := nameOf(item)
		stays[name] = true
		if !changes[name].Exists() {
			untouched[name] = append(untouched[name], item)
			continue
		}
		pending = append(pending, item)
		if was[name].Exists() {
			keepOrder(item, was[name], changes[name], schema)
			groups, pending = append(groups, pending), nil
		}
	}
	if groups == nil {
		return
	}
	groups[len(groups)-1] = append(groups[len(groups)-1], pending...)
	var ordered []krm.Field
	for _, item := range original.Items() {
		switch name := nameOf(item); {
		case len(untouched[name]) > 0:
			ordered, untouched[name] = append(ordered, untouched[name][0]), untouched[name][1:]
		case stays[name] && len(groups) > 0:
			ordered, groups = append(ordered, groups[0]...), groups[1:]
		}
	}
	items := krm.SeqOf(append(ordered, slices.Concat(groups...)...), krm.Field.Copy)
	merged.Set(krm.Null()) // since Set would keep the comments in their places
	merged.Set(items)
}
