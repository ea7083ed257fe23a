package nad

import (
	"cmp"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
)

// hop is one address of an Interface, through whose gateway routes can lead.
type hop struct {
	iface   *answered
	address netip.Addr
	gateway string
}

// divideRoutes gives the Interfaces, which are sorted by name, their routes. Where a pod has several on one network,
// each routes the prefixes of its own network name, and the first takes the rest.
func divideRoutes(interfaces []*answered, routesOf func(network string) networks.Routes) {
	type key struct {
		pod     nephio.Ref
		network string
		ipv6    bool
	}
	groups := map[key][]hop{}
	for _, i := range interfaces {
		for _, h := range i.hops {
			k := key{nephio.OwnerOf(i.Object), i.Network, h.address.Is6()}
			groups[k] = append(groups[k], h)
		}
	}
	for k, hops := range groups {
		routes, taken := routesOf(k.network), map[string]bool{}
		if len(hops) > 1 {
			for _, h := range hops {
				h.route(routes.Named[h.networkName(routes)], taken)
			}
		}
		hops[0].route(routes.All, taken)
	}
	for _, i := range interfaces {
		slices.SortFunc(i.routes, func(a, b cni.Route) int { return strings.Compare(a.Destination, b.Destination) })
	}
}

// route adds the prefixes of the hop's family that no other hop has taken.
func (h hop) route(prefixes []string, taken map[string]bool) {
	for _, prefix := range prefixes {
		if !taken[prefix] && strings.Contains(prefix, ":") == h.address.Is6() {
			taken[prefix] = true
			h.iface.routes = append(h.iface.routes, cni.Route{Destination: prefix, Gateway: h.gateway})
		}
	}
}

// networkName returns the name that the Interface asks for, or else that of the longest named route to its address.
func (h hop) networkName(routes networks.Routes) string {
	found, longest := "", -1
	for _, name := range slices.Sorted(maps.Keys(routes.Named)) {
		for _, text := range routes.Named[name] {
			p, err := netip.ParsePrefix(text)
			if err == nil && p.Contains(h.address) && p.Bits() > longest {
				found, longest = name, p.Bits()
			}
		}
	}
	return cmp.Or(h.iface.Annotation(nephio.NetworkNameKey), found)
}

// sharedRoutes returns an error for each Interface that routes a prefix which its pod also routes on another network.
func sharedRoutes(interfaces []*answered) error {
	type key struct {
		pod    nephio.Ref
		prefix string
	}
	var errs []error
	routedBy := map[key]*answered{}
	for _, i := range interfaces {
		for _, r := range i.routes {
			k := key{nephio.OwnerOf(i.Object), r.Destination}
			if first := routedBy[k]; first != nil {
				errs = append(errs, i.Errorf("routes %s on network %s, as Interface %s does on network %s, and the pod can use only one; "+
					"give the Networks different prefixes in the annotation %s", r.Destination, i.Network, first.Name(), first.Network, networks.RoutesKey))
				break
			}
			routedBy[k] = i
		}
	}
	return errors.Join(errs...)
}
