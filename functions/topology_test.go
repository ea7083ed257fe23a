package functions_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func on(pairs ...string) string {
	var items []string
	for _, pair := range pairs {
		name, network, _ := strings.Cut(pair, "=")
		items = append(items, "{name: "+name+", networkInstanceName: "+network+"}")
	}
	return "nfInterfaces: [" + strings.Join(items, ", ") + "]"
}

func layout(instances ...string) files {
	f := files{"hub.yaml": cluster("hub", "tier: core", "region: west"), "topology.yaml": topology(instances...)}
	for _, name := range []string{"upf", "smf", "amf", "du", "cucp", "cuup"} {
		f["class-"+name+".yaml"] = class(name)
	}
	return f.With("", edge("e1")).With("", edge("e2")).With("", edge("e3"))
}

func smfAndUPFs() files {
	return layout(instance("smf", tier("core"), on("n4=core")), instance("upf", tier("edge"), on("n3=ran", "n4=core")))
}

func links(t *testing.T, f files) map[string]string {
	got := map[string]string{}
	for _, item := range f.Object(t, "tracker.yaml").Get("spec", "nfInstances").Items() {
		var names []string
		for _, c := range item.Get("connectivities").Items() {
			names = append(names, c.Get("neighborName").Text())
		}
		got[item.Get("id").Text()] = strings.Join(names, " ")
	}
	return got
}

func TestATopologyGivesItsVariants(t *testing.T) {
	nfTopology := named("nf-topology")
	variants := func(f files) []string { return mentions(f, "kind: PackageVariant") }
	t.Run("three UPFs and an SMF", func(t *testing.T) {
		out := settle(t, smfAndUPFs(), "nf-topology")
		assert.Assert(t, is.Len(variants(out), 4))
		assert.DeepEqual(t, links(t, out), map[string]string{
			"smf--hub": "upf--e1 upf--e2 upf--e3", "upf--e1": "smf--hub", "upf--e2": "smf--hub", "upf--e3": "smf--hub",
		})
	})
	t.Run("only matchExpressions", func(t *testing.T) {
		out := layout(instance("upf", "{matchExpressions: [{key: tier, operator: NotIn, values: [edge]}]}")).Must(t, nfTopology)
		assert.DeepEqual(t, variants(out), []string{"variants/hub.yaml"})
	})
	t.Run("an empty selector", func(t *testing.T) {
		out, results := layout(instance("upf", "{}")).Run(t, nfTopology)
		assert.Assert(t, !strings.Contains(results.String(), "clusterSelector"), results)
		assert.Assert(t, is.Len(variants(out), 4))
	})
	t.Run("no cluster matches", func(t *testing.T) {
		in := layout(instance("upf", tier("none")))
		out, results := in.Run(t, nfTopology)
		krmtest.Has(t, results, krm.Warning, "tier=none", "matches no cluster")
		assert.Equal(t, diff(in, out), "")
	})
	t.Run("an unknown class", func(t *testing.T) {
		refused(t, smfAndUPFs().Without("class-upf"), "nf-topology", "NFTopology core", `"upf"`, "[amf cucp cuup du smf]")
	})
	t.Run("a repeated instance", func(t *testing.T) {
		refused(t, layout(instance("upf", tier("core")), instance("upf", tier("edge"))), "nf-topology", "nfInstances[0]", "nfInstances[1]")
	})
	t.Run("two instances on one repository and package", func(t *testing.T) {
		in := smfAndUPFs()
		in["other.yaml"] = strings.Replace(topology(instance("upf", tier("edge"))), "name: core", "name: other", 1)
		refused(t, in, "nf-topology", "NFTopology core", "NFTopology other", "cluster e1")
	})
	t.Run("the legacy group", func(t *testing.T) {
		in := smfAndUPFs().Replace(t, "topology.yaml", "topology.nephio.org", "req.nephio.org").Replace(t, "topology.yaml", "nfInterfaces", "nfAttachments")
		out, results := in.Run(t, nfTopology)
		krmtest.Has(t, results, krm.Warning, "legacy")
		assert.DeepEqual(t, changed(smfAndUPFs().Must(t, nfTopology), out), []string{"topology.yaml"})
	})
	t.Run("an unusable revision", func(t *testing.T) {
		for _, revision := range []string{"''", "'${BRANCH}'", "v1/x"} {
			refused(t, smfAndUPFs().Replace(t, "class-upf.yaml", "revision: v1", "revision: "+revision), "nf-topology", "NFClass upf", "revision")
		}
	})
	t.Run("a cluster loses its label", func(t *testing.T) {
		in := smfAndUPFs().Must(t, nfTopology).Replace(t, "e2.yaml", "tier: edge", "tier: spare")
		in["mine.yaml"] = strings.Replace(in["variants/e2.yaml"], "specialize.krm/topology", "team", 1)
		in = in.Replace(t, "mine.yaml", "core-upf-e2-upf", "mine")
		refused(t, in, "nf-topology", "core-upf-e2-upf", "--prune=e2/upf")
		out := in.Must(t, nfTopology, "prune=e2/upf")
		assert.DeepEqual(t, variants(out), []string{"mine.yaml", "variants/e1.yaml", "variants/e3.yaml", "variants/hub.yaml"})
	})
	t.Run("more peers than maxNFConnections", func(t *testing.T) {
		_, results := smfAndUPFs().Replace(t, "topology.yaml", "className: smf", "className: smf, capacity: {maxNFConnections: 2}").Run(t, nfTopology)
		krmtest.Has(t, results, krm.Warning, "smf--hub has 3 peers", "maxNFConnections is 2")
	})
	t.Run("a second run keeps the status", func(t *testing.T) { // the golden cases also shuffle
		out := smfAndUPFs().Must(t, nfTopology)
		out["tracker.yaml"] += "status:\n  readyNFs: 2\n"
		assert.Equal(t, diff(out, out.Must(t, nfTopology)), "")
	})
}

func TestLinksFollowReferencePoints(t *testing.T) {
	one := "{matchLabels: {tier: core}}"
	out := layout(
		instance("amf", one, on("n2=ran", "sbi=default")), instance("upf", one, on("n3=ran", "n4=a")), instance("smf", one, on("n4=b", "n11=default")),
		instance("cucp", one, on("n2=ran", "e1=e", "f1c=f")), instance("cuup", one, on("n3=ran", "e1=e", "f1u=f")), instance("du", one, on("f1=f")),
	).Must(t, named("nf-topology"))
	assert.DeepEqual(t, links(t, out), map[string]string{
		"amf--hub": "cucp--hub smf--hub", "upf--hub": "cuup--hub", "smf--hub": "amf--hub",
		"cucp--hub": "amf--hub cuup--hub du--hub", "cuup--hub": "cucp--hub du--hub upf--hub", "du--hub": "cucp--hub cuup--hub",
	})
	scoped := smfAndUPFs().Replace(t, "e3.yaml", "west", "east").Must(t, named("nf-topology"), "scope=region")
	assert.Equal(t, links(t, scoped)["smf--hub"], "upf--e1 upf--e2")
}

func TestALongVariantNameIsCutAsPorchCutsIt(t *testing.T) {
	name := strings.Repeat("a", 30) + "-upf"
	out := layout(instance(name, tier("core"))).Must(t, named("nf-topology"))
	// The digits are from `printf %s core-$name-hub-$name | sha1sum`.
	assert.Equal(t, out.Object(t, "variants/hub.yaml").Name(), ("core-" + name + "-hub-" + name)[:54]+"-f3168112")
}

// core is an SMF that needs the UPFs of the clusters a and b.
func core() files {
	upf := func(name string) files {
		f := labIn(name).With("", files{"n3.yaml": tagged("n3", "core")})
		for file, text := range f {
			f[file] = strings.ReplaceAll(text, "upf-lab", "upf-"+name)
		}
		return f
	}
	smf := lab().Without("dnn.yaml", "n6.yaml").With("", files{"Kptfile": kptfile("smf"), "needs.yaml": dependency("upf")})
	smf["capacity.yaml"] = requirement("Capacity", "sessions", "maxSessions: 500")
	smf["upf.yaml"] = strings.Replace(smf["upf.yaml"], "upf.example.org", "smf.free5gc.io", 1) + "  parametersRefs:\n  - {name: typed, apiVersion: ref.nephio.org/v1alpha1, kind: Config}\n"
	for file, text := range smf {
		smf[file] = strings.ReplaceAll(text, "upf-lab", "smf-lab")
	}
	return files{"Kptfile": kptfile("root")}.With("smf", smf).With("a", upf("a")).With("b", upf("b"))
}

func dependency(name string) string {
	return requirement("Dependency", name, "packageName: "+name+", injectors: [{apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment}]")
}

func names(list krm.Field) string {
	var found []string
	for _, item := range list.Items() {
		found = append(found, item.Get("name").Text())
	}
	return fmt.Sprint(found)
}

func TestADependencyGetsItsPeers(t *testing.T) {
	refs := func(f files) string { return names(f.Object(t, "smf/upf.yaml").Get("spec", "parametersRefs")) }
	first := settle(t, core(), "all")
	t.Run("two UPFs", func(t *testing.T) {
		assert.Equal(t, names(first.Object(t, "smf/needs.yaml").Get("status", "injected")), "[smf-lab-upf-a smf-lab-upf-b]")
		assert.Equal(t, refs(first), "[smf-lab-upf-a smf-lab-upf-b typed]")
		assert.Assert(t, first.Object(t, "smf/nf/config_smf-lab-upf-b.yaml").Get("spec", "config").Equal(first.Object(t, "b/upf.yaml").Root().Copy()))
		assert.Assert(t, gateOf(t, first, "smf/Kptfile").True)
	})
	t.Run("no peer", func(t *testing.T) {
		gate := gateOf(t, settle(t, core().Without("a/", "b/"), "all"), "smf/Kptfile")
		assert.Assert(t, !gate.True && strings.Contains(gate.Message, `"upf" is not among the packages found [root smf]`), gate)
	})
	t.Run("a peer without addresses", func(t *testing.T) {
		out := settle(t, core().Replace(t, "b/n3.yaml", "macvlan", "ovs"), "all")
		gate := gateOf(t, out, "smf/Kptfile")
		assert.Assert(t, !gate.True && strings.Contains(gate.Message, "package upf in cluster b"), gate)
		assert.DeepEqual(t, mentions(out, "kind: Config\nmetadata"), []string{})
	})
	t.Run("a peer changes or goes", func(t *testing.T) {
		moved := settle(t, first.Replace(t, "plans/a.yaml", "10.6.0.2:", "10.6.0.66:"), "all")
		assert.Assert(t, is.Contains(moved["smf/nf/config_smf-lab-upf-a.yaml"], "10.6.0.66/24"))
		gone := settle(t, first.Without("a/"), "all")
		assert.Equal(t, refs(gone), "[smf-lab-upf-b typed]")
		assert.DeepEqual(t, mentions(gone, "upf-a"), []string{})
		assert.Equal(t, refs(settle(t, first.Without("smf/needs.yaml"), "all")), "[typed]")
	})
	t.Run("two peers share a name", func(t *testing.T) {
		in := core()
		for file, text := range in {
			in[file] = strings.ReplaceAll(text, "upf-b", "upf-a")
		}
		refused(t, in, "all", "Dependency upf", "cluster a", "cluster b", "upf-a")
	})
	t.Run("a DU with two CU-CPs", func(t *testing.T) {
		in := core().Replace(t, "smf/upf.yaml", "smf.free5gc.io", "du.openairinterface.org").
			Replace(t, "a/upf.yaml", "upf.example.org", "cucp.openairinterface.org").Replace(t, "b/upf.yaml", "upf.example.org", "cucp.openairinterface.org")
		refused(t, in, "all", "[upf-a upf-b]", "scope")
		for file, region := range map[string]string{"smf": "west", "a": "east", "b": "west"} {
			in = in.Replace(t, file+"/cluster.yaml", "labels: {}", "labels: {region: "+region+"}")
		}
		assert.Equal(t, refs(settle(t, in, "all", "scope=region")), "[smf-lab-upf-b typed]")
	})
	t.Run("a free5GC SMF's peer lacks something", func(t *testing.T) {
		refused(t, core().Without("a/n3.yaml"), "all", "upf-a", "IPv4 address on n3")
		refused(t, core().Replace(t, "a/n4.yaml", "cniType", "ipFamilyPolicy: ipv6-only, cniType"), "all", "upf-a", "IPv4 address on n4")
		refused(t, core().Without("b/dnn.yaml"), "all", "upf-b", "pool")
	})
	t.Run("mutual needs settle in one run", func(t *testing.T) {
		out := settle(t, core().With("", files{"a/needs.yaml": strings.ReplaceAll(dependency("smf"), "upf-lab", "upf-a")}), "all")
		assert.Assert(t, gateOf(t, out, "smf/Kptfile").True && gateOf(t, out, "a/Kptfile").True)
		assert.Assert(t, is.Contains(out["a/nf/config_upf-a-smf-lab.yaml"], "10.1.2.2/24"))
	})
}

func TestLinksAndProvidesNarrowAndWidenADependency(t *testing.T) {
	in := exampleFleet(t).With("", files{"far.yaml": cluster("far", "tier: far"), "other.yaml": network("other", "prefix: 10.5.0.0/16")}).
		Replace(t, "topology.yaml", "  nfInstances:\n", "  nfInstances:\n"+instance("far-upf", tier("far"))).
		Replace(t, "topology.yaml", "metadata:\n  name: upf\n", "metadata:\n  name: upf\n  annotations: {specialize.krm/provides: upf}\n")
	assert.Assert(t, is.Len(mentions(settle(t, in, "fleet"), "kind: Config\nmetadata"), 4))
	apart := in.Replace(t, "topology.yaml", "className: upf}", "className: upf, "+on("n4=other")+"}")
	assert.Assert(t, is.Len(mentions(settle(t, apart, "fleet"), "kind: Config\nmetadata"), 3))
}
