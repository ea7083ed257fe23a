package kubeversion

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestHalfMigratedObjectsAreRefused(t *testing.T) {
	const strict = "validation=strict"
	ingress := func(path string) string {
		return object("networking.k8s.io/v1", "Ingress", "spec: {rules: [{http: {paths: [{"+path+"}]}}]}")
	}
	pod := func(container string) string {
		return object("v1", "Pod", "spec: {containers: [{name: c, "+container+"}]}")
	}
	service := object("v1", "Service", "spec: {ports: [{port: 80}], topologyKeys: [a]}")
	runRows(t, []row{
		{
			name: "an old field under the new version", target: 34, settings: strict,
			input: object("autoscaling/v2", "HorizontalPodAutoscaler", "spec: {metrics: [{resource: {targetAverageUtilization: 80}}]}"),
			err:   "resource.targetAverageUtilization is not a field of HorizontalPodAutoscaler in autoscaling/v2; it belongs to autoscaling/v2beta1",
		},
		{
			name: "an old field that a conversion leaves", target: 34, settings: strict,
			input: object("flowcontrol.apiserver.k8s.io/v1beta3", "PriorityLevelConfiguration", "spec: {limited: {assuredConcurrencyShares: 10}}"),
			err:   "it belongs to flowcontrol.apiserver.k8s.io/v1beta2",
		},
		{name: "an old backend", target: 34, settings: strict, input: ingress("pathType: Prefix, backend: {serviceName: a}"), err: "it belongs to networking.k8s.io/v1beta1"},
		{name: "a field that became required", target: 34, settings: strict, input: ingress("backend: {service: {name: a, port: {number: 80}}}"), err: "paths[0].pathType is missing"},
		{name: "a Deployment without a selector", target: 34, settings: strict, input: deployment("containers: [{name: c, image: i}]"), err: "spec.selector is missing"},
		{name: "a typo", target: 34, settings: strict, input: pod("image: i, volumemounts: []"), err: "write volumeMounts"},
		{name: "a CRD's old field", target: 34, settings: strict, input: object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: {version: v1}"), err: "spec.version is not a field"},
		{name: "a removed field", target: 22, settings: strict, input: service, err: "was removed in Kubernetes 1.22"},
		{name: "a whole object", target: 34, settings: strict, input: pod("image: i")},
	})

	for _, c := range []struct {
		input    string
		settings []string
		warning  string
	}{
		{service, []string{"target=1.21"}, ""},
		{service, []string{"target=1.22", "validation=warn"}, "was removed"},
		{pod("image: i, novelty: 1"), []string{"target=" + (newestFields + 1).String()}, "where these tables end"},
		{object("v1", "Secret", "sops: {version: 3}"), []string{"target=1.34"}, ""},
	} {
		output, results := krmtest.Filter(t, Function(), c.input, c.settings...)
		assert.Equal(t, output, c.input, results)
		if c.warning != "" {
			krmtest.Has(t, results, krm.Warning, c.warning)
		}
	}
}

func TestAKustomizePatchNeedNotBeWhole(t *testing.T) {
	files := krmtest.Files{
		"app/patch.yaml":         object("apps/v1", "Deployment", "spec: {replicas: 2}"),
		"app/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{path: patch.yaml}]\n",
	}
	files.Must(t, Function(), "target=1.34")
	_, results := files.Without("app/kustomization.yaml").Run(t, Function(), "target=1.34")
	krmtest.Has(t, results, krm.Error, "spec.selector is missing")
}

func TestTheTablesOfTypesAgree(t *testing.T) {
	for name, described := range apiTypes() {
		for key, field := range described.fields {
			assert.Check(t, field.of == "" || apiTypes()[field.of] != nil, "%s.%s is a %s", name, key, field.of)
			assert.Check(t, field.gone > oldestTarget, "%s.%s", name, key)
		}
		for _, required := range described.required {
			version, kind := name[:strings.LastIndex(name, ".")], name[strings.LastIndex(name, ".")+1:]
			assert.Check(t, hasField(version, kind, strings.Split(strings.TrimSuffix(required, ".storage"), ".")), "%s has no %s", name, required)
		}
	}
}

func TestPodsInsideCustomResourcesAreFitted(t *testing.T) {
	jobSet := func(pod string) string {
		return object("jobset.x-k8s.io/v1alpha2", "JobSet", "spec: {replicatedJobs: [{template: {spec: {template: {spec: {"+pod+"}}}}}]}")
	}
	const claims = "resourceClaims: [{name: a, resourceClaimTemplateName: b}]"
	runRows(t, []row{
		{name: "DRA on an old cluster", target: 30, input: jobSet(claims), err: "the pod would run without its devices"},
		{name: "DRA on a new one", target: 34, input: jobSet(claims)},
		{name: "a field that only tunes", target: 23, input: jobSet("os: {name: linux}, hostname: a"), want: jobSet("hostname: a"), warning: "would be dropped"},
		{
			name: "a kind from the setting", target: 30, settings: "kinds=Thing.example.com=spec.pods[].spec",
			input: object("example.com/v1", "Thing", "spec: {pods: [{spec: {containers: [], "+claims+"}}]}"), err: "spec.pods[0].spec.resourceClaims",
		},
	})
}
