package secret

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// Places holds the paths of the fields that are secret by their place.
type Places []string

// PlacesIn returns those of some objects.
func PlacesIn(objects ...*krm.Object) Places {
	var places Places
	for _, o := range objects {
		eachSecretField(o.Root(), func(field krm.Field, _ bool) { places = append(places, field.Path()) })
	}
	return places
}

// Touch reports whether a field is one of the places, or has one below it.
func (p Places) Touch(field krm.Field) bool {
	if len(p) == 0 || !field.Exists() {
		return false
	}
	path := field.Path()
	return slices.ContainsFunc(p, func(place string) bool { return strings.HasPrefix(place, path) })
}

// eachSecretField visits the values that are secret by their place: the data of a Secret, also of one within another
// object, the literals of kustomize's generator, and the text of a patch to a Secret.
func eachSecretField(field krm.Field, visit func(field krm.Field, isPatch bool)) {
	if field.IsList() {
		for _, item := range field.Items() {
			eachSecretField(item, visit)
		}
	}
	if !field.IsMap() {
		return
	}
	data := func(leaf krm.Field) { visit(leaf, false) }
	if isText(field.Get("kind"), "Secret") {
		eachLeaf(field.Get("data"), data)
		eachLeaf(field.Get("stringData"), data)
		if metadata := field.Get("metadata"); metadata.IsMap() && metadata.Get("annotations").IsMap() {
			eachLeaf(metadata.Get("annotations", "kubectl.kubernetes.io/last-applied-configuration"), data)
		}
		return
	}
	if patch, target := field.Get("patch"), field.Get("target"); patch.IsString() {
		if target.IsMap() && isText(target.Get("kind"), "Secret") || aboutSecrets().MatchString(patch.Text()) {
			visit(patch, true)
		}
	}
	for key, value := range field.Entries() {
		if key == "secretGenerator" && value.IsList() {
			for _, generator := range value.Items() {
				eachLeaf(generator.Get("literals"), data)
			}
		}
		eachSecretField(value, visit)
	}
}

func isText(field krm.Field, text string) bool { return field.IsString() && field.Text() == text }

func eachLeaf(field krm.Field, visit func(krm.Field)) {
	switch {
	case field.IsMap():
		for _, value := range field.Entries() {
			eachLeaf(value, visit)
		}
	case field.IsList():
		for _, item := range field.Items() {
			eachLeaf(item, visit)
		}
	case field.Exists():
		visit(field)
	}
}
