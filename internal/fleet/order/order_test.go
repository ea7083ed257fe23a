package order

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"

	"github.com/specialize/specialize/internal/krmtest"
)

func TestAPackageWaitsForWhatItNeeds(t *testing.T) {
	const (
		crd     = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec: {group: example.com, names: {kind: Widget}}}\n---\n"
		widget  = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}\n---\n"
		webhook = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, " +
			"webhooks: [{rules: [{apiGroups: [example.com, '', '*']}]}]}\n---\n"
		namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: web}}\n---\n"
		service   = "{apiVersion: v1, kind: Service, metadata: {name: a, namespace: web}}\n---\n"
	)
	for name, c := range map[string]struct{ a, b, aAfter, want string }{
		"a CRD":                          {crd, widget, "", "map[b:[a deploys the CRD of Widget.example.com]]"},
		"a webhook":                      {webhook, crd + widget, "", "map[b:[a deploys a webhook for example.com]]"},
		"no webhook for a built-in kind": {webhook, service, "", "map[]"},
		"a Namespace":                    {namespace, service, "", "map[b:[a deploys the Namespace web]]"},
		"a Namespace that both have":     {namespace, namespace + service, "", "map[]"},
		"a CRD wins over a Namespace":    {crd + service, widget + namespace, "", "map[b:[a deploys the CRD of Widget.example.com]]"},
		"a pool of addresses": {
			"{apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: a}}", "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer}}", "",
			"map[b:[a deploys addresses for LoadBalancer Services]]",
		},
		"a StorageClass": {
			"{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}}", "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}}", "",
			"map[b:[a deploys a StorageClass]]",
		},
		"after wins over a CRD":      {crd, widget, "b", "map[a:[b is named in the App's after]]"},
		"after names another site's": {service, widget, "c", "map[]"},
	} {
		graph := Of([]Package{{"a", []string{c.aAfter}, Summarize(krmtest.Objects(t, c.a))}, {"b", nil, Summarize(krmtest.Objects(t, c.b))}})
		assert.Equal(t, fmt.Sprint(graph), c.want, name)
	}
}

func TestAPackageStartsOnceThoseBeforeItHaveEnded(t *testing.T) {
	need := rapid.Custom(func(t *rapid.T) Need {
		return Need{Reason(rapid.IntRange(1, 3).Draw(t, "reason")), rapid.SampledFrom([]string{"x", "y", "z"}).Draw(t, "name")}
	})
	krmtest.Property(t, 200, func(t *rapid.T) {
		packages := make([]Package, 6)
		steps := map[string]int{}
		for i := range packages {
			steps[fmt.Sprint(i)] = rapid.IntRange(1, 3).Draw(t, "steps")
			summary := Summary{rapid.SliceOfN(need, 0, 3).Draw(t, "provides"), rapid.SliceOfN(need, 0, 3).Draw(t, "needs")}
			packages[i] = Package{fmt.Sprint(i), []string{fmt.Sprint(rapid.IntRange(i+1, 9).Draw(t, "after"))}, summary}
		}
		graph := Of(packages)
		starts := graph.Starts(steps)
		for _, p := range packages {
			for _, edge := range graph[p.Name] {
				assert.Assert(t, starts[edge.Package]+steps[edge.Package] <= starts[p.Name])
			}
			assert.Assert(t, p.After[0] >= "6" || starts[p.After[0]] < starts[p.Name])
		}
	})
}
