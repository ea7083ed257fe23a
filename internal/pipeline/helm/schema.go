package helm

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/specialize/specialize/lib/driver"
)

// ValueError is a fault of one of a chart's values. Whoever gave the values can add where that one was written.
type ValueError struct {
	// Path holds the keys that lead to the value.
	Path   []string
	Detail string
}

func (e *ValueError) Error() string {
	if len(e.Path) == 0 {
		return "the top of the chart values " + e.Detail
	}
	return "the chart value " + strings.Join(e.Path, ".") + " " + e.Detail
}

// checkSchemas holds the values of a chart and its subcharts against their values.schema.json. Helm's own check compiles
// the schema each time, and fetches what it refers to.
func (c *Chart) checkSchemas(memory *driver.Memory, sub *chart.Chart, values Values, at []string) error {
	var errs []error
	if len(sub.Schema) > 0 {
		schema, err := compile(memory, sub.Schema)
		if err != nil {
			return fmt.Errorf("the chart %s has a values.schema.json in %s that cannot be used: %w; correct it", c.Path, sub.Name(), err)
		}
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(values)); ok {
			errs = c.schemaErrors(invalid, at)
			slices.SortFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
		}
	}
	for _, child := range sub.Dependencies() {
		if own, ok := values[child.Name()].(Values); ok {
			errs = append(errs, c.checkSchemas(memory, child, own, append(slices.Clip(at), child.Name())))
		}
	}
	return errors.Join(errs...)
}

func compile(memory *driver.Memory, text []byte) (*jsonschema.Schema, error) {
	type key struct{ text *byte }
	return driver.Remember(memory, key{&text[0]}, func() func() (*jsonschema.Schema, error) {
		const name = "file:///values.schema.json"
		var schema *jsonschema.Schema
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(noFetch{})
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err == nil {
			err = compiler.AddResource(name, withoutRemoteReferences(document))
		}
		if err == nil {
			schema, err = compiler.Compile(name)
		}
		return func() (*jsonschema.Schema, error) { return schema, err }
	})()
}

// noFetch answers for any other document with a schema that takes every value.
type noFetch struct{}

func (noFetch) Load(string) (any, error) { return map[string]any{}, nil }

// withoutRemoteReferences takes out each $ref to a part of another document, which noFetch could not supply.
func withoutRemoteReferences(document any) any {
	top, _ := document.(map[string]any)
	own, _ := top["$id"].(string)
	var visit func(node any)
	visit = func(node any) {
		switch node := node.(type) {
		case map[string]any:
			reference, _ := node["$ref"].(string)
			if file, part, _ := strings.Cut(reference, "#"); file != "" && part != "" && file != own {
				delete(node, "$ref")
			}
			for _, child := range node {
				visit(child)
			}
		case []any:
			for _, child := range node {
				visit(child)
			}
		}
	}
	visit(document)
	return document
}

// schemaErrors returns an error for each value that is at fault. None shows the value, which may be a password.
func (c *Chart) schemaErrors(invalid *jsonschema.ValidationError, at []string) []error {
	var cause string
	switch fault := invalid.ErrorKind.(type) {
	case *kind.Pattern:
		cause = "it must match " + fault.Want
	case *kind.Format:
		cause = "it must have the format " + fault.Want
	case *kind.AnyOf, *kind.OneOf:
		cause = "it must have one of the forms that are listed there"
	default:
		var errs []error
		for _, below := range invalid.Causes {
			errs = append(errs, c.schemaErrors(below, at)...)
		}
		if errs != nil {
			return errs
		}
		if unknown, ok := fault.(*kind.AdditionalProperties); ok {
			slices.Sort(unknown.Properties)
		}
		cause = fault.LocalizedString(message.NewPrinter(language.English))
	}
	detail := fmt.Sprintf("does not fit the values.schema.json of the chart %s: %s; correct it", c.Path, cause)
	return []error{&ValueError{Path: slices.Concat(at, invalid.InstanceLocation), Detail: detail}}
}
