package crd

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const preserveUnknown = "x-kubernetes-preserve-unknown-fields"

func typed(name, help string) krm.Value {
	return krm.Map().With("description", krm.OptStr(help)).With("type", krm.Str(name))
}

func object(help string) krm.Value { return typed("object", help) }

// envelope returns the properties that every object has.
func envelope() krm.Value {
	return krm.Map().With("apiVersion", typed("string", "")).With("kind", typed("string", "")).With("metadata", object(""))
}

// withSettings adds a property for each setting. A default is only described: were the server to fill it in, the config
// would win over the site's own setting.
func withSettings(properties krm.Value, f function.Function, topLevel bool) krm.Value {
	for _, s := range f.Settings {
		if topLevel && slices.Contains([]string{"apiVersion", "kind", "metadata", "spec"}, s.Key) {
			continue
		}
		help := s.Help + "."
		if s.Default != "" {
			help += " The default is " + s.Default + "."
		}
		switch s.Type {
		case "names": // a structural schema has no way to say "a boolean, a string or a list"
			properties.With(s.Key, krm.Map().With("description", krm.Str(help)).With(preserveUnknown, krm.Bool(true)))
		case "list":
			properties.With(s.Key, typed("array", help).With("items", typed("string", "")))
		default:
			properties.With(s.Key, typed(s.Type, help).With("enum", krm.SeqOf(s.Enum, krm.Str).Flow().OrAbsent()))
		}
	}
	return properties
}

// schemaOf describes a type of the shapes that [function.Resource] allows.
func schemaOf(t reflect.Type, help string) krm.Value {
	if t == reflect.TypeFor[json.RawMessage]() {
		// Not an embedded resource, whose metadata the server would rewrite.
		return krm.Map().With("description", krm.OptStr(help)).With(preserveUnknown, krm.Bool(true))
	}
	switch t.Kind() {
	case reflect.Interface: // a number or a boolean, or a reference in its place
		return krm.Map().With("description", krm.OptStr(help)).With(preserveUnknown, krm.Bool(true))
	case reflect.Bool:
		return typed("boolean", help)
	case reflect.Int:
		return typed("integer", help)
	case reflect.Slice:
		return typed("array", help).With("items", schemaOf(t.Elem(), ""))
	case reflect.Map:
		return object(help).With("additionalProperties", schemaOf(t.Elem(), ""))
	case reflect.Struct:
		properties := krm.Map()
		var required []string
		for _, field := range reflect.VisibleFields(t) {
			if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				properties.With(name, schemaOf(field.Type, field.Tag.Get("help")+"."))
				if options != "omitempty" {
					required = append(required, name)
				}
			}
		}
		return object(help).With("required", krm.SeqOf(required, krm.Str).OrAbsent()).With("properties", properties)
	default:
		return typed("string", help)
	}
}

func columns(spec reflect.Type) krm.Value {
	var all []krm.Value
	for field := range spec.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Tag.Get("column") == "true" {
			all = append(all, krm.Map().With("name", krm.Str(field.Name)).With("type", krm.Str("string")).With("jsonPath", krm.Str(".spec."+name)).Flow())
		}
	}
	return krm.Seq(all...).OrAbsent()
}
