package cni

import "encoding/json"

// The CNI configuration. The order of the fields is Nephio's, so that moving over changes no NAD that worked.
type (
	config struct {
		CNIVersion string   `json:"cniVersion"`
		Plugins    []plugin `json:"plugins"`
	}
	plugin struct {
		Type         Plugin       `json:"type"`
		Capabilities capabilities `json:"capabilities"`
		Master       string       `json:"master,omitempty"`
		Device       string       `json:"device,omitempty"`
		VLANID       int          `json:"vlanId,omitempty"`
		VLAN         int          `json:"vlan,omitempty"`
		Mode         string       `json:"mode,omitempty"`
		MTU          int          `json:"mtu,omitempty"`
		Args         args         `json:"args,omitzero"`
		IPAM         ipam         `json:"ipam"`
		Bridge       string       `json:"bridge,omitempty"`
		Name         string       `json:"name,omitempty"`
	}
	capabilities struct {
		IPs bool `json:"ips,omitempty"`
		MAC bool `json:"mac,omitempty"`
	}
	args struct {
		CNI struct {
			IPs []string `json:"ips"`
		} `json:"cni"`
	}
	ipam struct {
		Type      string    `json:"type,omitempty"`
		Addresses []Address `json:"addresses,omitempty"`
		Routes    []Route   `json:"routes,omitempty"`
	}
)

// tuning is the plugin that sets what the first plugin cannot.
const tuning Plugin = "tuning"

// Address is an address of a pod's interface, with its subnet's length.
type Address struct {
	Address string `json:"address"`
	Gateway string `json:"gateway,omitempty"`
}

// Route is a route of a pod.
type Route struct {
	Destination string `json:"dst"`
	Gateway     string `json:"gw"`
}

// Config returns the attachment's spec.config. With no address it is layer 2 only.
func (a Attachment) Config(addresses []Address, routes []Route) string {
	main := plugin{Type: a.Plugin, MTU: a.MTU, IPAM: ipam{Addresses: addresses, Routes: routes}}
	main.assignAddresses()
	var more []plugin
	switch a.Plugin {
	case Macvlan:
		main.Master, main.Mode = a.Link(), "bridge"
		more = []plugin{{Type: tuning, Capabilities: capabilities{MAC: true}}}
	case IPVlan:
		main.Master, main.Mode = a.Link(), "l2"
	case VLAN:
		main.Master, main.VLANID = a.Master, a.VLAN
	case Bridge:
		main.Bridge, main.Name = BridgeName(a.VLAN), BridgeName(a.VLAN)
	case HostDevice:
		main.Device = a.Link()
		more = main.moveMTUToTuning()
	case SRIOV, IBSRIOV:
		main.VLAN = a.VLAN
		more = main.moveMTUToTuning()
	default:
		main.Master, main.Mode = a.Link(), "bridge"
	}
	text, _ := json.Marshal(config{CNIVersion: "0.3.1", Plugins: append([]plugin{main}, more...)}) // these types cannot fail
	return string(text)
}

// assignAddresses makes the addresses come up once each, whether or not the pod asks Multus for one. The static plugin
// adds a pod's request to its own list, unless the capability ips or args.cni.ips replaces that list. Operators ask
// only for IPv4, so with the capability a dual-stack pod would lose its IPv6 address.
func (p *plugin) assignAddresses() {
	if len(p.IPAM.Addresses) > 0 {
		p.IPAM.Type = "static"
	}
	if len(p.IPAM.Addresses) <= 1 {
		p.Capabilities.IPs = true
		return
	}
	for _, a := range p.IPAM.Addresses {
		p.Args.CNI.IPs = append(p.Args.CNI.IPs, a.Address)
	}
}

// moveMTUToTuning is for the plugins that hand over a device as it is, and have no mtu field.
func (p *plugin) moveMTUToTuning() []plugin {
	mtu := p.MTU
	if mtu == 0 {
		return nil
	}
	p.MTU = 0
	return []plugin{{Type: tuning, MTU: mtu}}
}
