package functions_test

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/fleet/clone"
	"github.com/specialize/specialize/internal/krmtest"
)

func TestAReservationOrAPinThatWouldHaveNoEffectIsRefused(t *testing.T) {
	for want, p := range map[string][2]string{
		"write control for the network": {"reserved", "  networks: {ran: {subnets: {10.4.0.0/24: {reserved: true}}}}"},
		"a NumberPool that the fleet":   {"reserved", `  numbers: {cell-id: {"1": {reserved: true}}}`},
		"write reserved":                {"reservd", `  vlans: {"2": {reserved: true}}`},
		"knows no network rna":          {"edge01", `  vlans: {"30": {network: rna}}`},
		"upf/n3 is in network ran":      {"edge01", "  networks: {control: {subnets: {10.4.7.0/24: {leases: {10.4.7.9: {holder: upf/n3}}}}}}"},
	} {
		refused(t, exampleFleet(t).With("", files{"plans/typed.yaml": plan(p[0], p[1]+"\n")}), "fleet", want)
	}
}

func TestAnOverlapWithARetiredSubnetOffersToReclaimIt(t *testing.T) {
	first := settle(t, exampleFleet(t), "fleet")
	merged := first.With("", files{"plans/gone.yaml": plan("gone", "  networks: {ran: {subnets: {10.3.0.0/24: {leases: {10.3.0.2: {holder: upf/n3, retired: true}}}}}}\n")})
	refused(t, merged, "fleet", "--reclaim=gone, which moves nothing")
	assert.Equal(t, diff(first, settle(t, merged, "fleet", "reclaim=gone")), "")
}

func TestAPoolBehindIPVlanNeedsNAT(t *testing.T) {
	in := lab().Replace(t, "n6.yaml", "macvlan", "ipvlan")
	refused(t, in, "all", "Interface n6", "nothing reaches the pool")
	settle(t, in.Replace(t, "dnn.yaml", "prefixLength: 24", "prefixLength: 24, nat: true"), "all")
	settle(t, in.Replace(t, "cluster.yaml", "  labels:", "  annotations: {nad.specialize.krm/nat: \"true\"}\n  labels:"), "all")
}

func TestAMastersMTUIsNeverLowered(t *testing.T) {
	out := settle(t, withNodeNetwork(t, "ran: {mtu: 9000}"), "fleet")
	out = settle(t, out.With("", nodeOverride("")), "fleet")
	out = settle(t, out.With("", nodeOverride("ran: {mtu: 1600}")), "fleet")
	assert.Equal(t, nodeLinks(t, out, "edge01"), "eth1 up 9000, eth1.2 up 1500, eth1.3 up 1600, eth1.600 up 1500")
}

// claimOnly is a package that copies the answer of its one claim into a ConfigMap.
func claimOnly() files {
	return lab().Without("upf.yaml", "n4.yaml", "n6.yaml", "dnn.yaml").With("", files{
		"Kptfile":    kptfile("lb") + "pipeline: {mutators: [{exec: specialize all}, {exec: specialize apply-replacements, configPath: copy.yaml}]}\n",
		"claim.yaml": ipClaim("vips", "kind: pool, createPrefix: true, prefixLength: 28"),
		"vips.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: vips}, data: {pool: none}}\n",
		"copy.yaml": `{apiVersion: fn.kpt.dev/v1alpha1, kind: ApplyReplacements, metadata: {name: copy}, replacements: [
  {source: {kind: IPClaim, fieldPath: status.prefix}, targets: [{select: {name: vips, kind: ConfigMap}, fieldPaths: [data.pool]}]}]}`,
	})
}

func TestAClaimAloneNeedsNoCNIAndNoMaster(t *testing.T) {
	in := claimOnly().Replace(t, "cluster.yaml", "  cnis: [macvlan, ipvlan, sriov, vlan, bridge]\n  masterInterface: eth1\n", "")
	assert.Assert(t, is.Contains(settle(t, in, "render")["vips.yaml"], "100.64.0.0/28"))
}

func TestAnUnansweredClaimIsReportedByItsCause(t *testing.T) {
	results := resultsOf(t, claimOnly().Replace(t, "cluster.yaml", "clusterName: lab", "clusterName: example"), "render")
	assert.Equal(t, len(results), 1, results.String())
	assert.Assert(t, is.Regexp("IPClaim vips: has no answer.* is still the placeholder", results.String()))
}

func TestARequirementWithoutAnOwnerIsNotReady(t *testing.T) {
	const owner = "workload.nephio.org/v1alpha1.NFDeployment.upf-lab"
	out := settle(t, lab().Replace(t, "n4.yaml", "    specializer.nephio.org/owner: "+owner+"\n", ""), "all")
	assert.Assert(t, is.Contains(gateOf(t, out, "Kptfile").Message, "set it to "+owner))
}

func TestAnInjectedNetworkBringsItsAnnotationsToACopy(t *testing.T) {
	list := lab().List(t)
	sources := files{"core.yaml": annotated(network("core", "prefix: 10.1.0.0/16"), "subnet-length", "29")}
	assert.Equal(t, clone.Inject(list, sources.List(t).Items()).String(), "")
	assert.Equal(t, values(t, settle(t, krmtest.FilesOf(t, list), "all"), "upf.yaml")["n4"], "10.1.0.2/29 vlan 2")
}
