package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

// An API server defaults, prunes and reorders what it is given. None of that may look like a change that has not arrived.
func TestStatusReadsWhatKubectlPrints(t *testing.T) {
	t.Parallel()
	crd := product.Corpus(t, "nf-topology", "crds", "workload.nephio.org_nfdeployments.yaml")
	server := apiserver.Start(t, "1.34")
	kubectl := func(args ...string) string { return server.Kubectl(t, "", args...).Must(t) }
	kubectl("create", "-f", crd, "-f", product.Corpus(t, "nephio", "crds", "k8s.cni.cncf.io_network-attachment-definitions.yaml"))
	server.AwaitCRDs(t)

	fleet := exampleFleet(t)
	product.Run(t, "", "fleet", fleet).Must(t)
	kubectl("apply", "-k", filepath.Join(fleet, "sites", "edge01"))
	status := func(format string) string {
		writeFile(t, fleet, "observed/edge01.yaml", kubectl("get", "nfdeployments,deployments", "-A", "-o", format))
		result := product.Run(t, "", "status", fleet, "--", "complete=false")
		result.Must(t)
		return result.Stderr
	}
	assert.Assert(t, is.Contains(status("yaml"), "upf--edge01 is unknown: it has no conditions"))

	// No operator or controller runs here, so the test writes what they would.
	patch := func(object, status string) {
		kubectl("patch", object, "-n", "user-plane", "--subresource=status", "--type=merge", "-p", `{"status":`+status+`}`)
	}
	patch("nfdeployment/upf-edge01", `{"observedGeneration":7,"conditions":[{"type":"Available","status":"True","reason":"Up","message":"","lastTransitionTime":"2026-01-01T00:00:00Z"}]}`)
	kubectl("create", "deployment", "upf-edge01", "-n", "user-plane", "--image=upf")
	assert.Assert(t, is.Contains(status("yaml"), "upf--edge01 is progressing: Deployment upf-edge01"))
	patch("deployment/upf-edge01", `{"observedGeneration":1,"replicas":1,"updatedReplicas":1,"readyReplicas":1,"availableReplicas":1}`)
	assert.Assert(t, is.Contains(status("yaml"), "1 of 5 ready"))
	assert.Assert(t, is.Contains(status("json"), "1 of 5 ready"))

	editFile(t, fleet, "topology.yaml", "10G", "20G")
	product.Run(t, "", "fleet", fleet).Must(t)
	assert.Assert(t, is.Contains(status("yaml"), "upf--edge01 is outdated"))
	kubectl("apply", "-k", filepath.Join(fleet, "sites", "edge01"))
	assert.Assert(t, is.Contains(status("yaml"), "1 of 5 ready"))
}

// Real add-ons hold many kinds, which an API server and its controllers default, respell and add to.
func TestStatusJudgesRealAddOns(t *testing.T) {
	t.Parallel()
	addOns, err := filepath.Glob(product.Corpus(t, "nephio", "addons", "*"))
	assert.NilError(t, err)
	fleet := t.TempDir()
	writeFile(t, fleet, "Kptfile", "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: fleet}}")
	writeFile(t, fleet, "lab.yaml", workloadCluster("lab", "edge"))
	for _, dir := range addOns {
		name := filepath.Base(dir)
		assert.NilError(t, os.CopyFS(filepath.Join(fleet, "blueprints", name), os.DirFS(dir)))
		writeFile(t, fleet, name+".yaml", fmt.Sprintf(`{apiVersion: config.porch.kpt.dev/v1alpha1, kind: PackageVariant, metadata: {name: %s},
  spec: {upstream: {repo: blueprints, package: %[1]s, workspaceName: v1}, downstream: {repo: lab, package: %[1]s}}}`, name))
	}
	product.Run(t, "", "fleet", fleet).Must(t)

	running := startClusters(t, "lab")
	running.awaitShutGate(t, fleet, "multus--lab is missing", "workload-crds--lab is unknown: nothing of it was checked")
	running["lab"].Kubectl(t, "", "apply", "-k", filepath.Join(fleet, "sites", "lab")).Must(t)
	running.awaitOpenGate(t, fleet)

	editFile(t, fleet, "blueprints/multus/multus-daemonset-thick.yml", `cpu: "100m"`, `cpu: "0.05"`)
	product.Run(t, "", "fleet", fleet).Must(t)
	running.awaitShutGate(t, fleet, "multus--lab is outdated", "requests.cpu is 100m in the cluster, and 0.05 in the package")
	running["lab"].Kubectl(t, "", "apply", "-k", filepath.Join(fleet, "sites", "lab")).Must(t)
	running.awaitOpenGate(t, fleet)
}
