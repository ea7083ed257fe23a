package overview

import (
	"cmp"
	"net/netip"
	"slices"
)

// VRF is what a site's router needs for one network.
type VRF struct {
	Network string
	Links   []RouterLink
	Routes  []Route
}

// RouterLink is the router's interface towards the nodes, for one VLAN or for untagged traffic.
type RouterLink struct {
	// VLAN is 0 for untagged traffic, and MTU is 0 where no attachment asks for one.
	VLAN, MTU int
	// Gateways is the router's addresses there, each with its subnet's length.
	Gateways []netip.Prefix
}

// Route leads to a pool or a loopback, by way of its function.
type Route struct {
	Prefix netip.Prefix
	// NextHop is not valid if the function has no address of that family in the network.
	NextHop  netip.Addr
	Function string
}

// VRFs returns the router's part of each network that the site uses now.
func (site Site) VRFs() []VRF {
	inUse := slices.DeleteFunc(slices.Clone(site.Allocations), func(a Allocation) bool {
		return a.Network == "" || a.Use == Reserved || a.Use == Retired
	})
	var vrfs []VRF
	for len(inUse) > 0 {
		end := 1
		for end < len(inUse) && inUse[end].Network == inUse[0].Network {
			end++
		}
		vrfs = append(vrfs, VRF{Network: inUse[0].Network, Links: site.routerLinks(inUse[:end]), Routes: routesTo(inUse[:end])})
		inUse = inUse[end:]
	}
	return vrfs
}

// routerLinks puts each subnet's gateway on one link, which is the tagged one if the subnet is on both.
func (site Site) routerLinks(rows []Allocation) []RouterLink {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b Allocation) int { return b.VLAN - a.VLAN })
	var links []RouterLink
	placed := map[netip.Prefix]bool{}
	for _, a := range rows {
		gateway := netip.PrefixFrom(a.Gateway, a.Subnet.Bits())
		isNew := gateway.IsValid() && !placed[gateway]
		if (isNew || a.Kind == VLANKind) && (len(links) == 0 || links[len(links)-1].VLAN != a.VLAN) {
			links = append(links, RouterLink{VLAN: a.VLAN})
		}
		if len(links) == 0 {
			continue
		}
		link := &links[len(links)-1]
		link.MTU = max(link.MTU, site.mtuOf(a))
		if isNew {
			placed[gateway] = true
			link.Gateways = append(link.Gateways, gateway)
		}
	}
	return links
}

func (site Site) mtuOf(row Allocation) (mtu int) {
	for _, a := range site.Attachments {
		if a.VLAN != 0 && a.VLAN == row.VLAN || a.Function == row.Function && a.Interface == row.Interface {
			mtu = max(mtu, a.MTU)
		}
	}
	return mtu
}

// routesTo routes each pool and loopback to its function's first interface by name, by which the pod answers too.
func routesTo(rows []Allocation) []Route {
	var routes []Route
	for _, target := range rows {
		if target.Kind != PoolKind && target.Kind != LoopbackKind || target.Function == "" {
			continue
		}
		route, first := Route{Prefix: target.Address, Function: target.Function}, ""
		for _, a := range rows {
			fits := a.Kind == AddressKind && a.Function == target.Function && a.Address.Addr().Is6() == target.Address.Addr().Is6()
			if fits && a.Interface <= cmp.Or(first, a.Interface) {
				route.NextHop, first = a.Address.Addr(), a.Interface
			}
		}
		routes = append(routes, route)
	}
	return routes
}
