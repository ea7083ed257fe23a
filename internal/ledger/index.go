package ledger

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"github.com/gaissmai/bart"
	"go4.org/netipx"
)

// scope is where a value must be unique: a network, or a NumberPool within one group of clusters.
type scope struct {
	network, pool string
	// group is the clusters' value of the pool's label.
	group string
	// anyGroup is true for the clusters that lack the label, such as those that are gone. Their numbers may belong to
	// any group, so no group hands them out.
	anyGroup bool
}

// index finds the entries of a scope that overlap a value.
type index map[scope]*bart.Table[[]*Entry]

// spans returns the prefixes under which an entry is indexed. A number has 32 bits, so the IPv4 address with the same
// bits stands for it.
func spans(e *Entry) []netip.Prefix {
	if e.Prefix.IsValid() {
		return []netip.Prefix{e.Prefix}
	}
	asAddress := func(n int) netip.Addr {
		return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(n))))
	}
	return netipx.IPRangeFrom(asAddress(e.Range.First), asAddress(e.Range.Last())).Prefixes()
}

func (x index) add(in scope, e *Entry) {
	if x[in] == nil {
		x[in] = &bart.Table[[]*Entry]{}
	}
	for _, span := range spans(e) {
		same, _ := x[in].Get(span)
		x[in].Insert(span, append(same, e))
	}
}

func (x index) remove(in scope, e *Entry) {
	for _, span := range spans(e) {
		same, _ := x[in].Get(span)
		x[in].Insert(span, slices.DeleteFunc(same, func(other *Entry) bool { return other == e }))
	}
}

// around returns the entries that cover a prefix, the narrowest first.
func (x index) around(in scope, prefix netip.Prefix) []*Entry {
	if x[in] == nil {
		return nil
	}
	var found []*Entry
	for _, same := range x[in].Supernets(prefix) {
		found = append(found, same...)
	}
	return found
}

// inside returns the entries that lie within a prefix and are narrower.
func (x index) inside(in scope, prefix netip.Prefix) []*Entry {
	if x[in] == nil {
		return nil
	}
	var found []*Entry
	for key, same := range x[in].Subnets(prefix) {
		if key != prefix {
			found = append(found, same...)
		}
	}
	return found
}

func (x index) overlapping(in scope, e *Entry) []*Entry {
	var found []*Entry
	for _, span := range spans(e) {
		found = slices.Concat(found, x.around(in, span), x.inside(in, span))
	}
	return found
}
