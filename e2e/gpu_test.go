package e2e

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

func TestAnAPIServerTakesEverySiteOfTheGPUExample(t *testing.T) {
	t.Parallel()
	server := startSchemaServer(t)
	dir := filepath.Join(t.TempDir(), "gpus")
	product.Run(t, "", "example", dir, "--kind", "gpu").Must(t)
	product.Run(t, "", "fleet", dir, "--require-ready").Must(t)
	product.Run(t, "", "fleet", dir, "--check").Must(t)

	const everywhere, volcano, kueue = "JobSet LeaderWorkerSet Namespace Service ", "HyperNode PodGroup ", "ClusterQueue LocalQueue ResourceFlavor Topology "
	for site, want := range map[string]string{
		"nvl72": everywhere + volcano + "ComputeDomain IPPool SriovIBNetwork",
		"h100":  everywhere + volcano + "IPPool SriovNetwork",
		"aws":   everywhere + kueue,
		"gcp":   everywhere + kueue + "ComputeDomain",
	} {
		t.Run(site, func(t *testing.T) {
			built := product.Exec(t, "", product.Tool(t, "kustomize-*/bin/kustomize"), "build", filepath.Join(dir, "sites", site)).Must(t)
			deployed := objects.Parse(t, built)
			kinds := map[string]bool{}
			for _, o := range deployed {
				kinds[o.Kind()] = true
			}
			assert.DeepEqual(t, slices.Sorted(maps.Keys(kinds)), slices.Sorted(strings.FieldsSeq(want)))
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
