package functions_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

// These are the mistakes that leave a valid input, and so would pass without a word.

func TestAMistypedTypeOrKeyIsRefused(t *testing.T) {
	for _, c := range []struct{ file, from, to, want string }{
		{"clusters.yaml", "kind: WorkloadCluster", "kind: workloadcluster", "write WorkloadCluster"},
		{"clusters.yaml", "kind: WorkloadCluster", "kind: ＷorkloadCluster.", "write WorkloadCluster"},
		{"networks.yaml", "infra.nephio.org/v1alpha1", "infra.nephio.org", "write infra.nephio.org/v1alpha1"},
		{"networks.yaml", "infra.nephio.org", "infra.nephio.io", "write infra.nephio.org/v1alpha1"},
		{"networks.yaml", "routingTables", "routingtables", "write routingTables"},
		{"networks.yaml", "prefixes", "prefixs", "write prefixes"},
		{"networks.yaml", "specialize.krm/vlan", "specialize.krm/vlan-id", "write specialize.krm/vlan"},
		{"plans/edge01.yaml", "kind: SitePlan", "kind: Siteplan", "write SitePlan"},
		{"blueprints/upf/requirements.yaml", "kind: Interface", "kind: Interfaces", "write Interface"},
		{"blueprints/upf/requirements.yaml", "req.nephio.org", "req.nephoo.org", "write req.nephio.org/v1alpha1"},
	} {
		refused(t, exampleFleet(t).Must(t, named("fleet")).Replace(t, c.file, c.from, c.to), "fleet", c.file, c.want)
	}
	refused(t, lab().Replace(t, "n4.yaml", "kind: Interface", "kind: Intreface"), "all", "n4.yaml", "write Interface")
	settle(t, lab().With("", files{"old.yaml": "apiVersion: workload.nephio.org/v1alpha1\nkind: UPFDeployment\nmetadata: {name: old}\n"}), "all")
}

func TestASlipInAPlanIsReported(t *testing.T) {
	const plan = "plans/edge01.yaml"
	first := settle(t, exampleFleet(t), "fleet")
	reserve := func(network string) files {
		return first.Replace(t, plan, "  networks:\n", "  networks:\n    "+network+": {subnets: {10.6.9.0/24: {reserved: true}}}\n")
	}
	refused(t, reserve("intenret"), "fleet", plan, "spec.networks.intenret", "write internet")
	refused(t, reserve("elsewhere"), "fleet", plan, "spec.networks.elsewhere", "guards nothing")
	refused(t, first.Replace(t, plan, "10.4.0.2: {holder: upf/n4}", "10.4.0.50: {holder: ufp/n4}"), "fleet", "10.4.0.50", "ufp/n4", "upf/n4 gets a new entry")
	warned(t, first.Replace(t, plan, "    ran:", "    rna:"), "fleet", "spec.networks.rna", "upf/n3 is in network ran")
	warned(t, first.Replace(t, plan, "{network: ran}", "{network: rna}"), "fleet", "spec.vlans", "no network rna", "network ran")
	refused(t, settle(t, lab(), "all").Replace(t, "plans/lab.yaml", "cluster: lab", "cluster: lob"), "all", "spec.cluster", "leaves cluster lab without a plan")
}

func TestARootNetworkThatMissesItsCopyIsReported(t *testing.T) {
	refused(t, stockFleet(t).With("", files{"ran.yaml": network("vpc-rna", "prefix: 10.3.0.0/16")}), "fleet", "ran.yaml", "vpc-rna", "ask for vpc-ran")
	warned(t, stockFleet(t).With("", files{"ran.yaml": network("radio", "prefix: 10.3.0.0/16")}), "fleet", "ran.yaml", "unused: radio", "network vpc-ran")
}

func TestAFleetSaysWhatItLeavesOut(t *testing.T) {
	in := exampleFleet(t)
	warned(t, in.With("", files{"new.yaml": cluster("new", "tier: egde")}), "fleet", "no instance selects the WorkloadCluster new")
	refused(t, in.With("", files{"set.yaml": "apiVersion: config.porch.kpt.dev/v1alpha2\nkind: PackageVariantSet\nmetadata: {name: upfs}\n"}),
		"fleet", "PackageVariantSet upfs", "spec.targets is empty")

	scoped := settle(t, in, "fleet", "scope=region")
	assert.Equal(t, diff(scoped, settle(t, scoped, "fleet")), "")
	assert.Equal(t, diff(settle(t, in, "fleet"), settle(t, scoped, "fleet", "scope=")), "")

	canary := in.With("", files{"new.yaml": cluster("new", "tier: canary")}).
		Replace(t, "topology.yaml", "  nfInstances:\n", "  nfInstances:\n"+instance("canary-upf", tier("canary")))
	refused(t, canary, "fleet", "Dependency upf", "canary-upf--new", "specialize.krm/provides: upf")

	// A linked function from another blueprint may be left out on purpose.
	other := canary.Replace(t, "topology.yaml", instance("canary-upf", tier("canary")),
		"  - {name: gw, clusterSelector: {matchLabels: {tier: canary}}, nfTemplate: {nfType: upf, className: gw}}\n")
	other["class.yaml"] = "{apiVersion: topology.nephio.org/v1alpha1, kind: NFClass, metadata: {name: gw}, spec: {packageRef: {repository: blueprints, packageName: gw, revision: v1}}}\n"
	for name, text := range canary {
		if file, isUPF := strings.CutPrefix(name, "blueprints/upf/"); isUPF {
			other["blueprints/gw/"+file] = text
		}
	}
	warned(t, other, "fleet", "Dependency upf", "gw--new")

	_, results := in.Run(t, named("fleet"))
	assert.Assert(t, is.Len(results, 1), "a sound fleet gets only its summary")
}

func TestAVariantForOneClusterWithAnothersFactsIsRefused(t *testing.T) {
	const variant = `apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata: {name: extra}
spec:
  upstream: {repo: blueprints, package: amf, workspaceName: v1}
  downstream: {repo: edge01, package: amf}
  injectors: [{name: edge02}]
`
	refused(t, exampleFleet(t).With("", files{"extra.yaml": variant}), "fleet", "PackageVariant extra", "WorkloadCluster edge02", "cluster edge01")
}

func TestACopyThatStandsInForNothingIsReported(t *testing.T) {
	kept := withSite(t, stock(t, "free5gc/pkg-example-upf-bp"), "old-upf", "edge02")
	warned(t, stockFleet(t).With("legacy/edge02", kept), "fleet", "upf-edge02", "legacy/edge02", "free5gc-upf and old-upf one name")
}

func TestARenamedClusterLeavesNoPartOfItsName(t *testing.T) {
	for _, names := range [][2]string{{"edge-01", "edge-02"}, {"edge-01", "edge"}, {"edge", "edge-01"}, {"edge-01", "harbour"}} {
		from, to := names[0], names[1]
		first := settle(t, withSite(t, stock(t, "free5gc/pkg-example-upf-bp"), "upf", from), "render")
		renamed := first.Replace(t, "workload-cluster.yaml", "clusterName: "+from, "clusterName: "+to)
		for range 2 { // a rename that is done already changes nothing
			renamed = settle(t, renamed, "render", "rename="+from+":"+to)
			assert.Equal(t, renamed.Object(t, "upfdeployment.yaml").Name(), "upf-"+to)
			assert.DeepEqual(t, values(t, renamed, "upfdeployment.yaml"), values(t, first, "upfdeployment.yaml"))
		}
	}

	fleet := settle(t, exampleFleet(t), "fleet")
	out := settle(t, fleet.Replace(t, "clusters.yaml", "clusterName: edge01", "clusterName: harbour"), "fleet", "rename=edge01:harbour")
	assert.DeepEqual(t, upfOf(t, out, "edge01"), upfOf(t, fleet, "edge01"))
}
