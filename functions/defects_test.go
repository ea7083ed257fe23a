package functions_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// Each of these tests covers a known defect of Nephio's functions, which ours must not have.

const nadN6 = "nf/networkattachmentdefinition_upf-lab-n6.yaml"

func nadConfig(t *testing.T, f files) string {
	t.Helper()
	return f.Object(t, nadN6).Get("spec", "config").Text()
}

func TestValuesAreRealOrTheGateIsFalse(t *testing.T) {
	out := settle(t, lab(), "all")
	assert.DeepEqual(t, values(t, out, "upf.yaml"), map[string]string{
		"n4": "10.1.0.2/24 vlan 2", "n6": "10.6.0.2/24 vlan 3", "web": "100.64.0.0/24 100.64.1.0/24",
	})
	assert.Assert(t, gateOf(t, out, "Kptfile").True)

	list := lab().List(t) // as a filter, which may have siblings that it cannot see
	assert.Assert(t, !named("all").Run(list, krmtest.Args()).Failed())
	out = krmtest.FilesOf(t, list)
	gate := gateOf(t, out, "Kptfile")
	assert.Assert(t, !gate.True)
	assert.Assert(t, strings.Contains(gate.Message, "plan root") && strings.Contains(gate.Message, "slice"), gate.Message)
	assert.Assert(t, is.Len(values(t, out, "upf.yaml"), 0))

	refused(t, lab().Replace(t, "n4.yaml", "name: core", "name: cor"), "all", "Interface n4", "spec.networkInstance.name", `"cor"`, "[core web]")
}

func TestInterfacesWithoutAVLANAreListed(t *testing.T) {
	in := lab().Replace(t, "n6.yaml", ", attachmentType: vlan", "").With("", files{
		"lo.yaml":    requirement("Interface", "lo", "networkInstance: {name: loops}"),
		"loops.yaml": network("loops", role("192.0.2.8/29", "loopback")),
	})
	got := values(t, settle(t, in, "all"), "upf.yaml")
	assert.Equal(t, got["n6"], "10.6.0.2/24")
	assert.Equal(t, got["lo"], "192.0.2.8/32")
}

func TestUnwantedChildrenAreRemoved(t *testing.T) {
	in := settle(t, lab(), "all").Without("n4.yaml").Replace(t, "dnn.yaml", "{name: a, prefixLength: 24}, ", "")
	out := settle(t, in, "all")
	assert.DeepEqual(t, values(t, out, "upf.yaml"), map[string]string{"n6": "10.6.0.2/24 vlan 3", "web": "100.64.1.0/24"})
	assert.DeepEqual(t, mentions(out, "n4"), []string{"plans/lab.yaml"})
	assert.Assert(t, is.Len(mentions(out, "web-a"), 0))
	assert.Assert(t, !strings.Contains(out["upf.yaml"], "core"))
	assert.Assert(t, is.Contains(out["plans/lab.yaml"], "10.1.0.2: {holder: upf/n4, retired: true}"))
	assert.Assert(t, gateOf(t, out, "Kptfile").True)
}

func TestRemovalWaitsForAPackageThatIsNotReady(t *testing.T) {
	waiting := settle(t, lab(), "all").Without("n4.yaml").Replace(t, "cluster.yaml", "masterInterface", "masterIf").Must(t, named("all"))
	out := settle(t, waiting.Replace(t, "cluster.yaml", "masterIf", "masterInterface"), "all")
	assert.DeepEqual(t, mentions(out, "n4"), []string{"plans/lab.yaml"})
}

func TestStatusIsRebuilt(t *testing.T) {
	first := settle(t, lab(), "all")
	moved := settle(t, first.Replace(t, "plans/lab.yaml", "10.6.0.2:", "10.6.0.77:"), "all")
	assert.Assert(t, is.Len(mentions(moved, "10.6.0.2/"), 0))
	unpinned := settle(t, moved.Replace(t, "plans/lab.yaml", "            10.6.0.77: {holder: upf/n6}\n", ""), "all")
	assert.DeepEqual(t, changed(first, unpinned), []string{"plans/lab.yaml"})
}

func TestEachFamilyPolicyGivesItsAddresses(t *testing.T) {
	for policy, want := range map[string]string{
		"dual-stack": "10.6.0.2/24 2001:db8:6::2/64 vlan 3", "dualstack": "10.6.0.2/24 2001:db8:6::2/64 vlan 3",
		"ipv6-only": "2001:db8:6::2/64 vlan 3", "ipv6only": "2001:db8:6::2/64 vlan 3", "ipv4-only": "10.6.0.2/24 vlan 3", "none": "vlan 3",
	} {
		out := settle(t, lab().Replace(t, "n6.yaml", "cniType", "ipFamilyPolicy: "+policy+", cniType"), "all")
		assert.Equal(t, values(t, out, "upf.yaml")["n6"], want, policy)
		if policy == "none" {
			assert.Assert(t, is.Contains(nadConfig(t, out), `"master":"eth1.3","mode":"bridge","ipam":{}}`))
		}
	}
	refused(t, lab().Replace(t, "n6.yaml", "cniType", "ipFamilyPolicy: both, cniType"), "all", "Interface n6", "spec.ipFamilyPolicy", "dual-stack")
}

func TestNamesMayHaveDots(t *testing.T) {
	in := labIn("edge-01.west")
	for name, text := range in {
		in[name] = strings.NewReplacer("upf-lab", "upf-edge-01.west", "name: n6", "name: n6.a").Replace(text)
	}
	out := settle(t, in, "all")
	assert.Assert(t, gateOf(t, out, "Kptfile").True)
	assert.Equal(t, values(t, out, "upf.yaml")["n6.a"], "10.6.0.2/24 vlan 3")
	assert.Assert(t, is.Contains(out, "nf/networkattachmentdefinition_upf-edge-01.west-n6.a.yaml"))
}

func TestOnlyWhatIsOwnedChanges(t *testing.T) {
	typed := []string{"  - name: oam # by hand\n    ipv4: {address: 198.51.100.2/24}\n", "    bgp: {autonomousSystem: 65001}\n", "  future: 010\n"}
	in := lab()
	in["upf.yaml"] += "  interfaces:\n" + typed[0] + "  networkInstances:\n  - name: web\n" + typed[1] + typed[2]
	in = settle(t, in, "all").Replace(t, nadN6, "  annotations:\n", "  labels: {team: a} # ours\n  annotations:\n    note: kept\n")
	out := settle(t, in.Replace(t, "plans/lab.yaml", "10.6.0.2:", "10.6.0.9:"), "all")
	for _, text := range typed {
		assert.Assert(t, is.Contains(out["upf.yaml"], text))
	}
	assert.Equal(t, out[nadN6], strings.ReplaceAll(in[nadN6], "10.6.0.2/", "10.6.0.9/"))
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	in := files{"Kptfile": kptfile("root")}
	for _, name := range []string{"a", "b", "c", "d"} {
		in = in.With(name, labIn(name))
	}
	first, results := in.Run(t, named("all"))
	assert.Assert(t, is.Len(results, 0))
	for range 10 {
		assert.Equal(t, diff(first, in.Must(t, named("all"))), "")
	}
}

func TestEveryCNITypeIsSupportedFully(t *testing.T) {
	for _, cni := range []string{"vlan", "bridge", "ipvlan", "sriov"} {
		out := settle(t, lab().Without("dnn.yaml").Replace(t, "n6.yaml", "macvlan", cni), "all")
		assert.Assert(t, is.Contains(nadConfig(t, out), `"type":"`+cni+`"`))
		assert.Equal(t, values(t, out, "upf.yaml")["n6"], "10.6.0.2/24 vlan 3")
	}
	refused(t, lab().Replace(t, "n6.yaml", "macvlan, attachmentType: vlan", "bridge"), "all", "Interface n6", "spec.attachmentType")
}

func TestErrorsAreResultsAndCausesStay(t *testing.T) {
	refused(t, lab().Replace(t, "n6.yaml", "networkInstance: {name: web}, ", ""), "all", "Interface n6", "spec.networkInstance.name", "missing")
	out := settle(t, lab().Replace(t, "n6.yaml", "macvlan", "ovs"), "all").Must(t, named("nfdeploy"))
	assert.Equal(t, gateOf(t, out, "Kptfile").Message,
		`Interface n6: spec.cniType "ovs" is not among cluster lab's cnis [macvlan ipvlan sriov vlan bridge]; add it there or pick one of them`)
	assert.Assert(t, !strings.Contains(out["Kptfile"], "NetworkAttachmentDefinition.\n"))
}

func TestAHeldValueIsKeptIfValidAndFree(t *testing.T) {
	holding := func(prefixes ...string) files {
		in := lab()
		for i, prefix := range prefixes {
			in[fmt.Sprint("held", i, ".yaml")] = ipClaim(fmt.Sprint("held", i), "kind: network") + "status: {prefix: " + prefix + ", gateway: 10.6.5.1}\n"
		}
		return in
	}
	out := settle(t, holding("10.6.5.254/24", "10.6.5.2/24"), "all")
	assert.Assert(t, is.Contains(out["held0.yaml"], "10.6.5.254/24"))
	assert.Equal(t, values(t, out, "upf.yaml")["n6"], "10.6.5.3/24 vlan 3")
	refused(t, holding("10.9.5.2/24"), "all", "IPClaim held0", "10.9.5.2/24", "outside", "reallocate=lab")
	refused(t, holding("10.6.5.2/24", "10.6.5.2/24"), "all", "IPClaim held1", "upf/held0", "reallocate=lab")
}

func TestEachFieldIsHonouredOrRefused(t *testing.T) {
	zoned := lab().Replace(t, "networks.yaml", "prefix: 10.6.0.0/16", "prefix: 10.6.0.0/16\n    - {prefix: 10.7.0.0/16, labels: {zone: b}}")
	claiming := func(from files, spec string) files { return from.With("", files{"claim.yaml": ipClaim("c", spec)}) }
	prefixOf := func(f files) string { return f.Object(t, "claim.yaml").Get("status", "prefix").Text() }
	for spec, want := range map[string]string{
		"addressFamily: ipv6": "2001:db8:6::2/64",
		"selector: {matchExpressions: [{key: zone, operator: Exists}]}": "10.7.0.2/24",
		"kind: pool, createPrefix: true, prefixLength: 12":              "100.64.0.0/12",
		"createPrefix: true, prefixLength: 28":                          "10.6.0.0/28",
		"createPrefix: false":                                           "10.6.0.2/24",
	} {
		assert.Equal(t, prefixOf(settle(t, claiming(zoned, spec), "all")), want, spec)
	}
	for spec, parts := range map[string][]string{
		"index: 3":                                        {"spec.index", "pin"},
		"createPrefix: false, prefixLength: 28":           {"spec.prefixLength", "createPrefix"},
		"createPrefix: true":                              {"spec.prefixLength", "missing"},
		"kind: loopback":                                  {"role loopback", "{prefix: 192.0.2.0/24, labels: {nephio.org/prefix-kind: loopback}}"},
		"kind: pool, prefix: 10.6.3.0/24":                 {"outside", "role pool"},
		"selector: {matchLabels: {zone: c}}":              {"no ipv4 prefix", "zone=c"},
		"prefix: 10.6.0.300/24":                           {"spec.prefix", "not a prefix"},
		"prefix: 10.6.0.5/24, addressFamily: ipv6":        {"spec.addressFamily"},
		"kind: aggregate, prefix: 10.6.0.5/32":            {"lone address"},
		"kind: pool, prefix: 100.64.0.5/24":               {"host bits"},
		"prefix: 10.6.0.255/24":                           {"last address"},
		"kind: pool, createPrefix: true, prefixLength: 8": {"is full", "/8"},
	} {
		refused(t, claiming(zoned, spec), "all", append(parts, "IPClaim c")...)
	}

	t.Run("a changed selector or length gives a new value", func(t *testing.T) {
		first := settle(t, claiming(zoned, "kind: network"), "all")
		assert.Equal(t, prefixOf(settle(t, first.Replace(t, "claim.yaml", "kind: network", "selector: {matchLabels: {zone: b}}"), "all")), "10.7.0.2/24")
		resized := settle(t, first.Replace(t, "dnn.yaml", "a, prefixLength: 24", "a, prefixLength: 25"), "all")
		assert.Equal(t, values(t, resized, "upf.yaml")["web"], "100.64.0.0/25 100.64.1.0/24")
	})
	t.Run("every matching prefix is tried", func(t *testing.T) {
		small := func(name string) files {
			return labIn(name).Replace(t, "networks.yaml", "prefix: 10.1.0.0/16", "prefix: 10.1.0.0/24\n    - prefix: 10.2.0.0/24")
		}
		out := settle(t, files{"Kptfile": kptfile("root")}.With("a", small("a")).With("b", small("b")), "all")
		assert.Equal(t, values(t, out, "b/upf.yaml")["n4"], "10.2.0.2/24 vlan 2")
	})
	t.Run("a long name works", func(t *testing.T) {
		long := strings.Repeat("n", 70)
		assert.Equal(t, values(t, settle(t, lab().With("", files{"n6.yaml": tagged(long, "web")}), "all"), "upf.yaml")[long], "10.6.0.2/24 vlan 3")
	})
	t.Run("a static subnet serves the claims that select it", func(t *testing.T) {
		out := settle(t, claiming(lab(), "prefix: 10.6.8.126/25, createPrefix: true, labels: {nephio.org/gateway: 'true', nephio.org/cluster-name: lab}"), "all")
		assert.Assert(t, is.Contains(nadConfig(t, out), `{"address":"10.6.8.1/25","gateway":"10.6.8.126"}`))
	})
}

func TestVLANConflictsAreRefusedAndRangesReserve(t *testing.T) {
	with := func(claims ...string) files { return lab().With("", files{"vlans.yaml": docs(claims...)}) }
	out := settle(t, with(vlanClaim("run", `range: "2:5"`), vlanClaim("size", `range: "2"`), vlanClaim("x", ""), vlanClaim("y", "")), "all")
	for _, want := range []string{`vlanRange: "2:5"`, `vlanRange: "6:7"`, "vlanID: 8", "vlanID: 9"} {
		assert.Assert(t, is.Contains(out["vlans.yaml"], want))
	}
	assert.Equal(t, values(t, out, "upf.yaml")["n4"], "10.1.0.2/24 vlan 10")

	first := settle(t, lab(), "all")
	refused(t, first.With("", files{"v.yaml": vlanClaim("thief", "vlanID: 2")}), "all", "VLANClaim thief", "spec.vlanID", "network core")
	refused(t, first.With("", files{"v.yaml": vlanClaim("thief", `range: "3:9"`)}), "all", "VLANClaim thief", "spec.range", "network web")
	refused(t, with(vlanClaim("a", "vlanID: 4095")), "all", "VLANClaim a", "2 to 4094")
	refused(t, with(vlanClaim("a", "vlanID: 7"), vlanClaim("b", "vlanID: 7")), "all", "VLANClaim b", "upf/a")
}

func TestNamesGetOneSuffixAndEveryRoutingTableIsRead(t *testing.T) {
	assert.Assert(t, is.Contains(exampleFleet(t).Must(t, named("fleet")), "sites/regional/smf/control-plane/config_smf-regional-upf-edge01.yaml"))
	in := lab().Without("dnn.yaml").With("", files{
		"networks.yaml": network("core", "prefix: 10.1.0.0/16") + "  - name: web\n    prefixes:\n    - prefix: 10.6.0.0/16\n",
	})
	assert.Equal(t, values(t, settle(t, in, "all"), "upf.yaml")["n6"], "10.6.0.2/24 vlan 3")
}

func TestAllocationsOutlastAnUnusableClusterAndARenameCleansUp(t *testing.T) {
	first := settle(t, lab(), "all")
	for _, broken := range []string{strings.ReplaceAll(cluster("lab"), "masterInterface", "master"), cluster("example")} {
		waiting := first.With("", files{"cluster.yaml": broken}).Must(t, named("all"))
		assert.DeepEqual(t, changed(first, waiting), []string{"Kptfile", "cluster.yaml"})
		assert.Equal(t, gateOf(t, waiting, "Kptfile").Reason, "Failed")
		assert.Equal(t, diff(first, settle(t, waiting.With("", files{"cluster.yaml": cluster("lab")}), "all")), "")
	}

	renamed := maps.Clone(first)
	for _, name := range []string{"cluster.yaml", "upf.yaml", "n4.yaml", "n6.yaml", "dnn.yaml"} {
		renamed[name] = strings.NewReplacer("upf-lab", "upf-west", ": lab", ": west").Replace(renamed[name])
	}
	out := settle(t, renamed, "all")
	assert.Assert(t, is.Len(mentions(out, "upf-lab"), 0))
	assert.Assert(t, gateOf(t, out, "Kptfile").True)
	assert.Equal(t, values(t, out, "upf.yaml")["n4"], "10.1.1.2/24 vlan 2")

	carried := settle(t, renamed, "all", "rename=lab:west")
	assert.DeepEqual(t, values(t, carried, "upf.yaml"), values(t, first, "upf.yaml"))
	assert.DeepEqual(t, mentions(carried, "kind: SitePlan"), []string{"plans/west.yaml"})
}

func TestWorkIsScopedToTheNearestKptfile(t *testing.T) {
	out := settle(t, lab().With("inner", labIn("other")), "all")
	assert.Equal(t, values(t, out, "upf.yaml")["n4"], "10.1.0.2/24 vlan 2")
	assert.Equal(t, values(t, out, "inner/upf.yaml")["n4"], "10.1.1.2/24 vlan 2")
	assert.Assert(t, gateOf(t, out, "Kptfile").True && gateOf(t, out, "inner/Kptfile").True)
}

// TestWorkGrowsLinearly counts allocations, which unlike time do not depend on the machine.
func TestWorkGrowsLinearly(t *testing.T) {
	all := named("all")
	cost := func(n int) float64 {
		in := lab()
		for i := range n {
			in[fmt.Sprint("i", i, ".yaml")] = tagged(fmt.Sprint("i", i), "core")
		}
		return testing.AllocsPerRun(1, func() {
			out, results := in.Run(t, all)
			krmtest.Has(t, results, krm.Warning, "one site")
			assert.Assert(t, is.Len(values(t, out, "upf.yaml"), n+3))
		})
	}
	assert.Assert(t, cost(600) < 11*cost(60))
}
