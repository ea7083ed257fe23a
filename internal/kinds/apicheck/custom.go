package apicheck

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	strictjson "sigs.k8s.io/json"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// customSchema is one version of a CRD, ready to check objects.
type customSchema struct {
	// notServed is set if the CRD does not serve the version.
	notServed *Fault
	// structure is nil for a CRD that cannot be used, whose own check says why.
	structure *structural.Structural
	values    validation.SchemaValidator
	// rules is nil for a schema without CEL rules.
	rules *cel.Validator
	// ownsStatus is true if the server drops the status of what is applied.
	ownsStatus bool
}

func (c *Checker) schemaOf(definition *krm.Object, t krm.Type) *customSchema {
	type key struct {
		definition *krm.Object
		apiVersion string
	}
	return driver.Remember(&c.memory, key{definition, t.APIVersion}, func() *customSchema { return compile(definition.Clone(), t) })
}

func compile(definition *krm.Object, t krm.Type) *customSchema {
	var crd apiextensionsv1.CustomResourceDefinition
	if !isReadable(decode(definition.Root(), &crd)) || definition.Type() != layout.CRDType() {
		return &customSchema{}
	}
	var served []string
	for _, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		served = append(served, version.Name)
		if crd.Spec.Group+"/"+version.Name != t.APIVersion {
			continue
		}
		props, structure, err := structureOf(version.Schema)
		if err != nil || structure == nil || len(structural.ValidateStructural(nil, structure)) > 0 {
			return &customSchema{}
		}
		values, _, err := validation.NewSchemaValidator(props)
		if err != nil {
			return &customSchema{}
		}
		return &customSchema{
			structure: structure, values: values, rules: cel.NewValidator(structure, true, celconfig.PerCallLimit),
			ownsStatus: version.Subresources != nil && version.Subresources.Status != nil,
		}
	}
	return &customSchema{notServed: &Fault{Field: "apiVersion", Detail: fmt.Sprintf(
		"is %s, and the site's %s serves only [%s]; write one of those, or serve this one", t.APIVersion, definition, diag.List(served))}}
}

func structureOf(schema *apiextensionsv1.CustomResourceValidation) (*apiextensions.JSONSchemaProps, *structural.Structural, error) {
	if schema == nil || schema.OpenAPIV3Schema == nil {
		return nil, nil, nil
	}
	props := &apiextensions.JSONSchemaProps{}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(schema.OpenAPIV3Schema, props, nil); err != nil {
		return nil, nil, err
	}
	structure, err := structural.NewStructural(props)
	return props, structure, err
}

// read returns an object as the server would store it, and the paths of the fields that the schema does not have.
func (s *customSchema) read(o *krm.Object) (content map[string]any, unknown []string) {
	_ = strictjson.UnmarshalCaseSensitivePreserveInts(o.Root().JSON(), &content) // an object is a map
	unknown = pruning.PruneWithOptions(content, s.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(content, s.structure)
	defaulting.Default(content, s.structure)
	if s.ownsStatus {
		delete(content, "status")
	}
	return content, unknown
}

func (s *customSchema) check(o *krm.Object) []Fault {
	if s.notServed != nil {
		return []Fault{*s.notServed}
	}
	faults := checkMetadata(o)
	if s.structure == nil {
		return faults
	}
	content, unknown := s.read(o)
	for _, path := range unknown {
		keys := strings.Split(path, ".")
		fault := unknownField(path, keys[len(keys)-1], "the site's CRD", s.keysAt(keys[:len(keys)-1]))
		fault.IsUnknown = false // the site's own CRD has the last word
		faults = append(faults, fault)
	}
	errs := append(validation.ValidateCustomResource(nil, content, s.values), listtype.ValidateListSetsAndMaps(nil, s.structure, content)...)
	if len(errs) == 0 {
		errs = s.checkRules(content, nil)
	}
	return append(faults, faultsOf(o, errs)...)
}

// checkRules runs the CEL rules. Those that compare with the earlier object run only if old is given.
func (s *customSchema) checkRules(content map[string]any, old any) field.ErrorList {
	errs, _ := s.rules.Validate(context.Background(), nil, s.structure, content, old, celconfig.RuntimeCELCostBudget)
	for _, err := range errs {
		err.BadValue = nil // which is only the name of a type
	}
	return errs
}

// keysAt returns the keys that the schema has below a path.
func (s *customSchema) keysAt(path []string) []string {
	at := *s.structure
	for _, step := range path {
		key, _, _ := strings.Cut(step, "[")
		at = at.Properties[key]
		if at.Items != nil {
			at = *at.Items
		}
	}
	return slices.Sorted(maps.Keys(at.Properties))
}

// brokenTransitions returns the fields whose CEL rules allow the object, but not the change to it.
func (s *customSchema) brokenTransitions(old, now *krm.Object) []string {
	if s.rules == nil {
		return nil
	}
	before, _ := s.read(old)
	after, _ := s.read(now)
	var fields []string
	if len(s.checkRules(after, nil)) == 0 {
		for _, err := range s.checkRules(after, before) {
			fields = append(fields, cmp.Or(strings.TrimPrefix(err.Field, (*field.Path)(nil).String()), "spec"))
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}
