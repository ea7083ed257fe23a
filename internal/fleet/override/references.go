package override

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// maxResolved is the most bytes that one value may have. Values that repeat each other could otherwise fill the memory.
const maxResolved = 1 << 20

// Literal returns a text in the form in which nothing in it is taken for a reference.
func Literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// resolve returns an Override's value with its references replaced.
func (vs *Values) resolve(v *Value) (krm.Field, error) {
	if v.Pool != "" {
		return holder(krm.Int(vs.numbers[v.Key])), nil
	}
	if field, done := vs.resolved[v]; done {
		return field, nil
	}
	if !strings.Contains(v.raw(), "${") {
		return v.field, nil
	}
	fault := func(err error) (krm.Field, error) {
		if _, placed := errors.AsType[*krm.Problem](err); placed {
			return krm.Field{}, err
		}
		return krm.Field{}, v.From.From.Errorf("spec.values."+v.Key, "%v", err)
	}
	if start := slices.Index(vs.resolving, v.Key); start >= 0 {
		return fault(fmt.Errorf("refers to itself (%s); break the cycle", strings.Join(append(slices.Clone(vs.resolving[start:]), v.Key), " → ")))
	}
	vs.resolving = append(vs.resolving, v.Key)
	value, err := vs.inTree(v.field)
	vs.resolving = vs.resolving[:len(vs.resolving)-1]
	if err != nil {
		return fault(err)
	}
	field := holder(value)
	if len(field.JSON()) > maxResolved {
		return fault(fmt.Errorf("is larger than the limit of %d MiB once its references are replaced; shorten it", maxResolved>>20))
	}
	vs.resolved[v] = field
	return field, nil
}

// inTree returns a copy of a field in which the references in each scalar are replaced. It works on parsed scalars, so
// no value can change the structure around it.
func (vs *Values) inTree(field krm.Field) (krm.Value, error) {
	copied := holder(field.Copy())
	err := vs.replaceIn(copied)
	return copied.Copy(), err
}

func (vs *Values) replaceIn(field krm.Field) error {
	var errs []error
	switch {
	case field.IsMap():
		entries := maps.Collect(field.Entries())
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			value := entries[key]
			newKey, err := vs.inText(key)
			field.Rename(key, newKey)
			errs = append(errs, err, vs.replaceIn(value))
		}
	case field.IsList():
		for _, item := range field.Items() {
			errs = append(errs, vs.replaceIn(item))
		}
	case strings.Contains(field.Text(), "${"):
		value, err := vs.inScalar(field.Text())
		if err == nil {
			field.Set(value)
		}
		return err
	}
	return cmp.Or(errs...)
}

// inScalar gives a scalar that is exactly one reference the type of its value. Any other is text.
func (vs *Values) inScalar(text string) (krm.Value, error) {
	if reference, ok := strings.CutPrefix(text, "${"); ok && reference != "" && strings.Index(reference, "}") == len(reference)-1 {
		field, err := vs.lookUp(strings.TrimSuffix(reference, "}"))
		if field.IsString() {
			return krm.Str(field.Text()), err // which has quotes if some reader would take it for a date
		}
		return field.Copy(), err
	}
	text, err := vs.inText(text)
	return krm.Str(text), err
}

func (vs *Values) inText(text string) (string, error) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if !found {
			return out.String() + text, nil
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			out.WriteString(literal + "${")
			text = rest
			continue
		}
		reference, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New("has a ${ that is not closed; add the }, or write $${ for the two characters")
		}
		field, err := vs.lookUp(reference)
		if err != nil {
			return "", err
		}
		if field.IsMap() || field.IsList() {
			return "", fmt.Errorf("has ${%s} within a text, and that is not a single value; let it stand alone", reference)
		}
		out.WriteString(before + field.Text())
		text = after
	}
}

// lookUp returns what a reference stands for: a name, and perhaps a colon and a type.
func (vs *Values) lookUp(reference string) (krm.Field, error) {
	name, conversion, converts := strings.Cut(strings.TrimSpace(reference), ":")
	field, err := vs.find(name)
	if err != nil || !converts {
		return field, err
	}
	text := textOf(field, false)
	switch conversion {
	case "string":
		return holder(krm.Str(text)), nil
	case "int":
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return holder(krm.Int(number)), nil
		}
	case "bool":
		if truth, known := map[string]bool{"true": true, "false": false}[strings.ToLower(text)]; known {
			return holder(krm.Bool(truth)), nil
		}
	default:
		return field, fmt.Errorf("has ${%s}; use :int, :bool or :string, or write $${ for a text that is no reference", reference)
	}
	return field, fmt.Errorf("has ${%s}, and %s is %q; correct the value", reference, name, text)
}

func (vs *Values) find(name string) (krm.Field, error) {
	text := func(s string) (krm.Field, error) { return holder(krm.Str(s)), nil }
	if label, ok := strings.CutPrefix(name, "cluster.labels."); ok {
		if value, has := vs.in.Labels[label]; has {
			return text(value)
		}
		return krm.Field{}, fmt.Errorf("has ${%s}, and the cluster has no such label; label it, or narrow the Override", name)
	}
	switch v := vs.byKey[name]; {
	case name == "cluster.name":
		return text(vs.in.Cluster)
	case name == "name":
		return text(vs.in.Package)
	case v != nil && v.From == nil:
		return text(v.text)
	case v != nil:
		return vs.resolve(v)
	}
	return vs.mapAt(name)
}

// mapAt gathers the values below a name into a map.
func (vs *Values) mapAt(name string) (krm.Field, error) {
	gathered := holder(krm.Map())
	var known []string
	for _, v := range vs.All() {
		known = append(known, v.Key)
		rest, below := strings.CutPrefix(v.Key, name+".")
		if !below {
			continue
		}
		// A key can hold dots itself, as a label's does, so the value's own path says where it is cut.
		keys := []string{rest}
		for i := range v.path {
			if strings.Join(v.path[:i], ".") == name {
				keys = v.path[i:]
			}
		}
		leaf, err := vs.find(v.Key)
		if err != nil {
			return leaf, err
		}
		gathered.Get(keys...).Set(leaf.Copy())
	}
	if gathered.Len() == 0 {
		return gathered, fmt.Errorf("has ${%s}, and the package has no such value (it has %s); give it one in an Override, or write $${ for a text that is no reference",
			name, cmp.Or(diag.List(known), "none"))
	}
	return gathered, nil
}
