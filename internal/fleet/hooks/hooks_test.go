package hooks

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// object takes a weight after the events, as in "pre-install 5".
func object(kind, name, events, rest string) string {
	apiVersion := map[string]string{"Job": "batch/", "CustomResourceDefinition": "apiextensions.k8s.io/"}[kind] + "v1"
	events, weight, _ := strings.Cut(events, " ")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {helm.sh/hook: %q, helm.sh/hook-weight: %q}}, %s}\n", apiVersion, kind, name, events, weight, rest)
}

func job(name, events, pod string) string {
	return object("Job", name, events, "spec: {ttlSecondsAfterFinished: 1, template: {spec: {"+pod+"}}}")
}

func converted(t *testing.T, documents ...string) []*krm.Object {
	objects := krmtest.Objects(t, strings.Join(documents, "---\n"))
	for _, o := range objects {
		o.Path = o.Name()
	}
	return Convert(objects, func(o *krm.Object) bool { return o.Type().Kind == "SealedSecret" })
}

func TestHooksRunInHelmsOrder(t *testing.T) {
	account, claim := object("ServiceAccount", "sa", "", ""), object("PersistentVolumeClaim", "data", "pre-install", "")
	const mounts = "volumes: [{persistentVolumeClaim: {claimName: data}}]"
	for want, documents := range map[string][]string{
		"_pre-3/a _pre/z _pre-2/zz _pre/cm": {
			job("a", "pre-install 10", ""), job("z", "pre-install 9", ""), job("zz", "pre-upgrade 9", ""), object("ConfigMap", "cm", "pre-install 9", ""),
		},
		"_pre/a _post/a _pre/cm":      {job("a", "pre-install,post-install", ""), object("ConfigMap", "cm", "post-install,pre-install", "")},
		"_post/wait _post-2/cm":       {job("wait", "post-install", ""), object("ConfigMap", "cm", "post-install 1", "")},
		"sa":                          {account, job("test", "test", ""), job("bye", "pre-delete", "")},
		"sa a":                        {account, job("a", "pre-upgrade", "serviceAccountName: sa")},
		"_pre/crd sa _pre/a":          {object("CustomResourceDefinition", "crd", "", ""), account, job("a", "pre-install", "containers: [{name: sa}]")},
		"_pre/db _pre/a":              {object("SealedSecret", "db", "", ""), job("a", "pre-install", "containers: [{envFrom: [{secretRef: {name: db}}]}]")},
		"data":                        {claim},
		"_pre-2/data _pre/a _pre-2/b": {claim, job("a", "pre-install", ""), job("b", "pre-install", mounts)},
		"fixed":                       {object("SealedSecret", "fixed", "post-install", "")},
	} {
		var paths []string
		for _, o := range converted(t, documents...) {
			paths = append(paths, o.Path)
			assert.Check(t, strings.HasPrefix(o.Path, StageOf(o.Path).Dir()) && strings.Contains(o.Path, "/") == (StageOf(o.Path) != Stage{}), o.Path)
		}
		assert.Equal(t, strings.Join(paths, " "), want)
	}
}

func TestAHookJobGetsANewNameForEachChangeOfIt(t *testing.T) {
	long := strings.Repeat("a", 53) + "-long-name"
	nameOf := func(image, script, other string) string {
		o := converted(t, job(long, "post-upgrade", "containers: [{image: "+image+"}], volumes: [{configMap: {name: script}}]"),
			object("ConfigMap", "script", "", "data: {run: "+script+"}"), object("ConfigMap", "other", "", "data: {a: "+other+"}"))[0]
		assert.Check(t, len(o.Name()) <= LongestName && !strings.Contains(o.Name(), "--"), o.Name())
		assert.Check(t, o.Annotation(helmKey) == "" && !o.Get("spec", "ttlSecondsAfterFinished").Exists())
		return o.Name()
	}
	first := nameOf("a", "a", "a")
	assert.Check(t, nameOf("a", "a", "b") == first)
	assert.Check(t, nameOf("b", "a", "a") != first)
	assert.Check(t, nameOf("a", "b", "a") != first)
}
