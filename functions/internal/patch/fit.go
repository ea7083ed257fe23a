package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/specialize/specialize/lib/krm"
)

// fit readies a part of a strategic merge patch and the same part of its object for the merge, where kyaml would
// lose something without a word. The object's part may be absent, and the schema is nil for a kind that is not built in.
func fit(patch, object krm.Field, schema *openapi.ResourceSchema) error {
	switch {
	case patch.IsMap():
		return fitEntries(patch, object, schema)
	case patch.IsList():
		return fitItems(patch, object, schema)
	case patch.Exists() && !patch.IsString() && (schema == nil || !schema.Schema.Type.Contains("string")):
		// Kubernetes reads a bare yes as true, and kyaml as text.
		if truth := string(patch.JSON()); truth == "true" || truth == "false" {
			patch.Set(krm.Null())
			patch.Set(krm.Bool(truth == "true"))
		}
	}
	return nil
}

func fitEntries(patch, object krm.Field, schema *openapi.ResourceSchema) error {
	if object.IsList() {
		return fmt.Errorf("its %s is a map, and the object has a list there", patch.Path())
	}
	if !object.IsMap() {
		object = krm.Field{}
	}
	for key, value := range patch.Entries() {
		var below *openapi.ResourceSchema
		if schema != nil {
			below = schema.Field(key)
		} else if key == "metadata" {
			continue // whose labels are text in any kind
		}
		if err := fit(value, object.Get(key), below); err != nil {
			return err
		}
	}
	return nil
}

func fitItems(patch, object krm.Field, schema *openapi.ResourceSchema) error {
	if object.IsMap() {
		return fmt.Errorf("its %s is a list, and the object has a map there", patch.Path())
	}
	var keys []string
	var below *openapi.ResourceSchema
	if schema != nil {
		keys, below = mergeKeys(patch, schema), schema.Elements()
	}
	for _, item := range patch.Items() {
		var twin krm.Field
		if len(keys) > 0 && item.IsMap() && !isDirective(item) {
			// kyaml would empty the list.
			if !item.Get(keys[0]).Exists() {
				return fmt.Errorf("its %s has no %s, by which the items of that list are matched", item.Path(), keys[0])
			}
			twin = twinOf(item, object, keys)
		}
		if err := fit(item, twin, below); err != nil {
			return err
		}
	}
	return nil
}

// mergeKeys returns the keys by which the items of a patch's list are matched, or none if it replaces the object's.
func mergeKeys(patch krm.Field, schema *openapi.ResourceSchema) []string {
	strategy, keys := schema.PatchStrategyAndKeyList()
	if !strings.Contains(strategy, "merge") || slices.ContainsFunc(patch.Items(), isDirective) {
		return nil
	}
	return keys
}

// isDirective reports whether a list's item speaks of the whole list, as in `- $patch: replace`.
func isDirective(item krm.Field) bool {
	return item.IsMap() && item.Len() == 1 && item.Get("$patch").Exists()
}

// twinOf returns the item of the object's list that an item of the patch is for, which may be absent.
func twinOf(item, list krm.Field, keys []string) krm.Field {
	if !list.IsList() {
		return krm.Field{}
	}
	const protocol, usual = "protocol", "TCP"
	for _, other := range list.Items() {
		if !other.IsMap() || !other.Get(keys[0]).Equal(item.Get(keys[0]).Copy()) {
			continue
		}
		if !slices.Contains(keys, protocol) {
			return other
		}
		if cmp.Or(other.Get(protocol).Text(), usual) != cmp.Or(item.Get(protocol).Text(), usual) {
			continue
		}
		// kyaml knows no default, and drops a patch for a port unless both name the protocol, or neither.
		if item.Get(protocol).Exists() || other.Get(protocol).Exists() {
			name := cmp.Or(other.Get(protocol).Text(), usual)
			item.Get(protocol).Set(krm.Str(name))
			other.Get(protocol).Set(krm.Str(name))
		}
		return other
	}
	return krm.Field{}
}
