package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/product"
)

// cures returns the commands that a message asks for.
func cures(message string) (commands []string) {
	for _, match := range regexp.MustCompile("run `(kubectl [^`]*)`").FindAllStringSubmatch(message, -1) {
		commands = append(commands, match[1])
	}
	return commands
}

func TestStatusSeesWhatTheFree5GCOperatorIgnores(t *testing.T) {
	t.Parallel()
	operator := filepath.Join(prebuilt(t, "FREE5GC"), "operator")
	fleet := exampleFleet(t)
	running := startClusters(t, "regional", "edge01")
	for _, server := range running {
		for _, crd := range []string{"workload.nephio.org_nfdeployments", "ref.nephio.org_configs", "k8s.cni.cncf.io_network-attachment-definitions"} {
			server.Kubectl(t, "", "create", "-f", product.Corpus(t, "nephio", "crds", crd+".yaml")).Must(t)
		}
		server.AwaitCRDs(t)
		server.Run(t, operator, "--metrics-bind-address=0", "--health-probe-bind-address=0")
	}
	deploy := func(settings ...string) {
		t.Helper()
		product.Run(t, "", append([]string{"fleet", fleet, "--"}, settings...)...).Must(t)
		running.shell(t, fleet, "kubectl --context regional apply -k sites/regional", "kubectl --context edge01 apply -k sites/edge01")
	}
	config := func(cluster, namespace, name string) string {
		return running[cluster].Kubectl(t, "", "get", "configmap", "-n", namespace, name, "-o", "jsonpath={.data}").Must(t)
	}
	// follow waits until just these functions are outdated, runs the commands that status prints, and waits for the gate.
	follow := func(functions ...string) {
		t.Helper()
		var parts []string
		for _, id := range functions {
			parts = append(parts, id+" is outdated: its operator has not followed the change")
		}
		commands := cures(running.awaitShutGate(t, fleet, parts...))
		assert.Assert(t, is.Len(commands, len(functions)))
		running.shell(t, fleet, commands...)
		running.awaitOpenGate(t, fleet)
	}
	deploy()
	running.awaitOpenGate(t, fleet)

	t.Log("pin a UPF's address")
	editFile(t, fleet, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.50:")
	deploy()
	follow("upf--edge01", "smf--regional")
	assert.Check(t, is.Contains(config("edge01", "user-plane", "upf-edge01"), "nodeID: 10.4.0.50"))
	assert.Check(t, is.Contains(config("regional", "control-plane", "smf-regional"), "nodeID: 10.4.0.50"))

	t.Log("add a site")
	writeFile(t, fleet, "airport.yaml", workloadCluster("airport", "edge"))
	deploy()
	follow("smf--regional")
	assert.Check(t, is.Contains(config("regional", "control-plane", "smf-regional"), "upf-airport:"))

	t.Log("pin the AMF's address")
	editFile(t, fleet, "plans/regional.yaml", ".2: {holder: amf/n2", ".77: {holder: amf/n2")
	deploy()
	follow("amf--regional")
	assert.Check(t, is.Contains(running["regional"].Kubectl(t, "", "get", "pods", "-A", "-l", "name=amf-regional", "-o", "yaml").Must(t), ".77/24"))

	t.Log("prune a UPF whose Namespace stays")
	editFile(t, fleet, "clusters.yaml", "tier: edge", "tier: idle")
	product.Run(t, "", "fleet", fleet, "--", "prune=true").Must(t)
	running.shell(t, fleet, "kubectl --context regional apply -k sites/regional",
		"kubectl --context edge01 -n user-plane delete nfdeployments,network-attachment-definitions --all")
	says := running.awaitShutGate(t, fleet, "smf--regional is outdated: its operator", "Deployment user-plane/upf-edge01: still runs on cluster edge01 with 10.3.0.2, 10.4.0.50")
	assert.Check(t, is.Contains(product.Run(t, "", "fleet", fleet, "--", "reclaim=edge01").Stderr, "still has 10.3.0.2"))
	running.shell(t, fleet, cures(says)...)
	running.awaitOpenGate(t, fleet)
	product.Run(t, "", "fleet", fleet, "--", "reclaim=edge01").Must(t)
	assert.Check(t, !strings.Contains(config("regional", "control-plane", "smf-regional"), "upf-edge01"))
}
