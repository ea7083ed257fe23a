package importer

import (
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/ledger"
)

// numberScope is the clusters among which a pool's numbers are unique.
type numberScope struct{ pool, label string }

type placedNumber struct {
	plan *plan
	*ledger.Number
}

// numberIndex holds the entries of one scope.
type numberIndex struct {
	held     map[int64]placedNumber
	reserved []placedNumber
}

func (b *books) numbersOf(cluster, pool string) *numberIndex {
	scope := numberScope{pool: pool}
	if p := b.pools[pool]; p == nil || p.UniqueWithin != "" {
		// Where the label is not known, no other cluster is known to share the scope.
		scope.label = "cluster " + cluster
		if o := b.clusters[cluster]; o != nil && p != nil && o.Labels()[p.UniqueWithin] != "" {
			scope.label = o.Labels()[p.UniqueWithin]
		}
	}
	if b.numbers[scope] == nil {
		b.numbers[scope] = &numberIndex{held: map[int64]placedNumber{}}
	}
	return b.numbers[scope]
}

func (x *numberIndex) add(p *plan, n *ledger.Number) {
	if n.Reserved {
		x.reserved = append(x.reserved, placedNumber{p, n})
	} else {
		x.held[n.Range.First] = placedNumber{p, n}
	}
}

// inTheWay returns the entry that keeps a new one from having its numbers. Reservations may overlap each other.
func (x *numberIndex) inTheWay(want *ledger.Number) (found placedNumber, ok bool) {
	if want.Reserved && want.Range.Len() > 1 {
		for _, other := range x.held {
			if other.Range.Overlaps(want.Range) && (!ok || other.Range.First < found.Range.First) {
				found, ok = other, true
			}
		}
		return found, ok
	}
	found, ok = x.held[want.Range.First]
	if ok || want.Reserved {
		return found, ok
	}
	i := slices.IndexFunc(x.reserved, func(other placedNumber) bool { return other.Range.Overlaps(want.Range) })
	if i < 0 {
		return found, false
	}
	return x.reserved[i], true
}

// enterNumber puts a number into a cluster's plan, or records why it cannot be there.
func (b *books) enterNumber(at sheet.Cell, cluster string, want *ledger.Number) outcome {
	p, index := b.planOf(cluster), b.numbersOf(cluster, want.Pool)
	var same, displaced *ledger.Number
	for _, n := range p.Numbers {
		switch {
		case n.Pool != want.Pool || n.Holder != want.Holder:
		case n.Range == want.Range:
			same = n
		case !n.Reserved && !n.Retired && !want.Retired:
			displaced = n
		}
	}
	if other, clashes := index.inTheWay(want); clashes && same == nil {
		at.Failf("%s overlaps %s; correct one of the two", want.Range, b.nameNumber(other.plan, other.Number))
		return failed
	}
	result := known
	if displaced != nil {
		if !b.mayReplace(at, &displaced.Hold, fmt.Sprintf("%s would take the place of %s", want.Range, b.nameNumber(p, displaced))) {
			return failed
		}
		displaced.Retired, result = true, changed
	}
	switch {
	case same == nil:
		same, result = want, added
		p.Numbers = append(p.Numbers, want)
		index.add(p, want)
	case displaced != nil:
		same.Retired = false
	}
	b.confirm(&same.Hold, at)
	return p.note(max(result, b.describe(&same.Description, want.Description)))
}

func (b *books) nameNumber(p *plan, n *ledger.Number) string {
	return fmt.Sprintf("the number %s of %s, which is %s%s", n.Range, n.Pool, n.Hold, b.whereIs(p, &n.Hold, n.Description))
}
