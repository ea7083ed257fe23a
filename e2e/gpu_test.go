package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// gpuSites returns what each site of the GPU example deploys. The first run must be ready, and a second change nothing.
func gpuSites(t *testing.T) map[string][]objects.Object {
	dir := filepath.Join(t.TempDir(), "gpus")
	product.Run(t, "", "example", dir, "--kind", "gpu").Must(t)
	product.Run(t, "", "fleet", dir, "--require-ready").Must(t)
	product.Run(t, "", "fleet", dir, "--check").Must(t)
	sites := map[string][]objects.Object{}
	for _, site := range []string{"nvl72", "h100", "aws", "gcp"} {
		built := product.Exec(t, "", product.Tool(t, "kustomize-*/bin/kustomize"), "build", filepath.Join(dir, "sites", site)).Must(t)
		sites[site] = objects.Parse(t, built)
	}
	return sites
}

func TestEachSiteOfTheGPUExampleGetsOnlyKindsThatItCanUse(t *testing.T) {
	t.Parallel()
	sites := gpuSites(t)
	const everywhere, volcano, kueue = "JobSet LeaderWorkerSet Namespace Service ", "HyperNode PodGroup Queue ", "ClusterQueue LocalQueue ResourceFlavor Topology "
	for site, want := range map[string]string{
		"nvl72": everywhere + volcano + "ComputeDomain IPPool SriovIBNetwork",
		"h100":  everywhere + volcano + "IPPool SriovNetwork",
		"aws":   everywhere + kueue,
		"gcp":   everywhere + kueue + "ComputeDomain",
	} {
		kinds := map[string]bool{}
		for _, o := range sites[site] {
			kinds[o.Kind()] = true
		}
		assert.Check(t, cmp.DeepEqual(slices.Sorted(maps.Keys(kinds)), slices.Sorted(strings.FieldsSeq(want))), site)
	}
}

func TestAnAPIServerTakesEverySiteOfTheGPUExample(t *testing.T) {
	t.Parallel()
	product.Upstream(t) // The corpus lacks most of these kinds' CRDs.
	server := startSchemaServer(t)
	for site, deployed := range gpuSites(t) {
		t.Run(site, func(t *testing.T) {
			assert.Equal(t, len(server.assertTakesChanges(t, nil, deployed)), len(deployed))
			// A CRD checks less of a pod than the server does when the pod is made.
			server.try(t, podsOf(t, deployed)).Must(t)
		})
	}
}

// podsOf returns a Pod for the template of the example's JobSet, and one for its LeaderWorkerSet's.
func podsOf(t *testing.T, deployed []objects.Object) (pods []objects.Object) {
	for _, o := range deployed {
		template := o.Map("spec", "leaderWorkerTemplate", "workerTemplate")
		if o.Kind() == "JobSet" {
			template = o.List("spec", "replicatedJobs")[0].Map("template", "spec", "template")
		}
		if len(template) > 0 {
			metadata := map[string]any{"name": o.Name(), "annotations": template.Get("metadata", "annotations")}
			pods = append(pods, objects.Object{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]})
		}
	}
	assert.Equal(t, len(pods), 2)
	return pods
}
