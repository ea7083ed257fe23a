package functions_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/kinds/cni"
)

// attached is lab with other fields in the spec of n6, in a cluster that has every CNI.
func attached(t *testing.T, spec string) files {
	return lab().Replace(t, "n6.yaml", "cniType: macvlan, attachmentType: vlan", spec).
		Replace(t, "cluster.yaml", "bridge]", "bridge, host-device, ib-sriov, ovs]")
}

// onWeb is an Interface on the network web.
func onWeb(name, spec string) string {
	return requirement("Interface", name, "networkInstance: {name: web}, "+spec)
}

func withSiteSetting(t *testing.T, f files, annotation, value string) files {
	return f.Replace(t, "cluster.yaml", "metadata:\n", fmt.Sprintf("metadata:\n  annotations: {%s: %q}\n", annotation, value))
}

// routesOf returns the destinations in an Interface's NAD.
func routesOf(t *testing.T, f files, file string) string {
	t.Helper()
	var config struct {
		Plugins []struct{ IPAM struct{ Routes []cni.Route } }
	}
	assert.NilError(t, json.Unmarshal([]byte(f.Object(t, file).Get("spec", "config").Text()), &config))
	var destinations []string
	for _, r := range config.Plugins[0].IPAM.Routes {
		destinations = append(destinations, r.Destination)
	}
	return strings.Join(destinations, " ")
}

func TestEachCNIGetsTheFieldsThatItsPluginReads(t *testing.T) {
	const ipam = `"ipam":{"type":"static","addresses":[{"address":"10.6.0.2/24","gateway":"10.6.0.1"}],` +
		`"routes":[{"dst":"10.6.0.0/16","gw":"10.6.0.1"},{"dst":"100.64.0.0/10","gw":"10.6.0.1"}]}`
	const tagged, tuned = ", attachmentType: vlan, mtu: 1400", `},{"type":"tuning","capabilities":{},"mtu":1400,"ipam":{}`
	for spec, want := range map[string]string{
		"macvlan" + tagged:                              `"master":"eth1.3","mode":"bridge","mtu":1400,` + ipam + `},{"type":"tuning","capabilities":{"mac":true},"ipam":{}`,
		"ipvlan, master: eth2":                          `"master":"eth2","mode":"l2",` + ipam,
		"vlan" + tagged:                                 `"master":"eth1","vlanId":3,"mtu":1400,` + ipam,
		"bridge" + tagged:                               `"mtu":1400,` + ipam + `,"bridge":"cni3","name":"cni3"`,
		"host-device" + tagged:                          `"device":"eth1.3",` + ipam + tuned,
		"host-device, resourceName: example.org/nic":    ipam,
		"sriov, resourceName: example.org/nic" + tagged: `"vlan":3,` + ipam + tuned,
		"ib-sriov, resourceName: example.org/nic":       ipam,
	} {
		out := settle(t, attached(t, "cniType: "+spec).Without("dnn.yaml"), "all")
		plugin, _, _ := strings.Cut(spec, ",")
		assert.Equal(t, nadConfig(t, out), `{"cniVersion":"0.3.1","plugins":[{"type":"`+plugin+`","capabilities":{"ips":true},`+want+`}]}`)
		assert.Equal(t, out.Object(t, nadN6).Annotation(cni.ResourceKey) == "example.org/nic", strings.Contains(spec, "resourceName"))
		assert.Assert(t, gateOf(t, out, "Kptfile").True, spec)
	}
}

func TestADualStackNADIgnoresThePodsRequestForOneAddress(t *testing.T) {
	config := nadConfig(t, settle(t, attached(t, "cniType: macvlan, ipFamilyPolicy: dual-stack"), "all"))
	assert.Assert(t, is.Contains(config, `"capabilities":{},"master":"eth1","mode":"bridge","args":{"cni":{"ips":["10.6.0.2/24","2001:db8:6::2/64"]}}`))
}

func TestAnUnknownCNIIsSaidToBeAGuess(t *testing.T) {
	warned(t, attached(t, "cniType: ovs"), "all", "Interface n6", `"ovs"`, "is a guess")
}

func TestSRIOVWithoutAResourceIsNotReady(t *testing.T) {
	out := settle(t, attached(t, "cniType: sriov, attachmentType: vlan"), "all")
	gate := gateOf(t, out, "Kptfile")
	assert.Assert(t, !gate.True && strings.Contains(gate.Message, "set resourceName"), gate)

	typed := settle(t, out.Replace(t, nadN6, "  annotations:\n", "  annotations:\n    "+cni.ResourceKey+": example.org/nic\n"), "all")
	assert.Assert(t, gateOf(t, typed, "Kptfile").True)
	changed := settle(t, typed.Replace(t, "n6.yaml", "sriov", "macvlan"), "all")
	assert.Equal(t, changed.Object(t, nadN6).Annotation(cni.ResourceKey), "")
}

func TestASitesSettingForANetworkWinsOverItsInterfaces(t *testing.T) {
	in := attached(t, "cniType: sriov, attachmentType: vlan, resourceName: example.org/nic").Without("dnn.yaml")
	out := settle(t, withSiteSetting(t, in, "networks.specialize.krm/web.cni", "ipvlan"), "all")
	assert.Assert(t, is.Contains(nadConfig(t, out), `"type":"ipvlan"`))
	assert.Equal(t, out.Object(t, nadN6).Annotation(cni.ResourceKey), "")
	refused(t, withSiteSetting(t, in, "networks.specialize.krm/web.mut", "9000"), "all", "web.mut", "the keys are cni, master")
}

func TestALinkNameThatLinuxCannotHave(t *testing.T) {
	long := lab().Replace(t, "cluster.yaml", "eth1", "enp175s0f1np1x")
	refused(t, long, "all", "Interface n6", "enp175s0f1np1x.3", "node-network.output: nmstate")
	refused(t, attached(t, "cniType: macvlan, master: sixteen-letters-"), "all", "sixteen-letters-", "15 characters")

	out := settle(t, settle(t, withSiteSetting(t, long, "node-network.specialize.krm/output", "nmstate"), "all"), "node-network")
	assert.Assert(t, is.Contains(nadConfig(t, out), `"master":"np175s0f1np1x.3"`))
	assert.Assert(t, is.Regexp(`name: np175s0f1np1x.3\n(.*\n){4} +base-iface: enp175s0f1np1x\n +id: 3\n`, out["nodenetworkconfigurationpolicy_lab.yaml"]))
}

func TestAMasterThatIsAVLANIsNeverMadeOrRemoved(t *testing.T) {
	ofCluster := attached(t, "cniType: macvlan").Replace(t, "cluster.yaml", "eth1", "bond0.100").Replace(t, "n4.yaml", "cniType", "master: eth1, cniType")
	for _, in := range []files{attached(t, "cniType: macvlan, master: bond0.100"), ofCluster} {
		out := settle(t, settle(t, in, "all"), "node-network")
		assert.Assert(t, is.Contains(nadConfig(t, out), `"master":"bond0.100"`))
		assert.Assert(t, is.Contains(out["nodenetworkconfigurationpolicy_lab.yaml"], "eth1.2"))
		assert.Assert(t, !strings.Contains(out["nodenetworkconfigurationpolicy_lab.yaml"], "bond0"))
	}
}

func TestWhatAPluginCannotDoIsRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"cniType: ipvlan, ipFamilyPolicy: none":                           "ipvlan fails without an address",
		"cniType: vlan, attachmentType: vlan, ipFamilyPolicy: none":       "vlan fails without an address",
		"cniType: host-device, attachmentType: vlan, resourceName: a.b/c": "cannot tag",
		"cniType: macvlan, mtu: 1200, ipFamilyPolicy: dual-stack":         "IPv6 needs 1280",
		"cniType: macvlan, mtu: 90000":                                    "from 68 to 65535",
		"cniType: sriov, resourceName: ran":                               "such as intel.com/ran",
		"cniType: macvlan, master: eth 1":                                 "cannot be the name of a network interface",
	} {
		refused(t, attached(t, spec), "all", "Interface n6", want)
	}
}

func TestAttachmentsThatCannotShareANodeAreRefusedAcrossPackages(t *testing.T) {
	const tagged = ", attachmentType: vlan"
	twoPackages := func(first, second string) files {
		other := attached(t, "cniType: "+second).Without("n4.yaml", "dnn.yaml").With("", files{"Kptfile": kptfile("other")})
		for name, text := range other {
			other[name] = strings.ReplaceAll(text, "upf-lab", "other-lab")
		}
		return files{"Kptfile": kptfile("root")}.With("upf", attached(t, "cniType: "+first).Without("n4.yaml")).With("other", other)
	}
	for _, c := range []struct{ first, second, want string }{
		{"vlan" + tagged, "vlan" + tagged, "gives that VLAN to one pod alone"},
		{"vlan" + tagged, "macvlan" + tagged, "gives that VLAN to one pod alone"},
		{"host-device" + tagged, "macvlan" + tagged, "gives that VLAN to one pod alone"},
		{"host-device", "macvlan" + tagged, "moves all of eth1 into one pod"},
		{"macvlan", "ipvlan", "cannot put both plugins on one link"},
		{"bridge" + tagged, "ipvlan" + tagged, "cannot put both plugins on one link"},
		{"bridge" + tagged, "bridge, master: eth2" + tagged, "in a loop"},
		{"macvlan, mtu: 9000" + tagged, "macvlan, mtu: 1500" + tagged, "one link has one MTU"},
		{"bridge, mtu: 9000" + tagged, "bridge" + tagged, "one link has one MTU"},
		{"macvlan, mtu: 9000" + tagged, "macvlan", "which the other would inherit"},
	} {
		for _, command := range []string{"all", "render"} {
			in := twoPackages(c.first, c.second)
			for _, dir := range []string{"upf", "other"} {
				in[dir+"/Kptfile"] += "pipeline: {mutators: [{exec: specialize all}]}\n"
			}
			refused(t, in, command, "upf-lab-n6", "other-lab-n6", c.want)
		}
	}
	for _, c := range [][2]string{
		{"macvlan" + tagged, "ipvlan"},
		{"macvlan", "ipvlan, master: eth2"},
		{"macvlan, mtu: 9000" + tagged, "macvlan, mtu: 1500"},
		{"macvlan, mtu: 9000" + tagged, "macvlan" + tagged},
		{"vlan" + tagged, "sriov, resourceName: a.b/c" + tagged},
	} {
		settle(t, twoPackages(c[0], c[1]), "all")
	}
}

func TestTwoInterfacesOnOneNetworkEachRouteTheirOwnPrefixes(t *testing.T) {
	web := network("web", labelled("10.3.0.0/16", "nephio.org/network-name: n3"), labelled("10.9.0.0/16", "nephio.org/network-name: n9"),
		"prefix: 10.200.0.0/16")
	in := lab().Without("n4.yaml", "n6.yaml", "dnn.yaml").With("", files{"networks.yaml": web})
	for _, name := range []string{"n3", "n9"} {
		in[name+".yaml"] = strings.Replace(onWeb(name, "cniType: macvlan"), "  annotations:\n", "  annotations:\n    nephio.org/network-name: "+name+"\n", 1)
	}
	in["x.yaml"] = onWeb("x", "cniType: macvlan")
	nad := func(name string) string { return "nf/networkattachmentdefinition_upf-lab-" + name + ".yaml" }

	out := settle(t, in, "all")
	assert.Equal(t, routesOf(t, out, nad("n3")), "10.200.0.0/16 10.3.0.0/16")
	assert.Equal(t, routesOf(t, out, nad("n9")), "10.9.0.0/16")
	assert.Equal(t, routesOf(t, out, nad("x")), "")

	out = settle(t, in.With("", files{"networks.yaml": annotated(web, "routes", "10.0.0.0/8")}), "all")
	assert.Equal(t, routesOf(t, out, nad("n3")), "10.0.0.0/8 10.3.0.0/16")
	assert.Equal(t, routesOf(t, out, nad("n9")), "10.9.0.0/16")
}

func TestASliceTellsAPodsInterfacesTheirOwnRoutes(t *testing.T) {
	const file = "blueprints/upf/requirements.yaml"
	in := exampleFleet(t).Replace(t, "networks.yaml", "network-name: n3\n", "network-name: n3\n    - "+labelled("10.9.0.0/16", "nephio.org/network-name: n9")+"\n")
	n3, _, _ := strings.Cut(in[file], "---\n")
	in[file] += "---\n" + strings.ReplaceAll(n3, "n3", "n9")
	out := settle(t, in, "fleet")
	const nads = "sites/edge01/upf/user-plane/networkattachmentdefinition_upf-edge01-"
	assert.Equal(t, routesOf(t, out, nads+"n3.yaml"), "10.2.0.0/16 10.3.0.0/16")
	assert.Equal(t, routesOf(t, out, nads+"n9.yaml"), "10.9.0.0/16")
}

func TestRoutesDoNotGrowWithTheNetworksPrefixes(t *testing.T) {
	withPrefixes := func(count, step int) files {
		prefixes := []string{"prefix: 2001:db8:6::/48"}
		for i := range count {
			prefixes = append(prefixes, fmt.Sprintf("prefix: 10.6.%d.0/24", i*step))
		}
		return lab().Without("n4.yaml", "dnn.yaml").With("", files{"networks.yaml": network("web", prefixes...)})
	}
	assert.Equal(t, len(strings.Fields(routesOf(t, settle(t, withPrefixes(16, 1), "all"), nadN6))), 16)
	assert.Equal(t, routesOf(t, settle(t, withPrefixes(17, 1), "all"), nadN6), "10.6.0.0/20 10.6.16.0/24")

	scattered := withPrefixes(65, 2)
	warned(t, scattered, "all", "Network web", "specialize.krm/routes")
	scattered["networks.yaml"] = annotated(scattered["networks.yaml"], "routes", "10.6.0.0/16, 192.0.2.0/24")
	assert.Equal(t, routesOf(t, settle(t, scattered, "all"), nadN6), "10.6.0.0/16 192.0.2.0/24")
	assert.Assert(t, !strings.Contains(resultsOf(t, scattered, "all").String(), "routes"))
}

func TestOneRouteOnTwoNetworksOfAPodIsRefused(t *testing.T) {
	in := lab().Without("dnn.yaml")
	in["networks.yaml"] = docs(annotated(network("core", "prefix: 10.1.0.0/16"), "routes", "10.0.0.0/8"),
		annotated(network("web", "prefix: 10.6.0.0/16"), "routes", "10.0.0.0/8"))
	refused(t, in, "all", "Interface n6", "10.0.0.0/8", "Interface n4")
}

func TestWhatTheFree5GCOperatorCannotRunIsNotReady(t *testing.T) {
	const upf, smf = "blueprints/upf/requirements.yaml", "blueprints/smf/requirements.yaml"
	base := exampleFleet(t).Replace(t, "networks.yaml", "    - prefix: 10.6.0.0/16\n",
		"    - prefix: 10.6.0.0/16\n    - prefix: 2001:db8:6::/48\n    - "+role("2001:db8:100::/40", "pool")+"\n")
	noCapacity := base.With("", files{smf: base[smf][:strings.LastIndex(base[smf], "---")]})
	for want, in := range map[string]files{
		"has no IPv4 address":                       base.Replace(t, upf, "{name: internet}\n  cniType", "{name: internet}\n  ipFamilyPolicy: ipv6-only\n  cniType"),
		"add a Capacity":                            noCapacity,
		"list an IPv4 pool first":                   base.Replace(t, upf, "  pools:\n", "  pools:\n  - {name: six, prefixLength: 56, ipFamily: ipv6}\n"),
		"where the free5GC operator looks for NADs": base.Replace(t, upf, "namespace: user-plane", "namespace: other"),
	} {
		refused(t, in, "fleet", "is not ready", want)
	}

	t.Run("also in a package that the fleet holds already", func(t *testing.T) {
		held := settle(t, noCapacity.Replace(t, "blueprints/smf/smf.yaml", "free5gc.io", "example.org"), "fleet")
		for _, file := range []string{"blueprints/smf/smf.yaml", "sites/regional/smf/smf.yaml"} {
			held = held.Replace(t, file, "example.org", "free5gc.io")
		}
		refused(t, held, "fleet", "is not ready", "add a Capacity")
	})
}
