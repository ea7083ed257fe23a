package patch

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app: web
spec:
  replicas: 1 # kpt-set: ${replicas}
  template:
    spec:
      containers:
      - name: proxy
        image: proxy:1
      - name: app
        image: app:1
`

func withPatches(files krmtest.Files, items string) krmtest.Files {
	return files.With("", krmtest.Files{"site-patches.yaml": "apiVersion: specialize.krm/v1alpha1\nkind: Patch\nmetadata: {name: site-patches}\nspec:\n  patches: [" + items + "]\n"})
}

func start() krmtest.Files {
	return krmtest.Files{"Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: web}\n", "web.yaml": deployment}
}

func TestAPatchIsAppliedOnceAndTakenBackWhenItHasGone(t *testing.T) {
	for _, text := range []string{
		`spec: {replicas: 3, paused: true}`,
		`spec: {template: {spec: {containers: [{name: app, image: "app:2"}, {name: more, image: "more:1"}]}}}`,
		`[{op: add, path: /spec/template/spec/containers/-, value: {name: more}}]`,
		`[{op: replace, path: /metadata/name, value: other}, {op: remove, path: /metadata/labels}]`,
		`$patch: delete`,
	} {
		patched := withPatches(start(), "{target: {labelSelector: app=web}, patch: '"+text+"'}").Must(t, Function())
		assert.Assert(t, patched["web.yaml"] != deployment, text)
		assert.Equal(t, patched.Must(t, Function())["web.yaml"], patched["web.yaml"])

		undone := withPatches(patched, "").Must(t, Function())
		assert.Assert(t, undone.Object(t, "web.yaml").Root().Equal(start().Object(t, "web.yaml").Root().Copy()), undone["web.yaml"])
		assert.Assert(t, strings.Contains(undone["web.yaml"], "# kpt-set: ${replicas}"), text)
		assert.Equal(t, undone["patch-record.yaml"], "")
	}
}

func TestAValueThatAnUpdateHasChangedIsNotTakenBack(t *testing.T) {
	patched := withPatches(start(), "{target: {kind: Deployment}, patch: 'spec: {replicas: 3}'}").Must(t, Function())
	updated := withPatches(patched.Replace(t, "web.yaml", "replicas: 3", "replicas: 5"), "").Must(t, Function())
	assert.Equal(t, updated.Object(t, "web.yaml").Get("spec", "replicas").Int(), 5)
}

func TestATargetMatchesWholeNames(t *testing.T) {
	_, results := withPatches(start(), "{target: {name: we}, patch: 'a: b'}").Run(t, Function())
	krmtest.Has(t, results, krm.Error, "matches no object")
	withPatches(start(), "{target: {name: 'we.|other', group: apps}, patch: 'a: b'}").Must(t, Function())
}
