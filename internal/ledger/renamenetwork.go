package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// renameNetworks carries the entries of each renamed network over to its new name.
func (s *settlement) renameNetworks() {
	for _, pair := range s.RenameNetwork {
		from, to, _ := strings.Cut(pair, ":")
		switch {
		case from == "" || to == "" || from == to:
			s.fail(fmt.Errorf("renameNetwork=%s is not usable; write <old>:<new>, with two routing tables' names", pair))
		case s.Networks[to] == nil:
			s.fail(fmt.Errorf("renameNetwork=%s: no Network has a routing table %s; correct the name, or first rename the table", pair, to))
		case slices.ContainsFunc(s.Requests, func(r *Request) bool { return r.Network == from }):
			s.fail(fmt.Errorf("renameNetwork=%s: packages still ask for network %s; first give their Interfaces the new name", pair, from))
		case !s.renameNetwork(from, to):
			s.fail(fmt.Errorf("renameNetwork=%s: no plan has entries in a network %s; correct the name", pair, from))
		}
	}
}

// renameNetwork reports whether either name is known, so that a rename that is done already is no error.
func (s *settlement) renameNetwork(from, to string) (known bool) {
	carry := func(network *string) {
		if *network == from {
			*network = to
		}
		known = known || *network == to
	}
	for _, site := range s.sites {
		for _, b := range site.Blocks {
			carry(&b.Network)
		}
		for _, v := range site.VLANs {
			carry(&v.Network)
		}
	}
	for _, f := range s.Former {
		carry(&f.Network)
	}
	return known
}

// checkGoneNetworks refuses a run in which live entries have lost their network's prefix to a network that no plan
// knows. That is most likely a rename, which would shuffle the live subnets among the sites.
func (s *settlement) checkGoneNetworks() {
	planned, asked := map[string]bool{}, map[string]bool{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			planned[b.Network] = planned[b.Network] || !b.Reserved && !b.Idle()
		}
	}
	for _, r := range s.Requests {
		asked[r.Network] = true
	}
	newcomers := slices.DeleteFunc(slices.Sorted(maps.Keys(asked)), func(name string) bool { return planned[name] })
	reported := map[string]bool{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			if len(newcomers) == 0 || asked[b.Network] || reported[b.Network] || b.Reserved || b.Idle() || s.hasPrefixFor(b.Network, b.Prefix) {
				continue
			}
			if i := slices.IndexFunc(newcomers, func(name string) bool { return s.hasPrefixFor(name, b.Prefix) }); i >= 0 {
				reported[b.Network] = true
				s.fail(site.errorf(b.field(), "is in use, and its prefix has gone from network %s to the new network %s; "+
					"run once with renameNetwork=%[1]s:%[2]s to keep every value, or give the new network other prefixes", b.Network, newcomers[i]))
			}
		}
	}
}
