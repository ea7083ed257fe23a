package starlark_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/catalog/starlark"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const widget = `# The one widget.
apiVersion: example.com/v1
kind: Widget
metadata:
  name: w
  annotations: {}
spec:
  mode: 0644 # octal

  ratio: 1.50
  enabled: yes
  big: 12345678901234567890
  since: 2024-01-01
  nothing:
  size: 1
`

func run(t *testing.T, script string) (krmtest.Files, krm.Results) {
	t.Helper()
	const prelude = "items = ctx.resource_list['items']; w = items[0]\n"
	return krmtest.Files{"w.yaml": widget}.Run(t, starlark.Function(), "source="+prelude+script)
}

func TestOnlyTheLinesThatAScriptEditsChange(t *testing.T) {
	out, results := run(t, "w['spec']['size'] += 1")
	assert.Equal(t, results.String(), "")
	assert.DeepEqual(t, out, krmtest.Files{"w.yaml": widget}.Replace(t, "w.yaml", "size: 1", "size: 2"))
}

func TestAScriptAddsMovesAndRemovesObjects(t *testing.T) {
	const path = "w['metadata']['annotations']['config.kubernetes.io/path']"
	for script, want := range map[string][]string{
		"items.append({'apiVersion': 'v1', 'kind': 'Secret', 'metadata': {'name': 's'}})": {"secret_s.yaml", "w.yaml"},
		path + " = 'sub/moved.yaml'":        {"sub/moved.yaml"},
		"w['metadata']['annotations'] = {}": {"w.yaml"},
		"ctx.resource_list['items'] = []":   nil,
	} {
		out, results := run(t, script)
		assert.Equal(t, results.String(), "", script)
		assert.DeepEqual(t, slices.Sorted(maps.Keys(out)), want)
	}
}

func TestACopyIsANewObjectAndTheOriginalKeepsItsText(t *testing.T) {
	out, _ := run(t, "items.insert(0, dict(w, metadata=dict(w['metadata'], name='copy'), spec={}))")
	assert.Equal(t, out["w.yaml"], widget+"---\napiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: copy\nspec: {}\n")
}

func TestAScriptCanLoadThePureLibraries(t *testing.T) {
	const loads = `load("encoding/yaml.star", "yaml"); load("encoding/json.star", "json"); load("encoding/base64.star", "base64")
load("re.star", "re"); load("math.star", "math"); load("hash.star", "hash"); load("krmfn.star", "krmfn")
`
	for expression, want := range map[string]string{
		`yaml.loads("a: [1, b, 0.5, null]")`:                               `{"a": [1, "b", 0.5, None]}`,
		`yaml.dumps({"b": ["on"], "a": 1})`:                                `"a: 1\nb:\n- \"on\"\n"`,
		`json.encode(json.decode('{"a": 1}'))`:                             `"{\"a\":1}"`,
		`base64.decode(base64.encode("a?>", "url_raw"), "url_raw")`:        `"a?>"`,
		`base64.encode("ab")`:                                              `"YWI="`,
		`re.sub("(a+)b", "$1-", "aab ab")`:                                 `"aa- a-"`,
		`re.compile(r"(\d)(x)").match("1x 2x")`:                            `[("1x", "1", "x"), ("2x", "2", "x")]`,
		`re.search("b", "abc"), re.search("z", "abc")`:                     `([1, 2], None)`,
		`re.split(",", "a,b"), re.findall("a.", "abac")`:                   `(("a", "b"), ("ab", "ac"))`,
		`math.ceil(1.2)`:                                                   `2`,
		`hash.md5("a"), hash.sha1("a")[:8], hash.sha256("a")[:8]`:          `("0cc175b9c0f1b6a831c399e269772661", "86f7e437", "ca978112")`,
		`krmfn.match_namespace(w, ""), krmfn.match_gvk(w, "v1", "Widget")`: `(True, False)`,
		`ctx.environment`:                                                  `{}`,
	} {
		_, results := run(t, loads+"print(repr(("+expression+")))")
		krmtest.Has(t, results, krm.Info, "prints: "+want)
	}
}

func TestAFailureNamesItsLine(t *testing.T) {
	for script, want := range map[string]string{
		"def check():\n  fail('too big')\ncheck()": "fails at line 3: fail: too big",
		"w['nope']":                    `fails at line 2: key "nope" not in dict`,
		"\nif w":                       "cannot be read at line 3",
		"print(x)":                     "cannot be read at line 2: undefined: x",
		"load('http.star', 'http')":    "fails at line 2: cannot load http.star: that library is not built in",
		"while True:\n  pass":          "look for an endless loop",
		"def f():\n  f()\nf()":         "fails at line 3: Starlark stack overflow",
		"w['spec']['self'] = w":        "holds itself",
		"w['spec']['s'] = set([1])":    "a value of type set",
		"w['metadata']['labels'] = []": "metadata.labels must be a map",
		"items.append('text')":         "item 2 of its output",
		"w['metadata']['annotations']['config.kubernetes.io/path'] = '../w.yaml'": "within the package",
	} {
		_, results := run(t, script)
		krmtest.Has(t, results, krm.Error, "data.source", want)
	}
}

func TestAStepThatWouldTakeGigabytesIsRefusedBeforeItRuns(t *testing.T) {
	for _, script := range []string{
		"'x' * 900000000", "900000000 * 'x'", "[0] * 900000000", "s = 'x'\ns *= 900000000",
		"list(range(900000000))", "sorted(range(900000000))", "zip(range(900000000), range(900000000))",
	} {
		_, results := run(t, script)
		krmtest.Has(t, results, krm.Error, "fails at line", "than the limit of")
	}
	out, results := run(t, "n = 2\nn *= 1.5\nw['spec']['size'] = '-' * 3 + str(2 * 3 * n) + str(zip([1], range(900000000)))")
	assert.Equal(t, results.String(), "")
	assert.Assert(t, strings.Contains(out["w.yaml"], "---18.0[(1, 0)]"), out)
}
