package krm

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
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

// Shrink frees most of the memory of an object that will be needed again, at a fraction of the cost of
// [Object.Release]. Fields taken before the call must not be used after it.
func (o *Object) Shrink() {
	if o.tree != nil {
		o.packTree(fingerprint(o.tree))
	}
}

func (o *Object) packTree(sum uint64) {
	tree := pack(o.tree)
	o.dropTree(sum)
	o.stub.packed = tree
}

// Release frees the object's tree, which takes some twenty times the memory of its text, until it is next needed.
// Fields taken before the call must not be used after it.
func (o *Object) Release() error {
	if o.Changed() || o.source.text == nil {
		o.node()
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
	if o.stub.packed = (packed{}); o.tree != nil {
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
	o.tree = nil
}

// Template returns a copy that many goroutines may Clone, and must otherwise leave alone. Such a clone costs next to
// nothing until a field of it is read.
func (o *Object) Template() (*Object, error) {
	template := o.Clone()
	if err := template.Release(); err != nil {
		return nil, err
	}
	template.source.parsed = template.source.reparse()
	return template, nil
}

// Visit calls do, and then shrinks or releases the object again if it was so before, as those of a large input
// are. Use it to look into every object of a list, and keep no Field beyond the call.
func (o *Object) Visit(do func()) {
	shrunk, released := o.stub.packed.nodes > 0, o.tree == nil && o.source.parsed == nil
	if do(); shrunk {
		o.Shrink()
	} else if released && (!o.IsLocalConfig() || !o.Changed()) { // a later step would only parse edited local config again
		_ = o.Release() // it then keeps its tree, and writing it reports the same error
	}
}
