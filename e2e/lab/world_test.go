package lab

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
	"github.com/specialize/specialize/e2e/internal/qemu"
)

// networks holds those of the example. Each has a VRF in every router, and a backbone namespace of the same name.
var networks = []string{"control", "internet", "ran"}

// world is a guest in which sites are built. A site has the namespaces <site>-node and <site>-router, and each of its
// pods has one with its NFDeployment's name.
type world struct {
	*qemu.Guest
	t *testing.T
}

func newWorld(t *testing.T) world {
	w := world{qemu.Boot(t), t}
	// The packages were unpacked and not installed, so the guest lacks what their scripts would have made for FRR.
	w.Write(t, "/etc/pam.d/other", "account sufficient pam_rootok.so")
	w.Write(t, "/etc/passwd", "root:x:0:0::/:/bin/sh\nfrr:x:100:100::/:/bin/false")
	w.Write(t, "/etc/group", "root:x:0:\nfrr:x:100:\nfrrvty:x:101:frr")
	// New namespaces take these over, so that their IPv6 addresses are usable at once.
	w.Run(t, "sysctl -qw net.core.devconf_inherit_init_net=1 net.ipv6.conf.default.accept_dad=0 net.ipv6.conf.all.accept_dad=0").Must(t)
	return w
}

// ip runs lines of the ip command in a namespace.
func (w world) ip(namespace string, lines ...string) {
	w.t.Helper()
	w.Run(w.t, "ip -n %s -batch - <<END\n%s\nEND", namespace, strings.Join(lines, "\n")).Must(w.t)
}

func (w world) addNamespace(name string) {
	w.t.Helper()
	w.Run(w.t, "ip netns add %s", name).Must(w.t)
}

func (w world) forward(namespace string) {
	w.t.Helper()
	w.Run(w.t, "ip netns exec %s /bin/busybox sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1", namespace).Must(w.t)
}

// buildRouters makes the sites' routers and joins them by the backbone. Their nodes and pods have no interfaces yet.
func (w world) buildRouters(sites []*site) {
	for _, network := range networks {
		w.addNamespace(network)
		w.forward(network)
	}
	for i, s := range sites {
		w.cable(s)
		w.startRouter(s, i)
		for _, nf := range s.ofKind("NFDeployment") {
			w.addNamespace(nf.Name())
		}
	}
}

// deploy applies the sites' policies and attaches their pods. It returns what the CNI plugins have refused.
func (w world) deploy(sites []*site) (refused []string) {
	for _, s := range sites {
		w.applyPolicy(s)
		for _, nf := range s.ofKind("NFDeployment") {
			refused = append(refused, w.attachPod(s, nf)...)
		}
	}
	return refused
}

// detachPods takes the pods' interfaces away, and lets the routers forget their MAC addresses.
func (w world) detachPods(sites []*site) {
	for _, s := range sites {
		for _, nf := range s.ofKind("NFDeployment") {
			var lines []string
			for _, i := range nf.List("spec", "interfaces") {
				lines = append(lines, "link delete "+i.Text("name"))
			}
			w.ip(nf.Name(), lines...)
		}
		w.ip(s.Name+"-router", "neighbour flush all")
	}
}

// cable gives a node its one port, which leads to the router. It has Ethernet's usual MTU.
func (w world) cable(s *site) {
	w.addNamespace(s.Name + "-node")
	w.addNamespace(s.Name + "-router")
	w.ip(s.Name+"-node", fmt.Sprintf("link add %s up type veth peer name trunk mtu 9000 netns %s-router", s.master(), s.Name))
	w.ip(s.Name+"-router", "link set trunk up")
}

// nodeInterface is every field of nmstate that node-network writes. The lab does with ip what nmstate would do.
type nodeInterface struct {
	Name, Type, State, Description string
	MTU                            int
	VLAN                           struct {
		Base string `json:"base-iface"`
		ID   int
	}
	Bridge struct {
		Options struct{ STP struct{ Enabled bool } }
		Port    []struct {
			Name string
			VLAN struct{}
		}
	}
}

func (w world) applyPolicy(s *site) {
	for _, policy := range s.ofKind("NodeNetworkConfigurationPolicy") {
		text, err := json.Marshal(policy.Get("spec", "desiredState"))
		assert.NilError(w.t, err)
		var desired struct{ Interfaces []nodeInterface }
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.DisallowUnknownFields()
		assert.NilError(w.t, decoder.Decode(&desired))
		node := s.Name + "-node"
		links := w.Run(w.t, "ip -n %s -oneline link", node).Must(w.t)
		var lines []string
		for _, i := range desired.Interfaces {
			exists := strings.Contains(links, ": "+i.Name+"@") || strings.Contains(links, ": "+i.Name+":")
			lines = append(lines, i.commands(exists)...)
		}
		w.ip(node, lines...)
	}
}

func (i nodeInterface) commands(exists bool) (lines []string) {
	if i.State == "absent" && exists {
		return []string{"link delete " + i.Name}
	}
	if i.State == "absent" {
		return nil
	}
	if !exists && i.Type == "vlan" {
		lines = append(lines, fmt.Sprintf("link add %s link %s type vlan id %d", i.Name, i.VLAN.Base, i.VLAN.ID))
	}
	if !exists && i.Type == "linux-bridge" {
		lines = append(lines, fmt.Sprintf("link add %s type bridge", i.Name))
	}
	for _, port := range i.Bridge.Port {
		lines = append(lines, fmt.Sprintf("link set %s master %s", port.Name, i.Name))
	}
	if i.MTU != 0 {
		lines = append(lines, fmt.Sprintf("link set %s mtu %d", i.Name, i.MTU))
	}
	return append(lines, fmt.Sprintf("link set %s %s", i.Name, i.State))
}

// startRouter makes the router's links from the site's plan, and leaves their addresses and routes to FRR.
func (w world) startRouter(s *site, index int) {
	router := s.Name + "-router"
	for table, network := range networks {
		w.ip(router, fmt.Sprintf("link add %s up type vrf table %d", network, table+1))
		w.joinBackbone(s, index, network)
	}
	made := map[int]bool{}
	for _, a := range s.Allocations {
		if a.VLAN != 0 && !made[a.VLAN] {
			made[a.VLAN] = true
			w.ip(router, fmt.Sprintf("link add vlan%d link trunk up master %s type vlan id %[1]d", a.VLAN, a.Network))
		}
	}
	w.Write(w.t, "/etc/frr/"+s.Name+"/vtysh.conf", "")
	w.Write(w.t, "/etc/frr/"+s.Name+"/frr.conf", s.frr)
	w.Run(w.t, `mkdir -p /var/tmp /run/frr/%[1]s; chown frr /run/frr/%[1]s
for daemon in zebra staticd; do ip netns exec %[1]s-router /usr/lib/frr/$daemon -d -N %[1]s -P 0 >/dev/null; done
vtysh -N %[1]s -f /etc/frr/%[1]s/frr.conf`, s.Name).Must(w.t)
}

// joinBackbone lays a link of one network. The backbone routes the site's blocks to it, and the site routes all else back.
func (w world) joinBackbone(s *site, index int, network string) {
	near4, far4 := fmt.Sprintf("192.0.2.%d", 2*index), fmt.Sprintf("192.0.2.%d", 2*index+1)
	near6, far6 := fmt.Sprintf("2001:db8:ffff:%d::2", index), fmt.Sprintf("2001:db8:ffff:%d::1", index)
	link := "wan-" + network
	w.ip(s.Name+"-router", fmt.Sprintf("link add %s up mtu 9000 master %s type veth peer name %s mtu 9000 netns %[2]s", link, network, s.Name),
		"address add "+near4+"/31 dev "+link, "address add "+near6+"/64 dev "+link)
	lines := []string{"link set " + s.Name + " up", "address add " + far4 + "/31 dev " + s.Name, "address add " + far6 + "/64 dev " + s.Name}
	for _, a := range s.Allocations {
		if a.Network == network && a.Subnet.Addr().Is4() {
			lines = append(lines, fmt.Sprintf("route replace %s via %s", a.Subnet, near4))
		} else if a.Network == network {
			lines = append(lines, fmt.Sprintf("route replace %s via %s", a.Subnet, near6))
		}
	}
	w.ip(network, lines...)
	w.ip(s.Name+"-router", "route add default via "+far4+" vrf "+network, "route add ::/0 via "+far6+" vrf "+network)
}

// attachPod attaches each interface of an NFDeployment, asking for its IPv4 address as the operators do.
func (w world) attachPod(s *site, nf objects.Object) (refused []string) {
	for _, i := range nf.List("spec", "interfaces") {
		name := nf.Name() + "-" + i.Text("name")
		if result := w.attach(s, nf.Name(), i.Text("name"), s.nad(w.t, name), i.Text("ipv4", "address")); result.Code != 0 {
			refused = append(refused, name+": "+strings.TrimSpace(result.Stderr))
		}
	}
	return refused
}

// attach calls libcni as Multus does. The configuration gets the NAD's name, and a requested address goes both into
// the runtime's configuration and into CNI_ARGS.
func (w world) attach(s *site, pod, iface string, nad objects.Object, address string) product.Result {
	config := `{"name":"` + nad.Name() + `",` + strings.TrimPrefix(nad.Text("spec", "config"), "{")
	w.Write(w.t, "/run/"+nad.Name()+"/network.conflist", config)
	args, capabilities := "IgnoreUnknown=true;K8S_POD_NAME="+pod, "{}"
	if address != "" {
		args, capabilities = args+";IP="+address, `{"ips":["`+address+`"]}`
	}
	return w.Run(w.t, "CNI_PATH=/opt/cni NETCONFPATH=/run/%s CNI_IFNAME=%s CNI_ARGS='%s' CAP_ARGS='%s' ip netns exec %s-node cnitool add %[1]s /run/netns/%[6]s",
		nad.Name(), iface, args, capabilities, s.Name, pod)
}

// addHost makes a namespace that hangs on another, which is its gateway. It has the second host address of each
// prefix, and returns those.
func (w world) addHost(name, gateway string, prefixes ...netip.Prefix) (addresses []netip.Addr) {
	w.addNamespace(name)
	w.ip(name, "link add eth0 up mtu 9000 type veth peer name host mtu 9000 netns "+gateway)
	near, far := []string{}, []string{"link set host up"}
	for _, p := range prefixes {
		via := p.Addr().Next()
		addresses = append(addresses, via.Next())
		near = append(near, fmt.Sprintf("address add %s/%d dev eth0", via.Next(), p.Bits()), fmt.Sprintf("route add default via %s", via))
		far = append(far, fmt.Sprintf("address add %s/%d dev host", via, p.Bits()))
	}
	w.ip(gateway, far...)
	w.ip(name, near...)
	return addresses
}

// reaches reports whether a packet of some size gets there and back in one piece, in one of some tries.
func (w world) reaches(from string, to netip.Addr, size, tries int) bool {
	headers := 28
	if to.Is6() {
		headers = 48
	}

	return w.Run(w.t, "for try in $(seq %d); do ip netns exec %s /bin/ping -qn -c 1 -W 1 -M do -s %d %s && exit; done; exit 1", tries, from, size-headers, to).Code == 0
}
