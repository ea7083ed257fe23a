package krm_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestEqualDocumentsOfALargeTreeAreEditedApart(t *testing.T) {
	text := []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  big: " + strings.Repeat("x", 1<<20) + "\n")
	files := make([]krm.File, 600) // more than the limit on input, which counts each distinct document once
	for i := range files {
		files[i] = krm.File{Path: fmt.Sprintf("%03d.yaml", i), Data: text}
	}
	list, err := krm.ReadFiles(files)
	assert.NilError(t, err)
	list.Items()[300].SetNamespace("edited")
	written, err := list.Files()
	assert.NilError(t, err)
	for i, f := range written {
		assert.Equal(t, bytes.Equal(f.Data, text), i != 300, f.Path)
	}
}
