package applyreplacements

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// inString follows the rest of a path into the JSON or YAML that a string holds, and writes back what visit changes.
func inString(holder krm.Field, steps []string, create bool, visit func(krm.Field)) {
	text := holder.Text()
	inner, err := krm.ParseData([]byte(text))
	if err != nil && create {
		holder.Failf("cannot be given the field %s, because of its text: %v", strings.Join(steps, "."), err)
	}
	if err != nil || !inner.Root().IsMap() && !inner.Root().IsList() {
		return
	}
	walk(inner.Root(), steps, create, visit)
	if inner.Err() == nil && !inner.Changed() {
		return
	}
	edited, err := encodeLike(text, inner)
	err = errors.Join(inner.Err(), err)
	if err != nil {
		holder.Failf("cannot be edited: in its text, %v", err)
		return
	}
	holder.Set(krm.Str(string(edited)))
}

// encodeLike writes a document in the syntax and with the indentation of the text that it was read from.
func encodeLike(text string, document *krm.Object) ([]byte, error) {
	if !json.Valid([]byte(text)) {
		return document.YAML()
	}
	body := strings.TrimRight(text, " \t\r\n")
	var out bytes.Buffer
	if _, second, isIndented := strings.Cut(strings.TrimSpace(body), "\n"); isIndented {
		indent := second[:len(second)-len(strings.TrimLeft(second, " \t"))]
		if err := json.Indent(&out, document.Root().JSON(), "", indent); err != nil {
			return nil, err
		}
	} else {
		out.Write(document.Root().JSON())
	}
	out.WriteString(text[len(body):])
	return out.Bytes(), nil
}
