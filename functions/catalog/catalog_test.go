package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions/catalog"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

type files = krmtest.Files

func step(name string) function.Function {
	list := catalog.List()
	return list[slices.IndexFunc(list, func(f function.Function) bool { return f.Name == name })]
}

// configured runs a step with a functionConfig.
func configured(t *testing.T, in files, name, config string) (files, krm.Results) {
	t.Helper()
	list := in.List(t)
	results := step(name).Run(list, function.Input{Config: krmtest.Objects(t, config)[0]})
	if results.Failed() {
		return in, results
	}
	return krmtest.FilesOf(t, list), results
}

const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\nspec:\n"

func TestSettersGiveEachFieldTheTypeThatItCanHold(t *testing.T) {
	for _, c := range []struct{ field, value, want string }{
		{"size: 1", "3", "size: 3"},
		{"size: small", "true", "size: true"},
		{`size: "1"`, "3", `size: "3"`},
		{"size: 1", "", `size: ""`},
		{"size: 1", "a: b", `size: 'a: b'`},
		{"size: 1", "*all", `size: '*all'`},
		{"size: 1", "no", `size: "no"`},
		{"size: 1", "${x}", "size: ${x}"},
		{"nodeSelector:\n    rack: a", "010", `rack: "010"`},
		{"containers:\n  - env:\n    - value: a", "80", `value: "80"`},
	} {
		out := files{"w.yaml": widget + "  " + c.field + " # kpt-set: ${x}\n"}.Must(t, step("apply-setters"), "x="+c.value)
		assert.Check(t, cmp.Contains(out["w.yaml"], c.want+" # kpt-set: ${x}\n"))
	}
}

func TestAListKeepsItsSetterWhenItIsEmptiedAndFilled(t *testing.T) {
	in := files{"w.yaml": widget + "  zones: # kpt-set: ${zones}\n  - a\n"}
	emptied := in.Must(t, step("apply-setters"), "zones=")
	assert.Equal(t, emptied["w.yaml"], widget+"  zones: [] # kpt-set: ${zones}\n")
	assert.DeepEqual(t, emptied.Must(t, step("apply-setters"), "zones=- a"), in)

	_, results := in.Run(t, step("apply-setters"), "zones=a")
	krmtest.Has(t, results, krm.Error, "Widget w: spec.zones is a list", "such as [a, b]")
}

func TestASetterWithoutAValueMustShowInTheField(t *testing.T) {
	_, results := files{"w.yaml": widget + "  image: web # kpt-set: ${image}:${tag}\n"}.Run(t, step("apply-setters"), "tag=v2")
	krmtest.Has(t, results, krm.Error, "spec.image needs the setter image")
}

func TestOnlyAnOverridesValuesWinOverTheSettersOwn(t *testing.T) {
	out := files{
		"w.yaml": widget + "  a: x # kpt-set: ${tac}\n  b: x # kpt-set: ${name}\n",
		"package-context.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: kptfile.kpt.dev}, " +
			"data: {name: context, tac: '7', override-keys: tac}}",
	}.Must(t, step("apply-setters"), "tac=1", "name=own")
	assert.Equal(t, out["w.yaml"], widget+"  a: 7 # kpt-set: ${tac}\n  b: own # kpt-set: ${name}\n")
}

func TestLabelsAreNotAddedToSelectorsOfOtherPods(t *testing.T) {
	out := files{"d.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector: {matchLabels: {app: old}}
          - labelSelector: {matchLabels: {role: cache}}
`}.Must(t, step("set-labels"), "app=new")
	assert.Check(t, cmp.Contains(out["d.yaml"], "{matchLabels: {app: new}}"))
	assert.Check(t, cmp.Contains(out["d.yaml"], "{matchLabels: {role: cache}}"))
}

func TestSetImageReachesCronJobsAndCustomKinds(t *testing.T) {
	out := files{
		"w.yaml": widget + "  pods:\n  - containers: [{image: web}]\n",
		"c.yaml": "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: c}\nspec: {jobTemplate: {spec: {template: {spec: {containers: [{image: 'web:1'}]}}}}}\n",
	}.Must(t, step("set-image"), "name=web", "digest=sha256:ab")
	assert.Check(t, cmp.Contains(out["w.yaml"], "web@sha256:ab"))
	assert.Check(t, cmp.Contains(out["c.yaml"], "web@sha256:ab"))
}

func TestSearchReplaceCreatesFindsAndComments(t *testing.T) {
	in := files{"w.yaml": widget + "  hosts:\n  - a.example\n\n  port: 80\n"}
	assert.Equal(t, in.Must(t, step("search-replace"), "by-path=spec.tls.port", "put-value=443")["w.yaml"], in["w.yaml"]+"  tls:\n    port: 443\n")
	assert.DeepEqual(t, in.Must(t, step("search-replace"), "by-path=**.hosts", "put-comment=one\nkind: two"),
		in.Replace(t, "w.yaml", "hosts:", "hosts: # one kind: two"))

	out, results := in.Run(t, step("search-replace"), "by-path=*.hosts[*]")
	assert.DeepEqual(t, out, in)
	assert.Equal(t, results.String(), "info: w.yaml: Widget w: spec.hosts[0] is \"a.example\"\n")
}

func TestBadSettingsAreRefused(t *testing.T) {
	for command, want := range map[string]string{
		"set-labels":                                         "needs a functionConfig",
		"set-labels tier=a/b":                                "data.tier cannot be a label",
		"set-annotations a/b/c=x":                            "cannot be an annotation's key",
		"set-image name=web":                                 "set newName, newTag or digest",
		"set-image name=web newTag=1 digest=sha256:ab":       "keep one",
		"set-image name=( newTag=1":                          "no regular expression",
		"search-replace by-value=a by-value-regex=a":         "keep one",
		"search-replace by-value-regex=(a) put-value=${2}":   "${2} stands for no group",
		"search-replace by-path=metadata.name.x put-value=a": "metadata.name is \"w\", but must be a map",
		"search-replace by-path=metadata.labels put-value=a": "would be unreadable",
		"starlark a=b":                                       "data.source is missing",
	} {
		words := strings.Fields(command)
		_, results := files{"w.yaml": widget}.Run(t, step(words[0]), words[1:]...)
		krmtest.Has(t, results, krm.Error, want)
	}
}

func TestUpsertWritesOnlyWithinThePackage(t *testing.T) {
	_, results := configured(t, files{"w.yaml": widget}, "upsert-resource",
		"{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {config.kubernetes.io/target-path: ../s.yaml}}}")
	krmtest.Has(t, results, krm.Error, "name a YAML or JSON file within the package")
}

func TestAGeneratedConfigMapIsFoundAgainInAnotherNamespace(t *testing.T) {
	const config = "{apiVersion: fn.kpt.dev/v1alpha1, kind: GenConfigMap, metadata: {name: g}, configMapMetadata: {namespace: old}, data: [{key: a, value: b}]}"
	first, _ := configured(t, files{}, "gen-configmap", config)
	second, _ := configured(t, first.Replace(t, "_gen_configmap_g.yaml", "old", "moved"), "gen-configmap", config)
	assert.DeepEqual(t, second, first)
}

func TestATemplateMayNotPrintAMissingParam(t *testing.T) {
	_, results := configured(t, files{}, "gen-configmap",
		"{apiVersion: fn.kpt.dev/v1alpha1, kind: GenConfigMap, metadata: {name: g}, params: {host: a}, data: [{key: a, type: gotmpl, value: '{{.hots}}'}]}")
	krmtest.Has(t, results, krm.Error, "data[0].value cannot be filled in", "hots")
}
