package krm_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const twoMaps = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  url: http://x/😀\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\ndata:\n  url: http://x/😀\n"

func edit(t krmtest.T, input string, change func(*krm.List)) string {
	t.Helper()
	list, err := krm.ReadStream([]byte(input))
	assert.NilError(t, err)
	change(list)
	assert.NilError(t, list.Err())
	var out bytes.Buffer
	assert.NilError(t, list.WriteStream(&out, nil))
	return out.String()
}

func meaning(t krmtest.T, text string) string {
	t.Helper()
	var lines []string
	for _, o := range krmtest.Objects(t, text) {
		lines = append(lines, string(o.Root().JSON()))
	}
	return strings.Join(lines, "\n")
}

func TestFilesAsPeopleSaveThemMeanTheSame(t *testing.T) {
	item := func(name string) string {
		return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"` + name + `"},"data":{"url":"http:\/\/x\/\ud83d\ude00"}}`
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoMaps)
	assert.NilError(t, err)
	asItems := "- " + strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(twoMaps), "\n", "\n  "), "\n  ---\n  ", "\n- ") + "\n"
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(twoMaps, "\n", "\r\n"),
		"a BOM":             "\ufeff" + twoMaps,
		"UTF-16":            utf16,
		"empty documents":   "---\n# licence\n---\n" + strings.Replace(twoMaps, "---", "---\n\n--- # again", 1) + "---\nnull\n",
		"a directive":       "%YAML 1.2\n---\n" + twoMaps + "...\n",
		"no last line end":  strings.TrimSpace(twoMaps),
		"JSON values":       item("a") + "\n" + item("b"),
		"a JSON array":      "[" + item("a") + "," + item("b") + "]",
		"a JSON List":       `{"items": [` + item("a") + "," + item("b") + `], "kind": "List", "apiVersion": "v1"}`,
		"a List":            "apiVersion: v1\nitems:\n" + asItems + "kind: List\n",
		"an indented List":  "kind: List\nitems:\n  " + strings.ReplaceAll(asItems, "\n", "\n  "),
		"a typed list":      "apiVersion: v1\nkind: ConfigMapList\nitems:\n" + strings.ReplaceAll(asItems, "apiVersion: v1\n  kind: ConfigMap\n  ", ""),
		"anchors and merge": "kind: List\nitems:\n- &a {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {url: 'http://x/😀'}}\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, <<: *a}\n",
		"a key twice alike": strings.Replace(twoMaps, "kind: ConfigMap\n", "kind: ConfigMap\nkind: ConfigMap\n", 1),
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, meaning(t, text), meaning(t, twoMaps))
			label := func(l *krm.List) { l.Items()[1].Get("metadata", "labels", "x").Set(krm.Str("on")) }
			assert.Equal(t, meaning(t, edit(t, text, label)), meaning(t, edit(t, twoMaps, label)))
		})
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	bomb := "apiVersion: v1\nkind: X\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	head := "apiVersion: v1\nkind: X\n"
	for input, want := range map[string]string{
		"":                                  "the input is empty",
		"# nothing\n":                       "the input is empty",
		"hello\n":                           "not a Kubernetes object",
		twoMaps + "---\nkind: X\n":          "line 15: this X has no apiVersion",
		twoMaps + "  a: [\n":                "not valid YAML",
		twoMaps + "\tb: 1\n":                "line 14: not valid YAML: it is indented with a tab",
		twoMaps + "<<<<<<< HEAD\n  a: 1\n":  "line 14: not valid YAML: git's conflict markers",
		twoMaps + "  url: other\n":          `line 14: the key "url" is there twice`,
		head + "metadata: [a]\n":            "metadata is a list, but must be a map",
		head + "metadata: {labels: [a]}\n":  "metadata.labels is a list",
		head + "a: &a [*a]\n":               "inside its own anchor",
		head + "name: {{ .Values.name }}\n": "template",
		bomb:                                "values added by aliases",
		head + "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "deeper than the limit of 200",
		head + "a: " + strings.Repeat("x", 25<<20):                         "larger than the limit of 24 MiB",
		`{"apiVersion": "v1", "kind": "X"`:                                 "not valid JSON",
		"kind: ResourceList\nitems: 3\n":                                   "items must be a list",
		"kind: ResourceList\nitems:\n- 3\n":                                "item 1 of the ResourceList",
		"kind: ResourceList\nitems:\n- {apiVersion: v1, kind: X, metadata: {annotations: {config.kubernetes.io/path: ../x}}}\n": "leads out of the package",
	} {
		_, err := krm.ReadStream([]byte(input))
		assert.Check(t, is.ErrorContains(err, want), "%.80s", input)
	}
}

func TestAnEditRewritesOnlyItsOwnLines(t *testing.T) {
	const input = `# Licence

apiVersion: v1
kind: X
metadata:
    name:   a   # spaced

    labels: &labels {app: web}
spec:
    selector: *labels
    text: >
        folded
          more

    # the list
    items:
        -   name: one
            size: 1

        # the second
        -   name: two
    last: 'kept'
# the end
`
	for name, c := range map[string]struct {
		change   func(*krm.Object)
		old, new string
	}{
		"nothing":        {func(*krm.Object) {}, "", ""},
		"a value":        {func(o *krm.Object) { o.Get("spec", "last").Set(krm.Str("new")) }, "'kept'", "'new'"},
		"a new key":      {func(o *krm.Object) { o.Get("spec", "more").Set(krm.Str("010")) }, "'kept'\n", "'kept'\n    more: \"010\"\n"},
		"a first key":    {func(o *krm.Object) { o.Get("spec", "items").Items()[0].Delete("name") }, "name: one\n            size", "size"},
		"a last item":    {func(o *krm.Object) { o.Get("spec", "items").Items()[1].Get("size").Set(krm.Int(2)) }, "two\n", "two\n            size: 2\n"},
		"a set and back": {func(o *krm.Object) { o.SetAnnotation("a", "b").SetAnnotation("a", "") }, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			change := func(l *krm.List) { c.change(l.Items()[0]) }
			want := strings.Replace(input, c.old, c.new, 1)
			assert.Equal(t, edit(t, input, change), want)
			crlf := strings.NewReplacer("\n", "\r\n")
			assert.Equal(t, edit(t, "\ufeff"+crlf.Replace(input), change), "\ufeff"+crlf.Replace(want))
		})
	}
	t.Run("an anchored value", func(t *testing.T) {
		o := krmtest.Objects(t, edit(t, input, func(l *krm.List) { l.Items()[0].Get("metadata", "labels", "app").Set(krm.Str("db")) }))[0]
		assert.Equal(t, o.Labels()["app"]+" "+o.Get("spec", "selector", "app").Text(), "db web")
		assert.Equal(t, o.Get("spec", "text").Text(), "folded\n  more\n")
	})
}

const rendered = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata:
    name: child
    annotations:
      internal.config.kubernetes.io/package-path: '/work/root/sub'
      internal.config.kubernetes.io/path: 'Kptfile'
      mine: kept
- apiVersion: kpt.dev/v1
  kind: Kptfile
  metadata:
    name: root
    annotations:
      internal.config.kubernetes.io/package-path: '/work/root'
      internal.config.kubernetes.io/path: 'Kptfile'
`

func TestAResourceListKeepsAndGivesBookkeeping(t *testing.T) {
	assert.Equal(t, edit(t, rendered, func(l *krm.List) {
		assert.Equal(t, l.Items()[0].Path, "sub/Kptfile")
		assert.Equal(t, string(l.Items()[0].Get("metadata", "annotations").JSON()), `{"mine":"kept"}`)
		assert.Assert(t, l.FromPipeline())
	}), rendered)

	out := edit(t, rendered, func(l *krm.List) {
		sub := l.Packages()[1]
		sub.Kptfile.SetAnnotation("mine", "changed")
		for _, name := range []string{"a", "b"} {
			o := krm.New(krm.ConfigMap(), name)
			o.Path = "maps.yaml"
			sub.Add(o)
		}
	})
	assert.Assert(t, strings.HasPrefix(out, strings.Replace(rendered, "kept", "changed", 1)), out)
	assert.Assert(t, strings.HasSuffix(out, "index: '1'\n      internal.config.kubernetes.io/package-path: '/work/root/sub'\n"+
		"      internal.config.kubernetes.io/path: 'maps.yaml'\n"), out)

	for _, items := range []string{"items: null\nfunctionConfig: null\n---\n", "items: []\n", ""} {
		assert.Equal(t, edit(t, "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n"+items, func(*krm.List) {}),
			"apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: []\n")
	}
}

func TestDocumentsThatAreNotKRMStay(t *testing.T) {
	in := krmtest.Files{"values.yaml": "replicas: 3\n", "mixed.yaml": "a: 1\n---\n" + twoMaps, "maps.yaml": twoMaps}
	list := in.List(t)
	for _, o := range list.Items() {
		o.Remove()
	}
	assert.DeepEqual(t, krmtest.FilesOf(t, list), krmtest.Files{"mixed.yaml": "a: 1\n"})

	intruder := krm.New(krm.ConfigMap(), "c")
	intruder.Path = "values.yaml"
	list.Add(intruder)
	_, err := list.Files()
	assert.ErrorContains(t, err, "not KRM")
}

func TestScalarsAreReadAsKubernetesReadsThem(t *testing.T) {
	o := krmtest.Objects(t, "apiVersion: v1\nkind: X\nv: {octal: 010, quoted: '010', word: on, date: 2024-01-02, big: 9007199254740993, list: [1]}\n")[0]
	assert.Equal(t, string(o.Get("v").JSON()), `{"octal":8,"quoted":"010","word":true,"date":"2024-01-02","big":9007199254740993,"list":[1]}`)
	assert.Equal(t, o.Get("v", "octal").Text(), "010")
	assert.Equal(t, o.Get("v", "absent", "deeper").Int(), 0)
	assert.NilError(t, o.Err())
	o.Get("v", "list", "key").Text()
	assert.Error(t, o.Err(), "X: v.list is a list, but must be a map")
}
