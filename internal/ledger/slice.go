package ledger

import "slices"

// A slice is the part of a plan that one package needs. A package that is rendered alone looks its values up there.

// Cut returns the slice that answers the given requests, which are of one cluster. It leaves the descriptions out, so
// that editing one changes no package.
func Cut(cluster string, requests []*Request, vlans []*VLANRequest, numbers []*NumberRequest) *Plan {
	slice, copies := &Plan{Cluster: cluster}, map[*Entry]*Entry{}
	copyOf := func(e *Entry) *Entry {
		if copies[e] == nil {
			copies[e] = slice.Add(&Entry{
				Section: e.Section, Network: e.Network, Prefix: e.Prefix, Range: e.Range,
				Block: copies[e.Block], Gateway: e.Gateway, NetworkName: e.NetworkName,
			})
		}
		return copies[e]
	}
	for _, r := range requests {
		if r.answer == nil {
			continue
		}
		copyOf(r.answer.Home())
		if r.answer.Holder == r.Holder {
			copyOf(r.answer).Hold = r.answer.Hold
		}
	}
	for _, r := range vlans {
		if r.answer != nil {
			copyOf(r.answer).Hold = r.answer.Hold
		}
	}
	for _, r := range numbers {
		if r.answer != nil {
			copyOf(r.answer).Hold = r.answer.Hold
		}
	}
	slice.Sort()
	return slice
}

// Lookup answers those requests that a slice has an entry for, and changes nothing.
func Lookup(slice *Plan, requests []*Request, vlans []*VLANRequest) {
	held := byHolder(slice.heldAddresses())
	for _, r := range requests {
		for _, e := range slices.Backward(held[r.Holder]) {
			if r.isAnsweredBy(e) {
				r.answer = e
				break
			}
		}
		if r.IsGateway && !r.Whole {
			r.answer = find(slice.Blocks, func(b *Entry) bool {
				return b.Network == r.Network && b.Prefix == r.Static.Masked() && b.Gateway == r.Static.Addr()
			})
		}
	}
	for _, r := range vlans {
		r.answer = find(slice.VLANs, r.fits)
	}
}

// isAnsweredBy reports whether an entry of a slice answers the request. A slice has no labels for a selector to see.
func (r *Request) isAnsweredBy(e *Entry) bool {
	if r.Static.IsValid() {
		return r.isFor(e) && r.key(r.Static) == e.Prefix
	}
	name := r.askedName()
	return r.isFor(e) && (r.Bits == 0 || r.Bits == e.Prefix.Bits()) && (name == "" || name == e.Home().NetworkName)
}

// Hint gives the requests, as their current values, what an earlier slice had for them.
func Hint(slice *Plan, requests []*Request, vlans []*VLANRequest) {
	Lookup(slice, requests, vlans)
	for _, r := range requests {
		if value, ok := r.Answer(); ok {
			r.Current, r.Hinted, r.answer = value, true, nil
		}
	}
	for _, r := range vlans {
		if ids, ok := r.Answer(); ok {
			r.Current, r.Hinted, r.answer = ids, true, nil
		}
	}
}
