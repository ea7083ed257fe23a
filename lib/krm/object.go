package krm

import (
	"errors"
	"strings"
	"weak"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// LocalConfig is the annotation that keeps an object from being deployed.
const LocalConfig = "config.kubernetes.io/local-config"

// maxFaults is how many faults an object reports; more would tell a reader nothing new.
const maxFaults = 20

// Type is a kind together with the apiVersion that new objects of it get.
type Type struct {
	APIVersion, Kind string
}

// Group returns the API group, which is empty for the core group.
func (t Type) Group() string {
	group, _, grouped := strings.Cut(t.APIVersion, "/")
	if !grouped {
		return ""
	}
	return group
}

// Is reports whether both have the same group and kind, in any version.
func (t Type) Is(other Type) bool {
	return t.Kind == other.Kind && (t.APIVersion == other.APIVersion || t.Group() == other.Group())
}

// ID says which object is meant. It need not be unique in a list.
type ID struct {
	Type
	Namespace, Name string
}

// String gives the form that messages use, such as "Interface n3" or "Service web/front".
func (id ID) String() string {
	if id.Namespace == "" {
		return strings.TrimSpace(id.Kind + " " + id.Name)
	}
	return id.Kind + " " + id.Namespace + "/" + id.Name
}

// Object is one KRM resource. It is not safe for concurrent use, except that many goroutines may Clone it, and
// ask for its ID and annotations.
type Object struct {
	// Path is the object's file, with slashes, relative to the top of the input. It is empty where the host has no
	// files. Changing it moves the object.
	Path string

	tree *yaml.Node // nil while the object is held as text, or packed
	stub stub       // valid while tree is nil
	// A lean object is one of a large input. It holds a tree that is only read by the weak pointer loose, so that the
	// tree's memory is freed once no Field refers to it. An edit moves the tree to the field above.
	lean  bool
	loose weak.Pointer[yaml.Node]

	source  source
	marks   *bookkeeping
	faults  []error
	removed bool
	exposed bool // RNode has handed the tree out

	nameField func(path string) string
}

// New returns an object that has only a type and a name.
func New(t Type, name string) *Object {
	metadata := Map()
	if name != "" {
		metadata.With("name", Str(name))
	}
	return &Object{tree: Map().With("apiVersion", Str(t.APIVersion)).With("kind", Str(t.Kind)).With("metadata", metadata).node}
}

// NewFrom returns an object made of a copy of v, which should be a map.
func NewFrom(v Value) *Object {
	if v.node == nil || v.node.Kind != yaml.MappingNode {
		return &Object{tree: Map().node}
	}
	return &Object{tree: copyNode(v.node)}
}

// Root returns the whole object as a field.
func (o *Object) Root() Field {
	root := o.node()
	return Field{object: o, root: root, node: root}
}

// Get returns the field below the given keys.
func (o *Object) Get(keys ...string) Field { return o.Root().Get(keys...) }

// RNode gives unchecked access to the tree, for kyaml's own filters. Edits made through it count like any others.
// Unlike a [Field], it must not be kept after the function has returned.
func (o *Object) RNode() *yaml.RNode {
	root := o.pin(o.node())
	if !o.exposed {
		ownKeys(root)
		o.exposed = true
	}
	return yaml.NewRNode(root)
}

// ID returns the object's type, namespace and name.
func (o *Object) ID() ID {
	if o.tree == nil {
		return o.stub.id
	}
	metadata := child(o.tree, "metadata")
	return ID{Type: o.Type(), Namespace: text(child(metadata, "namespace")), Name: text(child(metadata, "name"))}
}

// Type returns the object's apiVersion and kind.
func (o *Object) Type() Type {
	if o.tree == nil {
		return o.stub.id.Type
	}
	return Type{APIVersion: text(child(o.tree, "apiVersion")), Kind: o.kind()}
}

// Is reports whether the object has t's group and kind, in any version.
func (o *Object) Is(t Type) bool { return o.kind() == t.Kind && o.Type().Is(t) }

// kind is half the work of Type, and tells most objects apart.
func (o *Object) kind() string {
	if o.tree == nil {
		return o.stub.id.Kind
	}
	return text(child(o.tree, "kind"))
}

// Name returns metadata.name.
func (o *Object) Name() string {
	if o.tree == nil {
		return o.stub.id.Name
	}
	return text(child(child(o.tree, "metadata"), "name"))
}

// Namespace returns metadata.namespace.
func (o *Object) Namespace() string { return o.ID().Namespace }

// NodeName returns spec.nodeName. Like ID it does not parse a released object, so a cluster's dump can be sorted by node.
func (o *Object) NodeName() string {
	if o.tree == nil {
		return o.stub.nodeName
	}
	return text(child(child(o.tree, "spec"), "nodeName"))
}

// String names the object as messages do.
func (o *Object) String() string { return o.ID().String() }

// Annotation returns an annotation's text, or "" if there is none.
func (o *Object) Annotation(key string) string {
	value, _ := o.annotation(key)
	return value
}

func (o *Object) annotation(key string) (value string, present bool) {
	if o.tree != nil {
		n := child(child(child(o.tree, "metadata"), "annotations"), key)
		return text(n), n != nil
	}
	for _, entry := range o.stub.annotations {
		if entry[0] == key {
			return entry[1], true
		}
	}
	return "", false
}

// SetAnnotation sets an annotation, and returns the object. An empty value removes it.
func (o *Object) SetAnnotation(key, value string) *Object {
	if o.isLoose() {
		defer o.Pack()
	}
	if value != "" {
		o.Get("metadata", "annotations", key).Set(Str(value))
	} else if annotations := o.Get("metadata", "annotations"); annotations.Delete(key) && annotations.Len() == 0 {
		o.Get("metadata").Delete("annotations")
	}
	return o
}

// SetNamespace sets metadata.namespace, next to the name if it is new, and returns the object. An empty value removes it.
func (o *Object) SetNamespace(namespace string) *Object {
	if o.isLoose() {
		defer o.Pack()
	}
	if namespace == "" {
		o.Get("metadata").Delete("namespace")
	} else {
		o.Get("metadata").SetAfter("name", "namespace", Str(namespace))
	}
	return o
}

// Labels returns metadata.labels.
func (o *Object) Labels() map[string]string { return o.Get("metadata", "labels").StringMap() }

// IsLocalConfig reports whether the object stays out of the cluster, by the rule of `kpt live apply`.
func (o *Object) IsLocalConfig() bool {
	value, present := o.annotation(LocalConfig)
	return present && value != "false"
}

// Clone returns a deep copy with the same Path, which a host will take for a new object.
func (o *Object) Clone() *Object {
	clone := &Object{Path: o.Path, nameField: o.nameField}
	if o.marks == nil && o.source.form == document {
		clone.source = o.source
		clone.source.wrapper = nil
		if o.tree == nil {
			clone.stub = o.stub
			return clone
		}
	}
	clone.source.wide = o.source.wide
	clone.tree = o.peek()
	if clone.tree == o.tree {
		clone.tree = copyNode(o.tree)
	}
	return clone
}

// StripUpstream removes the marks by which `kpt pkg update` matches an object to its upstream. A copy that is a new
// resource must not have them.
func (o *Object) StripUpstream() *Object {
	root := o.node()
	if key, _ := pair(root, "metadata"); key != nil && strings.Contains(key.LineComment, "kpt-merge:") {
		o.pin(root)
		key.LineComment = ""
		o.source = source{wide: o.source.wide}
	}
	return o.SetAnnotation("internal.kpt.dev/upstream-identifier", "")
}

// Changed reports whether the object is new, or differs in more than comments and style from what was read.
func (o *Object) Changed() bool {
	return o.source.sum == 0 || o.source.commented || o.sum() != o.source.sum
}

// SameAs reports whether both have the same content in the same order. It parses neither if it was released.
func (o *Object) SameAs(other *Object) bool { return o.sum() == other.sum() }

func (o *Object) sum() uint64 {
	if o.tree == nil {
		return o.stub.sum
	}
	return fingerprint(o.tree)
}

// pristine reports whether the object still is what its file holds.
func (o *Object) pristine() bool { return !o.source.rewritten && !o.Changed() }

// ListAnnotation returns an annotation of the List that the object was read from, or "".
func (o *Object) ListAnnotation(key string) string {
	return text(child(child(child(o.source.wrapper, "metadata"), "annotations"), key))
}

// Err returns the faults that accessors have met in the object. A run checks those of every object in its list.
func (o *Object) Err() error { return errors.Join(o.faults...) }

// Errorf returns an error that names the object.
func (o *Object) Errorf(format string, args ...any) error {
	return o.problem("", format, args)
}
