package functions_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/fleet/clone"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func class(name string) string {
	return "apiVersion: topology.nephio.org/v1alpha1\nkind: NFClass\nmetadata:\n  name: " + name +
		"\nspec:\n  packageRef: {repository: catalog, packageName: " + name + ", revision: v1}\n"
}

// instance takes its type and class from the last part of its name.
func instance(name, selector string, template ...string) string {
	kind := name[strings.LastIndexByte(name, '-')+1:]
	return fmt.Sprintf("  - name: %s\n    clusterSelector: %s\n    nfTemplate: {%s}\n",
		name, selector, strings.Join(append([]string{"nfType: " + kind, "className: " + kind}, template...), ", "))
}

func tier(name string) string { return "{matchLabels: {tier: " + name + "}}" }

func topology(instances ...string) string {
	return "apiVersion: topology.nephio.org/v1alpha1\nkind: NFTopology\nmetadata:\n  name: core\nspec:\n  nfInstances:\n" + strings.Join(instances, "")
}

func edge(name string) files {
	return files{name + ".yaml": cluster(name, "tier: edge", "region: west")}
}

func stockFleet(t *testing.T) files {
	return files{
		"Kptfile": kptfile("fleet"), "regional.yaml": cluster("regional", "tier: core"),
		"topology.yaml": docs(class("upf"), class("smf"), class("amf"),
			topology(instance("free5gc-upf", tier("edge")), instance("smf", tier("core")), instance("amf", tier("core")))),
	}.With("", edge("edge01")).With("", edge("edge02")).With("", edge("edge03")).
		With("blueprints/upf", stock(t, "free5gc/pkg-example-upf-bp")).With("blueprints/smf", stock(t, "free5gc/pkg-example-smf-bp")).
		With("blueprints/amf", stock(t, "free5gc/pkg-example-amf-bp"))
}

func withSite(t *testing.T, blueprint files, name, site string) files {
	list := blueprint.List(t)
	clone.Make(list, name, krm.NewList(""))
	assert.Assert(t, !clone.Inject(list, krmtest.Objects(t, cluster(site))).Failed())
	return krmtest.FilesOf(t, list)
}

func TestTheStockUPF(t *testing.T) {
	for _, site := range []string{"edge01", "edge-01.west"} {
		out := settle(t, withSite(t, stock(t, "free5gc/pkg-example-upf-bp"), "upf", site), "render")
		assert.Equal(t, out.Object(t, "upfdeployment.yaml").Name(), "upf-"+site)
		assert.DeepEqual(t, values(t, out, "upfdeployment.yaml"), map[string]string{
			"n3": "172.3.0.2/24 vlan 4", "n4": "172.1.0.2/24 vlan 2", "n6": "172.0.0.2/24 vlan 3", "internet": "10.0.0.0/24 10.0.1.0/24 10.0.2.0/24",
		})
		assert.Assert(t, is.Len(mentions(out, "kind: NetworkAttachmentDefinition"), 3))
		assert.Assert(t, is.Contains(out, "plans/"+site+".yaml"))
		assert.Assert(t, gateOf(t, out, "Kptfile").True)

		dual := out.Replace(t, "interface-n4.yaml", "  cniType", "  ipFamilyPolicy: dual-stack\n  cniType")
		assert.DeepEqual(t, changed(dual, settle(t, dual, "render")), []string{
			"Kptfile", "interface-n4.yaml", "ipclaim_upf-" + site + "-n4-ipv6.yaml", "plans/" + site + ".yaml",
			"upf/networkattachmentdefinition_upf-" + site + "-n4.yaml", "upfdeployment.yaml",
		})
	}
}

func TestEveryStockBlueprintWaitsForItsSite(t *testing.T) {
	for _, name := range []string{"free5gc/pkg-example-upf-bp", "free5gc/pkg-example-smf-bp", "free5gc/pkg-example-amf-bp", "oai/oai-amf", "oai/pkg-example-cucp-bp"} {
		gate := gateOf(t, settle(t, stock(t, name), "render"), "Kptfile")
		assert.Assert(t, !gate.True && strings.Contains(gate.Message, "inject the site's WorkloadCluster"), "%s: %v", name, gate)
	}
}

func TestAFleetOfTheStockFree5GCBlueprints(t *testing.T) {
	in := stockFleet(t)
	out := settle(t, in, "fleet")
	assert.DeepEqual(t, mentions(out, "specialize.krm/generated: \"true\"\ninfo"), []string{
		"sites/edge01/free5gc-upf/Kptfile", "sites/edge02/free5gc-upf/Kptfile", "sites/edge03/free5gc-upf/Kptfile",
		"sites/regional/amf/Kptfile", "sites/regional/smf/Kptfile",
	})
	for _, site := range []string{"edge01", "edge02", "edge03"} {
		peer := out.Object(t, "sites/regional/smf/free5gc-cp/config_smf-regional-upf-"+site+".yaml").Get("spec", "config")
		own := out.Object(t, "sites/"+site+"/free5gc-upf/upfdeployment.yaml").Root()
		assert.Assert(t, is.Len(nf.ReadDeployment(own).Interfaces, 3))
		assert.Assert(t, peer.Equal(own.Copy()))
	}
	assert.Equal(t, out.Object(t, "sites/regional/smf/smfdeployment.yaml").Get("spec", "parametersRefs").Len(), 3)
	for _, file := range changed(in, out) {
		assert.Assert(t, !strings.HasPrefix(file, "blueprints/"), file)
	}
}

func TestAFleetOfTheStockOAIBlueprints(t *testing.T) {
	in := files{
		"Kptfile": kptfile("fleet"), "cluster.yaml": cluster("regional", "tier: core"),
		"topology.yaml": docs(class("amf"), class("cucp"), topology(instance("oai-amf", tier("core")), instance("cucp", tier("core")))),
	}.With("blueprints/amf", stock(t, "oai/oai-amf")).With("blueprints/cucp", stock(t, "oai/pkg-example-cucp-bp"))
	out := settle(t, in, "fleet")
	assert.Equal(t, values(t, out, "sites/regional/cucp/cucpdeployment.yaml")["n2"], "172.2.0.2/24 vlan 4")
	assert.Assert(t, is.Contains(out["sites/regional/cucp/cucp/config_cucp-regional-amf-regional.yaml"], "address: 172.2.0.3/24"))
	assert.Assert(t, is.Contains(out["sites/regional/namespaces.yaml"], "name: oai-core"))
}

func upfOf(t krmtest.T, f files, site string) map[string]string {
	t.Helper()
	return values(t, f, "sites/"+site+"/upf/upf.yaml")
}

func TestSitesComeAndGo(t *testing.T) {
	first := settle(t, exampleFleet(t), "fleet")
	added := settle(t, first.With("", edge("aaa")), "fleet")
	assert.Equal(t, upfOf(t, added, "aaa")["n3"], "10.3.3.2/24 vlan 3")
	var old []string
	for _, file := range changed(first, added) {
		if !strings.Contains(file, "aaa") {
			old = append(old, file)
		}
	}
	assert.DeepEqual(t, old, []string{"sites/regional/smf/kustomization.yaml", "sites/regional/smf/smf.yaml", "tracker.yaml"})

	refused(t, added.Without("aaa.yaml"), "fleet", "sites/aaa/upf", "prune=aaa")
	removed := settle(t, added.Without("aaa.yaml"), "fleet", "prune=true")
	assert.DeepEqual(t, changed(first, removed), []string{"plans/aaa.yaml", "sites/aaa/kustomization.yaml"})
	assert.Equal(t, diff(added, settle(t, removed.With("", edge("aaa")), "fleet")), "")
	assert.Equal(t, diff(first, settle(t, removed, "fleet", "reclaim=true")), "")

	renamed := settle(t, added.Without("aaa.yaml").With("", edge("zzz")), "fleet", "rename=aaa:zzz")
	assert.DeepEqual(t, upfOf(t, renamed, "zzz"), upfOf(t, added, "aaa"))
	assert.DeepEqual(t, mentions(renamed, "aaa"), []string{})
}

func TestAnInstanceIsRenamed(t *testing.T) {
	first := settle(t, exampleFleet(t), "fleet")
	out := settle(t, first.Replace(t, "topology.yaml", "- name: smf", "- name: sessions"), "fleet", "rename=smf:sessions")
	assert.DeepEqual(t, values(t, out, "sites/regional/sessions/smf.yaml"), values(t, first, "sites/regional/smf/smf.yaml"))
	refused(t, first, "fleet rename=smf:sessions", "still has a package smf")
	refused(t, first, "fleet rename=nobody:else", "rename=nobody:else", "correct the name")
}

func TestBadFleetsAreRefused(t *testing.T) {
	first := settle(t, exampleFleet(t).With("", edge("edge04")), "fleet", "scope=region")
	for name, c := range map[string]struct {
		in    files
		parts []string
	}{
		"a mistyped key":          {first.Replace(t, "edge04.yaml", "masterInterface", "masterInterfaec"), []string{"edge04.yaml", "masterInterfaec", "write masterInterface"}},
		"a mistyped cluster name": {first.Replace(t, "edge04.yaml", "clusterName: edge04", "clusterName: egde04"), []string{"is now egde04", "rename=edge04:egde04"}},
		"two master interfaces":   {first.Replace(t, "edge04.yaml", "eth1", "eth1 eth2"), []string{"edge04.yaml", `"eth1 eth2"`}},
		"a mistyped label":        {first.Replace(t, "edge04.yaml", "tier: edge", "tier: egde"), []string{"sites/edge04/upf", "prune=edge04"}},
		"a mistyped region":       {first.Replace(t, "edge04.yaml", "west", "wset"), []string{"region=wset", "smf--regional"}},
		"no region":               {first.Replace(t, "edge04.yaml", "region:", "regoin:"), []string{"WorkloadCluster edge04", "has no region"}},
		"a missing blueprint":     {first.Without("blueprints/amf/"), []string{"NFTopology core", "blueprints/amf", "[smf upf]"}},
		"a missing plan":          {first.Without("plans/edge02"), []string{"sites/edge02/upf", "no plan", "reallocate=edge02"}},
		"a full network":          {first.With("", edge("edge05")).Replace(t, "networks.yaml", "10.6.0.0/16", "10.6.0.0/22"), []string{`"internet" is full`, "edge05"}},
		"a shrunken network":      {first.Replace(t, "networks.yaml", "10.6.0.0/16", "10.6.0.0/23"), []string{"plans/edge03.yaml", "10.6.0.0/23"}},
		"a peer under no name":    {first.Replace(t, "blueprints/smf/requirements.yaml", "packageName: upf", "packageName: user"), []string{`"user"`, "[amf smf upf]"}},
		"an unknown interface":    {first.Replace(t, "topology.yaml", "className: upf", "className: upf\n      nfInterfaces: [{name: n33, networkInstanceName: ran}]"), []string{"n33", "[n3 n4 n6]"}},
		"a cluster twice":         {first.With("", files{"again.yaml": first["edge04.yaml"]}), []string{"again.yaml", "edge04.yaml"}},
		"a name that is a path":   {first.With("", files{"x.yaml": cluster("../../x", "tier: edge")}), []string{"not a usable name"}},
		"one object from two":     {first.With("blueprints", files{"amf/c.yaml": configMap, "smf/c.yaml": configMap}), []string{"sites/regional/amf/c.yaml", "sites/regional/smf/c.yaml"}},
		"someone's kustomization": {first.Replace(t, "sites/edge01/kustomization.yaml", "specialize.krm/generated", "mine"), []string{"sites/edge01/kustomization.yaml", "move it"}},
	} {
		t.Run(name, func(t *testing.T) { refused(t, c.in, "fleet scope=region", c.parts...) })
	}
	refused(t, first, "fleet scope=region maxPeers=3", "Dependency upf", "4 peers", "scope")
	refused(t, first.Must(t, named("adopt")), "fleet scope=region output=variants", "/Kptfile", "output=variants", "prune=true")
	assert.Equal(t, diff(first, settle(t, first.Without("plans/edge02"), "fleet", "scope=region", "reallocate=edge02")), "")
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared, namespace: control-plane}\n"

func TestTwoBranchesThatEachAddASite(t *testing.T) {
	base := settle(t, exampleFleet(t), "fleet")
	left, right := settle(t, base.With("", edge("left")), "fleet"), settle(t, base.With("", edge("right")), "fleet")
	merged := left.With("", right)
	refused(t, merged, "fleet", "plans/left.yaml", "plans/right.yaml", "10.3.3.0/24", "reallocate=right")
	refused(t, merged, "audit", "duplicate", "cluster left", "cluster right")
	for _, moved := range []string{"left", "right"} {
		stays := map[string]string{"left": "right", "right": "left"}[moved]
		out := settle(t, merged, "fleet", "reallocate="+moved)
		assert.DeepEqual(t, upfOf(t, out, stays), upfOf(t, merged, stays))
		assert.Equal(t, upfOf(t, out, moved)["n3"], "10.3.4.2/24 vlan 3")
	}
}

func TestAPackageThatNephioRenderedStandsInAndHandsOver(t *testing.T) {
	byNephio := settle(t, withSite(t, stock(t, "free5gc/pkg-example-upf-bp"), "free5gc-upf", "edge02"), "render").Without("plans/")
	for name, text := range byNephio {
		byNephio[name] = strings.NewReplacer(".0.2/24", ".7.254/24", ".0.1\"", ".7.1\"", ".0.1\n", ".7.1\n", "10.0.0.0/24", "10.9.0.0/24",
			"vlanID: 4", "vlanID: 6", "eth1.4", "eth1.6", "    specialize.krm/plan-root: \"true\"\n", "").Replace(text)
	}
	held := values(t, byNephio, "upfdeployment.yaml")
	assert.Equal(t, held["n3"], "172.3.7.254/24 vlan 6")

	in := stockFleet(t).With("legacy/edge02", byNephio)
	out := settle(t, in, "fleet")
	assert.DeepEqual(t, mentions(out, "sites/edge02"), []string{})
	for _, file := range changed(in, out) {
		assert.Assert(t, !strings.HasPrefix(file, "legacy/"), file)
	}
	assert.Assert(t, is.Contains(out["sites/regional/smf/free5gc-cp/config_smf-regional-upf-edge02.yaml"], "172.3.7.254/24"))

	handed := settle(t, out.Without("legacy/"), "fleet")
	assert.DeepEqual(t, values(t, handed, "sites/edge02/free5gc-upf/upfdeployment.yaml"), held)
	assert.Equal(t, handed["plans/edge02.yaml"], out["plans/edge02.yaml"])
}

func TestAnInstanceShapesItsPackage(t *testing.T) {
	in := exampleFleet(t).With("", files{"transit.yaml": network("transit", "prefix: 10.9.0.0/16", role("100.128.0.0/10", "pool"))}).
		Replace(t, "topology.yaml", "className: upf", "className: upf\n      nfInterfaces: [{name: n6, networkInstanceName: transit}]")
	out := settle(t, in, "fleet")
	got := upfOf(t, out, "edge01")
	assert.Assert(t, within("10.9.0.0/16", got["n6"]) && within("100.128.0.0/10", got["internet"]), got)
	assert.Assert(t, is.Contains(out["sites/edge01/upf/upf.yaml"], "maxDownlinkThroughput: 10G\n    maxUplinkThroughput: 2G"))
}

func TestACanaryRevisionIsPreferred(t *testing.T) {
	in := exampleFleet(t)
	canary := files{}
	for name, text := range in {
		if rest, ok := strings.CutPrefix(name, "blueprints/amf/"); ok {
			canary[rest] = strings.ReplaceAll(text, "maxSubscribers: 200", "maxSubscribers: 999")
		}
	}
	assert.Assert(t, is.Contains(settle(t, in.With("blueprints/amf@v1", canary), "fleet")["sites/regional/amf/amf.yaml"], "999"))
	assert.Assert(t, is.Contains(settle(t, in.With("blueprints/amf@v2", canary), "fleet")["sites/regional/amf/amf.yaml"], "200"))
}

func TestOtherFunctionsLeaveAFinishedFleetAlone(t *testing.T) {
	packages := settle(t, exampleFleet(t), "fleet")
	variants := settle(t, exampleFleet(t).Must(t, named("adopt"), "exec=true"), "fleet", "output=variants")
	for _, name := range []string{"all", "render", "audit"} {
		assert.Equal(t, diff(packages, packages.Must(t, named(name))), "", name)
		assert.Equal(t, diff(variants, variants.Must(t, named(name))), "", name)
	}
}

// TestFleetIsItsChain holds fleet, which renders each site alone with its slice, against the functions that it stands for.
func TestFleetIsItsChain(t *testing.T) {
	in := exampleFleet(t)
	fleet := settle(t, in, "fleet")
	chain := settle(t, in.Must(t, named("nf-topology")).Must(t, named("expand")), "render")
	compared := 0
	for name, text := range fleet {
		if strings.HasPrefix(name, "plans/") || strings.Contains(text, "nephio.org/v1alpha1") && strings.HasPrefix(name, "sites/") {
			assert.Equal(t, chain[name], text, name)
			compared++
		}
	}
	assert.Equal(t, compared, 23)
}

func TestVariantsCarryTheirSlicesDigest(t *testing.T) {
	refused(t, exampleFleet(t), "fleet output=variants", "blueprints/upf", "adopt")
	first := settle(t, exampleFleet(t).Must(t, named("adopt")), "fleet", "output=variants")
	objects := krmtest.Objects(t, first["variants/edge01.yaml"])
	assert.Equal(t, fmt.Sprint(objects), "[SitePlan edge01-upf PackageVariant core-upf-edge01-upf]")
	assert.Assert(t, !objects[0].IsLocalConfig())
	assert.DeepEqual(t, mentions(first, "sites/"), []string{})

	pinned := first.Replace(t, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.40:").Replace(t, "variants/edge01.yaml", "  injectors:", "  # by hand\n  deletionPolicy: orphan\n  injectors:")
	refused(t, pinned, "audit", "SitePlan edge01-upf", "10.4.0.2", "10.4.0.40")
	out := settle(t, pinned, "fleet", "output=variants")
	assert.DeepEqual(t, changed(pinned, out), []string{"plans/edge01.yaml", "variants/edge01.yaml", "variants/regional.yaml"})
	digest := func(f files) string {
		return krmtest.Objects(t, f["variants/edge01.yaml"])[1].Get("spec", "packageContext", "data", "slice-digest").Text()
	}
	assert.Assert(t, digest(first) != digest(out))
	assert.Assert(t, is.Contains(out["variants/edge01.yaml"], "  # by hand\n  deletionPolicy: orphan\n"))
	refused(t, out.Replace(t, "clusters.yaml", "tier: core", "tier: cor"), "fleet output=variants", "regional/smf", "prune=regional")
}

func TestAuditFindsAPackageThatDisagrees(t *testing.T) {
	first := settle(t, exampleFleet(t), "fleet")
	refused(t, first.Replace(t, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.40:"), "audit", "upf-edge01", "10.4.0.2", "plans/edge01.yaml", "10.4.0.40")
	refused(t, first.Replace(t, "plans/edge01.yaml", `"600"`, `"601"`), "audit", "VLAN 600", "VLAN 601")
	refused(t, first.Replace(t, "sites/edge01/upf/upf.yaml", "10.4.0.2/", "10.4.0.3/"), "audit", "NetworkAttachmentDefinition", "10.4.0.2", "10.4.0.3")
	refused(t, first.Replace(t, "sites/edge02/upf/upf.yaml", "100.65.0.0/20", "100.64.8.0/24"), "audit", "a pool overlaps", "upf-edge01", "upf-edge02")
	refused(t, first.Replace(t, "sites/edge01/upf/user-plane/networkattachmentdefinition_upf-edge01-n4.yaml", `"gateway":"10.4.0.1"`, `"gateway":"10.4.0.9"`),
		"audit", "gateway 10.4.0.9", "10.4.0.1 on n4")
	refused(t, first.Replace(t, "sites/regional/smf/control-plane/config_smf-regional-upf-edge01.yaml", "10.4.0.2/", "10.4.0.3/"),
		"audit", "smf-regional-upf-edge01", "10.4.0.3/24 on n4", "sites/edge01/upf/upf.yaml")
	refused(t, first.Without("plans/edge01"), "audit", "cluster edge01", "no plan")
}

func TestASiteSettingReachesOneSiteAndNeverFlipsADeployedSet(t *testing.T) {
	const set, annotation = "/serve/set.yaml", "  annotations: {mnnvl.specialize.krm/enabled: 'true', mnnvl.specialize.krm/dialect: auto}\n  labels"
	in := files{
		"Kptfile": kptfile("fleet"), "topology.yaml": docs(class("serve"), topology(instance("serve", tier("edge")))),
		"blueprints/serve/Kptfile": kptfile("serve") + "pipeline:\n  mutators:\n  - exec: specialize mnnvl\n",
		"blueprints" + set: "apiVersion: grove.io/v1alpha1\nkind: PodCliqueSet\nmetadata:\n  name: llm\n  namespace: ml\nspec:\n  template:\n    cliques:\n" +
			"    - name: worker\n      spec: {podSpec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8}}}]}}\n",
	}.With("", edge("racks")).With("", edge("plain")).Replace(t, "racks.yaml", "  labels", annotation)
	first := settle(t, in, "fleet")
	assert.DeepEqual(t, mentions(first, "grove.io/auto-mnnvl: enabled"), []string{"sites/racks" + set})

	later := first.Replace(t, "plain.yaml", "  labels", annotation)
	assert.Equal(t, settle(t, later, "fleet")["sites/plain"+set], first["sites/plain"+set])
	refused(t, first.Replace(t, "racks.yaml", "'true'", "'false'"), "fleet", "sites/racks"+set, "recreate")
	recreated := settle(t, later.Replace(t, "plain.yaml", "dialect: auto", "dialect: auto, mnnvl.specialize.krm/recreate: llm"), "fleet")
	assert.Equal(t, recreated["sites/plain"+set], first["sites/racks"+set])

	_, results := in.Replace(t, "racks.yaml", "mnnvl.specialize.krm/enabled", "mnvl.specialize.krm/enabled").Run(t, named("fleet"))
	krmtest.Has(t, results, krm.Error, "mnvl.specialize.krm/enabled", "spelling")
}

func TestAFaultOfABlueprintIsReportedOnceInItsOwnFile(t *testing.T) {
	_, results := exampleFleet(t).Replace(t, "blueprints/upf/requirements.yaml", "name: ran", "name: rain").Run(t, named("fleet"))
	assert.Assert(t, is.Len(results, 1))
	assert.Equal(t, results[0].File, "blueprints/upf/requirements.yaml")
	krmtest.Has(t, results, krm.Error, "blueprints/upf/requirements.yaml, for edge01/upf, edge02/upf, edge03/upf: Interface n3", `"rain"`)
}
