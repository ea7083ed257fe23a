package kubeversion

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

const (
	preserveUnknown = "x-kubernetes-preserve-unknown-fields"
	intOrString     = "x-kubernetes-int-or-string"
)

// structureRoot makes a v1beta1 schema structural, as v1 requires, and has it keep unknown fields, as v1beta1 did.
func (f *fitting) structureRoot(root krm.Field) {
	setDefault(root.Get("type"), krm.Str("object"))
	if root.Get("type").Text() != "object" {
		f.fail(root.Get("type"), "is %q, but v1 requires object at the root of a schema; change it", root.Get("type").Text())
	}
	if more := root.Get("additionalProperties"); more.IsMap() {
		f.fail(more, "is not allowed at the root of a v1 schema; remove it, or list the properties")
	}
	for _, key := range []string{"apiVersion", "kind"} {
		if property := root.Get("properties", key); property.Exists() {
			setDefault(property.Get("type"), krm.Str("string"))
		}
	}
	f.structure(root)
	if metadata := root.Get("properties", "metadata"); metadata.Exists() {
		f.trimMetadata(metadata)
	}
}

// trimMetadata leaves what v1 lets a schema say about an object's metadata, which is never pruned.
func (f *fitting) trimMetadata(metadata krm.Field) {
	metadata.Delete(preserveUnknown)
	metadata.Delete("description")
	metadata.Get("type").Set(krm.Str("object"))
	properties := metadata.Get("properties")
	allowed := krm.Map().With("type", krm.Str("object")).With("properties",
		krm.Map().With("name", properties.Get("name").Copy()).With("generateName", properties.Get("generateName").Copy()).OrAbsent())
	if !metadata.Equal(allowed) {
		f.mend(krm.Warning, metadata, "cut down to those", "may only restrict name and generateName in v1")
		metadata.Set(allowed)
	}
}

func (f *fitting) structure(schema krm.Field) {
	if schema.Get(intOrString).Bool() {
		return
	}
	if !schema.Get("type").Exists() {
		switch {
		case markIntOrString(schema):
			return
		case schema.Get("properties").Exists() || schema.Get("additionalProperties").Exists():
			schema.Get("type").Set(krm.Str("object"))
		case schema.Get("items").Exists():
			schema.Get("type").Set(krm.Str("array"))
		}
	}
	f.checkJunctors(schema, schema)

	// Values below `additionalProperties: true` would be pruned; keeping unknown fields says the same without that.
	more := schema.Get("additionalProperties")
	if more.Exists() && !more.IsMap() && more.Bool() {
		schema.Delete("additionalProperties")
	}
	switch schema.Get("type").Text() {
	case "object", "":
		if !schema.Get("additionalProperties").Exists() {
			schema.SetAfter("type", preserveUnknown, krm.Bool(true))
		}
	case "array":
		setDefault(schema.Get("items"), krm.Map())
	case "string", "integer", "number", "boolean":
	default:
		f.fail(schema.Get("type"), "is %q, which v1 refuses; use object, array, string, integer, number or boolean", schema.Get("type").Text())
	}

	for _, property := range schema.Get("properties").Entries() {
		f.structure(property)
	}
	if more.IsMap() {
		f.structure(more)
	}
	if items := schema.Get("items"); items.IsList() {
		f.fail(items, "is a list of schemas, which v1 does not allow; give one schema for all items")
	} else if items.Exists() {
		f.structure(items)
	}
}

// markIntOrString rewrites a choice between integer and string in the one form that v1 takes, if the schema is one.
func markIntOrString(schema krm.Field) bool {
	of := func(name string) krm.Value { return krm.Map().With("type", krm.Str(name)) }
	for _, junctor := range []string{"anyOf", "oneOf"} {
		if choice := schema.Get(junctor); choice.Equal(krm.Seq(of("integer"), of("string"))) || choice.Equal(krm.Seq(of("string"), of("integer"))) {
			schema.Rename(junctor, "anyOf")
			choice.Set(krm.Seq(of("integer"), of("string")))
			schema.SetAfter("anyOf", intOrString, krm.Bool(true))
			return true
		}
	}
	return false
}

// checkJunctors goes through a schema's allOf, anyOf, oneOf and not. In v1 they may only restrict the values of fields
// that outer, the schema around them, declares.
func (f *fitting) checkJunctors(schema, outer krm.Field) {
	for _, branch := range slices.Concat(schema.Get("allOf").Items(), schema.Get("anyOf").Items(), schema.Get("oneOf").Items()) {
		f.checkBranch(branch, outer)
	}
	if not := schema.Get("not"); not.Exists() {
		f.checkBranch(not, outer)
	}
}

func (f *fitting) checkBranch(branch, outer krm.Field) {
	branch.Delete("description")
	branch.Delete("title")
	if branch.Get("type").Text() == outer.Get("type").Text() {
		branch.Delete("type")
	}
	for _, key := range []string{"type", "additionalProperties", "default", "nullable"} {
		if field := branch.Get(key); field.Exists() {
			f.fail(field, "is not allowed below allOf, anyOf, oneOf or not in a structural schema, which v1 requires; "+
				"declare it outside them, or replace the choice with %s: true", preserveUnknown)
		}
	}
	for name, property := range branch.Get("properties").Entries() {
		setDefault(outer.Get("properties", name), krm.Map())
		f.checkBranch(property, outer.Get("properties", name))
	}
	if items := branch.Get("items"); items.Exists() {
		setDefault(outer.Get("items"), krm.Map())
		f.checkBranch(items, outer.Get("items"))
	}
	f.checkJunctors(branch, outer)
}
