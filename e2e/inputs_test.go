package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// stockBlueprint returns one of free5GC's blueprints in Nephio's catalog: amf, smf or upf.
func stockBlueprint(t *testing.T, nf string) string {
	return product.Corpus(t, "nephio", "packages", "free5gc", "pkg-example-"+nf+"-bp")
}

func workloadCluster(name, tier string) string {
	return fmt.Sprintf(`apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata: {name: %s, labels: {tier: %s}}
spec: {clusterName: %[1]s, cnis: [macvlan, ipvlan, sriov], masterInterface: eth1}
`, name, tier)
}

// siteFile returns a file for --inject.
func siteFile(t *testing.T, cluster string) string {
	dir := t.TempDir()
	writeFile(t, dir, "site.yaml", workloadCluster(cluster, "edge"))
	return filepath.Join(dir, "site.yaml")
}

func exampleFleet(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "fleet")
	product.Run(t, "", "example", dir).Must(t)
	return dir
}

// stockFleet returns a fleet of the stock blueprints: an AMF and an SMF on regional, and a UPF on edge01 and edge02.
func stockFleet(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "fleet")
	assert.NilError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "free5gc"))))
	for _, nf := range []string{"amf", "smf", "upf"} {
		assert.NilError(t, os.CopyFS(filepath.Join(dir, "blueprints", nf), os.DirFS(stockBlueprint(t, nf))))
	}
	for name, tier := range map[string]string{"regional": "core", "edge01": "edge", "edge02": "edge"} {
		writeFile(t, dir, name+".yaml", workloadCluster(name, tier))
	}
	return dir
}

// openCRD returns a CRD that takes any fields.
func openCRD(group, version, kind, plural string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[4]s.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[3]s, plural: %[4]s}
  versions:
  - {name: %[2]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, group, version, kind, plural)
}

// addProbe gives a fleet the blueprint of an add-on, which has a CRD, an object of it, and no Namespace.
func addProbe(t *testing.T, fleet string) {
	writeFile(t, fleet, "blueprints/probe/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: probe\n")
	writeFile(t, fleet, "blueprints/probe/crd.yaml", openCRD("example.org", "v1", "Probe", "probes"))
	writeFile(t, fleet, "blueprints/probe/probe.yaml", "apiVersion: example.org/v1\nkind: Probe\nmetadata: {name: uplink, namespace: monitoring}\nspec: {seconds: 30}\n")
}
