package patch

import (
	"slices"

	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/lib/krm"
)

// textPlaces holds the ends of the paths at which the pods and selectors within a custom resource take only text.
// A * stands for any key.
var textPlaces = [...][]string{
	{"metadata", "labels", "*"}, {"metadata", "annotations", "*"}, {"selector", "matchLabels", "*"}, {"template", "spec", "nodeSelector", "*"},
	{"containers", "env", "value"}, {"containers", "args"}, {"containers", "command"},
	{"initContainers", "env", "value"}, {"initContainers", "args"}, {"initContainers", "command"},
}

// QuoteTexts turns the numbers and booleans into text where Kubernetes takes only text. A reference has the type of its
// value, so a log level of 3 would otherwise make an object that no server takes.
func QuoteTexts(o *krm.Object) {
	kind := o.Type()
	var visit func(field krm.Field, at []string)
	visit = func(field krm.Field, at []string) {
		switch {
		case field.IsMap():
			for key, value := range field.Entries() {
				visit(value, append(at, key))
			}
		case field.IsList():
			for _, item := range field.Items() {
				visit(item, at)
			}
		case field.Exists() && !field.IsString() && takesOnlyText(kind, at):
			field.Set(krm.Str(field.Text()))
		}
	}
	visit(o.Root(), make([]string, 0, 16))
}

func takesOnlyText(kind krm.Type, at []string) bool {
	endsWith := func(end []string) bool {
		fits := func(have, want string) bool { return have == want || want == "*" }
		return len(at) >= len(end) && slices.EqualFunc(at[len(at)-len(end):], end, fits)
	}
	return apicheck.TakesOnlyText(kind, at) || apicheck.MayBeCustom(kind) && slices.ContainsFunc(textPlaces[:], endsWith)
}
