package krm

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/parallel"
)

const resourceList = "ResourceList"

// envelope is what a filter's input had beside its objects.
type envelope struct {
	input   *file
	wrapper *yaml.Node // the ResourceList without its items; nil for plain documents
	layout  layout
}

// ReadStream reads what a filter is given: a ResourceList, or plain YAML documents, a List or JSON.
func ReadStream(data []byte) (*List, error) {
	r, err := newReader(len(data), true)
	if err != nil {
		return nil, err
	}
	f, err := r.file(File{Data: data})
	if err != nil {
		return nil, err
	}
	l := &List{items: f.objects(), envelope: &envelope{input: f}}
	documents := 0
	for _, s := range f.segments {
		if s.wrapper != nil || s.objects != nil {
			documents++
		}
		if text(child(s.wrapper, "kind")) == resourceList {
			l.envelope.wrapper = s.wrapper
		}
	}
	if documents == 0 {
		return nil, errors.New("the input is empty; pipe in a ResourceList or YAML documents, or name a folder")
	}
	if documents > 1 && l.IsResourceList() {
		return nil, errors.New("the input has other documents beside its ResourceList; make them items of it")
	}
	l.envelope.layout, err = locate(l.items, l.envelope.wrapper)
	return l, err
}

// IsResourceList reports whether the list was read from a ResourceList.
func (l *List) IsResourceList() bool { return l.envelope != nil && l.envelope.wrapper != nil }

// FromPipeline reports whether the list was sent by `kpt fn render` or Porch, which alone say where each package lies.
func (l *List) FromPipeline() bool { return l.envelope != nil && len(l.envelope.layout.packages) > 0 }

// FunctionConfig returns a copy of the ResourceList's functionConfig, or nil if it has none.
func (l *List) FunctionConfig() *Object {
	if !l.IsResourceList() {
		return nil
	}
	tree := child(l.envelope.wrapper, "functionConfig")
	if isNull(tree) || tree.Kind == yaml.MappingNode && len(tree.Content) == 0 {
		return nil
	}
	config := &Object{tree: copyNode(tree)}
	config.Path = takeMarks(config.tree).get(pathMark, legacyPathMark)
	return config
}

// WriteStream writes a list from ReadStream in the form that it came in: a ResourceList with the results, or else
// plain YAML. It writes nothing if an object cannot be encoded, and may [Object.Release] any.
func (l *List) WriteStream(w io.Writer, results Results) error {
	items := l.Items()
	marks := l.envelope.layout.marks(items)
	if l.IsResourceList() {
		return writeResourceList(w, l.envelope.wrapper, items, marks, results)
	}
	out, err := l.envelope.input.assemble(items, false, func(o *Object) ([]byte, error) { return o.document(marks(o)) })
	if err == nil {
		_, err = w.Write(out)
	}
	return err
}

func writeResourceList(w io.Writer, wrapper *yaml.Node, items []*Object, marks func(*Object) *bookkeeping, results Results) error {
	const manyItems = 1000
	// An item that is itself a List goes back as one, where its first object stands.
	var groups [][]*Object
	for i, o := range items {
		if inner := o.source.wrapper; inner != nil && inner != wrapper && i > 0 && items[i-1].source.wrapper == inner {
			groups[len(groups)-1] = append(groups[len(groups)-1], o)
		} else {
			groups = append(groups, []*Object{o})
		}
	}
	texts := make([][]byte, len(groups))
	if err := parallel.Each(len(groups), func(i int) (err error) {
		o := groups[i][0]
		if inner := o.source.wrapper; inner != nil && inner != wrapper {
			texts[i], err = encode(Seq(Value{rewrap(inner, groups[i])}).node, false)
		} else {
			texts[i], err = o.item(marks(o))
			if err == nil && o.tree != nil && len(groups) > manyItems {
				o.holdAs(texts[i], listItem) // so that the encoder's garbage does not come on top of every tree
			}
		}
		return err
	}); err != nil {
		return err
	}

	head := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
	if len(items) == 0 {
		head = head[:len(head)-1] + " []\n"
	}
	if config := child(wrapper, "functionConfig"); !isNull(config) && len(config.Content) > 0 {
		text, err := encode(Map().With("functionConfig", Value{config}).node, false)
		if err != nil {
			return err
		}
		texts = append(texts, text)
	}
	if len(results) > 0 {
		texts = append(texts, []byte("results:\n"))
	}
	for _, r := range results { // one by one, as the items are
		text, err := encode(Seq(r.value()).node, false)
		if err != nil {
			return err
		}
		texts = append(texts, text)
	}
	_, err := w.Write(bytes.Join(slices.Insert(texts, 0, []byte(head)), nil))
	return err
}

// item returns the object as an item of a list whose dashes are not indented.
func (o *Object) item(marks *bookkeeping) ([]byte, error) {
	src := o.source
	if src.form == listItem && src.text != nil && marks == o.marks && !o.Changed() && bytes.HasSuffix(src.text, []byte("\n")) &&
		(src.text[0] == '-' || bytes.Contains(src.text, []byte("\n-"))) {
		return src.text, nil
	}
	tree, err := o.treeToWrite(marks)
	if err != nil {
		return nil, err
	}
	// A new encoder for each item: one encoder keeps every event of the whole list.
	encoded, err := encode(Seq(Value{tree}).node, false)
	if err != nil {
		return nil, o.Errorf("cannot be written as YAML: %v", err)
	}
	return encoded, nil
}
