package patch

import (
	"fmt"
	"slices"
	"strconv"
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
	case isBool(patch):
		fitBool(patch, isBool(object) || schema != nil && schema.Schema.Type.Contains("boolean"))
	}
	return nil
}

// fitBool settles a bare yes, no, on or off, which Kubernetes reads as a boolean and kustomize as text.
func fitBool(field krm.Field, takesBool bool) {
	text, truth := field.Text(), field.Bool()
	if strings.EqualFold(text, strconv.FormatBool(truth)) {
		return
	}
	field.Set(krm.Null()) // since Set keeps a spelling that means the same
	if takesBool {
		field.Set(krm.Bool(truth))
	} else {
		field.Set(krm.Str(text))
	}
}

func isBool(field krm.Field) bool {
	if !field.Exists() || field.IsString() || field.IsMap() || field.IsList() {
		return false
	}
	text := string(field.JSON())
	return text == "true" || text == "false"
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
	if slices.Contains(keys, protocolKey) {
		spellProtocolsIn(patch, keys[0])
	}
	for _, item := range patch.Items() {
		var twin krm.Field
		if len(keys) > 0 && item.IsMap() {
			var err error
			twin, err = twinOf(item, object, keys)
			if err != nil {
				return err
			}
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

// twinOf returns the item of the object's list that an item of the patch is for, which may be absent. Without its first
// key, kyaml would empty the list. Without one of the others, it would drop the item.
func twinOf(item, list krm.Field, keys []string) (krm.Field, error) {
	lacks := func(key string) error {
		return fmt.Errorf("its %s has no %s, by which the items of that list are matched", item.Path(), key)
	}
	if !item.Get(keys[0]).Exists() {
		return krm.Field{}, lacks(keys[0])
	}
	twins := sameIn(list, item, keys[0])
	if slices.Contains(keys, protocolKey) {
		fitPort(item, twins)
	}
	for _, key := range keys[1:] {
		if !item.Get(key).Exists() && slices.ContainsFunc(twins, func(twin krm.Field) bool { return twin.Get(key).Exists() }) {
			return krm.Field{}, lacks(key)
		}
	}
	for _, twin := range twins {
		if !slices.ContainsFunc(keys, func(key string) bool { return !twin.Get(key).Equal(item.Get(key).Copy()) }) {
			return twin, nil
		}
	}
	return krm.Field{}, nil
}

// sameIn returns the items of a list that have the same under a key as the given item.
func sameIn(list, item krm.Field, key string) []krm.Field {
	if !list.IsList() {
		return nil
	}
	want := item.Get(key).Copy()
	return slices.DeleteFunc(list.Items(), func(other krm.Field) bool { return !other.IsMap() || !other.Get(key).Equal(want) })
}
