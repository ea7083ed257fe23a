package apicheck

import (
	"context"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// definitionRules has the rules for a CRD itself. The server's one function for them would bring its network clients
// along, so these call its parts.
func definitionRules() []typeRule {
	word := text(validation.IsDNS1035Label)
	kind := text(func(kind string) []string { return validation.IsDNS1035Label(strings.ToLower(kind)) })
	return []typeRule{
		{apiextensionsv1.CustomResourceDefinition{}, rule{required: "spec", check: by(checkDefinition)}},
		{apiextensionsv1.CustomResourceDefinitionSpec{}, rule{required: "group names scope versions"}},
		{apiextensionsv1.CustomResourceDefinitionNames{}, rule{required: "plural kind", formats: formats{"plural": word, "singular": word, "shortNames": word, "kind": kind}}},
		{apiextensionsv1.CustomResourceDefinitionVersion{}, rule{required: "name schema", formats: formats{"name": word}, check: by(checkSchema)}},
	}
}

func checkDefinition(crd *apiextensionsv1.CustomResourceDefinition, _ *field.Path) field.ErrorList {
	stored, at := 0, field.NewPath("spec", "versions")
	for _, version := range crd.Spec.Versions {
		if version.Storage {
			stored++
		}
	}
	name := crd.Spec.Names.Plural + "." + crd.Spec.Group
	return slices.Concat(
		unless(crd.Name == name, field.NewPath("metadata", "name"), crd.Name, "must be "+name+", the plural and the group"),
		unless(stored == 1, at, nil, "exactly one version must have storage: true"),
		repeatedNames(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) string { return v.Name }, at),
	)
}

func checkSchema(version *apiextensionsv1.CustomResourceDefinitionVersion, at *field.Path) field.ErrorList {
	at = at.Child("schema", "openAPIV3Schema")
	_, structure, err := structureOf(version.Schema)
	switch {
	case err != nil:
		return field.ErrorList{field.Invalid(at, nil, err.Error())}
	case structure == nil:
		return field.ErrorList{field.Required(at, "")}
	}
	if errs := structural.ValidateStructural(at, structure); len(errs) > 0 {
		return errs
	}
	if errs := checkSchemaPart(structure, at, true); len(errs) > 0 {
		return errs
	}
	errs, err := defaulting.ValidateDefaults(context.Background(), at, structure, true, true)
	if err != nil {
		errs = append(errs, field.Invalid(at, nil, err.Error()))
	}
	return errs
}

func checkSchemaPart(s *structural.Structural, at *field.Path, isRoot bool) field.ErrorList {
	types := []string{"", "array", "boolean", "integer", "number", "object", "string"}
	errs := unless(slices.Contains(types, s.Type), at.Child("type"), s.Type, "must be one of"+strings.Join(types, " "))
	errs = append(errs, checkListType(s, at)...)
	if s.ValueValidation != nil {
		_, err := regexp.Compile(s.ValueValidation.Pattern)
		errs = append(errs, unless(err == nil, at.Child("pattern"), s.ValueValidation.Pattern, "must be a regular expression")...)
	}
	for key, part := range s.Properties {
		errs = append(errs, checkSchemaPart(&part, at.Child("properties").Key(key), false)...)
	}
	if s.Items != nil {
		errs = append(errs, checkSchemaPart(s.Items, at.Child("items"), false)...)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
		errs = append(errs, checkSchemaPart(s.AdditionalProperties.Structural, at.Child("additionalProperties"), false)...)
	}
	errs = append(errs, repeatedNames(s.XValidations, func(r apiextensionsv1.ValidationRule) string { return r.Rule }, at.Child("x-kubernetes-validations"))...)
	if len(errs) == 0 && len(s.XValidations) > 0 {
		errs = compileRules(s, at.Child("x-kubernetes-validations"), isRoot || s.XEmbeddedResource)
	}
	return errs
}

func checkListType(s *structural.Structural, at *field.Path) field.ErrorList {
	listType := "atomic"
	if s.XListType != nil {
		listType = *s.XListType
	}
	errs := unless(slices.Contains([]string{"atomic", "set", "map"}, listType), at.Child("x-kubernetes-list-type"), listType, "must be atomic, set or map")
	at = at.Child("x-kubernetes-list-map-keys")
	errs = append(errs, unless((listType == "map") == (len(s.XListMapKeys) > 0), at, nil, "a list has keys exactly if its type is map")...)
	errs = append(errs, repeatedNames(s.XListMapKeys, func(key string) string { return key }, at)...)
	for _, key := range s.XListMapKeys {
		isSure := false
		if s.Items != nil {
			part, exists := s.Items.Properties[key]
			isSure = exists && (part.Default.Object != nil || s.Items.ValueValidation != nil && slices.Contains(s.Items.ValueValidation.Required, key))
		}
		errs = append(errs, unless(isSure, at, key, "a key must be a property of the items that is required or has a default")...)
	}
	return errs
}

func compileRules(s *structural.Structural, at *field.Path, isResource bool) (errs field.ErrorList) {
	results, err := cel.Compile(s, model.SchemaDeclType(s, isResource), celconfig.PerCallLimit,
		environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.StoredExpressionsEnvLoader())
	if err != nil {
		return field.ErrorList{field.Invalid(at, nil, err.Error())}
	}
	for i, result := range results {
		if strings.TrimSpace(s.XValidations[i].Rule) == "" {
			errs = append(errs, field.Required(at.Index(i).Child("rule"), ""))
		} else if result.Error != nil {
			reason, _, _ := strings.Cut(result.Error.Detail, "\n")
			errs = append(errs, field.Invalid(at.Index(i).Child("rule"), nil, reason))
		}
	}
	return errs
}
