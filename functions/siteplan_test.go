package functions_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/fleet/clone"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const labPlan = "plans/lab.yaml"

func twoSites() files {
	return files{"Kptfile": kptfile("root")}.With("a", labIn("a")).With("b", labIn("b"))
}

func plan(cluster, spec string) string {
	return "apiVersion: specialize.krm/v1alpha1\nkind: SitePlan\nmetadata: {name: " + cluster + "}\nspec:\n  cluster: " + cluster + "\n" + spec
}

func TestAPinWinsWithAWarningAndChangesOnlyItsOwn(t *testing.T) {
	first := settle(t, lab(), "all")
	pinned := first.Replace(t, labPlan, "10.6.0.2: {holder: upf/n6}", "10.6.0.77: {holder: upf/n6} # known to the firewall")
	out, results := pinned.Run(t, named("all"))
	krmtest.Has(t, results, krm.Warning, "Interface n6", "10.6.0.2/24", "10.6.0.77/24")
	assert.DeepEqual(t, changed(pinned, out), []string{"ipclaim_upf-lab-n6-ipv4.yaml", "n6.yaml", nadN6, labPlan, "upf.yaml"})
	assert.Assert(t, is.Contains(out[labPlan], "10.6.0.2: {holder: upf/n6, retired: true}"))

	out, results = first.Replace(t, labPlan, `"3":`, `"300":`).Run(t, named("all"))
	krmtest.Has(t, results, krm.Warning, "VLAN 3 to VLAN 300")
	assert.Assert(t, is.Contains(nadConfig(t, out), "eth1.300"))
}

func TestReservationsAreSkippedAndCommentsStay(t *testing.T) {
	in := lab().With("", files{"ledger.yml": plan("lab", `  vlans:
    2-9: {reserved: true}   # the campus

  networks:
    core:
      subnets:
        # Nephio's fabric
        10.1.0.0/22: {reserved: true}
    web:
      subnets:
        10.6.9.0/24:
          gateway: 10.6.9.254
          leases:
            10.6.9.0/28: {reserved: true}
      pools:
        100.64.0.0/16: {reserved: true}
`)})
	out := settle(t, in, "all")
	assert.DeepEqual(t, values(t, out, "upf.yaml"), map[string]string{
		"n4": "10.1.4.2/24 vlan 10", "n6": "10.6.9.16/24 vlan 11", "web": "100.65.0.0/24 100.65.1.0/24",
	})
	for line := range strings.Lines(in["ledger.yml"]) {
		assert.Assert(t, is.Contains(out["ledger.yml"], line))
	}
	assert.DeepEqual(t, mentions(out, "kind: SitePlan"), []string{"ledger.yml"})
}

func TestMistakesInAPlanAreRefused(t *testing.T) {
	first := settle(t, lab(), "all")
	lease := "10.6.0.2: {holder: upf/n6}"
	for name, c := range map[string]struct {
		old, new string
		parts    []string
	}{
		"outside the subnet":  {"10.6.0.2:", "10.6.1.2:", []string{"10.6.1.2", "outside its subnet 10.6.0.0/24", "reallocate=lab"}},
		"outside the network": {"10.6.0.", "10.9.0.", []string{"10.9.0.0/24", "outside network web's prefixes", "10.6.0.0/16", "reallocate=lab"}},
		"the gateway":         {"10.6.0.2:", "10.6.0.1:", []string{"is the gateway"}},
		"the broadcast":       {"10.6.0.2:", "10.6.0.255:", []string{"last address"}},
		"two for one holder":  {lease, lease + "\n            10.6.0.9: {holder: upf/n6}", []string{"second value for upf/n6", "10.6.0.2"}},
		"pools that overlap":  {"100.64.1.0/24:", "100.64.0.128/25:", []string{"overlaps 100.64.0.0/24", "upf/web/a"}},
		"VLANs that overlap":  {`"3": {network: web}`, "\"3\": {network: web}\n    3-5: {reserved: true}", []string{"overlaps VLAN 3", "network web"}},
		"a mistyped field":    {"{holder: upf/n6}", "{hodler: upf/n6}", []string{"hodler", "not a known field"}},
		"a malformed key":     {"10.6.0.2:", "10.6.0.256:", []string{"10.6.0.256", "not a prefix"}},
		"VLAN 1":              {`"3":`, `"1":`, []string{"2 to 4094"}},
		"a later format":      {"specialize.krm/v1alpha1", "specialize.krm/v2", []string{"apiVersion", "later release"}},
	} {
		t.Run(name, func(t *testing.T) {
			refused(t, first.Replace(t, labPlan, c.old, c.new), "all", append(c.parts, "SitePlan lab")...)
		})
	}
	refused(t, first.With("", files{"copy.yaml": first[labPlan]}), "all", "copy.yaml", labPlan, "merge the two")
}

func TestAPinInAPrefixThatTheInterfaceDoesNotSelectIsRefused(t *testing.T) {
	in := lab().Replace(t, "networks.yaml", "prefix: 10.1.0.0/16",
		"{prefix: 10.1.0.0/16, labels: {nephio.org/network-name: n4}}\n    - {prefix: 10.2.0.0/16, labels: {nephio.org/network-name: n2}}").
		Replace(t, "n4.yaml", "  annotations:\n", "  annotations:\n    nephio.org/network-name: n4\n")
	pinned := settle(t, in, "all").Replace(t, labPlan, "10.1.0.", "10.2.0.").Replace(t, labPlan, "          networkName: n4\n", "")
	refused(t, pinned, "all", "10.2.0.2", "Interface n4", "network-name=n4")
}

func TestAResizedPoolKeepsItsStartOrStops(t *testing.T) {
	first := settle(t, lab(), "all")
	grown := first.Replace(t, "dnn.yaml", "a, prefixLength: 24", "a, prefixLength: 23")
	refused(t, grown, "all", "DataNetwork web", "100.64.0.0/24", "upf/web/b", "reallocate=lab")
	assert.Equal(t, values(t, settle(t, grown, "all", "reallocate=lab"), "upf.yaml")["web"], "100.64.2.0/23 100.64.1.0/24")

	alone := settle(t, lab().Replace(t, "dnn.yaml", ", {name: b, prefixLength: 24}", ""), "all")
	assert.Equal(t, values(t, settle(t, alone.Replace(t, "dnn.yaml", "Length: 24", "Length: 20"), "all"), "upf.yaml")["web"], "100.64.0.0/20")
}

func TestRetiredEntriesWaitUntilReclaimed(t *testing.T) {
	first := settle(t, twoSites(), "all")
	gone := settle(t, first.Without("a/"), "all")
	assert.Equal(t, diff(first, settle(t, gone.With("a", labIn("a")), "all")), "")
	assert.Equal(t, values(t, settle(t, gone.With("c", labIn("c")), "all"), "c/upf.yaml")["n4"], "10.1.2.2/24 vlan 2")

	freed := settle(t, gone, "all", "reclaim=true")
	assert.DeepEqual(t, changed(gone, freed), []string{"plans/a.yaml"})
	assert.Equal(t, freed["plans/a.yaml"], "")
	assert.Equal(t, values(t, settle(t, freed.With("c", labIn("c")), "all"), "c/upf.yaml")["n4"], "10.1.0.2/24 vlan 2")
}

func TestAFullNetworkIsOneErrorWithItsCounts(t *testing.T) {
	root := files{"Kptfile": kptfile("root"), "core.yaml": network("core", "prefix: 10.1.0.0/22")}
	in := settle(t, root.With("old", labIn("old")), "all").Without("old/")
	for i := range 6 {
		in = in.With(fmt.Sprint("s", i), labIn(fmt.Sprint("s", i)))
	}
	_, results := in.Run(t, named("all"))
	assert.Assert(t, is.Len(results, 1))
	krmtest.Has(t, results, krm.Error, `"core" is full`, "6 needed, 3 free, 1 retired", "--reclaim", "add a prefix")
}

func TestAFullSubnetGetsAFurtherOne(t *testing.T) {
	in := lab().With("", files{"config.yaml": "apiVersion: infra.nephio.org/v1alpha1\nkind: NetworkConfig\nmetadata: {name: small}\n" +
		"spec: {prefixLengths: {ipv4: {interfaceExternal: 30, pool: 24}}}\n", "n5.yaml": tagged("n5", "core")})
	assert.DeepEqual(t, values(t, settle(t, in, "all"), "upf.yaml"), map[string]string{
		"n4": "10.1.0.2/30 vlan 2", "n5": "10.1.0.6/30 vlan 2", "n6": "10.6.0.2/30 vlan 3", "web": "100.64.0.0/24 100.64.1.0/24",
	})
}

func TestANetworkChoosesItsVLAN(t *testing.T) {
	annotated := func(core, web string) files {
		return lab().Replace(t, "networks.yaml", "  name: core\nspec", "  name: core\n  annotations: {specialize.krm/vlan: "+core+"}\nspec").
			Replace(t, "networks.yaml", "  name: web\nspec", "  name: web\n  annotations: {specialize.krm/vlan: "+web+"}\nspec")
	}
	got := values(t, settle(t, annotated("100-199", "'100'"), "all"), "upf.yaml")
	assert.Equal(t, got["n4"]+", "+got["n6"], "10.1.0.2/24 vlan 101, 10.6.0.2/24 vlan 100")
	refused(t, annotated("'7'", "'7'"), "all", "Interface n6", "7 is network core's")
	refused(t, annotated("seven", "'7'"), "all", "Network core", "specialize.krm/vlan")
}

func TestValuesAreAdoptedWhereThePlanHasNone(t *testing.T) {
	first := settle(t, settle(t, lab(), "all").Replace(t, labPlan, "10.6.0.", "10.6.40.").Replace(t, labPlan, `"3":`, `"33":`), "all", "reclaim=true")
	out, results := first.Without("plans/").Run(t, named("all"))
	krmtest.Has(t, results, krm.Warning, "adopted", "fabric", "reserved: true")
	assert.Equal(t, diff(first, out), "")

	renamed := settle(t, first.Replace(t, "Kptfile", "name: upf\n", "name: upf2\n"), "all")
	assert.DeepEqual(t, values(t, renamed, "upf.yaml"), values(t, first, "upf.yaml"))
	assert.Assert(t, !strings.Contains(renamed[labPlan], "retired"))
}

func TestOnlyThePlanRootAllocates(t *testing.T) {
	all := named("all")
	t.Run("its Networks win", func(t *testing.T) {
		out := settle(t, twoSites().With("", files{"core.yaml": network("core", "prefix: 10.200.0.0/16")}), "all")
		assert.Equal(t, values(t, out, "b/upf.yaml")["n4"], "10.200.1.2/24 vlan 2")
		assert.DeepEqual(t, mentions(out, `"dst":"10.1.0.0/16"`), []string{})
	})
	t.Run("copies that disagree", func(t *testing.T) {
		refused(t, twoSites().Replace(t, "b/networks.yaml", "10.1.0.0", "10.2.0.0"), "all", "a/networks.yaml", "b/networks.yaml", "network core")
	})
	t.Run("a root in a root", func(t *testing.T) {
		refused(t, twoSites().With("a", settle(t, labIn("a"), "all")), "all", "a/Kptfile", "plan root inside")
	})
	t.Run("two packages of one name", func(t *testing.T) {
		refused(t, twoSites().With("b", labIn("a")), "all", "a/Kptfile", "b/Kptfile", "cluster a")
	})
	t.Run("a root above", func(t *testing.T) {
		results := all.Run(lab().List(t), function.Input{Host: function.Host{Directory: true, RootAbove: "/fleet"}})
		krmtest.Has(t, results, krm.Error, "plan root /fleet")
	})
	t.Run("root=true", func(t *testing.T) {
		list := lab().List(t)
		krmtest.Has(t, all.Run(list, krmtest.Args("root=true")), krm.Warning, "other sites are unknown")
		assert.Equal(t, diff(settle(t, lab(), "all"), krmtest.FilesOf(t, list)), "")
	})
	t.Run("a repair in a Kptfile", func(t *testing.T) {
		for _, step := range []string{"exec: specialize all -- reclaim=true", "{image: r/specialize-ipam:v1, configMap: {reallocate: lab}}"} {
			refused(t, lab().With("", files{"Kptfile": kptfile("upf") + "pipeline:\n  mutators:\n  - " + step + "\n"}), "render", "one-off repair")
		}
	})
	t.Run("overlapping networks", func(t *testing.T) {
		_, results := lab().Replace(t, "networks.yaml", "10.6.0.0", "10.1.0.0").Run(t, all)
		krmtest.Has(t, results, krm.Warning, "network web", "network core", "overlaps")
	})
}

// TestAPackageAloneWithItsSliceGetsTheSame is promise 4, for a slice that the root has filled.
func TestAPackageAloneWithItsSliceGetsTheSame(t *testing.T) {
	point := strings.Replace(plan("example", ""), "{name: example}", "{name: slice, annotations: {kpt.dev/config-injection: required}}", 1)
	in := twoSites().With("", files{"core.yaml": network("core", "prefix: 10.200.0.0/16"), "b/slice.yaml": point})
	out := settle(t, in, "all")
	assert.Assert(t, !strings.Contains(out["b/slice.yaml"], "10.200.0.2"), "the slice holds another cluster's lease")

	list := labIn("b").List(t)
	assert.Assert(t, is.Len(clone.Inject(list, []*krm.Object{out.Object(t, "b/slice.yaml")}), 0))
	alone := krmtest.FilesOf(t, list).Must(t, named("all"))
	assert.DeepEqual(t, mentions(alone, "plan-root"), []string{})
	for _, file := range []string{"upf.yaml", "nf/networkattachmentdefinition_upf-lab-n4.yaml"} {
		assert.Equal(t, alone[file], out["b/"+file])
	}

	list = alone.With("", files{"n9.yaml": tagged("n9", "core")}).List(t)
	assert.Assert(t, !named("all").Run(list, krmtest.Args()).Failed())
	waiting := krmtest.FilesOf(t, list)
	assert.Assert(t, is.Contains(gateOf(t, waiting, "Kptfile").Message, "no fitting entry for upf/n9"))
	assert.Equal(t, waiting["upf.yaml"], alone["upf.yaml"])
}

func TestATypedAggregateServesItsClusterFirst(t *testing.T) {
	const aggregate = "  networks:\n    ran:\n      aggregates:\n        10.3.32.0/20: {%s}\n"
	for hold, want := range map[string]string{"": "10.3.32.2/24", "networkName: n3": "10.3.32.2/24", "reserved: true": "10.3.0.2/24"} {
		out := settle(t, exampleFleet(t).With("plans", files{"edge01.yaml": plan("edge01", fmt.Sprintf(aggregate, hold))}), "fleet")
		assert.Check(t, is.Contains(out["sites/edge01/upf/upf.yaml"], "address: "+want), hold)
		assert.Check(t, !strings.Contains(out["sites/edge02/upf/upf.yaml"], "address: 10.3.3"), hold)
	}
}

func TestAPinInsideARetiredAggregateNeedsNoNetworkName(t *testing.T) {
	out := settle(t, exampleFleet(t).With("plans", files{"edge01.yaml": plan("edge01", `  networks:
    ran:
      aggregates:
        10.3.32.0/20: {holder: old/block, retired: true}
      subnets:
        10.3.40.0/24:
          gateway: 10.3.40.254
          leases:
            10.3.40.10: {holder: upf/n3}
`)}), "fleet")
	assert.Assert(t, is.Contains(out["sites/edge01/upf/upf.yaml"], "address: 10.3.40.10/24"))
}
