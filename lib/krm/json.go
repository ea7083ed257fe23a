package krm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// newJSONDecoder lets repeated keys through, to be judged as in YAML. A bytes.Buffer is read without a copy.
func newJSONDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
}

// parseJSON builds a tree in block style. The YAML parser would keep JSON's braces, and refuses some of its escapes.
func parseJSON(data []byte) (*yaml.Node, error) { return jsonNode(newJSONDecoder(data)) }

func jsonNode(d *jsontext.Decoder) (*yaml.Node, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch kind := token.Kind(); kind {
	case '"':
		return Str(token.String()).node, nil
	case 'n':
		n.Tag, n.Value = yaml.NodeTagNull, "null"
	case 't', 'f':
		n.Tag, n.Value = yaml.NodeTagBool, token.String()
	case '0':
		n.Value = token.String()
		n.Tag = n.ShortTag()
	default:
		n.Kind, n.Tag = yaml.SequenceNode, yaml.NodeTagSeq
		if kind == '{' {
			n.Kind, n.Tag = yaml.MappingNode, yaml.NodeTagMap
		}
		for d.PeekKind() != '}' && d.PeekKind() != ']' {
			read := jsonNode
			if kind == '{' && len(n.Content)%2 == 0 {
				read = jsonKey
			}
			c, err := read(d)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, c)
		}
		_, err = d.ReadToken()
	}
	return n, err
}

func jsonKey(d *jsontext.Decoder) (*yaml.Node, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	return sharedKey(token.String()), nil
}

// splitJSON cuts a stream of JSON values into pieces, and an array into its elements. It fails on anything else.
func splitJSON(data []byte) ([][]byte, error) {
	var values [][]byte
	d := newJSONDecoder(data)
	for {
		if d.PeekKind() == '[' {
			elements, err := jsonElements(d, data)
			if err != nil {
				return nil, err
			}
			values = append(values, elements...)
			continue
		}
		value, err := nextJSON(d, data)
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
}

// nextJSON returns the next value as a part of data.
func nextJSON(d *jsontext.Decoder, data []byte) ([]byte, error) {
	value, err := d.ReadValue()
	end := int(d.InputOffset())
	return data[end-len(value) : end], err
}

func jsonElements(d *jsontext.Decoder, data []byte) ([][]byte, error) {
	var elements [][]byte
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != ']' {
		var element []byte
		element, err = nextJSON(d, data)
		elements = append(elements, element)
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return elements, err
}

// splitJSONItems is splitItems for a valid JSON value.
func splitJSONItems(data []byte) (rest []byte, items [][]byte) {
	d := newJSONDecoder(data)
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return nil, nil
	}
	for d.PeekKind() == '"' {
		key, err := d.ReadToken()
		if err == nil && key.String() == "items" && d.PeekKind() == '[' {
			start := d.InputOffset()
			if items, err = jsonElements(d, data); err == nil {
				return bytes.Join([][]byte{data[:start], data[d.InputOffset():]}, []byte(":[]")), items
			}
		}
		if err != nil || d.SkipValue() != nil {
			break
		}
	}
	return nil, nil
}

func explainJSON(err error, data []byte) error {
	line := 1
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line += bytes.Count(data[:min(int(syntax.ByteOffset), len(data))], []byte("\n"))
		err = syntax.Err
	}
	if strings.HasPrefix(err.Error(), parserDepthMessage) {
		return errTooDeep(line)
	}
	return &syntaxError{line, fmt.Sprintf("not valid JSON: %v; correct the text there", err)}
}

// appendJSON writes a tree as the JSON that Kubernetes would make of it.
func appendJSON(out []byte, n *yaml.Node) []byte {
	if n.Kind == yaml.ScalarNode {
		return appendJSONScalar(out, n)
	}
	brackets, isMap := "[]", n.Kind == yaml.MappingNode
	if isMap {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, c := range n.Content {
		switch {
		case isMap && i%2 == 1:
			out = append(out, ':')
		case i > 0:
			out = append(out, ',')
		}
		if isMap && i%2 == 0 {
			out, _ = jsontext.AppendQuote(out, c.Value) // invalid UTF-8 is replaced
		} else {
			out = appendJSON(out, c)
		}
	}
	return append(out, brackets[1])
}

func appendJSONScalar(out []byte, n *yaml.Node) []byte {
	switch scalarTag(n) {
	case yaml.NodeTagNull:
		return append(out, "null"...)
	case yaml.NodeTagBool:
		b, _ := parseBool(n.Value)
		return strconv.AppendBool(out, b)
	case yaml.NodeTagInt, yaml.NodeTagFloat:
		if i, ok := parseInt(n); ok {
			return strconv.AppendInt(out, i, 10)
		}
		if jsontext.Value(n.Value).IsValid() {
			return append(out, n.Value...)
		}
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil {
			return strconv.AppendFloat(out, f, 'g', -1, 64)
		}
	}
	out, _ = jsontext.AppendQuote(out, n.Value)
	return out
}

// JSON returns the field as Kubernetes would see it, on one line.
func (f Field) JSON() []byte {
	if n := f.value(); n != nil {
		return appendJSON(nil, n)
	}
	return []byte("null")
}

// Decode reads a field into a T by its json tags, as an API server would. Unknown fields are ignored.
func Decode[T any](f Field) (T, error) { return decode[T](f) }

// DecodeStrict is Decode, except that an unknown field is an error.
func DecodeStrict[T any](f Field) (T, error) { return decode[T](f, json.RejectUnknownMembers(true)) }

func decode[T any](f Field, options ...json.Options) (value T, err error) {
	err = json.Unmarshal(f.JSON(), &value, options...)
	fault, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return value, nil
	case !ok:
		return value, f.Errorf("cannot be read: %v; correct it", err)
	}
	at := f.Path()
	for key := range fault.JSONPointer.Tokens() {
		at += pathStep(key)
	}
	at = strings.TrimPrefix(at, ".")
	if errors.Is(err, json.ErrUnknownName) {
		return value, f.object.problem(at, "is an unknown field; correct or remove it", nil)
	}
	return value, f.object.problem(at, "must be of type %s; correct it", []any{fault.GoType})
}
