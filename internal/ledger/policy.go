package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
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

// differing returns the keys of those labels of a prefix that say that it is for other clusters. A claim may select
// such a label on purpose, and then it does not count.
func (s *site) differing(n *Network, p Prefix, r *Request) []string {
	return filter(s.indexOf(n).keys, func(key string) bool {
		value, isLabelled := p.Labels[key]
		own, has := s.label(key)
		return isLabelled && (!has || own != value) && (r == nil || r.asked(key) != value)
	})
}

// isForeign reports whether a prefix is meant for other clusters. The request may be nil.
func (s *site) isForeign(n *Network, p Prefix, r *Request) bool { return len(s.differing(n, p, r)) > 0 }

// preferred returns the prefixes that are meant for the cluster: first those that share the most labels with it, and
// last those whose labels say nothing of clusters.
func (s *site) preferred(n *Network) []Prefix {
	index := s.indexOf(n)
	var own []Prefix
	for _, key := range index.keys {
		value, _ := s.label(key)
		for _, p := range index.byLabel[label{key, value}] {
			if !s.isForeign(n, p, nil) {
				own = append(own, p)
			}
		}
	}
	shared := func(p Prefix) int {
		return len(filter(index.keys, func(key string) bool { return p.Labels[key] != "" }))
	}
	slices.SortFunc(own, func(a, b Prefix) int { return cmp.Or(shared(b)-shared(a), a.Compare(b.Prefix)) })
	return append(own, index.general...)
}

// borrowed returns the other clusters' prefixes that a request selects by their labels.
func (s *site) borrowed(n *Network, r *Request) []Prefix {
	return filter(n.Prefixes, func(p Prefix) bool { return s.isForeign(n, p, nil) && !s.isForeign(n, p, r) })
}

type label struct{ key, value string }

// prefixIndex finds a cluster's prefixes in a network that may have one for each of thousands of sites.
type prefixIndex struct {
	// keys has the label keys that the network's prefixes share with some cluster, or that the network says must match.
	keys []string
	// byLabel has each prefix under the rarest of its labels, and general has those with none of the keys.
	byLabel map[label][]Prefix
	general []Prefix
}

func (s *settlement) indexOf(n *Network) *prefixIndex {
	if index := s.prefixIndexes[n]; index != nil {
		return index
	}
	counts, keys := map[label]int{}, map[string]bool{}
	for _, p := range n.Prefixes {
		for key, value := range p.Labels {
			counts[label{key, value}]++
			keys[key] = true
		}
	}
	index := &prefixIndex{byLabel: map[label][]Prefix{}}
	index.keys = filter(slices.Sorted(maps.Keys(keys)), func(key string) bool { return s.isClusterKey(n, key) })
	for _, p := range n.Prefixes {
		var labels []label
		for _, key := range index.keys {
			if value, has := p.Labels[key]; has {
				labels = append(labels, label{key, value})
			}
		}
		if len(labels) == 0 {
			index.general = append(index.general, p)
			continue
		}
		rarest := slices.MinFunc(labels, func(a, b label) int { return counts[a] - counts[b] })
		index.byLabel[rarest] = append(index.byLabel[rarest], p)
	}
	s.prefixIndexes[n] = index
	return index
}

// isClusterKey reports whether a label of a prefix says which clusters the prefix is for.
func (s *settlement) isClusterKey(n *Network, key string) bool {
	if key == nameLabel || key == roleLabel || key == familyLabel {
		return false
	}
	for _, labels := range s.Labels {
		if _, has := labels[key]; has {
			return true
		}
	}
	return key == clusterLabel || slices.Contains(n.MatchLabels, key)
}

// policyLabels gives the cluster's values for the labels that decide which of a network's prefixes serve it.
func (s *site) policyLabels(n *Network) string {
	return s.describeLabels(filter(s.indexOf(n).keys, func(key string) bool { return key != clusterLabel }))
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

// wrongPrefix says why a block is in a prefix for other clusters, or returns "". A cluster that merely lacks a label
// keeps what it has, unless the network says that the label must match.
func (s *site) wrongPrefix(r *Request, block netip.Prefix) string {
	n := s.Networks[r.Network]
	if n == nil || len(s.indexOf(n).keys) == 0 {
		return ""
	}
	home, _ := n.innermost(block)
	for _, key := range s.differing(n, home, r) {
		if _, has := s.label(key); has || slices.Contains(n.MatchLabels, key) {
			return fmt.Sprintf("lies in %s, which is labelled %s: %s, and cluster %s has %s",
				home.Prefix, key, home.Labels[key], s.Cluster, s.describeLabels([]string{key}))
		}
	}
	return ""
}

// warnOfLengths gives one warning for each network whose subnets in use have another length than it asks for.
func (s *settlement) warnOfLengths() {
	stay := map[string][]*Entry{}
	seen := map[*Entry]bool{}
	wanted := func(b *Entry) int { return Lengths{}.In(s.Networks[b.Network]).Of(Subnets, b.Prefix.Addr().Is6()) }
	for _, site := range s.inOrder {
		for _, r := range site.requests {
			if r.answer == nil || !r.wantsAddress() || r.Static.IsValid() || seen[r.answer.Home()] {
				continue
			}
			b := r.answer.Home()
			seen[b] = true
			if b.Holder == "" && wanted(b) != 0 && wanted(b) != b.Prefix.Bits() {
				stay[b.Network] = append(stay[b.Network], b)
			}
		}
	}
	for _, network := range slices.Sorted(maps.Keys(stay)) {
		first, also := stay[network][0], ""
		if others := len(stay[network]) - 1; others > 0 {
			also = ". The same holds for " + diag.Count(others, "more subnet")
		}
		s.warn(s.sites[first.Cluster].errorf(first.field(), "stays a /%d, although the Network's specialize.krm/subnet-length is %d; "+
			"to resize it, change the entry in the plan%s", first.Prefix.Bits(), wanted(first), also))
	}
}
