package parse

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
)

// Labels is the labels of all that selectors choose from: for each key and value, the first object that has it.
type Labels map[string]map[string]labelled

type labelled struct {
	name   string
	labels map[string]string
}

// Add enters an object's labels.
func (l Labels) Add(name string, labels map[string]string) {
	for key, value := range labels {
		if l[key] == nil {
			l[key] = map[string]labelled{}
		}
		if _, known := l[key][value]; !known {
			l[key][value] = labelled{name, labels}
		}
	}
}

// MistypedKey says why a selector's key, or a label that it is meant for, looks mistyped, or returns "". The text carries on
// from the selector's field. A key that resembles no other is no typo: it may be a ring that no cluster has joined yet.
func (l Labels) MistypedKey(selector labels.Selector) string {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		key := r.Key()
		for _, other := range slices.Sorted(maps.Keys(l)) {
			if l[key] == nil && (resembles(key, other) || isTwoLettersOff(key, other) || l.hasWord(other, r.ValuesUnsorted())) {
				return fmt.Sprintf("has the label %s, which no cluster has; write %s, or label a cluster", key, other)
			}
			if name := l.misspelling(key, other); name != "" {
				return fmt.Sprintf("has the label %s, and %s has %s in its place; correct one of them", key, name, other)
			}
		}
	}
	return ""
}

// MistypedValue is MistypedKey for a value that no cluster has.
func (l Labels) MistypedValue(selector labels.Selector) string {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		values := l[r.Key()]
		for _, value := range r.ValuesUnsorted() {
			if _, known := values[value]; known {
				continue
			}
			for _, other := range slices.Sorted(maps.Keys(values)) {
				if resembles(value, other) {
					return fmt.Sprintf("has %s=%s, which no cluster has, and %s has %[1]s=%[4]s; correct one of them", r.Key(), value, values[other].name, other)
				}
			}
		}
	}
	return ""
}

// hasWord reports whether a key has one of the values, other than those that many keys have.
func (l Labels) hasWord(key string, values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool {
		_, has := l[key][value]
		return has && longWords(value) != "" && !slices.Contains([]string{"true", "false", "enabled", "disabled", "none", "default"}, value)
	})
}

// misspelling returns an object that lacks a key, and has one of its values under a key that resembles it, or "".
func (l Labels) misspelling(key, other string) string {
	if !resembles(key, other) {
		return ""
	}
	for _, value := range slices.Sorted(maps.Keys(l[other])) {
		_, isValueOfKey := l[key][value]
		if _, hasKey := l[other][value].labels[key]; isValueOfKey && !hasKey {
			return l[other][value].name
		}
	}
	return ""
}

// resembles reports whether one name is a slip for another. Names of a series, such as ring-2 and ring-3 or zone-a and
// zone-b, are not. Nor are short words, such as cpu and gpu.
func resembles(typed, meant string) bool {
	if typed == meant || !diag.IsLikelyTypo(typed, meant) {
		return false
	}
	return strings.EqualFold(typed, meant) || longWords(typed) != longWords(meant) && max(len(typed), len(meant)) >= shortestWord
}

func isTwoLettersOff(typed, meant string) bool {
	return min(len(typed), len(meant)) >= 6 && longWords(typed) != longWords(meant) && levenshtein.ComputeDistance(typed, meant) <= 2
}

const shortestWord = 4

// longWords returns a name without its digits and its short words, by which the names of a series differ.
func longWords(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return len(word) < shortestWord }), " ")
}
