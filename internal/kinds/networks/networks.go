// Package networks reads Networks, and decides which copy of each holds under a plan root.
package networks

import (
	"cmp"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"sync"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Copies holds the networks that one package has.
type Copies struct {
	byName  map[string]*definition
	lengths *lengths
}

type definition struct {
	*ledger.Network
	from diag.Origin
	// routes holds the prefixes of the annotation that replaces the network's routes.
	routes []netip.Prefix
	// known holds the prefixes that have been read, by their place in Prefixes before it is sorted.
	known map[netip.Prefix]int
	// shortRoutes works the routes out once, for all the packages that ask.
	shortRoutes func() Routes
}

type lengths struct {
	ledger.Lengths
	from diag.Origin
}

// Read reads a package's Networks, NetworkInstances and NetworkConfig. Tables of one name make up one network.
func Read(pkg *krm.Package) Copies {
	c := Copies{byName: map[string]*definition{}}
	for _, o := range nephio.Network.In(pkg) {
		Check(o)
		for _, table := range o.Get("spec", "routingTables").Items() {
			if table.Get("name").Text() == "" {
				table.Get("name").Failf("is missing; name the routing table, as Interfaces will")
			}
			c.add(o, table.Get("name").Text(), table.Get("prefixes")).readAnnotations(o)
		}
	}
	for _, o := range nephio.NetworkInstance.In(pkg) {
		c.add(o, o.Name(), o.Get("spec", "prefixes"))
	}
	for _, d := range c.byName {
		slices.SortFunc(d.Prefixes, func(a, b ledger.Prefix) int { return a.Compare(b.Prefix) })
		d.known = nil
	}
	for _, o := range nephio.NetworkConfig.In(pkg) {
		read := &lengths{readLengths(o.Get("spec", "prefixLengths")), diag.OriginOf(o)}
		if c.lengths != nil && c.lengths.Lengths != read.Lengths {
			o.Get("spec", "prefixLengths").Failf("differs from that of %s; keep one NetworkConfig", c.lengths.from)
		}
		c.lengths = read
	}
	return c
}

func (c Copies) add(o *krm.Object, name string, prefixes krm.Field) *definition {
	n := c.byName[name]
	if n == nil {
		n = &definition{Network: &ledger.Network{Name: name}, from: diag.OriginOf(o), known: map[netip.Prefix]int{}}
		n.shortRoutes = sync.OnceValue(n.findRoutes)
		c.byName[name] = n
	}
	for _, item := range prefixes.Items() {
		item.Only("prefix", "labels")
		field := item.Get("prefix")
		p := ledger.Prefix{Prefix: parse.Field(field, parse.Block), Text: field.Text(), Labels: item.Get("labels").StringMap()}
		twin, twice := n.known[p.Prefix]
		switch {
		case p.Text == "":
			field.Failf("is missing; write one such as 192.0.2.0/24")
		case p.IsSingleIP() && p.Text != p.String():
			field.Failf("%q has no length; write one such as %s", p.Text, netip.PrefixFrom(p.Addr(), p.Bits()*3/4).Masked())
		case !slices.Contains([]string{"network", "pool", "loopback"}, p.Role()):
			item.Get("labels", nephio.PrefixKindKey).Failf("is %q; use network, pool or loopback", p.Role())
		case twice && !maps.Equal(n.Prefixes[twin].Labels, p.Labels):
			field.Failf("%s is in network %s twice, with different labels; keep one", p.Text, name)
		case !twice && p.IsValid():
			n.known[p.Prefix] = len(n.Prefixes)
			n.Prefixes = append(n.Prefixes, p)
		}
	}
	return n
}

func readLengths(field krm.Field) ledger.Lengths {
	l := ledger.DefaultLengths()
	read := func(into *int, family, key string, longest int) {
		if f := field.Get(family, key); f.Exists() {
			*into = parse.Decimal(f)
			if *into < 1 || *into > longest {
				f.Failf("is %d; use a length from 1 to %d", *into, longest)
				*into = longest
			}
		}
	}
	read(&l.Subnet4, "ipv4", "interfaceExternal", 31)
	read(&l.Subnet6, "ipv6", "interfaceExternal", 127)
	read(&l.Pool4, "ipv4", "pool", 32)
	read(&l.Pool6, "ipv6", "pool", 128)
	return l
}

// Set is the networks under one plan root: the root's own, and for any other name the copy that its packages agree on.
type Set struct {
	root, below Copies
	disputes    map[string]error // by network; under "" for the lengths
}

// NewSet starts a set from the root's own networks.
func NewSet(root Copies) *Set {
	return &Set{root: root, below: Copies{byName: map[string]*definition{}}, disputes: map[string]error{}}
}

// Add takes in the copies of a package below the root.
func (s *Set) Add(c Copies) {
	for name, d := range c.byName {
		first, known := s.below.byName[name]
		if _, overruled := s.root.byName[name]; !known {
			s.below.byName[name] = d
		} else if !overruled && s.disputes[name] == nil && !same(first, d) {
			s.disputes[name] = d.from.Errorf("spec", "disagrees with %s about network %s; put the right Network into the plan root, where it wins", first.from, name)
		}
	}
	if first := s.below.lengths; first == nil {
		s.below.lengths = c.lengths
	} else if c.lengths != nil && s.root.lengths == nil && c.lengths.Lengths != first.Lengths {
		s.disputes[""] = c.lengths.from.Errorf("spec.prefixLengths", "disagrees with %s; put the right NetworkConfig into the plan root, where it wins", first.from)
	}
}

func same(a, b *definition) bool {
	samePolicy := a.VLANs == b.VLANs && a.Subnet4 == b.Subnet4 && a.Subnet6 == b.Subnet6 &&
		slices.Equal(a.MatchLabels, b.MatchLabels) && slices.Equal(a.routes, b.routes)
	return samePolicy && slices.EqualFunc(a.Prefixes, b.Prefixes, func(a, b ledger.Prefix) bool {
		return a.Prefix == b.Prefix && maps.Equal(a.Labels, b.Labels)
	})
}

// Disputes returns an error for each used network that the copies disagree on.
func (s *Set) Disputes(used map[string]bool) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(s.disputes)) {
		if used[name] || name == "" {
			errs = append(errs, s.disputes[name])
		}
	}
	return errors.Join(errs...)
}

// Typos returns an error for each of the root's networks that nothing uses, while a package's copy with nearly the same
// name is used.
func (s *Set) Typos(used map[string]bool) error {
	var errs []error
	fromCopies := slices.DeleteFunc(slices.Sorted(maps.Keys(s.below.byName)), func(name string) bool { return !used[name] || s.root.byName[name] != nil })
	for _, name := range slices.Sorted(maps.Keys(s.root.byName)) {
		for _, meant := range fromCopies {
			if !used[name] && diag.IsLikelyTypo(name, meant) {
				errs = append(errs, s.root.byName[name].from.Errorf("", "has the network %s, which nothing uses, while packages ask for %s; "+
					"correct the name, or give the plan root a network %[2]s too", name, meant))
			}
		}
	}
	return errors.Join(errs...)
}

// Fallbacks returns a warning for each used network that comes from a package's copy, although the root has networks
// of its own that nothing uses. One of those most likely has a mistyped name.
func (s *Set) Fallbacks(used map[string]bool) error {
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(s.root.byName)), func(name string) bool { return used[name] })
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if _, own := s.root.byName[name]; !own && len(unused) > 0 && s.below.byName[name] != nil {
			errs = append(errs, s.root.byName[unused[0]].from.Errorf("", "is in the plan root and nothing uses its network (unused: %s), while network %s "+
				"comes from a package's own copy; if one of them is meant to be %s, give its routing table that name", diag.Some(unused, ", "), name, name))
		}
	}
	return errors.Join(errs...)
}

// All returns the networks by name.
func (s *Set) All() map[string]*ledger.Network {
	all := map[string]*ledger.Network{}
	for _, copies := range []Copies{s.below, s.root} {
		for name, d := range copies.byName {
			all[name] = d.Network
		}
	}
	return all
}

// Lengths returns the lengths of new blocks.
func (s *Set) Lengths() ledger.Lengths {
	for _, l := range []*lengths{s.root.lengths, s.below.lengths} {
		if l != nil {
			return l.Lengths
		}
	}
	return ledger.DefaultLengths()
}

// find returns the copy of a network that holds, or nil.
func (s *Set) find(name string) *definition { return cmp.Or(s.root.byName[name], s.below.byName[name]) }
