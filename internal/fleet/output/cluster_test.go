package output

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/krmtest"
)

func entryOf(t *testing.T, name, objects string) *Entry {
	p := &place.Placement{Variant: &porch.Variant{Cluster: "lab", Package: name}}
	deploys, err := Target{Documents: &state.DocumentPool{}}.deployablesOf(krmtest.Objects(t, objects), p.Dir())
	assert.NilError(t, err)
	return &Entry{Placement: p, deploys: deploys}
}

func TestAClusterGetsEachNamespaceOnceAndKeepsTheInventedOnes(t *testing.T) {
	objects, err := Target{Delivery: &gitops.Fleet{}}.gather([]*Entry{
		entryOf(t, "a", "{apiVersion: v1, kind: Namespace, metadata: {name: own, labels: {a: b}}}\n---\n{apiVersion: v1, kind: Service, metadata: {name: a, namespace: used}}"),
		entryOf(t, "b", "{apiVersion: v1, kind: Namespace, metadata: {name: own, labels: {c: d}}}\n---\n{apiVersion: v1, kind: Service, metadata: {name: a, namespace: kube-system}}"),
	})
	assert.NilError(t, err)
	assert.Equal(t, string(objects[0].Get("metadata").JSON()), `{"name":"own","labels":{"a":"b","c":"d"}}`)
	assert.Equal(t, objects[1].Name()+" "+objects[1].Annotation("kustomize.toolkit.fluxcd.io/prune"), "used disabled")
	assert.DeepEqual(t, objects[2].Get("resources").Strings(), []string{"namespaces.yaml", "a", "b"})
}

func TestTwoPackagesMayNotDeployOneObject(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {name: a}}"
	_, err := Target{Delivery: &gitops.Fleet{}}.gather([]*Entry{entryOf(t, "a", service), entryOf(t, "b", service)})
	assert.ErrorContains(t, err, "is also deployed by sites/lab/a")
}
