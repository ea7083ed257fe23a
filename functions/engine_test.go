package functions_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/view/overview"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func withSteps(f files, list string, steps ...string) files {
	return f.With("", files{"Kptfile": f["Kptfile"] + "pipeline:\n  " + list + ":\n  - " + strings.Join(steps, "\n  - ") + "\n"})
}

func TestEveryPoolFollowsTheInterfacesOfItsNetwork(t *testing.T) {
	in := lab().With("", files{
		"cluster.yaml": strings.Replace(cluster("lab"), "labels: {}", "annotations: {interface.specialize.krm/networks: 'n6=transit,n6b=transit'}", 1),
		"transit.yaml": network("transit", "prefix: 10.9.0.0/16", role("100.128.0.0/10", "pool")),
		"n6b.yaml":     tagged("n6b", "web"),
		"more.yaml":    requirement("DataNetwork", "more", "networkInstance: {name: web}, pools: [{name: a, prefixLength: 24}]"),
	})
	out := settle(t, in, "all")
	got := values(t, out, "upf.yaml")
	assert.Assert(t, within("100.128.0.0/10", got["web"]) && within("100.128.0.0/10", got["more"]), got)

	stranded := lab().Without("n6.yaml").Must(t, named("all"))
	refused(t, stranded, "audit", "in network web, where the function has no interface")
}

func TestAnInstancesNetworksAndAClustersMergeByInterface(t *testing.T) {
	in := exampleFleet(t).With("", files{"more.yaml": docs(network("transit", "prefix: 10.9.0.0/16", role("100.128.0.0/10", "pool")), network("lab", "prefix: 10.8.0.0/16"))}).
		Replace(t, "topology.yaml", "      className: upf\n", "      className: upf\n      nfInterfaces: [{name: n6, networkInstanceName: transit}]\n").
		Replace(t, "clusters.yaml", "  name: edge01\n", "  name: edge01\n  annotations: {interface.specialize.krm/networks: n4=lab}\n")
	out := settle(t, in, "fleet")
	got := values(t, out, "sites/edge01/upf/upf.yaml")
	assert.Assert(t, within("10.9.0.0/16", got["n6"]) && within("10.8.0.0/16", got["n4"]), got)
	assert.Assert(t, !strings.Contains(out["tracker.yaml"], "neighborName: upf--edge01"), "edge01 has left the SMF's network")
	assert.Assert(t, strings.Contains(out["tracker.yaml"], "neighborName: upf--edge02"))
}

func TestFleetAndRenderRenameAHandKeptSiteAlike(t *testing.T) {
	site := exampleFleet(t).Without("topology.yaml", "clusters.yaml", "blueprints/")
	for name, text := range exampleFleet(t) {
		if file, ok := strings.CutPrefix(name, "blueprints/upf/"); ok {
			site["kept/upf/"+file] = text
		}
	}
	site["kept/upf/site.yaml"] = strings.Replace(cluster("edge-01"), "labels: {}", "annotations: {config.kubernetes.io/local-config: 'true'}", 1)
	renamed := settle(t, site, "render").Replace(t, "kept/upf/site.yaml", "edge-01", "harbour")
	byRender := settle(t, renamed, "render", "rename=edge-01:harbour")
	assert.Equal(t, byRender.Object(t, "kept/upf/upf.yaml").Name(), "upf-harbour")
	assert.Equal(t, diff(byRender, settle(t, renamed, "fleet", "rename=edge-01:harbour")), "")
}

func TestRenderRenamesASiteThatHasOnlyVLANs(t *testing.T) {
	in := withSteps(files{"Kptfile": kptfile("switch"), "cluster.yaml": cluster("old"), "claim.yaml": vlanClaim("storage", "")}, "mutators", "exec: specialize all")
	out := settle(t, settle(t, in, "render").Replace(t, "cluster.yaml", "old", "new"), "render", "rename=old:new")
	assert.Assert(t, out["plans/new.yaml"] != "" && out["plans/old.yaml"] == "")
}

func TestAllLeasesNothingForAnInterfaceThatItsStepExcludes(t *testing.T) {
	out := withSteps(lab(), "mutators", "{exec: specialize all, exclude: [{kind: Interface, name: n4}]}").Must(t, named("render"))
	assert.Assert(t, strings.Contains(out["plans/lab.yaml"], "upf/n6") && !strings.Contains(out["plans/lab.yaml"], "upf/n4"))

	fleet := exampleFleet(t).Replace(t, "blueprints/upf/Kptfile", "exec: specialize all", "{exec: specialize all, exclude: [{kind: Interface, name: n3}]}")
	refused(t, fleet, "fleet", "the peer upf-edge01 has no IPv4 address on n3")
}

func TestPeersDoNotWaitForAnInterfaceThatIsExcluded(t *testing.T) {
	in := exampleFleet(t).Replace(t, "blueprints/upf/Kptfile", "exec: specialize all", "{exec: specialize all, exclude: [{kind: Interface, name: n9}]}")
	n3, _, _ := strings.Cut(in["blueprints/upf/requirements.yaml"], "---\n")
	in["blueprints/upf/n9.yaml"] = strings.ReplaceAll(n3, "n3", "n9")
	const peer = "sites/regional/smf/control-plane/config_smf-regional-upf-edge01.yaml"
	want := settle(t, exampleFleet(t), "fleet")[peer]
	assert.Assert(t, want != "")
	assert.Equal(t, settle(t, in, "fleet")[peer], want)
}

func TestAnAddOnWhoseStepForAllSelectsNothingIsStillDeployed(t *testing.T) {
	in := wholeExample(t)
	in["blueprints/log-agent/Kptfile"] += "pipeline:\n  mutators:\n  - {exec: specialize all, selectors: [{kind: Interface}]}\n"
	const agent = "sites/edge01/log-agent/agent.yaml"
	assert.Assert(t, strings.Contains(settle(t, in, "fleet")[agent], "image: mirror.west.example/"))
}

func TestLinksFollowAPatchOfAnInterface(t *testing.T) {
	running := settle(t, exampleFleet(t).With("", files{"lab.yaml": network("lab", "prefix: 10.8.0.0/16")}), "fleet")
	for name, patch := range map[string]string{
		"moved by operations": `{target: {kind: Interface, name: n4}, patch: '[{op: replace, path: /spec/networkInstance/name, value: lab}]'}`,
		"moved by a merge":    `{patch: '{apiVersion: req.nephio.org/v1alpha1, kind: Interface, metadata: {name: n4}, spec: {networkInstance: {name: lab}}}'}`,
		"dropped":             `{target: {kind: Interface, name: n4}, patch: '$patch: delete'}`,
	} {
		t.Run(name, func(t *testing.T) {
			in := running.With("", files{"move.yaml": overrideOf("move", "clusters: [edge01]\npackages: [upf]\npatches: ["+patch+"]")})
			refused(t, in, "fleet", "gives upf--edge01 no network in common with smf--regional")
			out := in.Must(t, named("fleet"), "prune=edge01/upf")
			assert.Assert(t, !strings.Contains(out["tracker.yaml"], "neighborName: upf--edge01"))
			assert.Assert(t, strings.Contains(out["tracker.yaml"], "neighborName: upf--edge02"))
			assert.Equal(t, out["sites/regional/smf/control-plane/config_smf-regional-upf-edge01.yaml"], "")
		})
	}
}

func TestAMistypedFieldOfAStepIsRefused(t *testing.T) {
	refused(t, withSteps(lab(), "mutators", "{exec: specialize set-namespace -- namespace=a, selector: [{kind: Service}]}"), "render", "selector is not a known field")
	refused(t, withSteps(lab(), "mutators", "{exec: specialize set-namespace -- namespace=a, exclude: [{knid: Service}]}"), "render", "knid is not a known field")
}

func TestSomebodyElsesValidatorIsNotTakenForOurs(t *testing.T) {
	const image = "image: registry.example.com/security/audit:v3"
	refused(t, withSteps(lab(), "validators", image), "render", "security/audit:v3")
	warned(t, withSteps(files{"Kptfile": kptfile("a")}, "mutators", image), "render", "is taken for the built-in function audit")
	withSteps(files{"Kptfile": kptfile("a")}, "validators", "image: registry.example.com/mirror/specialize-audit:v3").Must(t, named("render"))
}

func TestACommentInABlueprintReachesEverySite(t *testing.T) {
	comment := func(f files) files {
		return f.Replace(t, "blueprints/upf/upf.yaml", "upf.free5gc.io", `upf.free5gc.io # {"$imagepolicy": "a:b"}`)
	}
	assert.Equal(t, diff(settle(t, comment(exampleFleet(t)), "fleet"), settle(t, comment(settle(t, exampleFleet(t), "fleet")), "fleet")), "")
}

func TestSkippedBlueprintsAreNamedOutsideAFleet(t *testing.T) {
	warned(t, files{"Kptfile": kptfile("a"), "blueprints/web.yaml": webDeployment}, "set-namespace namespace=b", "blueprints/ was skipped")
	assert.Assert(t, !strings.Contains(resultsOf(t, exampleFleet(t), "audit").String(), "skipped"))
}

func TestAFaultThatManySitesShareHasTheirTrueNumber(t *testing.T) {
	in := exampleFleet(t)
	for i := range 297 {
		in["clusters.yaml"] += "---\n" + cluster(fmt.Sprint("more", i), "tier: edge")
	}
	refused(t, in.Replace(t, "blueprints/upf/requirements.yaml", "prefixLength: 20", "prefixLength: 020"), "fleet", "without the leading zero", "and 295 more")
	refused(t, in.Replace(t, "blueprints/upf/requirements.yaml", "name: internet}", "name: nowhere}"), "fleet", "nowhere", "and 295 more")
}

func TestAFaultThatNamesItsClusterIsToldOnce(t *testing.T) {
	in := exampleFleet(t).Replace(t, "blueprints/upf/requirements.yaml", "{name: ran}\n  cniType: macvlan", "{name: ran}\n  cniType: bridge")
	assert.Equal(t, resultsOf(t, in, "fleet").String(), `error: package sites/edge01/upf is not ready: Interface n3: spec.cniType "bridge" is not among `+
		"cluster edge01's cnis [macvlan ipvlan]; add it there or pick one of them (and the same for edge02/upf, edge03/upf)\n")
}

func TestABadValueIsBlamedOnWhereItWasWritten(t *testing.T) {
	overridden := func(spec string) files {
		return exampleFleet(t).With("", files{"mine.yaml": overrideOf("mine", "packages: [upf]\n"+spec)})
	}
	annotated := exampleFleet(t).Replace(t, "clusters.yaml", "  name: edge01\n", "  name: edge01\n  annotations: {interface.specialize.krm/networks: n7=ran}\n")
	for want, in := range map[string]files{
		`mine.yaml: Override mine: spec.networks.ran.cni "bridge" is not among`:              overridden("networks: {ran: {cni: bridge}}"),
		"mine.yaml: Override mine: spec.values[networks.ran.mtu] is 12":                      overridden(`values: {size: 12, networks.ran.mtu: "${size}"}`),
		"nfdeploy.capacity (from NFTopology core in topology.yaml and Override mine in mine": overridden("values: {nfdeploy.capacity: {maxSessions: lots}}"),
		`interface.networks (from WorkloadCluster edge01 in clusters.yaml) has "n7=ran"`:     annotated,
	} {
		refused(t, in, "fleet", want)
	}
}

func TestANumberThatYAMLReadsAsOctalIsRefused(t *testing.T) {
	in := exampleFleet(t)
	refused(t, in.Replace(t, "blueprints/upf/requirements.yaml", "prefixLength: 20", "prefixLength: +020"), "fleet", "is +020", "without the leading zero")
	withValue := func(value string) files {
		return in.With("", files{"more.yaml": "{apiVersion: specialize.krm/v1alpha1, kind: Override, metadata: {name: cell}, spec: {packages: [upf], values: {cell: " + value + "}}}"})
	}
	for _, value := range []string{"010", "-010", "08", "[1, {tac: 001}]"} {
		refused(t, withValue(value), "fleet", "Override cell", "put it in quotes")
	}
	for _, value := range []string{`"010"`, "0", "0.5", "0x1f", "10"} {
		withValue(value).Must(t, named("fleet"))
	}
}

func TestANetworkThatCutsAFunctionOffFromAllItsPeersNeedsPrune(t *testing.T) {
	moved := exampleFleet(t).Must(t, named("fleet")).Replace(t, "clusters.yaml", "\n  name: edge01\n",
		"\n  name: edge01\n  annotations: {interface.specialize.krm/networks: n4=internet}\n")
	refused(t, moved, "fleet", "upf--edge01 no network in common with smf--regional", "prune=edge01/upf")
	moved.Must(t, named("fleet"), "prune=edge01/upf").Must(t, named("fleet"))
}

func TestAReplacementIsToldThatOnlyTheSpecIsInjected(t *testing.T) {
	in := exampleFleet(t).Replace(t, "blueprints/upf/name-after-site.yaml", "spec.clusterName", "metadata.annotations.zone")
	refused(t, in, "fleet", "blueprints/upf/Kptfile", "name-after-site.yaml", "only its spec is injected", "values")
}

func TestEqualInputsAreRenderedOnce(t *testing.T) {
	var runs atomic.Int64
	count := function.New(function.Info{Name: "count", Stateless: true}, func(*function.Call[struct{}]) error {
		runs.Add(1)
		return nil
	})
	list := functions.List(functions.Extras{Functions: []function.Function{count}})
	fleet := list[slices.IndexFunc(list, func(f function.Function) bool { return f.Name == "fleet" })]
	in := webFleet(t, overrideOf("one", "clusters: [edge01]\nvalues: {x: 1}"))
	in["blueprints/web/Kptfile"] += "pipeline: {mutators: [{exec: specialize count}]}\n"
	out := in.Must(t, fleet)
	assert.Equal(t, runs.Load(), int64(4), "two distinct inputs, each in the pass for demands and in the render")
	assert.Equal(t, out.Object(t, "sites/edge03/web/Kptfile").Annotation("nephio.org/cluster-name"), "edge03")
}

func TestAFunctionCanMoveToASecondTopology(t *testing.T) {
	const second = "apiVersion: topology.nephio.org/v1alpha1\nkind: NFTopology\nmetadata: {name: lab}\nspec:\n  nfInstances:\n" +
		"  - {name: upf, clusterSelector: {matchLabels: {tier: lab}}, nfTemplate: {nfType: upf, className: upf}}\n"
	moved := settle(t, exampleFleet(t), "fleet", "scope=region").With("", files{"lab.yaml": second}).
		Replace(t, "clusters.yaml", "name: edge03\n  labels:\n    tier: edge", "name: edge03\n  labels:\n    tier: lab")
	out := settle(t, moved, "fleet", "scope=region")
	overview, err := overview.Take(out.List(t))
	assert.NilError(t, err)
	for _, site := range overview.Sites {
		if site.Name == "edge03" {
			assert.DeepEqual(t, site.Functions[0].Peers, []string{"smf--regional"})
		}
	}
	krmtest.Has(t, resultsOf(t, moved, "fleet scope=region"), krm.Info, "0 removed")
}
