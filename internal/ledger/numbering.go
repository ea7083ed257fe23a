package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// This file settles numbers, in the steps that addresses and VLANs go through.

// gatherNumbers gives each site its requests.
func (s *settlement) gatherNumbers() {
	for _, r := range s.NumberRequests {
		site := s.siteOf(&Plan{Cluster: r.Cluster})
		site.numbers = append(site.numbers, r)
	}
	for _, cluster := range slices.Sorted(maps.Keys(s.sites)) {
		site := s.sites[cluster]
		slices.SortStableFunc(site.numbers, func(a, b *NumberRequest) int {
			return cmp.Or(strings.Compare(a.Pool, b.Pool), strings.Compare(a.Holder, b.Holder))
		})
		for _, r := range site.numbers {
			site.checkNumberRequest(r)
		}
	}
}

func (s *site) checkNumberRequest(r *NumberRequest) {
	pool := s.Pools[r.Pool]
	if pool == nil {
		s.fail(r.From.Errorf("spec.numbers", "names the NumberPool %q, which the plan root does not have; correct the name, or add it", r.Pool))
		return
	}
	if _, known := s.scopeIn(pool); !known {
		s.fail(pool.From.Errorf("spec.uniqueWithin", "is %s, and cluster %s, which needs a number, has no such label; add it to the WorkloadCluster",
			pool.UniqueWithin, s.Cluster))
	}
}

// scope is a group of clusters among which a pool's numbers are unique.
type scope struct {
	pool, label string
	// unknown is true for the clusters that lack the label, such as those that are gone. Their numbers may be of any
	// scope, so no scope hands them out.
	unknown bool
}

func (s *site) scopeIn(pool *Pool) (scope, bool) {
	if pool.UniqueWithin == "" {
		return scope{pool: pool.Name}, true
	}
	value, has := s.label(pool.UniqueWithin)
	return scope{pool: pool.Name, label: value, unknown: !has}, has
}

// takenNumbers holds the entries of one scope.
type takenNumbers struct {
	singles map[int64]placedNumber
	runs    []placedNumber
	retired int
	// next is where the search for a free number goes on. All below it are taken.
	next int64
}

type placedNumber struct {
	site *site
	*Number
}

func (s *settlement) takenIn(sc scope) *takenNumbers {
	if s.taken[sc] == nil {
		s.taken[sc] = &takenNumbers{singles: map[int64]placedNumber{}}
	}
	return s.taken[sc]
}

func (t *takenNumbers) add(p placedNumber) {
	if p.Retired {
		t.retired++
	}
	if p.Reserved && p.Range.Len() > 1 {
		t.runs = append(t.runs, p)
	} else {
		t.singles[p.Range.First] = p
	}
}

// at returns the entry that has a number.
func (t *takenNumbers) at(number int64) (placedNumber, bool) {
	if p, ok := t.singles[number]; ok {
		return p, true
	}
	for _, p := range t.runs {
		if p.Range.Overlaps(Range{number, number}) {
			return p, true
		}
	}
	return placedNumber{}, false
}

func (s *site) shareNumber(n *Number) {
	for _, r := range s.numbers {
		if r.Pool == n.Pool && r.Holder == n.Holder {
			r.answer = n
		}
	}
}

func (s *site) matchNumbers() {
	type key struct{ pool, holder string }
	asked := map[key]*Number{}
	for _, r := range s.numbers {
		asked[key{r.Pool, r.Holder}] = nil
	}
	for _, n := range s.Numbers {
		found, wanted := asked[key{n.Pool, n.Holder}]
		switch {
		case !wanted:
		case found == nil || found.Retired && !n.Retired:
			asked[key{n.Pool, n.Holder}] = n
		case !n.Retired:
			s.refuse(s.errorf, n.field(), "is a second number for %s, beside %s; delete the one that is not meant", n.Holder, found.Range)
		}
	}
	for _, n := range s.Numbers {
		pool := s.Pools[n.Pool]
		used := asked[key{n.Pool, n.Holder}] == n
		if used && !pool.Range.Overlaps(n.Range) {
			if !n.Retired {
				s.refuse(s.errorf, n.field(), "is outside the range %s of %s; correct one of the two", pool.Range, pool.From)
			}
			used = false
		}
		if used {
			s.shareNumber(n)
		}
		if !n.Reserved && s.setRetired(&n.Hold, !used) {
			s.warnOfOrphanNumber(n)
		}
	}
}

// warnOfOrphanNumber warns of a number that has just lost its holder, if a request without an entry may be that holder.
func (s *site) warnOfOrphanNumber(n *Number) {
	for _, r := range s.numbers {
		alike := (r.Pool == n.Pool) != (r.Holder == n.Holder)
		planned := slices.ContainsFunc(s.Numbers, func(other *Number) bool { return other.Pool == r.Pool && other.Holder == r.Holder })
		if alike && !planned {
			s.warn(s.errorf(n.field(), "is retired, since nothing asks for it as %s, and %s gets a new number from %s; "+
				"if the two are one, undo this run, and correct the plan or use rename=<old>:<new>", n.Holder, r.Holder, r.Pool))
			return
		}
	}
}

// checkNumbers holds all plans against each other. Reservations come first, since they never give way, and clusters
// that are being reallocated come last.
func (s *settlement) checkNumbers() {
	for _, site := range s.inOrder {
		site.placeReservedNumbers()
	}
	for _, movable := range []bool{false, true} {
		for _, site := range s.inOrder {
			if site.movable == movable {
				site.Numbers = slices.DeleteFunc(site.Numbers, func(n *Number) bool { return !n.Reserved && !site.placeNumber(n) })
			}
		}
	}
}

func (s *site) placeReservedNumbers() {
	for _, n := range s.Numbers {
		pool := s.Pools[n.Pool]
		switch {
		case !n.Reserved:
		case pool == nil:
			s.warn(s.errorf(n.field(), "is a reservation in a NumberPool that the fleet does not have, so it guards nothing; correct the name, or delete it"))
		default:
			sc, _ := s.scopeIn(pool)
			s.takenIn(sc).add(placedNumber{s, n})
		}
	}
}

// placeNumber takes an entry's number in its scope, and reports whether it could.
func (s *site) placeNumber(n *Number) bool {
	pool := s.Pools[n.Pool]
	if pool == nil {
		return true
	}
	sc, known := s.scopeIn(pool)
	other, clash := s.takenIn(sc).at(n.Range.First)
	if !clash {
		other, clash = s.takenIn(scope{pool: pool.Name, unknown: true}).at(n.Range.First)
		clash = clash && other.Reserved
	}
	if !clash || !known {
		s.takenIn(sc).add(placedNumber{s, n})
		return true
	}
	s.refuse(s.errorf, n.field(), "is %s, and in cluster %s it is %s, but %s makes it unique %s; change one of the two",
		n.Hold, other.site.Cluster, other.Hold, pool.From, describeScope(pool, sc))
	for _, r := range s.numbers {
		if r.answer == n {
			r.answer = nil
		}
	}
	return false
}

func describeScope(pool *Pool, sc scope) string {
	if pool.UniqueWithin == "" {
		return "in the fleet"
	}
	return fmt.Sprintf("within %s: %s", pool.UniqueWithin, sc.label)
}

// holderOf returns the entry that keeps a scope from handing out a number.
func (s *settlement) holderOf(sc scope, number int64) (placedNumber, bool) {
	if p, taken := s.takenIn(sc).at(number); taken {
		return p, true
	}
	return s.takenIn(scope{pool: sc.pool, unknown: true}).at(number)
}

func (s *site) enterNumber(sc scope, n *Number) {
	s.Numbers = append(s.Numbers, n)
	s.takenIn(sc).add(placedNumber{s, n})
}

// adoptNumbers enters the numbers that packages hold and no plan has. Where the plan has given the holder another
// number, the old one is retired.
func (s *site) adoptNumbers() {
	for _, r := range s.numbers {
		pool := s.Pools[r.Pool]
		sc, _ := s.scopeIn(pool)
		if _, taken := s.holderOf(sc, r.Current); taken || !r.HasCurrent {
			continue
		}
		n := &Number{Pool: r.Pool, Range: Range{r.Current, r.Current}, Hold: Hold{Holder: r.Holder}}
		if r.answer == nil && pool.Range.Overlaps(n.Range) {
			s.shareNumber(n)
			s.Added++
		} else {
			s.setRetired(&n.Hold, true)
		}
		s.enterNumber(sc, n)
	}
}

// allocateNumbers hands out the lowest free numbers. A full pool is one error, however many sites it fails.
func (s *settlement) allocateNumbers() {
	lacking := map[scope][]string{}
	var full []scope
	for _, site := range s.inOrder {
		for _, r := range site.numbers {
			sc, _ := site.scopeIn(s.Pools[r.Pool])
			if r.answer != nil || site.allocateNumber(r, sc) {
				continue
			}
			if lacking[sc] == nil {
				full = append(full, sc)
			}
			lacking[sc] = append(lacking[sc], site.Cluster)
		}
	}
	for _, sc := range full {
		retired := s.takenIn(sc).retired + s.takenIn(scope{pool: sc.pool, unknown: true}).retired
		pool := s.Pools[sc.pool]
		s.fail(pool.From.Errorf("spec.range", "%s is full %s, with no number for %s (%d retired); widen it, or free the retired ones with reclaim=true",
			pool.Range, describeScope(pool, sc), diag.Some(slices.Compact(lacking[sc]), ", "), retired))
	}
}

func (s *site) allocateNumber(r *NumberRequest, sc scope) bool {
	from, taken := s.Pools[r.Pool].Range, s.takenIn(sc)
	taken.next = max(taken.next, from.First)
	for taken.next <= from.Last {
		other, isTaken := s.holderOf(sc, taken.next)
		if isTaken {
			taken.next = other.Range.Last + 1
			continue
		}
		n := &Number{Pool: r.Pool, Range: Range{taken.next, taken.next}, Hold: Hold{Holder: r.Holder}}
		s.enterNumber(sc, n)
		s.shareNumber(n)
		s.Added++
		return true
	}
	return false
}
