package krm

import (
	"bytes"
	"testing"

	"gotest.tools/v3/assert"
)

func TestAListsItemBecomesADocumentWithTheSameContent(t *testing.T) {
	const head = "- apiVersion: v1\n  kind: ConfigMap\n"
	for item, kept := range map[string]string{
		head + "  data:   # odd  spacing\n    a: |+\n      text\n\n": "apiVersion: v1\nkind: ConfigMap\ndata:   # odd  spacing\n  a: |+\n    text\n\n",
		head + "  a: |2\n      indented\n    less\n":                 "apiVersion: v1\nkind: ConfigMap\na: |2\n    indented\n  less\n",
		head + "  a: \"one\n  --- two\n  ... three\"\n":              "",
		head + "  a: \"one\n two\"\n":                                "",
		"-   apiVersion: v1\n    kind: ConfigMap\n":                  "",
		"# first\n" + head:                                           "",
	} {
		list, err := ReadStream([]byte("apiVersion: v1\nitems:\n" + item + "kind: List\n"))
		assert.NilError(t, err)
		var out bytes.Buffer
		assert.NilError(t, list.WriteStream(&out, nil))
		objects, err := Parse("", out.Bytes())
		assert.NilError(t, err)
		assert.Equal(t, len(objects), 1)
		assert.Equal(t, string(objects[0].Root().JSON()), string(list.Items()[0].Root().JSON()))
		assert.Assert(t, kept == "" || out.String() == kept, out.String())
	}
}
