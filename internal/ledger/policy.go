package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// This file is the address policy: which of a network's prefixes are meant for which cluster.

// label returns a label of the cluster. Every cluster has its name as nephio.org/cluster-name.
func (s *site) label(key string) (string, bool) {
	if key == clusterLabel {
		return s.Cluster, true
	}
	value, ok := s.Labels[s.Cluster][key]
	return value, ok
}

// compares reports whether a prefix's label is compared with the cluster's.
func (s *site) compares(n *Network, key string) bool {
	if key == nameLabel || key == roleLabel || key == familyLabel {
		return false
	}
	_, has := s.label(key)
	return has || slices.Contains(n.MatchLabels, key)
}

// compare returns how many of a prefix's labels the cluster has too, and the keys on which the two differ.
func (s *site) compare(n *Network, p Prefix) (shared int, differing []string) {
	for key, value := range p.Labels {
		own, has := s.label(key)
		switch {
		case !s.compares(n, key):
		case has && own == value:
			shared++
		default:
			differing = append(differing, key)
		}
	}
	slices.Sort(differing)
	return shared, differing
}

// isForeign reports whether a prefix is meant for other clusters.
func (s *site) isForeign(n *Network, p Prefix) bool {
	_, differing := s.compare(n, p)
	return len(differing) > 0
}

// isForbidden reports whether a prefix differs from the cluster on a label that the network says must match.
func (s *site) isForbidden(n *Network, p Prefix) bool {
	_, differing := s.compare(n, p)
	return slices.ContainsFunc(differing, func(key string) bool { return slices.Contains(n.MatchLabels, key) })
}

// preferred returns the prefixes that are meant for the cluster: first those that share the most labels with it, and
// last those that have none of its labels' keys.
func (s *site) preferred(n *Network) []Prefix {
	index := s.indexOf(n)
	var own []Prefix
	for _, key := range index.keys {
		value, _ := s.label(key)
		for _, p := range index.byLabel[label{key, value}] {
			if !s.isForeign(n, p) {
				own = append(own, p)
			}
		}
	}
	slices.SortFunc(own, func(a, b Prefix) int {
		sharedA, _ := s.compare(n, a)
		sharedB, _ := s.compare(n, b)
		return cmp.Or(sharedB-sharedA, a.Compare(b.Prefix))
	})
	return append(own, index.general...)
}

// lastResort returns the other clusters' prefixes that may serve this one when its own are full.
func (s *site) lastResort(n *Network) []Prefix {
	return slices.DeleteFunc(slices.Clone(n.Prefixes), func(p Prefix) bool { return !s.isForeign(n, p) || s.isForbidden(n, p) })
}

type label struct{ key, value string }

// prefixIndex finds a cluster's prefixes in a network that may have one for each of thousands of sites. Clusters that
// have the same label keys share an index.
type prefixIndex struct {
	keys []string
	// byLabel has each prefix under the rarest of its labels, and general has those with none of the keys.
	byLabel map[label][]Prefix
	general []Prefix
}

// prefixIndexes holds the indexes of one network.
type prefixIndexes struct {
	keys   []string // of all the labels on its prefixes
	counts map[label]int
	byKeys map[string]*prefixIndex
}

func newPrefixIndexes(n *Network) *prefixIndexes {
	all := &prefixIndexes{counts: map[label]int{}, byKeys: map[string]*prefixIndex{}}
	keys := map[string]bool{}
	for _, p := range n.Prefixes {
		for key, value := range p.Labels {
			keys[key] = true
			all.counts[label{key, value}]++
		}
	}
	all.keys = slices.Sorted(maps.Keys(keys))
	return all
}

func (s *site) indexOf(n *Network) *prefixIndex {
	if s.prefixIndexes[n] == nil {
		s.prefixIndexes[n] = newPrefixIndexes(n)
	}
	all := s.prefixIndexes[n]
	keys := slices.DeleteFunc(slices.Clone(all.keys), func(key string) bool { return !s.compares(n, key) })
	name := strings.Join(keys, ",")
	if all.byKeys[name] == nil {
		all.byKeys[name] = all.build(n, keys)
	}
	return all.byKeys[name]
}

func (all *prefixIndexes) build(n *Network, keys []string) *prefixIndex {
	index := &prefixIndex{keys: keys, byLabel: map[label][]Prefix{}}
	for _, p := range n.Prefixes {
		var labels []label
		for _, key := range keys {
			if value, has := p.Labels[key]; has {
				labels = append(labels, label{key, value})
			}
		}
		if len(labels) == 0 {
			index.general = append(index.general, p)
			continue
		}
		rarest := slices.MinFunc(labels, func(a, b label) int { return all.counts[a] - all.counts[b] })
		index.byLabel[rarest] = append(index.byLabel[rarest], p)
	}
	return index
}

// describeLabels gives the cluster's values for some label keys, such as "region: east".
func (s *site) describeLabels(keys []string) string {
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = "no label " + key
		if value, has := s.label(key); has {
			parts[i] = key + ": " + value
		}
	}
	return strings.Join(parts, ", ")
}

// breach is a block in use that its network's policy would not give the cluster.
type breach struct {
	site  *site
	block *Entry
	text  string
}

// warnOfBreaches gives one warning for each rule of a network that blocks in use break.
func (s *settlement) warnOfBreaches() {
	for _, rule := range []func(*site, *Request) string{(*site).wrongPrefix, (*site).wrongLength} {
		byNetwork := map[string][]breach{}
		seen := map[*Entry]bool{}
		for _, site := range s.inOrder {
			for _, r := range site.requests {
				if r.answer == nil || seen[r.answer.Home()] || r.Static.IsValid() {
					continue
				}
				b := r.answer.Home()
				seen[b] = true
				if text := rule(site, r); text != "" {
					byNetwork[r.Network] = append(byNetwork[r.Network], breach{site, b, text})
				}
			}
		}
		for _, network := range slices.Sorted(maps.Keys(byNetwork)) {
			s.warn(describeBreaches(byNetwork[network]))
		}
	}
}

func describeBreaches(breaches []breach) error {
	first := breaches[0]
	var others []string
	for _, b := range breaches[1:] {
		others = append(others, Key(b.block.Prefix)+" of "+b.site.Cluster)
	}
	if len(others) == 0 {
		return first.site.errorf(first.block.field(), "%s", first.text)
	}
	return first.site.errorf(first.block.field(), "%s. The same holds for %s", first.text, diag.Some(others, ", "))
}

// wrongPrefix says why a request's block is in a prefix for other clusters, or returns "". A claim may select such a
// prefix on purpose.
func (s *site) wrongPrefix(r *Request) string {
	n := s.Networks[r.Network]
	home, ok := n.innermost(r.answer.Home().Prefix)
	if !ok {
		return ""
	}
	_, differing := s.compare(n, home)
	for _, key := range differing {
		if r.asked(key) != home.Labels[key] {
			return fmt.Sprintf("lies in %s, which is labelled %s: %s, and cluster %s has %s; give the Network a prefix with room for this cluster, "+
				"and then change the entry in the plan to move it", home.Prefix, key, home.Labels[key], s.Cluster, s.describeLabels([]string{key}))
		}
	}
	return ""
}

// wrongLength says why a request's subnet has another length than its network asks for, or returns "".
func (s *site) wrongLength(r *Request) string {
	b := r.answer.Home()
	want := Lengths{}.In(s.Networks[r.Network]).Of(Subnets, r.IPv6)
	if !r.wantsAddress() || b.Holder != "" || want == 0 || want == b.Prefix.Bits() {
		return ""
	}
	return fmt.Sprintf("stays a /%d, although the Network's specialize.krm/subnet-length is %d; to resize it, change the entry in the plan", b.Prefix.Bits(), want)
}
