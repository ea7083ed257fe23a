package porch

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// validate records a fault for what Porch's controller or its CRD would refuse in a set's targets.
func validate(spec krm.Field) {
	spec.Only("upstream", "targets")
	if spec.Get("targets").Len() == 0 {
		spec.Get("targets").Failf("is empty; give the set at least one target")
	}
	for _, target := range spec.Get("targets").Items() {
		target.Only("repositories", "repositorySelector", "objectSelector", "template")
		exactlyOne(target, "repositories", "repositorySelector", "objectSelector")
		repositories := target.Get("repositories")
		if repositories.Exists() && repositories.Len() == 0 {
			repositories.Failf("is empty; name at least one repository")
		}
		for _, repository := range repositories.Items() {
			repository.Only("name", "packageNames")
			required(repository.Get("name"))
			required(repository.Get("packageNames").Items()...)
		}
		if selector := target.Get("objectSelector"); selector.Exists() {
			selector.Only("apiVersion", "kind", "name", "matchLabels", "matchExpressions")
			required(selector.Get("apiVersion"), selector.Get("kind"))
		}
		validateTemplate(target.Get("template"))
	}
}

func validateTemplate(template krm.Field) {
	template.Only("downstream", "adoptionPolicy", "deletionPolicy", "labels", "labelExprs", "annotations", "annotationExprs",
		"packageContext", "pipeline", "injectors")
	oneOf(template.Get("adoptionPolicy"), "adoptNone", "adoptExisting")
	oneOf(template.Get("deletionPolicy"), "delete", "orphan")
	downstream, context := template.Get("downstream"), template.Get("packageContext")
	downstream.Only("repo", "repoExpr", "package", "packageExpr")
	notBoth(downstream, "repo")
	notBoth(downstream, "package")
	context.Only("data", "dataExprs", "removeKeys", "removeKeyExprs")
	validateEntries(template.Get("labelExprs"), template.Get("annotationExprs"), context.Get("dataExprs"))
	for _, injector := range template.Get("injectors").Items() {
		injector.Only("group", "version", "kind", "name", "nameExpr")
		exactlyOne(injector, "name", "nameExpr")
	}
	template.Get("pipeline").Only("mutators", "validators")
	for _, steps := range template.Get("pipeline").Entries() {
		for _, step := range steps.Items() {
			required(step.Get("image"))
			if name := step.Get("name"); strings.Contains(name.Text(), ".") {
				name.Failf("%q has a dot, which Porch refuses; take it out", name.Text())
			}
			validateEntries(step.Get("configMapExprs"))
		}
	}
}

func validateEntries(lists ...krm.Field) {
	for _, list := range lists {
		for _, entry := range list.Items() {
			entry.Only("key", "keyExpr", "value", "valueExpr")
			notBoth(entry, "key")
			notBoth(entry, "value")
		}
	}
}

func required(fields ...krm.Field) {
	for _, field := range fields {
		if field.Text() == "" {
			field.Failf("is missing or empty; give it a value")
		}
	}
}

func oneOf(field krm.Field, allowed ...string) {
	if field.Exists() && !slices.Contains(allowed, field.Text()) {
		field.Failf("is %q; use %s", field.Text(), strings.Join(allowed, " or "))
	}
}

func notBoth(parent krm.Field, key string) {
	if parent.Get(key).Exists() && parent.Get(key+"Expr").Exists() {
		parent.Failf("has both %s and %[1]sExpr; keep one", key)
	}
}

func exactlyOne(parent krm.Field, keys ...string) {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !parent.Get(key).Exists() })
	if len(given) != 1 {
		parent.Failf("has %d of %s; give it exactly one", len(given), strings.Join(keys, ", "))
	}
}
