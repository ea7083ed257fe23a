package e2e

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// manifest has the fields by which a GitOps tool's object says what to deploy.
type manifest struct {
	Kind     string
	Metadata struct {
		Name        string
		Annotations map[string]string
	}
	Spec struct {
		Path    string
		Patches []struct {
			Target struct{ Kind string }
			Patch  string
		}
		Git    struct{ Dir string }
		Source struct {
			Path   string
			Plugin struct{ Name string }
		}
	}
}

func manifestsIn(t *testing.T, text string) []manifest {
	var all []manifest
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var m manifest
		err := decoder.Decode(&m)
		if errors.Is(err, io.EOF) {
			return all
		}
		assert.NilError(t, err)
		all = append(all, m)
	}
}

// followed builds what a cluster's bootstrap file points at in a repository, as its tool would, less Namespaces.
func followed(t *testing.T, fleet, cluster, repository string) (objects []string) {
	kustomize := product.Tool(t, "kustomize-*/bin/kustomize")
	for _, m := range manifestsIn(t, readFile(t, fleet, "bootstrap", cluster+".yaml")) {
		if !slices.Contains([]string{"RootSync", "Kustomization", "Application"}, m.Kind) {
			continue
		}
		assert.Equal(t, m.Spec.Source.Plugin.Name, "")
		dir := copyOf(t, filepath.Join(repository, cmp.Or(m.Spec.Path, m.Spec.Source.Path, m.Spec.Git.Dir))) // with nothing outside it in reach
		in := func(args ...string) string {
			return product.Exec(t, "", "env", append([]string{"-C", dir, kustomize}, args...)...).Must(t)
		}
		if _, err := os.Stat(filepath.Join(dir, "kustomization.yaml")); err != nil && m.Kind == "Kustomization" {
			in("create", "--autodetect", "--recursive")
		}
		for _, p := range m.Spec.Patches {
			in("edit", "add", "patch", "--kind", p.Target.Kind, "--patch", p.Patch)
		}
		for _, built := range manifestsIn(t, in("build")) {
			if built.Kind != "Namespace" {
				objects = append(objects, built.Kind+" "+built.Metadata.Name)
			} else if m.Spec.Patches != nil {
				assert.Equal(t, built.Metadata.Annotations["kustomize.toolkit.fluxcd.io/prune"], "disabled")
			}
		}
	}
	slices.Sort(objects)
	return objects
}

func TestBootstrapPointsAtWhatDeploysAsItIs(t *testing.T) {
	t.Parallel()
	const nad, one, own = "NetworkAttachmentDefinition ", "gitURL=https://git.example.org/fleet.git", "gitURL=https://git.example.org/{cluster}.git"
	want := map[string][]string{
		"edge01": {"NFDeployment upf-edge01", nad + "upf-edge01-n3", nad + "upf-edge01-n4", nad + "upf-edge01-n6"},
		"regional": {
			"Config smf-regional-upf-edge01", "Config smf-regional-upf-edge02", "Config smf-regional-upf-edge03",
			"NFDeployment amf-regional", "NFDeployment smf-regional", nad + "amf-regional-n2", nad + "smf-regional-n4",
		},
	}
	fleet := exampleFleet(t)
	product.Run(t, "", "fleet", fleet).Must(t)
	for _, tool := range []string{"gitops=configsync", "gitops=flux", "gitops=argo"} {
		for cluster, objects := range want {
			product.Run(t, "", "bootstrap", fleet, "--", tool, one).Must(t)
			assert.DeepEqual(t, followed(t, fleet, cluster, fleet), objects)
			product.Run(t, "", "bootstrap", fleet, "--", tool, one, "dir=fleet").Must(t)
			assert.DeepEqual(t, followed(t, fleet, cluster, filepath.Dir(fleet)), objects)
			product.Run(t, "", "bootstrap", fleet, "--", tool, own, "porch=false").Must(t)
			assert.DeepEqual(t, followed(t, fleet, cluster, filepath.Join(fleet, "sites", cluster)), objects)
		}
	}

	// expand and render leave a cluster's packages as Porch does, with their local-config objects.
	porch := exampleFleet(t)
	product.Run(t, "", "adopt", porch).Must(t)
	product.Run(t, "", "fleet", porch, "--", "output=variants").Must(t)
	product.Run(t, "", "bootstrap", porch, "--", "gitops=flux", own).Must(t)
	product.Run(t, "", "expand", porch).Must(t)
	product.Run(t, "", "render", porch, "--require-ready").Must(t)
	for cluster, objects := range want {
		assert.DeepEqual(t, followed(t, porch, cluster, filepath.Join(porch, "sites", cluster)), objects)
	}
}
