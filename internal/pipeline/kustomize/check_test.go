package kustomize

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/pipeline/source"
)

// These only check a kustomization, and never build it, so a mistake here cannot reach the network.
func TestWhatIsRemoteIsRefusedBeforeKustomizeSeesIt(t *testing.T) {
	pkg := krmtest.Files{
		"plugin.yaml":      "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: 'https://example.invalid/p.yaml'}",
		"plugins/one.yaml": "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: p}, prefix: a}",
	}.List(t).Packages()[0]
	disk := newMemoryDisk(pkg, source.Package{})
	for text, want := range map[string]string{
		"resources: ['https://example.invalid/base?ref=v1']":                                                  "is remote",
		"Resources: [github.com/example/base]":                                                                "is remote",
		"bases: ['git@example.invalid:team/base']":                                                            "is remote",
		"components: ['git::ssh://example.invalid/base']":                                                     "is remote",
		"resources: ['file:///srv/base']":                                                                     "is remote",
		"patches: [{path: 'HTTP://example.invalid/p.yaml'}]":                                                  "is remote",
		"secretGenerator: [{name: s, files: ['key=http://example.invalid/key']}]":                             "is remote",
		"transformers: [plugin.yaml]":                                                                         "is remote",
		"generators: ['{apiVersion: builtin, kind: ConfigMapGenerator, envs: [http://example.invalid/env]}']": "is remote",
		"transformers: [plugins]":                                                                             "list its files",
		"crds: [/etc/crds.json]":                                                                              "lies outside",
		"helmCharts: [{name: a}]":                                                                             "render-helm-chart",
		"openapi: {path: api.json}":                                                                           "openapi is not read",
	} {
		_, err := disk.prepare("kustomization.yaml", []byte(text))
		assert.ErrorContains(t, err, want, text)
	}
	_, err := disk.prepare("overlay/kustomization.yaml", []byte(`
resources: [../base, getty@tty1.yaml]
transformers: [../plugins/one.yaml]
configMapGenerator: [{name: c, literals: ['url=https://example.invalid']}]`))
	assert.NilError(t, err)
}
