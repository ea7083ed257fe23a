package override

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/lib/krm"
)

// Literal returns a text in the form in which nothing in it is taken for a reference.
func Literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// resolution is an Override's value with its references replaced.
type resolution struct {
	field krm.Field
	err   error
}

// resolve returns an Override's value with its references replaced.
func (vs *Values) resolve(v *Value) (krm.Field, error) {
	if v.Pool != "" {
		return holder(krm.Int(vs.numbers[v.Key])), nil
	}
	if known, done := vs.resolved[v]; done {
		return known.field, known.err
	}
	if !strings.Contains(v.raw(), "${") {
		return v.field, nil
	}
	if start := slices.Index(vs.resolving, v.Key); start >= 0 {
		cycle := strings.Join(append(slices.Clone(vs.resolving[start:]), v.Key), " → ")
		return krm.Field{}, v.From.errorAt(v.field, fmt.Errorf("refers to itself (%s); break the cycle", cycle))
	}
	vs.resolving = append(vs.resolving, v.Key)
	value, err := replaced(v.field, vs.inScalar, vs.inText)
	vs.resolving = vs.resolving[:len(vs.resolving)-1]
	field := holder(value)
	if err == nil && sizeOf(field) > reference.MaxSize {
		err = fmt.Errorf("is larger than the limit of %d MiB once its references are replaced; shorten it", reference.MaxSize>>20)
	}
	if problem, placed := errors.AsType[*krm.Problem](err); placed {
		err = problem
	}
	vs.resolved[v] = resolution{field, v.From.errorAt(v.field, err)}
	return field, vs.resolved[v].err
}

// sizeOf counts some bytes for each item too, since a tree takes far more memory than its text.
func sizeOf(field krm.Field) int {
	const perItem = 32
	size := perItem
	switch {
	case field.IsMap():
		for key, value := range field.Entries() {
			size += len(key) + sizeOf(value)
		}
	case field.IsList():
		for _, item := range field.Items() {
			size += sizeOf(item)
		}
	default:
		size += len(field.Text())
	}
	return size
}

// replaced returns a copy of a field in which the references in each scalar and each key are replaced. It works on parsed
// scalars, so no value can change the structure around it.
func replaced(field krm.Field, inScalar func(string) (krm.Value, error), inKey func(string) (string, error)) (krm.Value, error) {
	copied := holder(field.Copy())
	var visit func(original, field krm.Field) error
	visit = func(original, field krm.Field) error {
		switch {
		case field.IsMap():
			originals, entries := maps.Collect(original.Entries()), maps.Collect(field.Entries())
			for _, key := range slices.Sorted(maps.Keys(entries)) {
				newKey, err := inKey(key)
				if err != nil {
					return &fieldError{originals[key], err}
				}
				if err := visit(originals[key], entries[key]); err != nil {
					return err
				}
				if newKey != key {
					field.Rename(key, newKey)
				}
			}
		case field.IsList():
			originals := original.Items()
			for i, item := range field.Items() {
				if err := visit(originals[i], item); err != nil {
					return err
				}
			}
		case strings.Contains(field.Text(), "${"):
			value, err := inScalar(field.Text())
			if err != nil {
				return &fieldError{original, err}
			}
			field.Set(value)
		}
		return nil
	}
	if err := visit(field, copied); err != nil {
		return krm.Null(), err
	}
	return copied.Copy(), nil
}

// fieldError is the fault of a reference, with the field that it was written in.
type fieldError struct {
	field krm.Field
	error
}

func (e *fieldError) Unwrap() error { return e.error }

// Resolve returns a copy of a field of an App with its references replaced. Other programs' ${…} stay as they are.
func (vs *Values) Resolve(app *Override, field krm.Field) (krm.Value, error) {
	inScalar := func(text string) (krm.Value, error) {
		parsed, err := reference.ParseText(text)
		if parsed == nil {
			return krm.Str(text), err
		}
		result, err := parsed.Evaluate(vs)
		if err != nil {
			return krm.Value{}, err
		}
		return valueOf(result)
	}
	value, err := replaced(field, inScalar, vs.inKey)
	if faulty, ok := errors.AsType[*fieldError](err); ok {
		return value, app.errorAt(faulty.field, err)
	}
	return value, err
}

func (vs *Values) inKey(text string) (string, error) {
	parsed, err := reference.ParseText(text)
	if parsed == nil {
		return text, err
	}
	return parsed.String(vs)
}

func valueOf(result any) (krm.Value, error) {
	if text, ok := result.(string); ok {
		return krm.Str(text), nil
	}
	return krm.ValueOf(result)
}

// cutReference takes the text that follows a ${. It returns the reference, and what follows its closing brace.
func cutReference(text string) (source, after string, closed bool) {
	if source, after, closed = reference.Cut(text); closed && reference.IsExpression(source) {
		return source, after, true
	}
	return strings.Cut(text, "}")
}

// inScalar gives a scalar that is exactly one reference the type of its value. Any other is text.
func (vs *Values) inScalar(text string) (krm.Value, error) {
	rest, starts := strings.CutPrefix(text, "${")
	if source, after, closed := cutReference(rest); starts && closed && after == "" {
		field, err := vs.lookUp(source)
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
		source, after, closed := cutReference(rest)
		if !closed {
			return "", errors.New("has a ${ that is not closed; add the }, or write $${ for the two characters")
		}
		field, err := vs.lookUp(source)
		if err != nil {
			return "", err
		}
		out.WriteString(before + textOf(field, false))
		if out.Len() > 2*reference.MaxSize {
			return "", fmt.Errorf("is larger than the limit of %d MiB once its references are replaced; shorten it", reference.MaxSize>>20)
		}
		text = after
	}
}

// lookUp returns what a reference stands for: a name or an expression, and perhaps a colon and a type.
func (vs *Values) lookUp(source string) (field krm.Field, err error) {
	name, conversion, converts := strings.Cut(strings.TrimSpace(source), ":")
	switch {
	case vs.hasName(name) || !reference.IsExpression(source):
		field, err = vs.find(name)
	case !slices.Contains([]string{"string", "int", "bool"}, conversion):
		return vs.evaluate(source)
	default:
		field, err = vs.evaluate(name)
	}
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
		return field, fmt.Errorf("has ${%s}; use :int, :bool or :string, or write $${ for a text that is no reference", source)
	}
	return field, fmt.Errorf("has ${%s}, and %s is %q; correct the value", source, name, text)
}

func (vs *Values) evaluate(source string) (krm.Field, error) {
	result, err := reference.NewExpression(source).Evaluate(vs)
	if err != nil {
		return krm.Field{}, err
	}
	value, err := valueOf(result)
	return holder(value), err
}

// hasName reports whether a reference is just the name of a value or of a label. That comes before an expression.
func (vs *Values) hasName(name string) bool {
	if label, ok := strings.CutPrefix(name, "cluster.labels."); ok {
		return len(content.IsLabelKey(label)) == 0
	}
	return name == "cluster.name" || vs.byKey[name] != nil || len(vs.below(name)) > 0
}

// below returns the values whose keys start with a name and a dot.
func (vs *Values) below(name string) []*Value {
	search := func(key string) int {
		i, _ := slices.BinarySearchFunc(vs.All(), key, func(v *Value, key string) int { return strings.Compare(v.Key, key) })
		return i
	}
	return vs.All()[search(name+"."):search(name+"/")] // since '/' follows '.'
}

func (vs *Values) find(name string) (krm.Field, error) {
	vs.noteRead(reference.Values, reference.Path{name})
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
	for _, v := range vs.below(name) {
		// A key can hold dots itself, as a label's does, so the value's own path says where it is cut.
		keys := []string{strings.TrimPrefix(v.Key, name+".")}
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
			name, cmp.Or(diag.List(slices.Collect(maps.Keys(vs.byKey))), "none"))
	}
	return gathered, nil
}
