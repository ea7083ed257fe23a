package e2e

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

func TestKubeVersionAgreesWithTheAPIServers(t *testing.T) {
	t.Parallel()
	old, recent := apiserver.Start(t, "1.21"), apiserver.Start(t, "1.34")
	betas := readFile(t, "testdata/kube-version-old.yaml")

	t.Run("conversions agree with the server's", func(t *testing.T) {
		// 1.21 has no autoscaling/v2, but v2beta2 has its form.
		converted := strings.ReplaceAll(fitted(t, betas, "1.25"), "autoscaling/v2\n", "autoscaling/v2beta2\n")
		assert.DeepEqual(t, regexp.MustCompile(`apiVersion: .*beta1`).FindString(converted), "")
		assertSameStored(t, old, betas, converted)

		for target, kinds := range map[string][]string{
			"1.15": {"CustomResourceDefinition", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
			"1.18": {"Ingress", "PodDisruptionBudget", "EndpointSlice"},
		} {
			some := documentsOf(converted, kinds)
			assertSameStored(t, old, some, fitted(t, some, target))
		}
	})
	t.Run("every kind in two versions is compared", func(t *testing.T) {
		kinds := kindsInTwoVersions(t, old)
		assert.Assert(t, len(kinds) > 20, kinds)
		for _, kind := range kinds {
			assert.Check(t, cmp.Contains(betas+reviews, "\nkind: "+kind+"\n"))
		}
	})
	t.Run("reviews, which are not stored, get the same answers", func(t *testing.T) {
		answers := func(input string) (statuses []any) {
			for _, o := range objectsIn(t, old.Kubectl(t, input, "create", "-f", "-", "-o", "json").Must(t)) {
				status := o["status"].(map[string]any)
				delete(status, "resourceRules") // these come in no fixed order
				delete(status, "nonResourceRules")
				statuses = append(statuses, status)
			}
			return statuses
		}
		assert.DeepEqual(t, answers(fitted(t, reviews, "1.25")), answers(reviews))
	})

	t.Run("fields that are called missing are required", func(t *testing.T) {
		assertMissingFieldsAreTheServers(t, recent, fitted(t, betas, "1.34")+"---\n"+readFile(t, "testdata/kube-version-whole.yaml"))
	})
	t.Run("Volcano 0.4.2 goes up to 1.34", func(t *testing.T) {
		installer := readFile(t, product.Corpus(t, "kube-version", "volcano", "v0.4.2-installer.yaml"))
		assertStoredWhole(t, recent, fitted(t, installer, "1.34"))
		recent.AwaitCRDs(t)
		assertStoredWhole(t, recent, `{"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "metadata": {"name": "a"},
			"spec": {"unlisted": 1, "plugins": {"ssh": ["a"]}, "tasks": [{"unlisted": 2, "template": {"spec": {"containers": [{"name": "a"}]}}}]}}`)
	})
	t.Run("old packages go up to 1.34", func(t *testing.T) {
		recent.Kubectl(t, fitted(t, betas, "1.34"), "create", "--dry-run=server", "--validate=strict", "-f", "-").Must(t)
		assertStoredWhole(t, recent, fitted(t, readFile(t, product.Path("testdata", "kube-version", "up", "objects.yaml")), "1.34"))
		recent.AwaitCRDs(t)
		assertStoredWhole(t, recent, `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "unlisted": {"a": 1},
			"spec": {"port": 80, "parts": [{"name": "a", "b": {"c": 1}}], "extra": {"a": {"b": 1}}, "tags": [{"a": 1}, 2]}}`)
	})
	t.Run("a package for 1.34 goes down to 1.21", func(t *testing.T) {
		written := readFile(t, product.Path("testdata", "kube-version", "down", "objects.yaml"))
		recent.Kubectl(t, written, "create", "--namespace=kube-public", "--dry-run=server", "--validate=strict", "-f", "-").Must(t)
		assert.Assert(t, old.Kubectl(t, written, "create", "--dry-run=server", "-f", "-").Code != 0)
		assertStoredWhole(t, old, fitted(t, written, "1.21"))
	})
	for release, server := range map[string]*apiserver.Server{"1.21": old, "1.34": recent} {
		t.Run("the components of "+release+" read what passes", func(t *testing.T) { assertComponentsAgree(t, release, server) })
		t.Run("no field of "+release+" is called unknown", func(t *testing.T) { assertEveryServedFieldIsKnown(t, release, server) })
		t.Run("labels and protocols that pass work on "+release, func(t *testing.T) { assertServerAgrees(t, release, server) })
	}
	t.Run("no field that 1.21 lacks gets through", func(t *testing.T) {
		objects := objectsWithNewFields(schemasOf(t, recent), schemasOf(t, old))
		assert.Assert(t, len(objects) > 100, len(objects))
		input, err := json.Marshal(map[string]any{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": slices.Collect(maps.Values(objects))})
		assert.NilError(t, err)
		output := product.Run(t, string(input), "kube-version", "--", "target=1.21", "mode=check", "validation=off").Stdout
		_, report, _ := strings.Cut(output, "\nresults:")
		for _, name := range slices.Sorted(maps.Keys(objects)) {
			if !strings.Contains(report, "name: "+name+"\n") {
				t.Errorf("%s gets through", name)
			}
		}
	})
}

const reviews = `
apiVersion: authentication.k8s.io/v1beta1
kind: TokenReview
spec: {token: unknown}
---
apiVersion: authorization.k8s.io/v1beta1
kind: SubjectAccessReview
spec: {group: ["system:masters"], resourceAttributes: {verb: get, resource: pods}}
---
apiVersion: authorization.k8s.io/v1beta1
kind: LocalSubjectAccessReview
spec: {group: ["system:masters"], resourceAttributes: {verb: get, resource: pods, namespace: default}}
---
apiVersion: authorization.k8s.io/v1beta1
kind: SelfSubjectAccessReview
spec: {resourceAttributes: {verb: get, resource: pods}}
---
apiVersion: authorization.k8s.io/v1beta1
kind: SelfSubjectRulesReview
spec: {namespace: default}
`

func fitted(t *testing.T, input, target string) string {
	t.Helper()
	return product.Run(t, input, "kube-version", "--", "target="+target).Must(t)
}

func documentsOf(text string, kinds []string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "---\n"), func(document string) bool {
		return !slices.ContainsFunc(kinds, func(kind string) bool { return strings.Contains(document, "\nkind: "+kind+"\n") })
	}), "---\n")
}

// assertSameStored creates the original and then our conversion, and reads both back in the conversion's versions.
func assertSameStored(t *testing.T, server *apiserver.Server, original, converted string) {
	t.Helper()
	stored := func(input string) any {
		// kubectl's own validation would refuse an original that leaves a required field to the server's default.
		server.Kubectl(t, input, "create", "--validate="+strconv.FormatBool(input == converted), "-f", "-").Must(t)
		list := objectsIn(t, server.Kubectl(t, converted, "get", "-f", "-", "-o", "json").Must(t))[0]
		server.Kubectl(t, input, "delete", "-f", "-").Must(t)
		return comparablePart(list["items"])
	}
	assert.DeepEqual(t, stored(converted), stored(original))
}

// comparablePart drops what the server makes up, and evens out where we differ from it on purpose: v1 cannot be written
// with preserveUnknownFields or deprecatedTopology, and an average target has no use for v2beta1's required targetValue.
func comparablePart(value any) any {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			comparablePart(item)
		}
	case map[string]any:
		if v["kind"] != nil {
			delete(v, "status")
		}
		if topology, ok := v["deprecatedTopology"].(map[string]any); ok && len(topology) == 1 {
			v["nodeName"] = topology["kubernetes.io/hostname"]
			delete(v, "deprecatedTopology")
		}
		if topology, ok := v["topology"].(map[string]any); ok && v["nodeName"] == topology["kubernetes.io/hostname"] {
			delete(v, "nodeName") // 1.21 repeats it in a v1beta1 field that older releases lack
		}
		if v["type"] == "AverageValue" {
			delete(v, "value")
		}
		for _, key := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields", "preserveUnknownFields", "x-kubernetes-preserve-unknown-fields"} {
			delete(v, key)
		}
		for _, item := range v {
			comparablePart(item)
		}
	}
	return value
}

func kindsInTwoVersions(t *testing.T, server *apiserver.Server) (kinds []string) {
	versions := map[[2]string]int{}
	for _, s := range schemasOf(t, server) {
		if s.isObject() && len(s.Kinds) == 1 && !strings.HasSuffix(s.Kinds[0].Group, "example.com") {
			kind := [2]string{s.Kinds[0].Group, s.Kinds[0].Kind}
			versions[kind]++
			if versions[kind] == 2 {
				kinds = append(kinds, kind[1])
			}
		}
	}
	return kinds
}
