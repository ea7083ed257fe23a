package krm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/parallel"
)

func encode(n *yaml.Node, wide bool) ([]byte, error) {
	style := yaml.CompactSequenceStyle
	if wide {
		style = yaml.WideSequenceStyle
	}
	settleComments(n)
	spellNulls(n, false)
	return yaml.MarshalWithOptions(n, &yaml.EncoderOptions{SeqIndent: style})
}

// settleComments moves the comment of a key whose block has been emptied behind the {} or [] that is left. The encoder
// would put those on a line of their own, which is not YAML.
func settleComments(n *yaml.Node) {
	for i, c := range n.Content {
		if len(c.Content) > 0 {
			settleComments(c)
		} else if c.Kind != yaml.ScalarNode && n.Kind == yaml.MappingNode && i%2 == 1 && n.Content[i-1].LineComment != "" {
			c.LineComment, n.Content[i-1].LineComment = n.Content[i-1].LineComment, ""
		}
	}
}

// spellNulls writes out the empty values within { } and [ ]. The encoder would make empty strings of them.
func spellNulls(n *yaml.Node, inFlow bool) {
	inFlow = inFlow || n.Style&yaml.FlowStyle != 0
	for i, c := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if inFlow && !isKey && isNull(c) && c.Value == "" {
			c.Value = "null"
		}
		spellNulls(c, inFlow)
	}
}

// YAML returns the object as one document: the bytes it came with, less the lines that were edited.
func (o *Object) YAML() ([]byte, error) { return o.document(o.marks) }

func (o *Object) document(marks *bookkeeping) ([]byte, error) {
	own := o.source.text != nil && o.source.form == document
	if own && marks == o.marks && !o.Changed() {
		return o.source.text, nil
	}
	if o.source.form == listItem && o.source.implied == nil && marks == o.marks && !o.Changed() {
		if text := outdentItem(o.source.text); text != nil {
			return text, nil
		}
	}
	tree, err := o.treeToWrite(marks)
	if err != nil {
		return nil, err
	}
	var encoded []byte
	if own {
		encoded = splice(o.source, tree)
	}
	if encoded == nil {
		encoded, err = encode(tree, o.source.wide)
	}
	if err != nil {
		return nil, o.Errorf("cannot be written as YAML: %v", err)
	}
	if excess := excessOf(encoded); excess != "" { // no later run could read it
		return nil, o.Errorf("%s", excess)
	}
	return encoded, nil
}

func (o *Object) treeToWrite(marks *bookkeeping) (*yaml.Node, error) {
	tree := o.peek()
	if err := checkSize(tree); err != nil {
		return nil, o.Errorf("%v", err)
	}
	return withMarks(tree, marks), nil
}

// CheckSize returns an error if the field has grown too large to be written. It carries on from the field's name.
func (f Field) CheckSize() error { return checkSize(f.value()) }

func checkSize(tree *yaml.Node) error {
	nodes, size := 0, 0
	var count func(n *yaml.Node)
	count = func(n *yaml.Node) {
		nodes++
		size += len(n.Value)
		for _, c := range n.Content {
			count(c)
		}
	}
	if tree != nil {
		count(tree)
	}
	switch {
	case nodes > maxEdited:
		return fmt.Errorf("has more keys and values than the limit of %d for an object that is written anew; split it", maxEdited)
	case size > maxParsed:
		return fmt.Errorf("is larger than the limit of %d MiB; split it", maxParsed>>20)
	}
	return nil
}

// Files returns the files that the objects make up, sorted by path. A file that was read and has no objects left is
// not among them, unless it also holds documents that are not KRM; nor is one that never had any.
func (l *List) Files() ([]File, error) {
	byPath := map[string][]*Object{}
	for _, o := range l.Items() {
		byPath[o.Path] = append(byPath[o.Path], o)
	}
	read := make(map[string]*file, len(l.files))
	for _, f := range l.files {
		read[f.Path] = f
		if byPath[f.Path] == nil && f.hasForeign() && len(f.objects()) > 0 {
			byPath[f.Path] = nil
		}
	}
	paths := slices.Sorted(maps.Keys(byPath))
	files := make([]File, len(paths))
	return files, parallel.Each(len(paths), func(i int) (err error) {
		f, objects := read[paths[i]], byPath[paths[i]]
		switch {
		case f == nil:
			f = &file{File: File{Path: paths[i]}}
		case len(f.objects()) == 0 && f.hasForeign():
			return objects[0].Errorf("would be written to a file that is not KRM; move that file away")
		}
		files[i].Path = f.Path
		files[i].Data, err = f.rewrite(objects)
		return err
	})
}

func (f *file) hasForeign() bool {
	return slices.ContainsFunc(f.segments, func(s segment) bool { return s.foreign })
}

func allPristine(before, now []*Object) bool {
	return slices.Equal(before, now) && !slices.ContainsFunc(now, func(o *Object) bool { return !o.pristine() })
}

func (f *file) rewrite(objects []*Object) ([]byte, error) {
	if allPristine(f.objects(), objects) {
		return f.Data, nil
	}
	if path.Ext(f.Path) == ".json" && !f.hasForeign() {
		return jsonFile(objects)
	}
	return f.assemble(objects, true, (*Object).YAML)
}

func jsonFile(objects []*Object) ([]byte, error) {
	tree := objects[0].peek()
	if len(objects) > 1 || objects[0].source.wrapper != nil {
		tree = rewrap(Map().With("apiVersion", Str("v1")).With("kind", Str("List")).node, objects)
	}
	var out bytes.Buffer
	err := json.Indent(&out, appendJSON(nil, tree), "", "  ")
	return append(out.Bytes(), '\n'), err
}

// rewrap returns a list with the given objects as its items.
func rewrap(wrapper *yaml.Node, objects []*Object) *yaml.Node {
	list := &Object{tree: copyNode(wrapper)}
	list.Get("items").Set(SeqOf(objects, func(o *Object) Value { return Value{withMarks(o.peek(), o.marks)} }))
	return list.tree
}

// assemble writes the file anew with the given objects. Those that it held keep their place among its comments and
// foreign documents, and the others follow.
func (f *file) assemble(objects []*Object, keepLists bool, write func(*Object) ([]byte, error)) ([]byte, error) {
	if len(objects) == 1 && len(f.segments) == 0 {
		return write(objects[0])
	}
	texts := make([][]byte, len(objects))
	if err := parallel.Each(len(objects), func(i int) (err error) {
		if !keepLists || objects[i].source.wrapper == nil || len(f.segments) == 0 {
			texts[i], err = write(objects[i])
		}
		return err
	}); err != nil {
		return nil, err
	}
	pending := make(map[*Object]int, len(objects))
	for i, o := range objects {
		pending[o] = i
	}
	size := 0
	for _, text := range texts {
		size += len("---\n") + len(text)
	}
	out := documents{text: make([]byte, 0, size)} // growing it by steps would take a large dump's size several times over
	for _, s := range f.segments {
		kept := slices.DeleteFunc(slices.Clone(s.objects), func(o *Object) bool { _, ok := pending[o]; return !ok })
		switch {
		case len(s.objects) == 0 && (s.wrapper == nil || keepLists):
			out.add(s.lead, s.text, s.foreign || s.wrapper != nil)
		case s.wrapper != nil && keepLists && allPristine(s.objects, kept):
			out.add(s.lead, s.text, true)
		case s.wrapper != nil && keepLists && len(kept) > 0:
			list, err := encode(rewrap(s.wrapper, kept), false)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", f.Path, err)
			}
			out.add(s.lead, list, true)
		default:
			for _, o := range kept {
				out.add(s.lead, texts[pending[o]], true)
			}
		}
		for _, o := range kept {
			delete(pending, o)
		}
	}
	for i, o := range objects {
		if _, ok := pending[o]; !ok {
			continue
		}
		if texts[i] == nil { // it came from a list in another file
			var err error
			if texts[i], err = write(o); err != nil {
				return nil, err
			}
		}
		out.add(nil, texts[i], true)
	}
	return f.restore(out.text), nil
}

// restore gives text the line ends and the byte order mark that the file had.
func (f *file) restore(text []byte) []byte {
	if f.crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if bom := []byte("\ufeff"); bytes.HasPrefix(f.Data, bom) {
		text = append(bom, text...)
	}
	return text
}

// documents joins YAML documents.
type documents struct {
	text []byte
	open bool // a document has begun, so the next needs a marker
}

func (d *documents) add(lead, text []byte, content bool) {
	if len(lead)+len(text) == 0 {
		return
	}
	if n := len(d.text); n > 0 && d.text[n-1] != '\n' {
		d.text = append(d.text, '\n')
	}
	if lead == nil && content && d.open && !isMarker(text, "---") {
		lead = []byte("---\n")
	}
	d.text = append(append(d.text, lead...), text...)
	d.open = content || d.open && !isMarker(lead, "---")
}
