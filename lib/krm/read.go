package krm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/parallel"
)

// Above the first size of input, objects are shrunk as they are read. Above the second they are released, and parsed
// again when needed.
const (
	treeLimit   = 4 << 20
	packedLimit = 16 << 20
)

// file is a file as it was read.
type file struct {
	File
	segments []segment
	crlf     bool
}

// segment is one document of a file.
type segment struct {
	piece
	objects []*Object  // none for comments, or for a foreign document
	wrapper *yaml.Node // set if the objects are the items of a list
	foreign bool       // it is not KRM
	json    bool
}

// reader parses one input.
type reader struct {
	budget *budget
	size   int
	strict bool // a document that is not KRM is an error
	// repeats is set for a large tree.
	repeats *repeats
}

func newReader(size int, strict bool) (*reader, error) {
	if size > MaxInput {
		return nil, TooLargeError{}
	}
	return &reader{budget: newBudget(size), size: size, strict: strict}, nil
}

// TooLargeError says that an input is past [MaxInput].
type TooLargeError struct{}

func (TooLargeError) Error() string {
	return fmt.Sprintf("the input is larger than the limit of %d MiB; split it", MaxInput>>20)
}

// Text returns a file's bytes as UTF-8 with plain line ends and no byte order mark.
func Text(data []byte) []byte {
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // only then can there be a mark; this spares large inputs a copy
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // replaces what it cannot decode
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data
}

// Parse reads the objects in YAML documents, a List, a ResourceList or JSON. Messages call the data by name, which
// also becomes the objects' Path. Such objects are in no list, so check [Object.Err] after reading their fields.
func Parse(name string, data []byte) ([]*Object, error) {
	r, err := newReader(len(data), true)
	if err != nil {
		return nil, err
	}
	f, err := r.file(File{Path: name, Data: data})
	if err != nil {
		return nil, err
	}
	return f.objects(), nil
}

// ReadFiles reads a package tree. Documents that are not KRM are kept as they are, and never become objects. A document
// that many files have counts once against [MaxInput].
func ReadFiles(files []File) (*List, error) {
	size := 0
	for _, f := range files {
		size += len(f.Data)
	}
	r := &reader{budget: newBudget(size), size: size}
	if size > packedLimit {
		r.repeats = &repeats{bySum: map[uint32]*Object{}}
	}
	l := &List{files: make([]*file, len(files))}
	if err := parallel.Each(len(files), func(i int) (err error) {
		l.files[i], err = r.file(files[i])
		return err
	}); errors.Is(err, TooLargeError{}) {
		return nil, TooLargeError{}
	} else if err != nil {
		return nil, err
	}
	for _, f := range l.files {
		l.items = append(l.items, f.objects()...)
	}
	return l, nil
}

func (f *file) objects() []*Object {
	var objects []*Object
	for _, s := range f.segments {
		objects = append(objects, s.objects...)
	}
	return objects
}

func (r *reader) file(in File) (*file, error) {
	data := Text(in.Data)
	f := &file{File: in, crlf: bytes.Contains(in.Data, []byte("\r\n"))}
	isJSONFile := path.Ext(in.Path) == ".json"
	if isJSONFile && !r.strict && !bytes.Contains(data, []byte("apiVersion")) && !bytes.Contains(data, []byte("metadata")) {
		return f, nil // some tool's settings, which may be in a dialect of JSON
	}
	var notJSON error // it stands for the error of the YAML parser, which also reads text that starts with a brace
	if start := bytes.TrimLeft(data, " \t\n"); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		values, err := splitJSON(data)
		if err != nil {
			notJSON = explainJSON(err, data)
		}
		for _, value := range values {
			f.segments = append(f.segments, segment{piece: piece{text: value}, json: true})
		}
	}
	if f.segments == nil {
		for _, p := range splitDocuments(data) {
			f.segments = append(f.segments, segment{piece: p})
		}
	}
	err := parallel.Each(len(f.segments), func(i int) error {
		s := &f.segments[i]
		err := r.segmentOnce(s, in.Path)
		if syntax, ok := errors.AsType[*syntaxError](err); ok {
			if syntax.line > 0 {
				syntax.line += s.line
			}
			return &Problem{File: in.Path, Detail: cmp.Or(notJSON, error(syntax)).Error()}
		}
		return err
	})
	return f, err
}

func (r *reader) segmentOnce(s *segment, name string) error {
	if r.repeats == nil {
		return r.segment(s, name)
	}
	return r.repeats.read(s, name, func() error { return r.segment(s, name) })
}

func (r *reader) segment(s *segment, name string) error {
	whole, itemForm, split := source{text: s.text}, listItem, splitItems
	if s.json {
		whole.form, itemForm, split = jsonValue, jsonValue, splitJSONItems
	}
	if rest, items := split(s.text); len(items) > 0 {
		wrapper, err := (&source{text: rest, form: whole.form}).parse(r.budget)
		if err == nil && isList(wrapper) {
			err = r.items(s, name, wrapper, len(items), func(i int) (source, *yaml.Node, error) {
				item := source{text: items[i], form: itemForm}
				tree, err := item.parse(r.budget)
				if syntax, ok := errors.AsType[*syntaxError](err); ok && !s.json {
					syntax.line += bytes.Count(s.text[:cap(s.text)-cap(item.text)], []byte("\n"))
				}
				return item, tree, err
			})
			if err == nil || s.json || len(s.text) > maxParsed {
				return err
			}
		}
	}
	tree, err := whole.parse(r.budget)
	if tree == nil || err != nil {
		return err
	}
	if isList(tree) {
		return r.unwrap(s, name, tree)
	}
	o, err := r.object(whole, tree, name, r.strict)
	s.foreign = o == nil
	if o != nil {
		s.objects = []*Object{o}
	}
	return err
}

// isList reports whether a tree is a List, a ResourceList, or a typed list from an API server.
func isList(tree *yaml.Node) bool {
	kind, items := text(child(tree, "kind")), child(tree, "items")
	if !isNull(items) && items.Kind != yaml.SequenceNode {
		return false
	}
	return kind == "List" || kind == resourceList ||
		strings.HasSuffix(kind, "List") && items != nil && child(child(tree, "metadata"), "name") == nil
}

// unwrap takes the objects out of a list that was parsed whole.
func (r *reader) unwrap(s *segment, name string, tree *yaml.Node) error {
	var items []*yaml.Node
	if list := child(tree, "items"); list != nil {
		items, list.Content = list.Content, nil
	}
	return r.items(s, name, tree, len(items), func(i int) (source, *yaml.Node, error) {
		return source{form: listItem}, items[i], nil
	})
}

func (r *reader) items(s *segment, name string, wrapper *yaml.Node, n int, item func(int) (source, *yaml.Node, error)) error {
	kind := text(child(wrapper, "kind"))
	var implied *Type
	if kind != "List" && kind != resourceList {
		implied = &Type{APIVersion: text(child(wrapper, "apiVersion")), Kind: strings.TrimSuffix(kind, "List")}
	}
	found := make([][]*Object, n)
	err := parallel.Each(n, func(i int) error {
		src, tree, err := item(i)
		if isNull(tree) || err != nil {
			return err
		}
		if isList(tree) {
			var inner segment
			err := r.unwrap(&inner, name, tree)
			found[i] = inner.objects
			return err
		}
		src.wrapper, src.implied = wrapper, implied
		imply(tree, implied)
		if kind == resourceList && tree.Kind == yaml.MappingNode && child(tree, "kind") == nil {
			found[i] = []*Object{r.adopt(src, tree, name)} // kpt sends a kustomization.yaml as it is
			return nil
		}
		o, err := r.object(src, tree, name, true)
		if syntax, ok := errors.AsType[*syntaxError](err); ok {
			return &syntaxError{detail: fmt.Sprintf("item %d of the %s: %s", i+1, kind, syntax.detail)}
		}
		found[i] = []*Object{o}
		return nil
	})
	if err != nil {
		return err
	}
	s.wrapper = wrapper
	for _, objects := range found {
		s.objects = append(s.objects, objects...)
	}
	return nil
}

// object returns nil for a document that is plainly not KRM, unless one is required.
func (r *reader) object(src source, tree *yaml.Node, name string, required bool) (*Object, error) {
	apiVersion, kind, metadata := text(child(tree, "apiVersion")), text(child(tree, "kind")), child(tree, "metadata")
	var detail string
	switch {
	case kind == resourceList:
		detail = "the ResourceList's items must be a list"
	case apiVersion != "" && kind != "":
		detail = checkMetadata(metadata)
		if detail == "" {
			return r.adopt(src, tree, name), nil
		}
		detail = ID{Type: Type{Kind: kind}, Name: text(child(metadata, "name"))}.String() + ": " + detail
	case !required && (metadata == nil || apiVersion+kind == "" || kind == "Kustomization"):
		return nil, nil
	case tree.Kind != yaml.MappingNode:
		detail = "this is " + describe(tree) + ", not a Kubernetes object; give it an apiVersion, a kind and a metadata.name"
	case kind == "":
		detail = strings.TrimSpace("this object "+text(child(metadata, "name"))) + " has no kind; add one"
		if items := child(tree, "items"); items != nil && items.Kind == yaml.SequenceNode {
			detail = "this list of items has no kind; give it the apiVersion v1 and the kind List"
		}
	default:
		detail = "this " + kind + " has no apiVersion; add one"
	}
	return nil, &syntaxError{tree.Line, detail}
}

func checkMetadata(metadata *yaml.Node) string {
	if !isNull(metadata) && metadata.Kind != yaml.MappingNode {
		return "metadata is " + describe(metadata) + ", but must be a map"
	}
	shapes := [...]struct {
		key  string
		kind yaml.Kind
	}{{"name", yaml.ScalarNode}, {"namespace", yaml.ScalarNode}, {"labels", yaml.MappingNode}, {"annotations", yaml.MappingNode}}
	for _, shape := range shapes {
		if n := child(metadata, shape.key); !isNull(n) && n.Kind != shape.kind {
			return fmt.Sprintf("metadata.%s is %s, but must be %s", shape.key, describe(n), kindName(shape.kind))
		}
	}
	return ""
}

func (r *reader) adopt(src source, tree *yaml.Node, name string) *Object {
	o := &Object{Path: name, tree: tree, marks: takeMarks(tree), source: src}
	o.source.sum = fingerprint(tree)
	o.source.wide, _ = hasWideLists(tree)
	if r.size > packedLimit && src.text != nil {
		o.dropTree(o.source.sum)
	} else if r.size > treeLimit {
		o.packTree(o.source.sum)
	}
	return o
}
