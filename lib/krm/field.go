package krm

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Field is a place in an object, which need not exist. An absent or null field reads as the zero value. So does one of
// the wrong type, which is also recorded as a fault of the object: see [Object.Err].
type Field struct {
	object *Object
	root   *yaml.Node // the object's tree, which the field keeps in memory
	node   *yaml.Node // the field itself, or the deepest part of its path that exists
	rest   *absentKey // the last of the keys below node that do not exist, or nil
}

// absentKey is one step of a path that leaves the tree. It is a chain, not a slice, since that is cheaper to extend,
// and functions look for many more fields than they find.
type absentKey struct {
	key   string
	above *absentKey
}

// keys returns the steps from the first to this one.
func (k *absentKey) keys() []string {
	if k == nil {
		return nil
	}
	return append(k.above.keys(), k.key)
}

// Object returns the object that the field is part of.
func (f Field) Object() *Object { return f.object }

func (f Field) value() *yaml.Node {
	if !f.current() || f.rest != nil || isNull(f.node) {
		return nil
	}
	return f.node
}

// at returns the field of another node in the same tree.
func (f Field) at(node *yaml.Node) Field { return Field{object: f.object, root: f.root, node: node} }

// expect returns the field's node if it has the given kind.
func (f Field) expect(kind yaml.Kind) *yaml.Node {
	n := f.value()
	if n != nil && n.Kind != kind {
		f.Failf("is %s, but must be %s", describe(n), kindName(kind))
		return nil
	}
	return n
}

func kindName(kind yaml.Kind) string {
	switch kind {
	case yaml.MappingNode:
		return "a map"
	case yaml.SequenceNode:
		return "a list"
	}
	return "a single value"
}

func describe(n *yaml.Node) string {
	if n.Kind == yaml.ScalarNode {
		return strconv.Quote(clip(n.Value))
	}
	return kindName(n.Kind)
}

func clip(s string) string {
	const enough = 60
	if len(s) > enough {
		return strings.ToValidUTF8(s[:enough], "") + "…"
	}
	return s
}

// Get returns the field below the given keys. With none, it looks up a field that was absent again.
func (f Field) Get(keys ...string) Field {
	if len(keys) == 0 && f.rest != nil {
		return f.at(f.node).Get(f.rest.keys()...)
	}
	for _, key := range keys {
		if next := child(f.expect(yaml.MappingNode), key); next != nil {
			f.node = next
		} else {
			f.rest = &absentKey{key: key, above: f.rest}
		}
	}
	return f
}

// Exists reports whether the field is there and not null.
func (f Field) Exists() bool { return f.value() != nil }

// Present reports whether the field is there, even if it is null.
func (f Field) Present() bool { return f.node != nil && f.rest == nil }

// IsMap reports whether the field is a map. Like IsList and IsString, it never records a fault.
func (f Field) IsMap() bool { return f.Exists() && f.node.Kind == yaml.MappingNode }

// IsList reports whether the field is a list.
func (f Field) IsList() bool { return f.Exists() && f.node.Kind == yaml.SequenceNode }

// IsString reports whether Kubernetes would read the field as a string, rather than a number or a boolean.
func (f Field) IsString() bool {
	return f.Exists() && f.node.Kind == yaml.ScalarNode && scalarTag(f.node) == yaml.NodeTagString
}

// Len returns the number of a list's items or a map's entries, and 0 for anything else.
func (f Field) Len() int {
	switch {
	case f.IsMap():
		return len(f.node.Content) / 2
	case f.IsList():
		return len(f.node.Content)
	}
	return 0
}

// Text returns a single value as it was typed, so 010 gives "010".
func (f Field) Text() string { return text(f.expect(yaml.ScalarNode)) }

// Int returns a whole number, quoted or not.
func (f Field) Int() int {
	n := f.expect(yaml.ScalarNode)
	if n == nil {
		return 0
	}
	i, ok := parseInt(n)
	if !ok {
		f.Failf("is %s, but must be a whole number", describe(n))
		return 0
	}
	return int(i)
}

// Bool returns a boolean, quoted or not.
func (f Field) Bool() bool {
	n := f.expect(yaml.ScalarNode)
	if n == nil {
		return false
	}
	b, ok := parseBool(n.Value)
	if !ok {
		f.Failf("is %s, but must be true or false", describe(n))
	}
	return b
}

// Items returns a list's items.
func (f Field) Items() []Field {
	n := f.expect(yaml.SequenceNode)
	if n == nil {
		return nil
	}
	items := make([]Field, len(n.Content))
	for i, item := range n.Content {
		items[i] = f.at(item)
	}
	return items
}

// Entries iterates over a map in its own order. Keys must not be added or deleted meanwhile.
func (f Field) Entries() iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) {
		n := f.expect(yaml.MappingNode)
		for i := 0; n != nil && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, f.at(n.Content[i+1])) {
				return
			}
		}
	}
}

// Strings returns the texts of a list of single values.
func (f Field) Strings() []string {
	var texts []string
	for _, item := range f.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// StringMap returns the texts of a map of single values, or nil if it is empty.
func (f Field) StringMap() map[string]string {
	var texts map[string]string
	for key, value := range f.Entries() {
		if texts == nil {
			texts = make(map[string]string, f.Len())
		}
		texts[key] = value.Text()
	}
	return texts
}

// Only records a fault for each key of a map that is not among the given ones.
func (f Field) Only(keys ...string) {
	for key, value := range f.Entries() {
		if !slices.Contains(keys, key) {
			value.Failf("is not a known field; use one of %s", strings.Join(keys, ", "))
		}
	}
}

// Copy returns a deep copy of the field's content, with its comments.
func (f Field) Copy() Value {
	if n := f.value(); n != nil {
		return Value{copyNode(n)}
	}
	return Value{}
}

// Equal reports whether the field has v's content. Comments, style and the order of keys play no part.
func (f Field) Equal(v Value) bool { return equivalent(f.value(), v.node) }

func equivalent(a, b *yaml.Node) bool {
	switch {
	case isNull(a) || isNull(b):
		return isNull(a) == isNull(b)
	case a.Kind != b.Kind || len(a.Content) != len(b.Content):
		return false
	case a.Kind == yaml.SequenceNode:
		return slices.EqualFunc(a.Content, b.Content, equivalent)
	case a.Kind == yaml.ScalarNode:
		return equal(a, b)
	}
	find := keyFinder(b)
	for i := 0; i < len(a.Content); i += 2 {
		if j := find(a.Content[i].Value); j < 0 || !equivalent(a.Content[i+1], b.Content[j+1]) {
			return false
		}
	}
	return true
}

// Path returns the field's place in its object, such as spec.pools[1].name. It searches the tree, so keep it for messages.
func (f Field) Path() string {
	steps, _ := pathTo(f.root, f.node)
	slices.Reverse(steps)
	for _, key := range f.rest.keys() {
		steps = append(steps, pathStep(key))
	}
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

func pathStep(key string) string {
	if strings.ContainsAny(key, "./: ") || key == "" {
		return "[" + key + "]"
	}
	return "." + key
}

func pathTo(from, to *yaml.Node) (reversed []string, found bool) {
	if from == to {
		return nil, true
	}
	for i, c := range from.Content {
		if steps, ok := pathTo(c, to); ok {
			if from.Kind == yaml.MappingNode {
				return append(steps, pathStep(from.Content[i&^1].Value)), true
			}
			return append(steps, "["+strconv.Itoa(i)+"]"), true
		}
	}
	return nil, false
}

// Errorf returns an error that names the object and the field. The text carries on from the field's name, as in
// "is empty; give it a name".
func (f Field) Errorf(format string, args ...any) error {
	return f.object.problem(f.Path(), format, args)
}

// Failf records Errorf's error as a fault of the object, for a reader that goes on to look for more.
func (f Field) Failf(format string, args ...any) {
	if len(f.object.faults) < maxFaults {
		f.object.faults = append(f.object.faults, f.Errorf(format, args...))
	}
}
