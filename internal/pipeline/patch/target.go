package patch

import (
	"cmp"
	"fmt"
	"path"
	"regexp"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/lib/krm"
)

// Target selects objects as a kustomization's target does. The first five fields are regular expressions that must
// match the whole text, and an empty one matches everything.
type Target struct {
	Group, Version, Kind, Name, Namespace string
	LabelSelector, AnnotationSelector     string
}

var targetKeys = []string{"group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"}

// Texts returns the target's fields.
func (t *Target) Texts() []*string {
	return []*string{&t.Group, &t.Version, &t.Kind, &t.Name, &t.Namespace, &t.LabelSelector, &t.AnnotationSelector}
}

func readTarget(field krm.Field) *Target {
	field.Only(targetKeys...)
	t := &Target{}
	for i, text := range t.Texts() {
		*text = field.Get(targetKeys[i]).Text()
	}
	return t
}

func (t *Target) value() krm.Value {
	v := krm.Map()
	for i, text := range t.Texts() {
		v.With(targetKeys[i], krm.OptStr(*text))
	}
	return v
}

// targetOf returns the target that a strategic merge patch names itself.
func targetOf(document krm.Field) *Target {
	id := krm.NewFrom(document.Copy()).ID()
	return &Target{Group: regexp.QuoteMeta(id.Group()), Kind: regexp.QuoteMeta(id.Kind), Name: regexp.QuoteMeta(id.Name), Namespace: regexp.QuoteMeta(id.Namespace)}
}

// matcher returns the test for the target's objects. It parses an object only if its type and name match.
func (t *Target) matcher() (func(*krm.Object) bool, error) {
	var patterns [5]func(string) bool
	for i, text := range t.Texts()[:len(patterns)] {
		pattern, err := wholeMatch(*text)
		if err != nil {
			return nil, fmt.Errorf("target.%s %q is not a regular expression; correct it", targetKeys[i], *text)
		}
		patterns[i] = pattern
	}
	byLabel, labelErr := labels.Parse(t.LabelSelector)
	byAnnotation, annotationErr := labels.Parse(t.AnnotationSelector)
	if err := cmp.Or(labelErr, annotationErr); err != nil {
		return nil, fmt.Errorf("target has a selector that cannot be read (%w); write one such as app=web", err)
	}
	return func(o *krm.Object) bool {
		id := o.ID()
		for i, text := range [...]string{id.Group(), path.Base(id.APIVersion), id.Kind, id.Name, id.Namespace} {
			if !patterns[i](text) {
				return false
			}
		}
		return (byLabel.Empty() || byLabel.Matches(labels.Set(o.Labels()))) &&
			(byAnnotation.Empty() || byAnnotation.Matches(labels.Set(o.Get("metadata", "annotations").StringMap())))
	}, nil
}

func wholeMatch(pattern string) (func(string) bool, error) {
	if pattern == regexp.QuoteMeta(pattern) {
		return func(text string) bool { return pattern == "" || text == pattern }, nil
	}
	compiled, err := regexp.Compile("^(?:" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	return compiled.MatchString, nil
}
