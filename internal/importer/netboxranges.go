package importer

import (
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
)

// importRanges reserves NetBox's IP ranges, such as those of DHCP servers. A plan holds a range as the prefixes that make it up.
func (x *export) importRanges(t *table) {
	for _, row := range t.Rows {
		first, hasFirst := sheet.Require(row.Get("start_address"), parse.Prefix)
		last, hasLast := sheet.Require(row.Get("end_address"), parse.Prefix)
		span := netipx.IPRangeFrom(first.Addr(), last.Addr())
		if hasFirst && hasLast && !span.IsValid() {
			row.Get("end_address").Failf("%s does not come after the start %s; correct one of the two", last.Addr(), first.Addr())
		}
		if !span.IsValid() {
			continue
		}
		for _, piece := range span.Prefixes() {
			r := &record{table: t, at: row.Get("start_address"), value: piece}
			if r.network = x.networkOf(r); r.network == nil {
				t.count(row, foreign)
				continue
			}
			x.readHolder(r)
			result, ok := x.reservePiece(*r)
			t.count(row, result)
			if !ok {
				break
			}
		}
	}
}

// reservePiece reserves a part of a range, around the fleet's own entries. It reports false once the row has failed.
func (x *export) reservePiece(r record) (result outcome, ok bool) {
	network, piece := r.network.Name, r.value
	around := x.ledger.Around(network, piece)
	if i := slices.IndexFunc(around, func(e *ledger.Entry) bool { return e.Hold != ledger.Hold{} && e.Section != ledger.Aggregates }); i >= 0 {
		own := around[i]
		// A range may describe a pool of the fleet, or have addresses set aside for it that the same import names.
		isMeant := own.From != nil || own.Holder == r.holder || !own.Prefix.IsSingleIP() && r.description == ""
		if !own.Reserved && !own.Retired && !isMeant {
			r.at.Failf("the range has %s, and the fleet has %s; correct one of the two, or if the range is meant for it, start its description with %s",
				ledger.Key(piece), x.ledger.Describe(own), own.Holder)
			return failed, false
		}
		return known, true
	}
	isWholeBlock := slices.ContainsFunc(around, func(e *ledger.Entry) bool { return e.Prefix == piece })
	if piece.IsSingleIP() || !isWholeBlock && !holdsAny(x.ledger.Inside(network, piece)) {
		result = x.reserve(&r)
		return result, result != failed
	}
	for _, half := range []netip.Addr{piece.Addr(), netipx.PrefixLastIP(piece)} {
		r.value = netip.PrefixFrom(half, piece.Bits()+1).Masked()
		got, ok := x.reservePiece(r)
		if !ok {
			return failed, false
		}
		result = max(result, got)
	}
	return result, true
}
