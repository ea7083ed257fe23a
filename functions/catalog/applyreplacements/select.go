package applyreplacements

import (
	"cmp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/specialize/specialize/lib/krm"
)

// selector picks objects. Its values are literal, as in the catalog's function; kustomize takes them for patterns.
type selector struct {
	group, version, kind, name, namespace string
	labels, annotations                   labels.Selector
}

func readSelector(f krm.Field) selector {
	return selector{
		group: f.Get("group").Text(), version: f.Get("version").Text(), kind: f.Get("kind").Text(),
		name: f.Get("name").Text(), namespace: f.Get("namespace").Text(),
	}
}

func readTargetSelector(f krm.Field) selector {
	f.Only("group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector")
	parse := func(field krm.Field) labels.Selector {
		if field.Text() == "" {
			return nil
		}
		parsed, err := labels.Parse(field.Text())
		if err != nil {
			field.Failf("is not a selector: %v; correct it", err)
			return labels.Nothing()
		}
		return parsed
	}
	s := readSelector(f)
	s.labels, s.annotations = parse(f.Get("labelSelector")), parse(f.Get("annotationSelector"))
	return s
}

func (s selector) matches(o *krm.Object) bool { return s.matchesID(o) && s.matchesMetadata(o) }

// rejects follows kustomize, where either half of a rejecting selector is enough.
func (s selector) rejects(o *krm.Object) bool {
	hasID := s.group+s.version+s.kind+s.name+s.namespace != ""
	return hasID && s.matchesID(o) || (s.labels != nil || s.annotations != nil) && s.matchesMetadata(o)
}

func (s selector) matchesID(o *krm.Object) bool {
	fits := func(want, have string) bool { return want == "" || want == have }
	t := o.Type()
	return fits(s.kind, t.Kind) && fits(s.group, t.Group()) && fits(s.version, t.APIVersion[strings.IndexByte(t.APIVersion, '/')+1:]) &&
		fits(s.name, o.Name()) && fits(s.namespace, o.Namespace())
}

func (s selector) matchesMetadata(o *krm.Object) bool {
	return (s.labels == nil || s.labels.Matches(labels.Set(o.Labels()))) &&
		(s.annotations == nil || s.annotations.Matches(labels.Set(o.Get("metadata", "annotations").StringMap())))
}

// path is a field path in kustomize's syntax: keys, [dotted.keys], indexes, [key=value] and *.
type path struct {
	text  string
	steps []string
}

func fieldPath(f krm.Field) path {
	text := cmp.Or(f.Text(), "metadata.name")
	return path{text, utils.SmarterPathSplitter(text, ".")}
}

// walk calls visit for each field at the end of the steps. Those that are absent are left out, unless they are to be created.
func walk(f krm.Field, steps []string, create bool, visit func(krm.Field)) {
	switch {
	case len(steps) == 0:
		visit(f)
	case f.IsString():
		inString(f, steps, create, visit)
	default:
		for _, next := range follow(f, steps[0], create) {
			walk(next, steps[1:], create, visit)
		}
	}
}

func follow(f krm.Field, step string, create bool) []krm.Field {
	index, isIndex := 0, false
	if f.IsList() { // an error for every key of a map would be much garbage
		n, err := strconv.Atoi(step)
		index, isIndex = n, err == nil
	}
	key, value, isMatch := strings.Cut(strings.TrimSuffix(step, "]"), "=")
	key, bracketed := strings.CutPrefix(key, "[")
	switch {
	case f.Exists() && !f.IsMap() && !f.IsList():
	case step == "*" && f.IsList():
		return f.Items()
	case isMatch && bracketed && !f.IsMap():
		return matchItems(f, key, value, create)
	case isIndex:
		if create && index == f.Len() {
			f.Append(krm.Map())
		}
		if index >= 0 && index < f.Len() {
			return f.Items()[index : index+1]
		}
	case !f.IsList() && step != "*":
		if next := f.Get(key); create || next.Present() {
			return []krm.Field{next}
		}
	}
	return nil
}

func matchItems(list krm.Field, key, value string, create bool) []krm.Field {
	var matches []krm.Field
	for _, item := range list.Items() {
		compared := item
		if key != "" && item.IsMap() {
			compared = item.Get(key)
		}
		if !compared.IsMap() && !compared.IsList() && compared.Text() == value {
			matches = append(matches, item)
		}
	}
	if matches == nil && create && key != "" {
		list.Append(krm.Map().With(key, krm.Str(value)))
		if grown := list.Get().Items(); len(grown) > 0 {
			return grown[len(grown)-1:]
		}
	}
	return matches
}
