package lab

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/objects"
)

// path is a way that packets must be able to take.
type path struct {
	name, from string
	to         netip.Addr
	mtu        int
}

// pathsOf adds a RAN host, an internet host and a subscriber for each UPF, and returns the paths of a 5G core. N4 has
// Ethernet's usual MTU, and the user plane has the given one.
func (w world) pathsOf(sites []*site, mtu int) []path {
	w.addHost("gnb", "ran", netip.MustParsePrefix("10.3.255.0/24"), netip.MustParsePrefix("2001:db8:3:ffff::/64"))
	w.addHost("server", "internet", netip.MustParsePrefix("10.6.255.0/24"), netip.MustParsePrefix("2001:db8:6:ffff::/64"))
	core, edges := sites[len(sites)-1], sites[:len(sites)-1]
	var paths []path
	add := func(name, from string, addresses []netip.Addr, mtu int) {
		assert.Assert(w.t, len(addresses) > 0, name)
		for _, to := range addresses {
			paths = append(paths, path{fmt.Sprintf("%s, to %s", name, to), from, to, mtu})
		}
	}
	add("N2", "gnb", core.addresses("amf", "n2"), mtu)
	for _, s := range edges {
		upf := "upf-" + s.Name
		add("N4 of "+s.Name, upf, core.addresses("smf", "n4"), 1500)
		add("N3 of "+s.Name, "gnb", s.addresses("upf", "n3"), mtu)
		var pools []netip.Prefix
		for _, a := range s.Allocations {
			routed := slices.ContainsFunc(s.addresses("upf", "n6"), func(n6 netip.Addr) bool { return n6.Is6() == a.Address.Addr().Is6() })
			if a.Kind == "pool" && routed {
				pools = append(pools, a.Address)
			}
		}
		w.forward(upf)
		add("N6 of "+s.Name, "server", w.addHost("ue-"+s.Name, upf, pools...), mtu)
	}
	return paths
}

// broken returns the names of the paths that do not carry a packet of their full MTU.
func (w world) broken(paths []path) []string {
	names := []string{}
	for _, p := range paths {
		if !w.reaches(p.from, p.to, p.mtu, 4) {
			names = append(names, p.name)
		}
	}
	return names
}

func TestTheExampleCarriesPacketsAndKeepsItsNetworksApart(t *testing.T) {
	t.Parallel()
	sites, w := newFleet(t).generate(t, ""), newWorld(t)
	w.buildRouters(sites)
	assert.Assert(t, is.Len(w.deploy(sites), 0))
	paths := w.pathsOf(sites, 1500)
	assert.Equal(t, len(paths), 10)
	assert.DeepEqual(t, w.broken(paths), []string{})

	edge, core := sites[0], sites[3]
	n3, n4, n6 := edge.addresses("upf", "n3")[0], edge.addresses("upf", "n4")[0], edge.addresses("upf", "n6")[0]
	assert.Assert(t, !w.reaches("gnb", n3, 1600, 1), "a packet larger than the MTU got through")
	// The core's pods are given a route, so that it is their router which must keep the networks apart.
	w.ip("amf-regional", "route add default via 10.2.0.1")
	w.ip("smf-regional", "route add default via 10.4.3.1")
	for from, foreign := range map[string][]netip.Addr{
		"gnb": {n4, n6}, "server": {n3, n4},
		"amf-regional": core.addresses("smf", "n4"), "smf-regional": append(core.addresses("amf", "n2"), n3),
	} {
		for _, to := range foreign {
			assert.Check(t, !w.reaches(from, to, 100, 2), "%s reaches %s in another network", from, to)
		}
	}
}

// One fleet changes from CNI to CNI, so each policy must also undo the one before it. Its networks have one IP family
// each and jumbo frames, and its master's name leaves no room for a VLAN id.
func TestEveryCNICarriesPackets(t *testing.T) {
	t.Parallel()
	f, w := newFleet(t), newWorld(t)
	f.replace(t, "clusters.yaml", "masterInterface: eth1", "masterInterface: enp175s0f1np1")
	// free5GC's operator cannot run a function that has only IPv6.
	for _, nf := range []string{"amf", "smf", "upf"} {
		f.replace(t, "blueprints/"+nf+"/"+nf+".yaml", "free5gc.io", "example.org")
	}
	with := func(cni string) []*site {
		return f.generate(t, fmt.Sprintf("control: {cni: %s, mtu: 1500, ipFamilyPolicy: ipv6-only}, ran: {cni: %[1]s, mtu: 9000}, "+
			"internet: {cni: %[1]s, mtu: 9000, ipFamilyPolicy: dual-stack}", cni))
	}
	sites := with("macvlan")
	w.buildRouters(sites)
	paths := w.pathsOf(sites, 9000)
	assert.Equal(t, len(paths), 13)
	for _, cni := range []string{"macvlan", "ipvlan", "bridge", "vlan", "host-device"} {
		sites := with(cni)
		assert.Assert(t, is.Len(w.deploy(sites), 0), cni)
		want := []string{}
		if cni == "ipvlan" {
			// Linux gives an ipvlan interface only the packets for its own addresses. So fleet asks for nad.nat, which this UPF does not do.
			for _, p := range paths {
				if strings.HasPrefix(p.name, "N6") {
					want = append(want, p.name)
				}
			}
			for _, n6 := range sites[0].addresses("upf", "n6") {
				assert.Check(t, w.reaches("server", n6, 9000, 4), "ipvlan: %s", n6)
			}
		}
		assert.Check(t, is.DeepEqual(w.broken(paths), want), cni)
		w.detachPods(sites)
	}
}

func TestEveryGeneratedPartIsNeeded(t *testing.T) {
	t.Parallel()
	sites := newFleet(t).generate(t, "")
	without := func(text, part string) string {
		assert.Assert(t, is.Contains(text, part))
		return strings.Replace(text, part, "", 1)
	}
	desired := sites[0].ofKind("NodeNetworkConfigurationPolicy")[0].Map("spec", "desiredState")
	desired["interfaces"] = objects.Where(desired.List("interfaces"), func(i objects.Object) bool { return i.Text("name") != "eth1.3" })
	sites[1].frr = without(sites[1].frr, " ip route 100.65.0.0/20 10.6.1.2\n")
	sites[2].frr = without(sites[2].frr, " ip address 10.4.2.1/24\n")
	n3 := sites[2].nad(t, "upf-edge03-n3")
	n3.Map("spec")["config"] = without(n3.Text("spec", "config"), `,{"dst":"10.3.0.0/16","gw":"10.3.2.1"}`)

	w := newWorld(t)
	w.buildRouters(sites)
	refused := w.deploy(sites)
	assert.Assert(t, is.Len(refused, 1))
	assert.Assert(t, is.Regexp("^upf-edge01-n3: .*Link not found", refused[0]))
	assert.DeepEqual(t, w.broken(w.pathsOf(sites, 1500)), []string{
		"N3 of edge01, to 10.3.0.2", "N6 of edge02, to 100.65.0.2", "N4 of edge03, to 10.4.3.2", "N3 of edge03, to 10.3.2.2",
	})
}

// fleet refuses these pairs, so each NAD comes from a fleet of its own.
func TestWhatFleetRefusesFailsOnANode(t *testing.T) {
	t.Parallel()
	w, siteWith := newWorld(t), map[string]*site{}
	for _, cni := range []string{"macvlan", "ipvlan", "vlan", "bridge", "host-device"} {
		siteWith[cni] = newFleet(t).generate(t, "ran: {cni: "+cni+"}")[0]
	}
	for i, pair := range [][2]string{{"macvlan", "ipvlan"}, {"bridge", "macvlan"}, {"vlan", "vlan"}, {"macvlan", "vlan"}, {"host-device", "macvlan"}} {
		node := *siteWith[pair[0]]
		node.Name = fmt.Sprint("site", i)
		w.cable(&node)
		w.applyPolicy(&node)
		for j, cni := range pair {
			pod := fmt.Sprint(node.Name, "-pod", j)
			w.addNamespace(pod)
			result := w.attach(&node, pod, "n3", siteWith[cni].nad(t, "upf-edge01-n3"), "")
			assert.Check(t, (result.Code == 0) == (j == 0), "%v, pod %d:\n%s", pair, j, result.Stderr)
		}
	}
}

func TestNetplanAcceptsItsTemplate(t *testing.T) {
	t.Parallel()
	f, w := newFleet(t), newWorld(t)
	f.generate(t, "ran: {cni: bridge, mtu: 9000}")
	for site, master := range map[string]string{"edge01": "eth1", "regional": "bond0"} {
		w.Write(t, "/tmp/"+site+"/etc/netplan/60-specialize.yaml", f.template(t, "netplan", site))
		units := w.Run(t, "ldconfig; cd /tmp/%s; chmod 600 etc/netplan/*; netplan generate --root-dir $PWD; cat run/systemd/network/*", site).Must(t)
		for _, want := range []string{"Name=" + master + ".3\n", "VLAN=" + master + ".2\n", "Id=3\n", "Bridge=cni3\n", "MTUBytes=9000\n", "MTUBytes=1500\n"} {
			assert.Check(t, is.Contains(units, want))
		}
	}
}
