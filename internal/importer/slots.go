package importer

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// slotKind is what a slot takes.
type slotKind int

const (
	interfaceSlot slotKind = iota
	poolSlot
	numberSlot
)

// slot is something that packages ask the ledger for, on any number of sites: an interface, a pool or a number.
type slot struct {
	kind slotKind
	// network is the NumberPool of a number.
	holder, network string
}

// demand is what the fleet's packages ask for.
type demand struct {
	// slots is sorted, and has no repeats.
	slots []slot
	// requests has a site's requests for a slot, one for each family. A number's slot is there with none.
	requests map[siteSlot][]*ledger.Request
	// tagged is true for each network that a site has a VLAN for. Its keys have no holder.
	tagged map[siteSlot]bool
}

type siteSlot struct {
	site string
	slot
}

// readDemand asks the fleet's engine once, since that takes time. After an error the demand is empty.
func (b *books) readDemand(list *krm.List) error {
	if b.demand != nil {
		return nil
	}
	b.demand = &demand{}
	in, results := b.Requests(list)
	var errs []error
	for _, r := range results.Unique() {
		if r.Severity == krm.Error {
			errs = append(errs, &r.Problem)
		}
	}
	if errs != nil {
		return errors.Join(append(errs, errors.New("the fleet has these faults, so the columns for its interfaces and pools cannot be read"))...)
	}
	d := &demand{requests: map[siteSlot][]*ledger.Request{}, tagged: map[siteSlot]bool{}}
	for _, r := range in.Requests {
		at := siteSlot{r.Cluster, slot{interfaceSlot, r.Holder, r.Network}}
		if r.Whole || r.Section == ledger.Pools {
			at.kind = poolSlot
		}
		if !r.Static.IsValid() {
			d.requests[at] = append(d.requests[at], r)
		}
	}
	for _, r := range in.NumberRequests {
		d.requests[siteSlot{r.Cluster, slot{numberSlot, r.Holder, r.Pool}}] = nil
	}
	for _, r := range in.VLANRequests {
		d.tagged[siteSlot{r.Cluster, slot{network: r.Network}}] = true
	}
	for at := range d.requests {
		d.slots = append(d.slots, at.slot)
	}
	slices.SortFunc(d.slots, func(x, y slot) int {
		return cmp.Or(strings.Compare(x.holder, y.holder), strings.Compare(x.network, y.network), int(x.kind-y.kind))
	})
	d.slots = slices.Compact(d.slots)
	b.demand = d
	return nil
}

// on returns those of the slots that a site has.
func (d *demand) on(site string, slots []slot) []slot {
	return slices.DeleteFunc(slices.Clone(slots), func(s slot) bool {
		_, has := d.requests[siteSlot{site, s}]
		return !has
	})
}

// request returns a site's request for a slot in one family, or nil.
func (d *demand) request(site string, s slot, ipv6 bool) *ledger.Request {
	for _, r := range d.requests[siteSlot{site, s}] {
		if r.IPv6 == ipv6 {
			return r
		}
	}
	return nil
}

func holdersOf(slots []slot) []string {
	holders := make([]string, len(slots))
	for i, s := range slots {
		holders[i] = s.holder
	}
	return slices.Compact(holders)
}
