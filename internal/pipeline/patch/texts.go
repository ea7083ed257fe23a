package patch

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// textPlaces holds the ends of the paths at which Kubernetes takes only text, and where people tend to put numbers.
// A * stands for any key, and a - for any item.
var textPlaces = [...][]string{
	{"metadata", "labels", "*"}, {"metadata", "annotations", "*"}, {"selector", "matchLabels", "*"},
	{"template", "spec", "nodeSelector", "*"}, {"Pod", "spec", "nodeSelector", "*"},
	{"containers", "-", "env", "-", "value"}, {"containers", "-", "args", "-"}, {"containers", "-", "command", "-"},
	{"initContainers", "-", "env", "-", "value"}, {"initContainers", "-", "args", "-"}, {"initContainers", "-", "command", "-"},
	{"ConfigMap", "data", "*"}, {"Secret", "stringData", "*"},
}

// nonTexts returns the numbers and booleans that an object has in such places. The map's keys have no
// indexes, since a merge puts new items in front.
func nonTexts(o *krm.Object) map[string]krm.Field {
	found := map[string]krm.Field{}
	var visit func(field krm.Field, at []string)
	visit = func(field krm.Field, at []string) {
		switch {
		case field.IsMap():
			for key, value := range field.Entries() {
				visit(value, append(at, key))
			}
		case field.IsList():
			for _, item := range field.Items() {
				visit(item, append(at, "-"))
			}
		case field.Exists() && !field.IsString() && takesOnlyText(at):
			found[strings.Join(at, "/")+"="+field.Text()] = field
		}
	}
	if kind := o.Type().Kind; kind == "CustomResourceDefinition" { // whose schema describes such fields, and holds none
		visit(o.Get("metadata"), []string{kind, "metadata"})
	} else {
		visit(o.Root(), append(make([]string, 0, 16), kind))
	}
	return found
}

func takesOnlyText(at []string) bool {
	return slices.ContainsFunc(textPlaces[:], func(end []string) bool {
		fits := func(have, want string) bool { return have == want || want == "*" }
		return len(at) >= len(end) && slices.EqualFunc(at[len(at)-len(end):], end, fits)
	})
}

// newNonTexts returns an error for each such value that a patch has added to those before.
func newNonTexts(o *krm.Object, before map[string]krm.Field, p Patch) error {
	var errs []error
	now := nonTexts(o)
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if _, had := before[key]; !had {
			errs = append(errs, now[key].Errorf("is set to %s by %s, and Kubernetes takes only text there; "+
				"put it in quotes, or write a reference as ${name:string}", now[key].Text(), p.Place()))
		}
	}
	return errors.Join(errs...)
}
