package functions_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func withNodeNetwork(t *testing.T, networks string) files {
	return exampleFleet(t).With("", nodeOverride(networks))
}

func nodeOverride(networks string) files {
	return files{"nodes.yaml": ownKind("Override", "nodes", "{values: {node-network.output: nmstate}, networks: {"+networks+"}}")}
}

// nodeLinks returns a cluster's policy as "<name> <state> <mtu>" for each interface.
func nodeLinks(t *testing.T, f files, cluster string) string {
	t.Helper()
	var links []string
	for _, i := range f.Object(t, "sites/"+cluster+"/node-network/policy.yaml").Get("spec", "desiredState", "interfaces").Items() {
		links = append(links, strings.TrimSpace(i.Get("name").Text()+" "+i.Get("state").Text()+" "+i.Get("mtu").Text()))
	}
	return strings.Join(links, ", ")
}

func TestFleetGivesAClustersNodesWhatAllItsPackagesNeed(t *testing.T) {
	plain := settle(t, exampleFleet(t), "fleet")
	out := settle(t, plain.With("", nodeOverride("")), "fleet")
	assert.Equal(t, nodeLinks(t, out, "regional"), "bond0.2 up, bond0.3 up")
	assert.Assert(t, is.Contains(out["sites/regional/kustomization.yaml"], "- amf\n- node-network\n- smf\n"))
	for _, file := range changed(plain, out) {
		assert.Check(t, !strings.Contains(file, "/upf/"), "%s has changed", file)
	}
	refused(t, out.Without("nodes.yaml"), "fleet", "node-network", "prune")
}

func TestAnOverrideAttachesSitesToTheirNetworks(t *testing.T) {
	in := withNodeNetwork(t, "ran: {mtu: 9000}, internet: {master: eth2}").With("", files{"edge02.yaml": ownKind("Override", "edge02",
		"{clusters: [edge02], values: {size: 4000, node-network.nodeSelector: {nic: fast}}, networks: {ran: {cni: ipvlan}, internet: {mtu: '${size}'}}}")})
	out := settle(t, in, "fleet")
	assert.Equal(t, nodeLinks(t, out, "edge01"), "eth1 up 9000, eth1.2 up 1500, eth1.3 up 9000, eth2.600 up")
	assert.Equal(t, nodeLinks(t, out, "edge02"), "eth1 up 9000, eth2 up 4000, eth1.2 up 1500, eth1.3 up 9000, eth2.600 up 4000")
	assert.Assert(t, is.Contains(out["sites/edge02/node-network/policy.yaml"], "  nodeSelector:\n    nic: fast\n"))
	assert.Assert(t, is.Contains(out["sites/edge02/upf/user-plane/networkattachmentdefinition_upf-edge02-n3.yaml"], `"mode":"l2","mtu":9000`))
}

func TestAnInterfaceIsAbsentUntilItIsReclaimed(t *testing.T) {
	first := settle(t, withNodeNetwork(t, ""), "fleet")
	moved := settle(t, first.With("", nodeOverride("ran: {master: eth2}")), "fleet")
	assert.Equal(t, nodeLinks(t, moved, "edge01"), "eth1.2 up, eth1.3 absent, eth2.3 up, eth1.600 up")
	renamed := settle(t, moved.Replace(t, "clusters.yaml", "edge01", "harbour"), "fleet", "rename=edge01:harbour")
	assert.Equal(t, nodeLinks(t, renamed, "harbour"), nodeLinks(t, moved, "edge01"))
	assert.Equal(t, nodeLinks(t, settle(t, moved, "fleet", "reclaim=true"), "edge01"), "eth1.2 up, eth2.3 up, eth1.600 up")

	pruned := settle(t, first.Replace(t, "clusters.yaml", "edge01\n  labels:\n    tier: edge", "edge01\n  labels:\n    tier: none"), "fleet", "prune=true")
	const retired = "eth1.2 absent, eth1.3 absent, eth1.600 absent"
	assert.Equal(t, nodeLinks(t, pruned, "edge01"), retired)
	assert.Equal(t, nodeLinks(t, settle(t, pruned.Without("sites/"), "fleet"), "edge01"), retired)
	assert.Equal(t, settle(t, pruned, "fleet", "reclaim=true")["sites/edge01/node-network/policy.yaml"], "")
}

func TestFaultyNetworkSettingsAreRefused(t *testing.T) {
	in := withNodeNetwork(t, "")
	refused(t, in, "fleet output=variants", "node-network.output", "output=variants")
	refused(t, in.Replace(t, "nodes.yaml", "{values", "{packages: [upf], values"), "fleet", "Override nodes", "without packages")
	refused(t, in.Replace(t, "nodes.yaml", "nmstate", "nm"), "fleet", "Override nodes", `"nm"`, "use nmstate")
	refused(t, in.Replace(t, "nodes.yaml", "nmstate", "nmstate, node-network.nodeSelector: worker"), "fleet", "key=value")
	refused(t, withNodeNetwork(t, "rna: {mtu: 9000}"), "fleet", "Override nodes", `"rna"`, "control, internet, ran")
	refused(t, withNodeNetwork(t, "ran: {mut: 9000}"), "fleet", "Override nodes", "spec.networks.ran.mut")
	refused(t, withNodeNetwork(t, "ran: {mtu: 9}"), "fleet", "Override nodes", "spec.networks.ran.mtu")
	refused(t, withNodeNetwork(t, "ran: {cni: sriov}"), "fleet", `"sriov" is not among cluster edge01's cnis`)
	refused(t, withNodeNetwork(t, "ran: {cni: sriov}").Replace(t, "clusters.yaml", "ipvlan", "sriov"), "fleet", "set resourceName")
}
