package e2e

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

func TestCRDs(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t, "1.34")
	porchMay := func(verb string) string {
		return server.Kubectl(t, "", "auth", "can-i", verb, "siteplans.specialize.krm", "--as=system:serviceaccount:porch-system:porch-controllers").Stdout
	}
	server.Kubectl(t, product.Run(t, "", "crds").Must(t), "apply", "-f", "-").Must(t)
	server.AwaitCRDs(t)

	t.Run("Porch may read slices, and no more", func(t *testing.T) {
		assert.Equal(t, porchMay("list"), "no\n")
		server.Kubectl(t, product.Run(t, "", "crds", "--porch").Must(t), "apply", "-f", "-").Must(t)
		assert.Equal(t, porchMay("list"), "yes\n")
		assert.Equal(t, porchMay("update"), "no\n")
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
