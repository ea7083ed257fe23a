// Package jsonin decodes captures that are JSON, with errors that give the line.
package jsonin

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/specialize/specialize/lib/topology"
)

// Decode reads a capture into a T. The hint says how to make a good capture.
func Decode[T any](c topology.Capture, hint string) (T, error) {
	var value T
	// Devices put any bytes into their descriptions.
	err := json.UnmarshalRead(strings.NewReader(c.Text), &value, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		return value, nil
	}
	offset, detail := int64(0), "this is not JSON"
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, detail = syntax.ByteOffset, fmt.Sprintf("this is not JSON (%v)", syntax.Err)
	} else if shape, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, detail = shape.ByteOffset, "the JSON has another shape than expected"
		if shape.JSONPointer != "" {
			detail += fmt.Sprintf(" at %.100q", shape.JSONPointer)
		}
	}
	line := 1 + strings.Count(c.Text[:min(int(offset), len(c.Text))], "\n")
	return value, fmt.Errorf("%s, line %d: %s; %s", c.Origin, line, detail, hint)
}

// Many is a list that is written without brackets when it has one item.
type Many[T any] []T

// UnmarshalJSONFrom reads either form.
func (m *Many[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return json.UnmarshalDecode(d, (*[]T)(m))
	}
	*m = make([]T, 1)
	return json.UnmarshalDecode(d, &(*m)[0])
}
