package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// Pool is a range that plain numbers are handed out of, such as cell ids.
type Pool struct {
	Name  string
	Range Range
	// UniqueWithin is a label's key. Clusters that differ in that label may have the same number. Without it, a number
	// is unique in the fleet.
	UniqueWithin string
	From         Origin
}

// groupIn returns the cluster's scope in a pool.
func (s *site) groupIn(name string) scope {
	pool := s.Pools[name]
	if pool != nil && pool.UniqueWithin == "" {
		return scope{pool: name}
	}
	if pool == nil {
		return scope{pool: name, anyGroup: true}
	}
	group, has := s.label(pool.UniqueWithin)
	return scope{pool: name, group: group, anyGroup: !has}
}

func (p *Pool) describe(in scope) string {
	if p.UniqueWithin == "" {
		return "in the fleet"
	}
	return fmt.Sprintf("within %s: %s", p.UniqueWithin, in.group)
}

// gatherNumbers gives each site its requests.
func (s *settlement) gatherNumbers() {
	for _, r := range s.NumberRequests {
		site := s.siteOf(r.Cluster)
		site.numbers = append(site.numbers, r)
	}
	for _, cluster := range slices.Sorted(maps.Keys(s.sites)) {
		site := s.sites[cluster]
		slices.SortStableFunc(site.numbers, func(a, b *NumberRequest) int {
			return cmp.Or(strings.Compare(a.Pool, b.Pool), strings.Compare(a.Holder, b.Holder))
		})
		for _, r := range site.numbers {
			if pool := s.Pools[r.Pool]; pool == nil {
				s.fail(r.From.Errorf("spec.numbers", "names the NumberPool %q, which the plan root does not have; correct the name, or add it", r.Pool))
			} else if site.groupIn(r.Pool).anyGroup {
				s.fail(pool.From.Errorf("spec.uniqueWithin", "is %s, and cluster %s, which needs a number, has no such label; "+
					"add it to the WorkloadCluster", pool.UniqueWithin, cluster))
			}
		}
	}
}

// answerNumber gives every request of an entry's pool and holder the same answer, which may be nil.
func (s *site) answerNumber(n, answer *Entry) {
	for _, r := range s.numbers {
		if r.isFor(n) {
			r.answer = answer
		}
	}
}

func (s *site) matchNumbers() {
	used := map[*Entry]bool{}
	for _, r := range s.numbers {
		if r.answer != nil {
			continue
		}
		switch n, pool := s.pick(filter(s.Numbers, r.isFor)), s.Pools[r.Pool]; {
		case n == nil:
		case pool.Range.Covers(n.Range):
			used[n] = true
			s.answerNumber(n, n)
		case !n.Retired:
			s.refuse(s.errorf, n.field(), "is outside the range %s of %s; correct one of the two", pool.Range, pool.From)
		}
	}
	for _, n := range s.Numbers {
		if !n.Reserved && s.setRetired(n, !used[n]) {
			s.reportOrphanNumber(n)
		}
	}
}

// placeReservedNumbers comes before any other number is placed, since a reservation never gives way.
func (s *site) placeReservedNumbers() {
	for _, n := range s.Numbers {
		switch {
		case !n.Reserved:
		case s.Pools[n.Network] == nil:
			if s.OfFleet {
				s.fail(s.errorf(n.field(), "is a reservation in a NumberPool that the fleet does not have, so it guards nothing; correct the name, or delete it"))
			}
		default:
			s.index.add(s.scopeOf(n), n)
		}
	}
}

// checkNumbers places the cluster's numbers. Those that are taken are errors, or are dropped if the cluster is movable.
func (s *site) checkNumbers() {
	s.Numbers = filter(s.Numbers, func(n *Entry) bool {
		pool := s.Pools[n.Network]
		if n.Reserved || pool == nil {
			return true
		}
		here := s.scopeOf(n)
		if n.Retired && here.isGroup(pool) && len(n.Within) > 0 && !slices.Contains(n.Within, here.group) {
			return true // It is retired only where the cluster was before.
		}
		other := s.obstacle(n)
		if other == nil {
			s.placeNumber(n)
			return true
		}
		s.refuseOverlap(n, other, fmt.Sprintf("is %s, and in cluster %s it is %s, but %s makes it unique %s",
			n.Whose(), other.Cluster, other.Whose(), pool.From, pool.describe(here)))
		if !n.Retired {
			s.answerNumber(n, nil)
		}
		n.Within = filter(n.Within, func(group string) bool { return group != here.group })
		if len(n.Within) > 0 {
			s.setRetired(n, true)
		}
		return len(n.Within) > 0
	})
}

func (in scope) isGroup(pool *Pool) bool { return pool.UniqueWithin != "" && !in.anyGroup }

// placeNumber takes a number in the cluster's group, and records that group in the entry.
func (s *site) placeNumber(n *Entry) {
	here := s.scopeOf(n)
	s.index.add(here, n)
	if s.OfFleet && here.isGroup(s.Pools[n.Network]) && !slices.Contains(n.Within, here.group) {
		n.Within = append(n.Within, here.group)
	}
}

// keepNumbersInFormerGroups keeps a relabelled cluster's numbers from being handed out in the groups that it has left.
func (s *site) keepNumbersInFormerGroups() {
	for _, n := range s.Numbers {
		for _, group := range n.Within {
			if former := (scope{pool: n.Network, group: group}); former != s.scopeOf(n) {
				s.index.add(former, n)
			}
		}
	}
}

// hasNumber reports whether the plan has an entry under the number, which may be retired in another group.
func (s *site) hasNumber(n *Entry) bool {
	return slices.ContainsFunc(s.Numbers, func(own *Entry) bool { return own.Network == n.Network && own.Range == n.Range })
}

// takers returns the entries that keep a scope from handing out the numbers of e.
func (s *settlement) takers(in scope, e *Entry) []*Entry {
	return append(s.index.overlapping(in, e), s.index.overlapping(scope{pool: in.pool, anyGroup: true}, e)...)
}

// addNumber enters a number. It answers its holder's requests, unless it is retired.
func (s *site) addNumber(n *Entry) {
	s.placeNumber(s.Add(n))
	if !n.Retired {
		s.answerNumber(n, n)
		s.Added++
	}
}

// adoptNumbers enters the numbers that packages hold and no plan has. Where the plan has given the holder another
// number, the old one is retired.
func (s *site) adoptNumbers() {
	for _, r := range s.numbers {
		n := r.entry(r.Current)
		if r.Current.Count == 0 || len(s.takers(s.scopeOf(n), n)) > 0 || s.hasNumber(n) {
			continue
		}
		s.setRetired(n, r.answer != nil || !s.Pools[r.Pool].Range.Covers(n.Range))
		s.addNumber(n)
	}
}

// allocateNumbers hands out the lowest free numbers. A full pool is one error, however many sites it fails.
func (s *settlement) allocateNumbers() {
	lacking := map[scope][]string{}
	var full []scope
	// next has the number at which the search in each scope goes on. All below it are taken.
	next := map[scope]int{}
	for _, site := range s.inOrder {
		for _, r := range site.numbers {
			in, from := site.groupIn(r.Pool), s.Pools[r.Pool].Range
			next[in] = max(next[in], from.First)
			for r.answer == nil && next[in] <= from.Last() {
				n := r.entry(One(next[in]))
				if takers := s.takers(in, n); len(takers) > 0 {
					next[in] = takers[0].Range.Last() + 1
				} else if site.hasNumber(n) {
					next[in]++
				} else {
					site.addNumber(n)
				}
			}
			if r.answer != nil {
				continue
			}
			if lacking[in] == nil {
				full = append(full, in)
			}
			lacking[in] = append(lacking[in], site.Cluster)
		}
	}
	for _, in := range full {
		pool := s.Pools[in.pool]
		retired := filter(s.takers(in, &Entry{Range: pool.Range}), func(n *Entry) bool { return n.Retired })
		s.fail(pool.From.Errorf("spec.range", "%s is full %s, with no number for %s (%d retired); widen it, or free the retired ones with --reclaim",
			pool.Range, pool.describe(in), diag.Some(slices.Compact(lacking[in]), ", "), len(retired)))
	}
}
