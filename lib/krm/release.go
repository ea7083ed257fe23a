package krm

import (
	"errors"
	"slices"
	"weak"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/parallel"
)

// stub is what a released object can tell without being parsed again.
type stub struct {
	id          ID
	nodeName    string
	annotations [][2]string
	sum         uint64 // the tree's fingerprint
	packed      packed // the tree, if the object was shrunk
}

// peek returns the tree without keeping it, if the object was released.
func (o *Object) peek() *yaml.Node {
	switch {
	case o.tree != nil:
		return o.tree
	case o.stub.packed.nodes > 0:
		return o.stub.packed.unpack()
	}
	return o.source.reparse()
}

// node returns the tree for reading. Call pin before changing it.
func (o *Object) node() *yaml.Node {
	if o.tree != nil {
		return o.tree
	}
	if !o.lean {
		return o.pin(o.peek())
	}
	root := o.loose.Value()
	if root == nil {
		root = o.peek()
		o.loose = weak.Make(root)
	}
	return root
}

// pin makes root, which came from node, the only form of the object's content, and returns it.
func (o *Object) pin(root *yaml.Node) *yaml.Node {
	o.tree, o.stub = root, stub{}
	return root
}

func (o *Object) isLoose() bool { return o.lean && o.tree == nil }

// edit must be called with every change that is made through the field.
func (f Field) edit() {
	if f.object.tree == nil {
		f.object.pin(f.root)
	}
}

// current reports whether the field is part of its object's tree. It is not after an edited object was released, and
// that is a fault, since an edit would be lost.
func (f Field) current() bool {
	if f.root == nil || f.root == f.object.tree || f.root == f.object.loose.Value() {
		return true
	}
	f.Failf("was looked up before its object was released; this is a fault in the function, which must look it up again")
	return false
}

// compact packs the objects that a step has edited, if they are part of a large input. Kptfiles stay as they are,
// since nearly every step edits them.
func compact(objects []*Object) {
	const many = 8000
	for _, o := range objects {
		if o.tree != nil && (o.lean || len(objects) >= many) && !o.removed && !o.Is(Kptfile()) {
			o.Pack()
		}
	}
}

// Pack frees most of the memory of an object that will be needed again, at a fraction of the cost of [Release]. Fields of
// the object stay usable. A large list packs its objects by itself.
func (o *Object) Pack() {
	if o.tree != nil {
		root := o.tree
		o.packTree(fingerprint(root))
		o.loose = weak.Make(root)
	}
}

func (o *Object) packTree(sum uint64) {
	tree := pack(o.tree)
	o.dropTree(sum)
	o.stub.packed = tree
}

// Release holds finished objects as their text, which takes a twentieth of the memory of a tree, and which their clones
// share. Using a Field that was taken before the call may be a fault of its object.
func Release(objects ...*Object) error {
	var errs []error
	for _, o := range objects {
		errs = append(errs, o.release())
	}
	return errors.Join(errs...)
}

func (o *Object) release() error {
	if o.Changed() || o.source.text == nil {
		o.pin(o.node())
		write, form := o.document, document
		if text(child(o.source.wrapper, "kind")) == resourceList {
			write, form = o.item, listItem
		}
		encoded, err := write(o.marks)
		if err != nil {
			return err
		}
		o.holdAs(encoded, form)
		return nil
	}
	o.stub.packed = packed{}
	if o.tree != nil {
		o.dropTree(o.source.sum)
	}
	return nil
}

// holdAs replaces the tree by its encoding.
func (o *Object) holdAs(encoded []byte, form form) {
	o.source = source{text: encoded, form: form, sum: fingerprint(o.tree), wrapper: o.source.wrapper, wide: o.source.wide, rewritten: true}
	o.dropTree(o.source.sum)
}

func (o *Object) dropTree(sum uint64) {
	o.stub = stub{id: o.ID(), nodeName: o.NodeName(), sum: sum}
	if m := child(child(o.tree, "metadata"), "annotations"); m != nil && m.Kind == yaml.MappingNode {
		for entry := range slices.Chunk(m.Content, 2) {
			o.stub.annotations = append(o.stub.annotations, [2]string{entry[0].Value, text(entry[1])})
		}
	}
	o.tree, o.lean, o.loose = nil, true, weak.Pointer[yaml.Node]{}
	o.exposed = false
}

// NewTemplate returns a copy of an object that many goroutines may Clone, and must otherwise leave alone. Such a clone
// costs next to nothing until a field of it is read.
func NewTemplate(o *Object) (*Object, error) {
	template := o.Clone()
	if err := template.release(); err != nil {
		return nil, err
	}
	template.source.parsed = template.source.reparse()
	shareKeys(template.source.parsed)
	return template, nil
}

// EachObject calls do for each object, in parallel. An object of a large input is packed again as soon as its call returns.
func EachObject(objects []*Object, do func(i int, o *Object)) error {
	return parallel.Each(len(objects), func(i int) error {
		wasLoose := objects[i].isLoose()
		do(i, objects[i])
		if wasLoose {
			objects[i].Pack()
		}
		return nil
	})
}
