package krm

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Value is content for a field. The zero Value stands for "absent": With and Seq skip it. Storing a Value hands it
// over, so store it once.
type Value struct {
	node *yaml.Node
}

// IsZero reports whether the value is absent.
func (v Value) IsZero() bool { return v.node == nil }

// Str returns a string that every YAML reader reads back as that string.
func Str(s string) Value {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: s}
	if needsQuotes(s) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return Value{n}
}

// OptStr is Str, or absent for the empty string.
func OptStr(s string) Value {
	if s == "" {
		return Value{}
	}
	return Str(s)
}

// Int returns an integer.
func Int[T ~int | ~int32 | ~int64 | ~uint16](i T) Value {
	return Value{&yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagInt, Value: strconv.FormatInt(int64(i), 10)}}
}

// Bool returns a boolean.
func Bool(b bool) Value {
	return Value{&yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagBool, Value: strconv.FormatBool(b)}}
}

// Null returns an explicit null, which unlike the zero Value is written out.
func Null() Value {
	return Value{&yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull, Value: "null"}}
}

// Map returns an empty map, to be filled by With.
func Map() Value { return Value{&yaml.Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap}} }

// With appends an entry to a map that does not have the key yet, and returns the map.
func (v Value) With(key string, value Value) Value {
	if value.node != nil {
		if v.node.Content == nil {
			v.node.Content = make([]*yaml.Node, 0, 8)
		}
		v.node.Content = append(v.node.Content, sharedKey(key), value.node)
	}
	return v
}

// Seq returns a list.
func Seq(items ...Value) Value {
	n := &yaml.Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq, Content: make([]*yaml.Node, 0, len(items))}
	for _, item := range items {
		if item.node != nil {
			n.Content = append(n.Content, item.node)
		}
	}
	return Value{n}
}

// SeqOf returns the list of what convert makes of each item.
func SeqOf[T any](items []T, convert func(T) Value) Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return Seq(values...)
}

// StrMap returns a map of strings, sorted by key.
func StrMap(m map[string]string) Value {
	v := Map()
	for _, key := range slices.Sorted(maps.Keys(m)) {
		v.With(key, Str(m[key]))
	}
	return v
}

// OrAbsent returns the value, or absent in place of an empty map or list.
func (v Value) OrAbsent() Value {
	if v.node == nil || v.node.Kind != yaml.ScalarNode && len(v.node.Content) == 0 {
		return Value{}
	}
	return v
}

// Flow has a map or list written on one line, and returns it.
func (v Value) Flow() Value {
	v.node.Style = yaml.FlowStyle
	return v
}

// ValueOf converts a Go value by way of its JSON form, which keeps the order of struct fields and every digit.
func ValueOf[T any](value T) (Value, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return Value{}, err
	}
	n, err := parseJSON(data)
	return Value{n}, err
}
