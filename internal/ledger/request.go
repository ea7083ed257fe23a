package ledger

import (
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

// Claimant is what the two kinds of request have in common.
type Claimant struct {
	Cluster string
	From    Origin
	// LookupOnly is true if the request may not extend the plan.
	LookupOnly bool
	// Hinted is true if the request's current value was only inferred, and so gives way where it does not fit.
	Hinted bool
	// Watched is true if the caller itself reports a change of the value.
	Watched bool
}

// Request asks for an address or a block.
type Request struct {
	Claimant
	Holder  string
	Network string
	Section Section
	IPv6    bool
	// Whole asks for a subnet itself, rather than an address in one.
	Whole bool
	// Bits is the length of a dynamic pool or whole subnet.
	Bits int
	// Static is the one value that will do. An address has its subnet's length.
	Static netip.Prefix
	// IsGateway makes Static's address the gateway of its subnet.
	IsGateway bool
	// Selector narrows the prefixes that a dynamic request is served from.
	Selector labels.Selector
	// Labels is what other requests' selectors see on a block that this one holds.
	Labels map[string]string
	// Current is what the package has now, if anything.
	Current Value

	answer entry
}

// Value is an answer. An address has its subnet's length.
type Value struct {
	Prefix  netip.Prefix
	Gateway netip.Addr
}

func (v Value) String() string {
	if v.Gateway.IsValid() {
		return v.Prefix.String() + " via " + v.Gateway.String()
	}
	return v.Prefix.String()
}

// Answer returns what Settle or Lookup found for the request.
func (r *Request) Answer() (Value, bool) {
	b := r.answer.block
	switch {
	case b == nil:
		return Value{}, false
	case b.Section != Subnets:
		return Value{Prefix: r.answer.prefix()}, true
	case r.Static.IsValid():
		return Value{r.Static, b.Gateway}, true
	}
	return Value{netip.PrefixFrom(r.answer.prefix().Addr(), b.Prefix.Bits()), b.Gateway}, true
}

func (r *Request) wantsAddress() bool { return r.Section == Subnets && !r.Whole }

// key returns what a value of the request is entered under.
func (r *Request) key(value netip.Prefix) netip.Prefix {
	if r.wantsAddress() {
		return single(value.Addr())
	}
	return value.Masked()
}

// isFor reports whether an entry is of the sort that the request asks for.
func (r *Request) isFor(e entry) bool {
	return e.block.Network == r.Network && e.block.Section == r.Section && e.block.Prefix.Addr().Is6() == r.IPv6 &&
		(r.Section != Subnets || r.Whole == (e.lease == nil))
}

func (r *Request) selects(l labels.Labels) bool { return r.Selector == nil || r.Selector.Matches(l) }

// asked returns the value that the selector insists on for a label, if any.
func (r *Request) asked(key string) string {
	if r.Selector == nil {
		return ""
	}
	value, _ := r.Selector.RequiresExactMatch(key)
	return value
}

// askedName returns the network name that the selector insists on, if any.
func (r *Request) askedName() string { return r.asked(nameLabel) }

func family(ipv6 bool) string {
	if ipv6 {
		return "ipv6"
	}
	return "ipv4"
}

// seen holds the labels that a selector sees on a prefix.
type seen struct {
	own           map[string]string
	cluster, role string
	ipv6          bool
}

func (s seen) Lookup(key string) (string, bool) {
	if value, ok := s.own[key]; ok {
		return value, true
	}
	switch key {
	case clusterLabel:
		return s.cluster, s.cluster != ""
	case familyLabel:
		return family(s.ipv6), true
	case roleLabel:
		return s.role, true
	}
	return "", false
}

func (s seen) Has(key string) bool {
	_, ok := s.Lookup(key)
	return ok
}

func (s seen) Get(key string) string {
	value, _ := s.Lookup(key)
	return value
}

// VLANRequest asks for a network's VLAN, which all its Interfaces in a cluster share, or for ids of a holder's own.
type VLANRequest struct {
	Claimant
	// One of Network and Holder is set.
	Network, Holder string
	// Static holds the ids that are asked for. Without it, any Size ids in a row will do.
	Static  IDs
	Size    int
	Current IDs

	answer *VLAN
}

// Answer returns what Settle or Lookup found for the request.
func (r *VLANRequest) Answer() (IDs, bool) {
	if r.answer == nil {
		return IDs{}, false
	}
	return r.answer.IDs, true
}

func (r *VLANRequest) isFor(v *VLAN) bool {
	return !v.Reserved && v.Network == r.Network && (r.Network != "" || v.Holder == r.Holder)
}

func (r *VLANRequest) fits(v *VLAN) bool {
	return r.isFor(v) && (v.IDs == r.Static || r.Static == IDs{} && v.IDs.Len() == r.Size)
}

// Cut returns the part of the plans that answers the given requests, which are of one cluster. It leaves the
// descriptions out, so that editing one changes no package.
func Cut(cluster string, requests []*Request, vlans []*VLANRequest) *Plan {
	slice, blocks := &Plan{Cluster: cluster}, map[*Block]*Block{}
	for _, r := range requests {
		from := r.answer.block
		if from == nil {
			continue
		}
		b := blocks[from]
		if b == nil {
			b = &Block{Network: from.Network, Section: from.Section, Prefix: from.Prefix, NetworkName: from.NetworkName, Gateway: from.Gateway}
			blocks[from], slice.Blocks = b, append(slice.Blocks, b)
		}
		if r.answer.lease != nil {
			b.Leases = append(b.Leases, &Lease{Prefix: r.answer.lease.Prefix, Hold: r.answer.lease.Hold})
		} else if from.Holder == r.Holder {
			b.Hold = from.Hold
		}
	}
	for _, r := range vlans {
		if r.answer != nil && !slices.Contains(slice.VLANs, r.answer) {
			slice.VLANs = append(slice.VLANs, r.answer)
		}
	}
	for i, v := range slice.VLANs {
		slice.VLANs[i] = &VLAN{IDs: v.IDs, Network: v.Network, Hold: v.Hold}
	}
	slice.Sort()
	return slice
}

// Lookup answers those requests that a slice has an entry for, and changes nothing.
func Lookup(slice *Plan, requests []*Request, vlans []*VLANRequest) {
	byHolder := map[string][]entry{}
	for _, e := range slice.entries() {
		byHolder[e.hold().Holder] = append(byHolder[e.hold().Holder], e)
	}
	for _, r := range requests {
		for _, e := range byHolder[r.Holder] {
			fits := r.key(r.Static) == e.prefix()
			if !r.Static.IsValid() {
				name := r.askedName()
				fits = (r.Bits == 0 || r.Bits == e.prefix().Bits()) && (name == "" || name == e.block.NetworkName)
			}
			if fits && r.isFor(e) {
				r.answer = e
			}
		}
		if r.IsGateway && !r.Whole {
			r.answer.block = subnetWithGateway(slice, r)
		}
	}
	for _, r := range vlans {
		if i := slices.IndexFunc(slice.VLANs, r.fits); i >= 0 {
			r.answer = slice.VLANs[i]
		}
	}
}

// Hint gives the requests, as their current values, what an earlier slice had for them.
func Hint(slice *Plan, requests []*Request, vlans []*VLANRequest) {
	Lookup(slice, requests, vlans)
	for _, r := range requests {
		if value, ok := r.Answer(); ok {
			r.Current, r.Hinted, r.answer = value, true, entry{}
		}
	}
	for _, r := range vlans {
		if ids, ok := r.Answer(); ok {
			r.Current, r.Hinted, r.answer = ids, true, nil
		}
	}
}

func subnetWithGateway(p *Plan, r *Request) *Block {
	for _, b := range p.Blocks {
		if b.Network == r.Network && b.Prefix == r.Static.Masked() && b.Gateway == r.Static.Addr() {
			return b
		}
	}
	return nil
}
