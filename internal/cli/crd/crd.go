// Package crd derives CustomResourceDefinitions from the declared functions, and the grant that lets Porch inject them.
package crd

import (
	"fmt"
	"strings"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func groupVersion() (group, version string) {
	group, version, _ = strings.Cut(function.APIVersion, "/")
	return group, version
}

// resources returns the definitions of the kinds that functions write for a cluster to hold.
func resources(functions []function.Function) []*krm.Object {
	var definitions []*krm.Object
	for _, f := range functions {
		for _, r := range f.Resources {
			root := object(r.Help).With("required", krm.Seq(krm.Str("spec"))).
				With("properties", envelope().With("spec", schemaOf(r.Spec, "")))
			definitions = append(definitions, definition(r.Kind, strings.ToLower(r.Kind), r.Plural, root, columns(r.Spec)))
		}
	}
	return definitions
}

// configs returns the definition of each function's own functionConfig kind.
func configs(functions []function.Function) []*krm.Object {
	definitions := make([]*krm.Object, len(functions))
	for i, f := range functions {
		// Under its bare name the kind would answer to `kubectl get hypernodes` or `interfaces`, in place of the real ones.
		singular := strings.ToLower(f.Kind()) + "config"
		help := fmt.Sprintf("Configures the function %s: %s.", f.Name, f.Summary)
		spec := open(object("The settings, which may also stand at the top level."), f).With("properties", withSettings(krm.Map(), f, false).OrAbsent())
		root := open(object(help), f).With("properties", withSettings(envelope(), f, true).With("spec", spec))
		definitions[i] = definition(f.Kind(), singular, singular+"s", root, krm.Value{})
	}
	return definitions
}

// open lets any field through for a function that reads its config itself.
func open(schema krm.Value, f function.Function) krm.Value {
	if f.ReadsConfig {
		return schema.With(preserveUnknown, krm.Bool(true))
	}
	return schema
}

func definition(kind, singular, plural string, schema, columns krm.Value) *krm.Object {
	group, version := groupVersion()
	o := krm.New(krm.Type{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}, plural+"."+group)
	o.Get("spec").Set(krm.Map().
		With("group", krm.Str(group)).
		With("names", krm.Map().With("kind", krm.Str(kind)).With("singular", krm.Str(singular)).With("plural", krm.Str(plural))).
		With("scope", krm.Str("Namespaced")).
		With("versions", krm.Seq(krm.Map().
			With("name", krm.Str(version)).With("served", krm.Bool(true)).With("storage", krm.Bool(true)).
			With("additionalPrinterColumns", columns).
			With("schema", krm.Map().With("openAPIV3Schema", schema)))))
	return o
}

// porchAccess returns the role and the binding that let Porch's PackageVariant controller, in the given namespace, read
// what our variants inject.
func porchAccess(functions []function.Function, namespace string) []*krm.Object {
	const rbac, name = "rbac.authorization.k8s.io", "specialize-porch-injection"
	reads := func(group string, plurals ...string) krm.Value {
		return krm.Map().With("apiGroups", krm.Seq(krm.Str(group)).Flow()).With("resources", krm.SeqOf(plurals, krm.Str).Flow()).
			With("verbs", krm.SeqOf([]string{"get", "list", "watch"}, krm.Str).Flow())
	}
	var plurals []string
	for _, f := range functions {
		for _, r := range f.Resources {
			plurals = append(plurals, r.Plural)
		}
	}
	group, _ := groupVersion()
	role := krm.New(krm.Type{APIVersion: rbac + "/v1", Kind: "ClusterRole"}, name)
	role.Get("rules").Set(krm.Seq(reads(group, plurals...), reads("infra.nephio.org", "workloadclusters")))

	binding := krm.New(krm.Type{APIVersion: rbac + "/v1", Kind: "ClusterRoleBinding"}, name)
	binding.Get("roleRef").Set(krm.Map().With("apiGroup", krm.Str(rbac)).With("kind", krm.Str("ClusterRole")).With("name", krm.Str(name)))
	binding.Get("subjects").Set(krm.Seq(krm.Map().
		With("kind", krm.Str("ServiceAccount")).With("name", krm.Str("porch-controllers")).With("namespace", krm.Str(namespace))))
	return []*krm.Object{role, binding}
}
