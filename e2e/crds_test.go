package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

func TestCRDs(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t, "1.34")
	porchMay := func(verb, resource string) bool {
		review := objects.Object{"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview"}
		resource, group, _ := strings.Cut(resource, ".")
		review["spec"] = objects.Object{
			"user":               "system:serviceaccount:porch-system:porch-controllers",
			"resourceAttributes": objects.Object{"verb": verb, "group": group, "resource": resource},
		}
		return server.Kubectl(t, objects.YAML(t, review), "create", "-f", "-", "-o", "jsonpath={.status.allowed}").Must(t) == "true"
	}
	server.Kubectl(t, product.Run(t, "", "crds").Must(t), "apply", "-f", "-").Must(t)
	server.AwaitCRDs(t)

	t.Run("Porch may read what it injects, and no more", func(t *testing.T) {
		assert.Assert(t, !porchMay("list", "siteplans.specialize.krm"))
		server.Kubectl(t, product.Run(t, "", "crds", "--porch").Must(t), "apply", "-f", "-").Must(t)
		for _, resource := range []string{"siteplans.specialize.krm", "workloadclusters.infra.nephio.org"} {
			assert.Check(t, porchMay("list", resource) && !porchMay("update", resource), resource)
		}
	})

	t.Run("every function has a kind, which takes no other's name", func(t *testing.T) {
		served := server.Kubectl(t, "", "api-resources", "--api-group=specialize.krm", "-o", "name").Must(t)
		for function := range functionSummaries(t) {
			assert.Check(t, cmp.Contains(served, strings.ReplaceAll(function, "-", "")+"configs.specialize.krm\n"))
		}
		assert.Check(t, cmp.Contains(server.Kubectl(t, "", "get", "hypernode").Stderr, "doesn't have a resource type"))
	})

	t.Run("the server and the function agree on a config", func(t *testing.T) {
		for _, c := range []struct {
			function, kind, body string
			valid                bool
		}{
			{"kube-version", "KubeVersion", `spec: {target: "1.30", featureGates: [SidecarContainers]}`, true},
			{"kube-version", "KubeVersion", `target: "1.30"`, true},
			{"kube-version", "KubeVersion", `spec: {target: "1.30", mode: guess}`, false},
			{"kube-version", "KubeVersion", `spec: {taget: "1.30"}`, false},
			{"all", "All", `spec: {maxPeers: 9, root: false}`, true},
			{"all", "All", `spec: {maxPeers: many}`, false},
			{"apply-replacements", "ApplyReplacements", `replacements: []`, true},
		} {
			config := "{apiVersion: specialize.krm/v1alpha1, kind: " + c.kind + ", metadata: {name: c}, " + c.body + "}"
			stored := server.Kubectl(t, "---\n"+config, "create", "--dry-run=server", "--validate=strict", "-f", "-")
			assert.Check(t, cmp.Equal(stored.Code == 0, c.valid), "%s\n%s", config, stored.Stderr)
			ran := product.Run(t, "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems: []\nfunctionConfig: "+config+"\n", c.function)
			assert.Check(t, cmp.Equal(ran.Code == 0, c.valid), "%s\n%s", config, ran.Stderr)
		}
	})
}
