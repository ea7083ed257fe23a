package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// followed builds what a cluster's bootstrap file points at in a repository, as its tool would, less Namespaces.
func followed(t *testing.T, fleet, cluster, repository string) (names []string) {
	kustomize := product.Tool(t, "kustomize-*/bin/kustomize")
	for _, m := range objects.Parse(t, readFile(t, fleet, "bootstrap", cluster+".yaml")) {
		if !slices.Contains([]string{"RootSync", "Kustomization", "Application"}, m.Kind()) {
			continue
		}
		assert.Equal(t, m.Text("spec", "source", "plugin", "name"), "")
		// A copy has nothing outside it in reach.
		dir := copyOf(t, filepath.Join(repository, cmp.Or(m.Text("spec", "path"), m.Text("spec", "source", "path"), m.Text("spec", "git", "dir"))))
		in := func(args ...string) string {
			return product.Exec(t, "", "env", append([]string{"-C", dir, kustomize}, args...)...).Must(t)
		}
		if _, err := os.Stat(filepath.Join(dir, "kustomization.yaml")); err != nil && m.Kind() == "Kustomization" {
			in("create", "--autodetect", "--recursive")
		}
		for _, p := range m.List("spec", "patches") {
			in("edit", "add", "patch", "--kind", p.Text("target", "kind"), "--patch", p.Text("patch"))
		}
		for _, built := range objects.Parse(t, in("build")) {
			if built.Kind() != "Namespace" {
				names = append(names, built.Kind()+" "+built.Name())
			} else if m.List("spec", "patches") != nil {
				assert.Equal(t, built.Annotation("kustomize.toolkit.fluxcd.io/prune"), "disabled")
			}
		}
	}
	slices.Sort(names)
	return names
}

func TestBootstrapPointsAtWhatDeploysAsItIs(t *testing.T) {
	t.Parallel()
	const nad, one, own = "NetworkAttachmentDefinition ", "gitURL=https://git.example.org/fleet.git", "gitURL=https://git.example.org/{cluster}.git"
	want := map[string][]string{
		"edge01": {"DaemonSet log-agent", "NFDeployment upf-edge01", nad + "upf-edge01-n3", nad + "upf-edge01-n4", nad + "upf-edge01-n6"},
		"regional": {
			"Config smf-regional-upf-edge01", "Config smf-regional-upf-edge02", "Config smf-regional-upf-edge03",
			"DaemonSet log-agent", "NFDeployment amf-regional", "NFDeployment smf-regional", nad + "amf-regional-n2", nad + "smf-regional-n4",
		},
	}
	fleet := exampleFleet(t)
	product.Run(t, "", "fleet", fleet).Must(t)
	for _, tool := range []string{"gitops=configsync", "gitops=flux", "gitops=argo"} {
		for cluster, names := range want {
			product.Run(t, "", "bootstrap", fleet, "--", tool, one).Must(t)
			assert.DeepEqual(t, followed(t, fleet, cluster, fleet), names)
			product.Run(t, "", "bootstrap", fleet, "--", tool, one, "dir=fleet").Must(t)
			assert.DeepEqual(t, followed(t, fleet, cluster, filepath.Dir(fleet)), names)
			product.Run(t, "", "bootstrap", fleet, "--", tool, own, "porch=false").Must(t)
			assert.DeepEqual(t, followed(t, fleet, cluster, filepath.Join(fleet, "sites", cluster)), names)
		}
	}

	// expand and render leave a cluster's packages as Porch does, with their local-config objects.
	porch := exampleFleet(t)
	product.Run(t, "", "adopt", porch).Must(t)
	product.Run(t, "", "fleet", porch, "--", "output=variants").Must(t)
	product.Run(t, "", "bootstrap", porch, "--", "gitops=flux", own).Must(t)
	product.Run(t, "", "expand", porch).Must(t)
	product.Run(t, "", "render", porch, "--require-ready").Must(t)
	for cluster, names := range want {
		assert.DeepEqual(t, followed(t, porch, cluster, filepath.Join(porch, "sites", cluster)), names)
	}
}
