package kubeapi

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestAReleaseServesItsOwnVersionsAndKinds(t *testing.T) {
	for api, want := range map[string]bool{
		"v1": true, "v1/Service": true, "batch/v1/Job": true, "policy/v1/PodDisruptionBudget": true, "policy/v1beta1": false,
		"resource.k8s.io/v1": false, "admissionregistration.k8s.io/v1beta1": false, "flowcontrol.apiserver.k8s.io/v1beta3": true,
	} {
		assert.Check(t, slices.Contains(Served(30), api) == want, api)
	}
	assert.Assert(t, slices.Contains(Served(24), "policy/v1beta1/PodSecurityPolicy"))
}

func TestADefinitionGivesItsKindAScopeAndItsServedVersions(t *testing.T) {
	objects, err := krm.Parse("crd", []byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com},
 spec: {group: example.com, scope: Cluster, names: {kind: Gadget}, versions: [{name: v1, served: true}, {name: v0, served: false}]}}`))
	assert.NilError(t, err)
	definitions := Definitions(objects)
	assert.DeepEqual(t, definitions[0].Served(), []string{"example.com/v1", "example.com/v1/Gadget"})
	gadget := krm.Type{APIVersion: "example.com/v1", Kind: "Gadget"}
	assert.Equal(t, ScopeOf(gadget, definitions...), ClusterWide)
	assert.Equal(t, ScopeOf(gadget), Unknown)
	assert.Equal(t, ScopeOf(krm.ConfigMap()), Namespaced)
}
