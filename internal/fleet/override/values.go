package override

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// The context keys whose text is <name>=<value>,…. Each name is a value of its own, so that layers merge name by name.
const (
	NetworksKey = "interface.networks"
	CapacityKey = nf.CapacityKey
)

var (
	pairKeys     = []string{NetworksKey, CapacityKey}
	reservedKeys = []string{"name", "package-path", porch.DigestKey, porch.NamespacesKey, function.OverrideKeys, "cluster.name", "cluster.labels"}
)

// Value is a single value or a list. A map gives a Value for each of its leaves.
type Value struct {
	// Key holds the keys that lead to it, joined by dots.
	Key string
	// Source says where it was written.
	Source string
	// From is nil unless it was written in an Override.
	From *Override
	// Pool is the NumberPool that it comes from, if it is a number.
	Pool string

	path []string
	// field is set if it was written in an Override, where it has a type and may hold references. Otherwise it is text.
	field krm.Field
	text  string
}

// KeyFault says why a key cannot be a value's name, or returns "".
func KeyFault(key string) string {
	switch {
	case key == "" || strings.ContainsAny(key, ",{}$:"):
		return "cannot be a value's name; use one that is not empty and has none of , { } $ :"
	case isReserved(key):
		return "is a key that kpt or specialize sets; give the value another name"
	}
	return ""
}

func readValues(from *Override, values krm.Field) []*Value {
	var read []*Value
	seen := map[string]bool{}
	var visit func(field krm.Field, at []string)
	visit = func(field krm.Field, at []string) {
		v := &Value{Key: strings.Join(at, "."), Source: from.From.String(), From: from, path: at, field: field}
		switch {
		case at[len(at)-1] == "":
			field.Failf("%s", KeyFault(""))
		case KeyFault(v.Key) != "":
			field.Failf("%s", KeyFault(v.Key))
		case field.IsMap() && field.Len() > 0:
			for key, child := range field.Entries() {
				visit(child, append(slices.Clip(at), key))
			}
		case !field.Exists():
			field.Failf(`has no value; give it one, or write "" for an empty text`)
		case seen[v.Key]:
			field.Failf("gives %s a second time; keep one", v.Key)
		default:
			parse.CheckNoOctal(field)
			seen[v.Key] = true
			read = append(read, v.split()...)
		}
	}
	for key, field := range values.Entries() {
		visit(field, []string{key})
	}
	return read
}

func isReserved(key string) bool {
	return slices.Contains(reservedKeys, key) || strings.HasPrefix(key, "cluster.labels.")
}

// raw returns the value's text, with any references still in it.
func (v *Value) raw() string {
	if v.From == nil {
		return v.text
	}
	if v.Pool != "" && v.From.Packages == nil {
		return "the site's number from " + v.Pool
	}
	if v.Pool != "" {
		return "a number from " + v.Pool
	}
	return textOf(v.field, v.isSetting())
}

// isSetting reports whether the key has the form <function>.<key>.
func (v *Value) isSetting() bool {
	return strings.Contains(v.path[0], ".") || len(v.path) == 2 && (pipeline.IsOwn(v.path[0]) || v.Key == helm.APIVersionsKey)
}

// textOf returns a value as the package context holds it. A setting's list has commas, and any other list is JSON.
func textOf(field krm.Field, isSetting bool) string {
	isNested := func(item krm.Field) bool { return item.IsMap() || item.IsList() }
	switch {
	case !isNested(field):
		return field.Text()
	case isSetting && field.IsList() && !slices.ContainsFunc(field.Items(), isNested):
		return strings.Join(field.Strings(), ",")
	}
	return string(field.JSON())
}

// split returns a value for each name in the text of a pair key. Any other value stays as it is, and so does a text
// that is malformed, which its function will report.
func (v *Value) split() []*Value {
	if !slices.Contains(pairKeys, v.Key) {
		return []*Value{v}
	}
	var pairs []*Value
	for pair := range strings.SplitSeq(v.raw(), ",") {
		name, text, ok := strings.Cut(strings.TrimSpace(pair), "=")
		if !ok && name != "" {
			return []*Value{v}
		}
		if ok {
			pairs = append(pairs, &Value{Key: v.Key + "." + name, Source: v.Source, From: v.From, path: []string{v.Key, name}, text: text, field: holder(krm.Str(text))})
		}
	}
	return pairs
}

// holder returns a field that holds the value.
func holder(value krm.Value) krm.Field {
	return krm.NewFrom(krm.Map().With("value", value)).Get("value")
}

// contextKey returns the key that the package context has the value under, and for a pair its name there.
func contextKey(key string) (outer, name string) {
	for _, outer := range pairKeys {
		if name, ok := strings.CutPrefix(key, outer+"."); ok {
			return outer, name
		}
	}
	return key, ""
}
