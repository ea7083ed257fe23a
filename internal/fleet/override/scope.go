package override

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/lib/krm"
)

// ErrPending says that a reference reads what is known only once the plans are settled.
var ErrPending = errors.New("it waits for the plans")

// Grant gives references the package's interfaces, pools and peers, by those names. Ask for Context and Patches again afterwards.
func (vs *Values) Grant(granted map[string]map[string]any) {
	vs.granted = granted
	vs.forget()
}

func (vs *Values) forget() {
	vs.resolved, vs.isPending = map[*Value]resolution{}, false
}

// IsPending reports whether Context or Patches has left out something that waits for Grant.
func (vs *Values) IsPending() bool { return vs.isPending }

// Lookup makes the values a [reference.Scope].
func (vs *Values) Lookup(name string, reads []reference.Path) (map[string]any, error) {
	for _, path := range reads {
		vs.noteRead(name, path)
	}
	switch {
	case name == reference.Cluster:
		return ClusterScope(vs.in.Cluster, vs.in.Labels, vs.in.ClusterAnnotations), nil
	case name == reference.Values:
		return vs.valuesAt(reads)
	case vs.granted == nil && reads != nil:
		vs.isPending = true
		return nil, ErrPending
	}
	return vs.granted[name], nil
}

// ClusterScope returns a cluster as references see it.
func ClusterScope(name string, labels, annotations map[string]string) map[string]any {
	loose := func(texts map[string]string) map[string]any {
		entries := make(map[string]any, len(texts))
		for key, text := range texts {
			entries[key] = text
		}
		return entries
	}
	return map[string]any{"name": name, "labels": loose(labels), "annotations": loose(annotations)}
}

// valuesAt returns the values that the paths lead to or through. Only those are resolved, so that values can read each other.
func (vs *Values) valuesAt(reads []reference.Path) (map[string]any, error) {
	tree := map[string]any{}
	for _, path := range reads {
		found := vs.along(path)
		for _, v := range found {
			field, err := vs.find(v.Key)
			if err != nil {
				return nil, err
			}
			put(tree, v.path, dataOf(field))
		}
		if len(found) > 0 {
			continue
		}
		// The reference will fail, and can then say which names there are.
		for _, v := range vs.All() {
			if _, known := tree[v.path[0]]; !known && len(path) > 0 && v.path[0] != path[0] {
				tree[v.path[0]] = map[string]any{}
			}
		}
	}
	return tree, nil
}

func (vs *Values) along(path reference.Path) []*Value {
	if len(path) == 0 {
		return vs.All()
	}
	found := slices.Clone(vs.below(strings.Join(path, ".")))
	for end := range path {
		if v := vs.byKey[strings.Join(path[:end+1], ".")]; v != nil {
			found = append(found, v)
		}
	}
	return found
}

func put(tree map[string]any, path []string, value any) {
	for _, key := range path[:len(path)-1] {
		below, ok := tree[key].(map[string]any)
		if !ok {
			below = map[string]any{}
			tree[key] = below
		}
		tree = below
	}
	tree[path[len(path)-1]] = value
}

// dataOf returns a field as an expression sees it. A whole number is an integer.
func dataOf(field krm.Field) any {
	switch {
	case field.IsString():
		return field.Text()
	case field.IsMap():
		entries := map[string]any{}
		for key, value := range field.Entries() {
			entries[key] = dataOf(value)
		}
		return entries
	case field.IsList():
		items := []any{}
		for _, item := range field.Items() {
			items = append(items, dataOf(item))
		}
		return items
	}
	var whole int64
	if field.Exists() && json.Unmarshal(field.JSON(), &whole) == nil {
		return whole
	}
	var other any
	_ = json.Unmarshal(field.JSON(), &other) // what is absent stays nil
	return other
}

func (vs *Values) noteRead(name string, path reference.Path) {
	if vs.reads == nil {
		vs.reads = map[string]map[string]reference.Path{}
	}
	if vs.reads[name] == nil {
		vs.reads[name] = map[string]reference.Path{}
	}
	vs.reads[name][strings.Join(path, ".")] = path
}

// HasRead reports whether some reference has read the given path below a name, a part of it, or something around it.
func (vs *Values) HasRead(name string, keys ...string) bool {
	for _, path := range vs.reads[name] {
		if shared := min(len(path), len(keys)); slices.Equal(path[:shared], keys[:shared]) {
			return true
		}
	}
	return false
}

// ReadKeys returns the names of the values that references have read.
func (vs *Values) ReadKeys() []string { return slices.Collect(maps.Keys(vs.reads[reference.Values])) }
