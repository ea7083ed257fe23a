// Package applyreplacements copies a field of one object into fields of others.
package applyreplacements

import (
	_ "embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns apply-replacements.
func Function() function.Function {
	info := function.Info{
		Name: "apply-replacements", Summary: "Copy a field of one object into fields of others", Doc: doc,
		ReadsConfig: true, Stateless: true, Replaces: "apply-replacements",
		Example: "specialize apply-replacements upf --fn-config replacements.yaml",
	}
	return function.New(info, run)
}

func run(c *function.Call[struct{}]) error {
	if c.Config == nil || !c.Config.Get("replacements").Exists() {
		return errors.New("apply-replacements needs a functionConfig of kind ApplyReplacements, with a list of replacements; " +
			"give one with --fn-config or configPath")
	}
	packages := c.List.Packages()
	for _, replacement := range c.Config.Get("replacements").Items() {
		replacement.Only("source", "sourceValue", "targets")
		// Each package is served from its own source, or else from that of the nearest package above it.
		values, found := map[*krm.Package]krm.Field{}, false
		for _, pkg := range packages {
			value, err := sourceIn(pkg, replacement)
			if errors.Is(err, errContextIsBare) {
				found = true
				continue
			} else if err != nil {
				return err
			}
			if !value.Exists() {
				value = values[pkg.Parent]
			}
			values[pkg] = value
			if value.Exists() {
				found = true
				applyTargets(pkg, replacement, value, c.Host.Renamed)
			}
		}
		if !found {
			return replacement.Get("source").Errorf("selects nothing; correct it, or add the object that it means")
		}
	}
	return nil
}

// errContextIsBare skips a replacement on Porch's first render. Failing then would keep the variant's values from ever coming.
var errContextIsBare = errors.New("the package context has no values yet")

// sourceIn returns the value that a replacement takes from a package, which is absent if the package has no source.
func sourceIn(pkg *krm.Package, replacement krm.Field) (krm.Field, error) {
	source := replacement.Get("source")
	if literal := replacement.Get("sourceValue"); literal.Exists() == source.Exists() {
		return krm.Field{}, replacement.Errorf("needs either a source or a sourceValue; give one")
	} else if literal.Exists() {
		return literal, nil
	}
	source.Only("group", "version", "kind", "name", "namespace", "fieldPath", "options")
	selector := readSelector(source)
	matches := slices.DeleteFunc(slices.Clone(pkg.Items()), func(o *krm.Object) bool { return !selector.matches(o) })
	if len(matches) == 0 {
		return krm.Field{}, nil
	}
	if len(matches) > 1 {
		names := []string{matches[0].String(), matches[1].String()}
		slices.Sort(names)
		return krm.Field{}, source.Errorf("selects %d objects, such as %s; narrow it to one", len(matches), strings.Join(names, " and "))
	}
	path := fieldPath(source.Get("fieldPath"))
	var fields []krm.Field
	walk(matches[0].Root(), path.steps, false, func(f krm.Field) { fields = append(fields, f) })
	if len(fields) != 1 || !fields[0].Exists() {
		if matches[0] == pkg.Context() && porch.IsBareClone(pkg) {
			return krm.Field{}, errContextIsBare
		}
		if matches[0].Annotation(nephio.InjectionPointKey) != "" && strings.HasPrefix(path.text, "metadata") {
			return krm.Field{}, replacement.Object().Errorf("takes a value from %s of the %s, and only its spec is injected; "+
				"give the value in an Override's values, and read it from the package context", path.text, matches[0].Type().Kind)
		}
		return krm.Field{}, matches[0].Errorf("%s is missing, and %s takes its value from there; set it", path.text, replacement.Object())
	}
	value, options := fields[0], readOptions(source.Get("options"))
	if options.delimiter == "" {
		return value, nil
	}
	parts := strings.Split(value.Text(), options.delimiter)
	if options.index < 0 || options.index >= len(parts) {
		return krm.Field{}, source.Get("options", "index").Errorf("is %d, and %q has %d parts; correct it", options.index, value.Text(), len(parts))
	}
	return krm.NewFrom(krm.Map().With("part", krm.Str(parts[options.index]))).Get("part"), nil
}

type options struct {
	delimiter string
	index     int
	create    bool
}

func readOptions(f krm.Field) options {
	f.Only("delimiter", "index", "create", "encoding")
	return options{f.Get("delimiter").Text(), f.Get("index").Int(), f.Get("create").Bool()}
}

func applyTargets(pkg *krm.Package, replacement, value krm.Field, renamed map[string]string) {
	if replacement.Get("targets").Len() == 0 {
		replacement.Get("targets").Failf("is missing; list where the value goes")
	}
	for _, target := range replacement.Get("targets").Items() {
		target.Only("select", "reject", "fieldPaths", "options")
		if !target.Get("select").Exists() {
			target.Get("select").Failf("is missing; say which objects get the value")
		}
		selected, options := readTargetSelector(target.Get("select")), readOptions(target.Get("options"))
		var rejected []selector
		for _, reject := range target.Get("reject").Items() {
			rejected = append(rejected, readTargetSelector(reject))
		}
		var paths []path
		for _, item := range target.Get("fieldPaths").Items() {
			paths = append(paths, fieldPath(item))
		}
		if paths == nil {
			paths = []path{fieldPath(krm.Field{})}
		}
		for _, o := range pkg.Items() {
			if !selected.matches(o) || slices.ContainsFunc(rejected, func(s selector) bool { return s.rejects(o) }) {
				continue
			}
			id, wasSound := o.ID(), krm.Flaw(o) == ""
			for _, p := range paths {
				walk(o.Root(), p.steps, options.create, func(field krm.Field) { replace(field, value, options, renamed) })
			}
			if flaw := krm.Flaw(o); wasSound && flaw != "" {
				target.Failf("would break %s, whose %s; correct the source or the fieldPaths", id, flaw)
			}
		}
	}
}

func replace(field, value krm.Field, o options, renamed map[string]string) {
	switch {
	case o.delimiter != "":
		field.Set(krm.Str(splice(field.Text(), value.Text(), renamed[value.Text()], o)))
	case value.IsMap() || value.IsList() || !field.Exists() && !isMetadata(field) || field.IsMap() || field.IsList():
		field.Set(value.Copy())
	case field.IsString() || !field.Exists():
		field.Set(krm.Str(value.Text()))
	default: // a number or a boolean stays one if the text can be
		if typed, err := krm.ValueOf(json.RawMessage(value.Text())); err == nil && strings.ContainsAny(value.Text()[:1], "-0123456789tf") {
			field.Set(typed)
		} else {
			field.Set(value.Copy())
		}
	}
}

// isMetadata reports whether a field is a label or an annotation, or another part of metadata, which must be a string.
func isMetadata(field krm.Field) bool { return strings.Contains(field.Path(), "metadata.") }

// splice puts the value at the index, unless it stands there already. A value that holds the delimiter would otherwise
// make the text longer on every run. For the same reason it takes the place of all of the former value, if that is known.
func splice(text, value, former string, o options) string {
	parts, own, old := strings.Split(text, o.delimiter), strings.Split(value, o.delimiter), strings.Split(former, o.delimiter)
	standsAt := func(i int, words []string) bool {
		return i >= 0 && i+len(words) <= len(parts) && slices.Equal(parts[i:i+len(words)], words)
	}
	switch {
	case former != "" && standsAt(o.index, old) && (len(old) > len(own) || !standsAt(o.index, own)):
		parts = slices.Replace(parts, o.index, o.index+len(old), value)
	case o.index < 0 && !standsAt(0, own):
		parts = slices.Insert(parts, 0, value)
	case o.index < 0, standsAt(o.index, own):
	case o.index < len(parts):
		parts[o.index] = value
	case len(parts) == len(own) || !standsAt(len(parts)-len(own), own):
		parts = append(parts, value)
	}
	return strings.Join(parts, o.delimiter)
}
