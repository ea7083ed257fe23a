package networks

import (
	"errors"
	"maps"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/specialize/specialize/internal/ledger"
)

const (
	// mostUnmerged is how many prefixes of a family are routed as they were written.
	mostUnmerged = 16
	// mostRoutes is how many routes a network may have without a warning.
	mostRoutes = 64
)

// Routes holds the prefixes that a pod reaches through a network, each list sorted as text. The lists are shared, and
// must not be modified.
type Routes struct {
	All []string
	// Named holds the routes of each nephio.org/network-name, for a pod that has several Interfaces on the network.
	Named map[string][]string
}

// Routes returns the routes of a network.
func (s *Set) Routes(name string) Routes {
	d := s.find(name)
	if d == nil {
		return Routes{}
	}
	return d.shortRoutes()
}

// LongRoutes returns a warning for each used network that has too many routes to put into every pod.
func (s *Set) LongRoutes(used map[string]bool) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if count := len(s.Routes(name).All); count > mostRoutes {
			errs = append(errs, s.find(name).from.Errorf("", "gives every pod on network %s %d routes; "+
				"list a few prefixes that cover them in the annotation %s", name, count, RoutesKey))
		}
	}
	return errors.Join(errs...)
}

func (d *definition) findRoutes() Routes {
	byName := map[string][]ledger.Prefix{}
	for _, p := range d.Prefixes {
		if p.Name() != "" {
			byName[p.Name()] = append(byName[p.Name()], p)
		}
	}
	routes := Routes{Named: map[string][]string{}}
	for _, ipv6 := range []bool{false, true} {
		// The annotation replaces only the families that it speaks of.
		given := slices.DeleteFunc(slices.Clone(d.routes), func(p netip.Prefix) bool { return p.Addr().Is6() != ipv6 })
		if len(given) > 0 {
			routes.All = append(routes.All, texts(given)...)
		} else {
			routes.All = append(routes.All, shorten(ofFamily(d.Prefixes, ipv6))...)
		}
		for name, prefixes := range byName {
			routes.Named[name] = append(routes.Named[name], d.namedRoutes(ofFamily(prefixes, ipv6), given)...)
		}
	}
	slices.Sort(routes.All)
	for _, named := range routes.Named {
		slices.Sort(named)
	}
	return routes
}

// namedRoutes returns the routes to prefixes that have one name. A given route stands for them if it leads nowhere else.
func (d *definition) namedRoutes(prefixes []ledger.Prefix, given []netip.Prefix) []string {
	if len(given) == 0 || len(prefixes) == 0 {
		return shorten(prefixes)
	}
	name := prefixes[0].Name()
	var routes []string
	var rest []ledger.Prefix
	for _, route := range given {
		reached := slices.DeleteFunc(slices.Clone(prefixes), func(p ledger.Prefix) bool { return !p.Overlaps(route) })
		shared := slices.ContainsFunc(d.Prefixes, func(p ledger.Prefix) bool { return p.Name() != name && ledger.Covers(route, p.Prefix) })
		if shared {
			rest = append(rest, reached...)
		} else if len(reached) > 0 {
			routes = append(routes, route.String())
		}
	}
	routes = append(routes, shorten(rest)...)
	slices.Sort(routes)
	return slices.Compact(routes)
}

// shorten returns the routes to prefixes of one family. Many are merged where they adjoin.
func shorten(prefixes []ledger.Prefix) []string {
	if len(prefixes) <= mostUnmerged {
		var written []string
		for _, p := range prefixes {
			written = append(written, p.Text)
		}
		return written
	}
	var union netipx.IPSetBuilder
	for _, p := range prefixes {
		union.AddPrefix(p.Prefix)
	}
	merged, _ := union.IPSet() // it fails only for an invalid prefix, and those are not read
	return texts(merged.Prefixes())
}

func ofFamily(prefixes []ledger.Prefix, ipv6 bool) []ledger.Prefix {
	return slices.DeleteFunc(slices.Clone(prefixes), func(p ledger.Prefix) bool { return p.Addr().Is6() != ipv6 })
}

func texts(prefixes []netip.Prefix) []string {
	all := make([]string, len(prefixes))
	for i, p := range prefixes {
		all[i] = p.String()
	}
	return all
}
