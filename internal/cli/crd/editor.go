package crd

import (
	"bytes"
	"encoding/json"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// ForEditors returns one JSON Schema for all the kinds that have a spec of ours. An object of any other kind passes it.
func ForEditors(functions []function.Function) ([]byte, error) {
	is := func(text string) krm.Value { return krm.Map().With("const", krm.Str(text)) }
	var kinds []krm.Value
	for _, f := range functions {
		for _, r := range f.Resources {
			isOfKind := krm.Map().With("required", krm.Seq(krm.Str("apiVersion"), krm.Str("kind"))).
				With("properties", krm.Map().With("apiVersion", is(function.APIVersion)).With("kind", is(r.Kind)))
			schema := krm.NewFrom(object(r.Help).With("properties", envelope().With("spec", schemaOf(r.Spec, "")))).Root()
			closeObjects(schema)
			kinds = append(kinds, krm.Map().With("if", isOfKind).With("then", schema.Copy()))
		}
	}
	all := krm.NewFrom(krm.Map().With("$schema", krm.Str("http://json-schema.org/draft-07/schema#")).With("allOf", krm.Seq(kinds...)))
	var text bytes.Buffer
	err := json.Indent(&text, all.Root().JSON(), "", "  ")
	return append(text.Bytes(), '\n'), err
}

// closeObjects makes an unknown field an error, which a CustomResourceDefinition has no way to say.
func closeObjects(schema krm.Field) {
	for _, below := range []krm.Field{schema.Get("items"), schema.Get("additionalProperties")} {
		if below.IsMap() {
			closeObjects(below)
		}
	}
	for _, property := range schema.Get("properties").Entries() {
		closeObjects(property)
	}
	if schema.Get("properties").Exists() {
		schema.Get("additionalProperties").Set(krm.Bool(false))
	}
}
