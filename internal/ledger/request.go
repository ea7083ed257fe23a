package ledger

import (
	"net/netip"

	"k8s.io/apimachinery/pkg/labels"
)

// Claimant is what all kinds of request have in common.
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

	answer *Entry
}

// Answer returns what Settle or Lookup found for the request.
func (r *Request) Answer() (Value, bool) {
	switch {
	case r.answer == nil:
		return Value{}, false
	case r.Section == Subnets && r.Static.IsValid():
		return Value{r.Static, r.answer.Home().Gateway}, true
	}
	return r.answer.Value(), true
}

// Entry returns the entry that says that the request's holder has a value.
func (r *Request) Entry(value Value) *Entry {
	e := &Entry{Section: r.Section, Network: r.Network, Prefix: value.Prefix.Masked()}
	if r.wantsAddress() {
		e = Address(r.Network, value)
	}
	e.Cluster, e.Holder, e.From = r.Cluster, r.Holder, r.From
	return e
}

func (r *Request) wantsAddress() bool { return r.Section == Subnets && !r.Whole }

// key returns what a value of the request is entered under.
func (r *Request) key(value netip.Prefix) netip.Prefix {
	if r.wantsAddress() {
		return Single(value.Addr())
	}
	return value.Masked()
}

// isFor reports whether one of its holder's entries is of the sort that the request asks for.
func (r *Request) isFor(e *Entry) bool {
	return e.Network == r.Network && e.Section == r.Section && e.Prefix.Addr().Is6() == r.IPv6 && e.IsAddress() == r.wantsAddress()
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

// prefixLabels holds the labels that a selector sees on a prefix.
type prefixLabels struct {
	own           map[string]string
	cluster, role string
	ipv6          bool
}

func (s prefixLabels) Lookup(key string) (string, bool) {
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

func (s prefixLabels) Has(key string) bool {
	_, ok := s.Lookup(key)
	return ok
}

func (s prefixLabels) Get(key string) string {
	value, _ := s.Lookup(key)
	return value
}

// VLANRequest asks for a network's VLAN, which all its Interfaces in a cluster share, or for ids of a holder's own.
type VLANRequest struct {
	Claimant
	// One of Network and Holder is set.
	Network, Holder string
	// Static holds the ids that are asked for. Without it, any Size ids in a row will do.
	Static Range
	Size   int
	// Current is what the package has now, if anything.
	Current Range

	answer *Entry
}

// Answer returns what Settle or Lookup found for the request.
func (r *VLANRequest) Answer() (Range, bool) {
	if r.answer == nil {
		return Range{}, false
	}
	return r.answer.Range, true
}

// Entry returns the entry that says that the request's network or holder has some ids.
func (r *VLANRequest) Entry(ids Range) *Entry {
	return &Entry{Cluster: r.Cluster, Section: VLANs, Network: r.Network, Range: ids, Hold: Hold{Holder: r.Holder}}
}

func (r *VLANRequest) owner() string { return r.Entry(Range{}).owner() }

func (r *VLANRequest) isFor(v *Entry) bool {
	return !v.Reserved && v.Network == r.Network && (r.Network != "" || v.Holder == r.Holder)
}

func (r *VLANRequest) fits(v *Entry) bool {
	return r.isFor(v) && (v.Range == r.Static || r.Static.Count == 0 && v.Range.Count == r.Size)
}

// NumberRequest asks for one number. Requests of one cluster that have the same pool and holder share the answer.
type NumberRequest struct {
	Claimant
	Pool, Holder string
	// Current is what the package has now, if anything.
	Current Range

	answer *Entry
}

// Answer returns what Settle found for the request.
func (r *NumberRequest) Answer() (int64, bool) {
	if r.answer == nil {
		return 0, false
	}
	return int64(r.answer.Range.First), true
}

func (r *NumberRequest) entry(number Range) *Entry {
	return &Entry{Section: Numbers, Network: r.Pool, Range: number, Hold: Hold{Holder: r.Holder}}
}

func (r *NumberRequest) isFor(n *Entry) bool { return n.Network == r.Pool && n.Holder == r.Holder }
