// Package objects reads YAML as Kubernetes does, with none of the product's code, so that tests can compare what two
// hosts wrote whatever their layout.
package objects

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"sigs.k8s.io/yaml"
)

// Object is a KRM object, or any map within one.
type Object map[string]any

// Get returns the value at a path of keys, or nil.
func (o Object) Get(keys ...string) any {
	var value any = map[string]any(o)
	for _, key := range keys {
		entries, _ := value.(map[string]any)
		value = entries[key]
	}
	return value
}

// Text returns the string at a path, or "".
func (o Object) Text(keys ...string) string {
	text, _ := o.Get(keys...).(string)
	return text
}

// Map returns the map at a path, or nil. It is not a copy.
func (o Object) Map(keys ...string) Object {
	entries, _ := o.Get(keys...).(map[string]any)
	return entries
}

// List returns the maps in the list at a path.
func (o Object) List(keys ...string) (list []Object) {
	items, _ := o.Get(keys...).([]any)
	for _, item := range items {
		list = append(list, item.(map[string]any))
	}
	return list
}

// Kind returns the object's kind.
func (o Object) Kind() string { return o.Text("kind") }

// GroupKind returns the API group and the kind, such as "apps/Deployment" or "/Service".
func (o Object) GroupKind() string {
	group, _ := path.Split(o.Text("apiVersion"))
	return strings.TrimSuffix(group, "/") + "/" + o.Kind()
}

// Name returns the object's name.
func (o Object) Name() string { return o.Text("metadata", "name") }

// ID tells an object from all others in a cluster.
func (o Object) ID() string {
	return fmt.Sprintf("%s %s %s/%s", o.Text("apiVersion"), o.Kind(), o.Text("metadata", "namespace"), o.Name())
}

// Annotation returns an annotation's value, or "".
func (o Object) Annotation(key string) string { return o.Text("metadata", "annotations", key) }

// Deployable reports whether the object is meant for a cluster.
func (o Object) Deployable() bool {
	local := o.Annotation("config.kubernetes.io/local-config")
	return (local == "" || local == "false") && o.GroupKind() != "kpt.dev/Kptfile" && o.GroupKind() != "kustomize.config.k8s.io/Kustomization"
}

// SetAnnotation sets an annotation.
func (o Object) SetAnnotation(key, value string) {
	if o.Map("metadata", "annotations") == nil {
		o.Map("metadata")["annotations"] = map[string]any{}
	}
	o.Map("metadata", "annotations")[key] = value
}

// DeleteAnnotations removes annotations, and the map of them if that leaves it empty.
func (o Object) DeleteAnnotations(keys ...string) {
	annotations := o.Map("metadata", "annotations")
	for _, key := range keys {
		delete(annotations, key)
	}
	if len(annotations) == 0 {
		delete(o.Map("metadata"), "annotations")
	}
}

var separator = regexp.MustCompile(`(?m)^---.*$`)

// Parse reads YAML documents. A key given twice fails the test.
func Parse(t testing.TB, text string) (list []Object) {
	t.Helper()
	for _, document := range separator.Split(text, -1) {
		var o Object
		assert.NilError(t, yaml.UnmarshalStrict([]byte(strings.TrimPrefix(document, "\n")), &o), document)
		if o != nil {
			list = append(list, o)
		}
	}
	return list
}

// YAML writes objects as documents.
func YAML(t testing.TB, list ...Object) string {
	t.Helper()
	var out strings.Builder
	for _, o := range list {
		data, err := yaml.Marshal(o)
		assert.NilError(t, err)
		fmt.Fprintf(&out, "---\n%s", data)
	}
	return out.String()
}

// ByID returns the objects by their IDs, which must differ.
func ByID(t testing.TB, list []Object) map[string]Object {
	t.Helper()
	index := map[string]Object{}
	for _, o := range list {
		assert.Assert(t, index[o.ID()] == nil, "%s is there twice", o.ID())
		index[o.ID()] = o
	}
	return index
}

// AssertSame compares two sets of objects, and shows where they differ as YAML.
func AssertSame[S Tree | map[string]Object](t testing.TB, got, want S) {
	t.Helper()
	assert.Equal(t, YAML(t, Object{"objects": got}), YAML(t, Object{"objects": want}))
}

// Where returns the objects that pass a test.
func Where(list []Object, keep func(Object) bool) []Object {
	return slices.DeleteFunc(slices.Clone(list), func(o Object) bool { return !keep(o) })
}

// Tree holds the objects of a folder, by the path of their file.
type Tree map[string][]Object

// Read reads the Kptfiles and YAML files in and below a folder. A Kptfile's conditions are a set, whose order depends
// on the order of the steps, so they are sorted.
func Read(t testing.TB, dir string) Tree {
	t.Helper()
	tree, files := Tree{}, os.DirFS(dir)
	assert.NilError(t, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Base(name) != "Kptfile" && path.Ext(name) != ".yaml" {
			return err
		}
		data, err := fs.ReadFile(files, name)
		tree[name] = Parse(t, string(data))
		return err
	}))
	for _, kptfile := range tree.OfKind("Kptfile") {
		conditions, _ := kptfile.Get("status", "conditions").([]any)
		kind := func(condition any) string { return Object(condition.(map[string]any)).Text("type") }
		slices.SortFunc(conditions, func(a, b any) int { return strings.Compare(kind(a), kind(b)) })
	}
	return tree
}

// All returns the objects in the order of their paths.
func (tree Tree) All() (list []Object) {
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		list = append(list, tree[name]...)
	}
	return list
}

// OfKind returns the objects of one kind.
func (tree Tree) OfKind(kind string) []Object {
	return Where(tree.All(), func(o Object) bool { return o.Kind() == kind })
}
