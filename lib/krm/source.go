package krm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// form is the syntax of a piece of input that holds one value.
type form uint8

const (
	document  form = iota // a YAML document
	listItem              // an item of a YAML block list, with its dash
	jsonValue             // a JSON value
)

// source is what an object was read from.
type source struct {
	text      []byte     // nil if the object cannot be parsed by itself
	parsed    *yaml.Node // the tree that text gives, if clones share it; never edited
	sum       uint64     // the fingerprint of the tree that text gives; 0 for a new object
	wrapper   *yaml.Node // the List that the object was an item of, without its items
	implied   *Type      // the type that such a List gave an item without one
	form      form
	wide      bool // its lists are indented below their key
	commented bool // a line comment was set, which the fingerprint does not show
	rewritten bool // text is an encoding of edits, not the input's own
}

// syntaxError is a fault in a piece of input, at a line that counts from the start of that piece.
type syntaxError struct {
	line   int
	detail string
}

func (e *syntaxError) Error() string {
	if e.line == 0 {
		return e.detail
	}
	return fmt.Sprintf("line %d: %s", e.line, e.detail)
}

// excessOf says which limit the text of one object is past, or returns "".
func excessOf(text []byte) string {
	switch {
	case len(text) > maxParsed:
		return fmt.Sprintf("is larger than the limit of %d MiB; split it", maxParsed>>20)
	case len(text) > maxValues && bytes.Count(text, []byte("\n"))+bytes.Count(text, []byte(",")) > maxValues:
		return fmt.Sprintf("has more lines and commas than the limit of %d; split it", maxValues)
	}
	return ""
}

// parse returns the tidy tree of the source, or nil for an empty document.
func (s *source) parse(b *budget) (*yaml.Node, error) {
	if excess := excessOf(s.text); excess != "" {
		return nil, &syntaxError{1, "this object " + excess}
	}
	read := parseYAML
	if s.form == jsonValue {
		read = parseJSON
	}
	tree, err := read(s.text)
	if tree == nil || err != nil {
		return nil, err
	}
	if s.form == listItem {
		if tree.Kind != yaml.SequenceNode || len(tree.Content) != 1 {
			return nil, &syntaxError{1, "this is not one list item"}
		}
		list := tree
		tree = list.Content[0]
		tree.HeadComment, tree.FootComment = joinComments(list.HeadComment, tree.HeadComment), joinComments(tree.FootComment, list.FootComment)
	}
	t := tidier{budget: b}
	err = t.tidy(tree, 0)
	return tree, err
}

// reparse rebuilds the tree of a released object. Its text has been parsed or encoded before, so this cannot fail.
func (s source) reparse() *yaml.Node {
	if s.parsed != nil {
		return copyNode(s.parsed)
	}
	tree, err := s.parse(nil)
	if tree == nil || err != nil {
		panic(fmt.Sprintf("a released object cannot be read back: %v", err))
	}
	imply(tree, s.implied)
	takeMarks(tree)
	return tree
}

func parseYAML(data []byte) (*yaml.Node, error) {
	var doc, more yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, explainYAML(err, data)
	}
	if err := decoder.Decode(&more); err == nil {
		return nil, &syntaxError{more.Line, "a second document starts here; put --- on a line of its own before it"}
	} else if !errors.Is(err, io.EOF) {
		return nil, explainYAML(err, data)
	}
	if len(doc.Content) == 0 || isNull(doc.Content[0]) {
		return nil, nil
	}
	tree := doc.Content[0]
	tree.HeadComment, tree.FootComment = joinComments(doc.HeadComment, tree.HeadComment), joinComments(tree.FootComment, doc.FootComment)
	return tree, nil
}

func joinComments(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}

// explainYAML adds the likely cause to the parser's message.
func explainYAML(err error, data []byte) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if strings.HasPrefix(parts[2], parserDepthMessage) {
		return errTooDeep(max(line, 1))
	}
	causes := []struct{ pattern, advice string }{
		{`(?m)^(<{7}|>{7}) `, "git's conflict markers are still in it; finish the merge"},
		{`(?m)^ *\t+ *[^\s#]`, "it is indented with a tab; use spaces"},
		{`(?m)(^ *|^[^#\n]*?[:-])\x{A0}`, "it has a no-break space where YAML needs a plain one; replace it"},
		{"(?m)^```", "Markdown's code fence is still around it; remove that line"},
	}
	for _, cause := range causes {
		if at := regexp.MustCompile(cause.pattern).FindIndex(data); at != nil {
			return &syntaxError{1 + bytes.Count(data[:at[0]], []byte("\n")), "not valid YAML: " + cause.advice}
		}
	}
	return &syntaxError{max(line, 1), "not valid YAML: " + parts[2] + "; correct the text there"}
}

// imply gives an item of a typed list, such as a NodeList, the type that the API server leaves out.
func imply(tree *yaml.Node, t *Type) {
	if t != nil && tree.Kind == yaml.MappingNode && child(tree, "kind") == nil && child(tree, "apiVersion") == nil {
		tree.Content = append(Map().With("apiVersion", Str(t.APIVersion)).With("kind", Str(t.Kind)).node.Content, tree.Content...)
	}
}

// hasWideLists reports whether the first block list below a key is indented, and whether there is one.
func hasWideLists(n *yaml.Node) (wide, found bool) {
	for i, c := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 && c.Kind == yaml.SequenceNode && c.Style != yaml.FlowStyle && c.Line > 0 {
			return c.Column > n.Content[i-1].Column, true
		}
		wide, found = hasWideLists(c)
		if found {
			return wide, true
		}
	}
	return false, false
}
