package krm_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func addSeeds(f *testing.F) {
	const object = "apiVersion: v1\nkind: X\nmetadata:\n  name: a # own\n"
	item := "- " + strings.ReplaceAll(strings.TrimSuffix(object, "\n"), "\n", "\n  ") + "\n"
	for _, seed := range []string{
		object, "# head\n" + object + "spec:\n  list:\n  - a\n  # between\n  - {b: 1}\n  text: |\n    one\n\n    ---\n",
		"%YAML 1.1\n---\n" + object + "...\n--- # next\n" + object + "spec: &s {a: 1}\nstatus: *s\n",
		"apiVersion: v1\nkind: List\nitems:\n" + item + "\n# between\n" + item + "metadata: {}\n",
		`{"apiVersion": "v1", "kind": "X", "spec": [1, 2.5, null]}`,
	} {
		f.Add(seed)
	}
}

// Whatever the splitter makes of a text, an unedited file keeps its bytes, and each object can be read back alone.
func FuzzSplittingLosesNothing(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		list, err := krm.ReadFiles([]krm.File{{Path: "a.yaml", Data: []byte(text)}})
		if err != nil || len(list.Items()) == 0 {
			return
		}
		files, err := list.Files()
		assert.NilError(t, err)
		assert.Equal(t, string(files[0].Data), text)
		for _, o := range list.Items() {
			alone, err := o.YAML()
			assert.NilError(t, err)
			again, err := krm.Parse("", alone)
			assert.NilError(t, err, "%s", alone)
			assert.Assert(t, len(again) == 1 && again[0].SameAs(o), "%s", alone)
		}
	})
}

// Whatever text an edit is spliced into, the result reads back as the edited object.
func FuzzSplicingKeepsTheContent(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		list, err := krm.ReadFiles([]krm.File{{Path: "a.yaml", Data: []byte(text)}})
		if err != nil || len(list.Items()) == 0 {
			return
		}
		o := list.Items()[0]
		o.SetNamespace("edited").Root().Delete("status")
		if spec := o.Get("spec"); spec.IsMap() {
			spec.Get("added").Set(krm.Seq(krm.Str("one\ntwo")))
		}
		files, err := list.Files()
		assert.NilError(t, err)
		again, err := krm.ReadFiles(files)
		assert.NilError(t, err, "%s", files[0].Data)
		assert.Equal(t, len(again.Items()), len(list.Items()))
		assert.Assert(t, again.Items()[0].Root().Equal(o.Root().Copy()), "%s", files[0].Data)
	})
}
