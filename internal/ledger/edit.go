package ledger

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
)

// Editor enters values that a person has chosen into the plans. Each entry's From is the row that gives it. An error
// says what is wrong with the value, and the caller adds the row to it.
type Editor struct {
	// Replace lets an entry change a value that is in use, which is then retired, or take over a reservation of that value.
	Replace bool

	settlement *settlement
	// live has the entry that each slot has now.
	live    map[slotKey]*Entry
	changed map[string]*Plan
}

// Effect is what entering a value has done. A greater effect includes the lesser ones.
type Effect int

// The effects.
const (
	Unchanged Effect = iota
	Changed
	Added
)

// NewEditor starts to edit the input's plans. It ignores the input's requests.
func NewEditor(in Input) *Editor {
	ed := &Editor{settlement: newSettlement(in), live: map[slotKey]*Entry{}, changed: map[string]*Plan{}}
	for _, p := range in.Plans {
		site := ed.settlement.addSite(p)
		site.listAggregates()
		for e := range p.Entries() {
			ed.remember(site, e)
		}
	}
	return ed
}

// Plan returns a cluster's plan, which is empty if the cluster has none yet.
func (ed *Editor) Plan(cluster string) *Plan { return ed.settlement.siteOf(cluster).Plan }

// Plans returns all plans, in no particular order.
func (ed *Editor) Plans() []*Plan {
	var plans []*Plan
	for _, site := range ed.settlement.sites {
		plans = append(plans, site.Plan)
	}
	return plans
}

// Changed returns the plans that have been changed, sorted by cluster.
func (ed *Editor) Changed() []*Plan {
	var plans []*Plan
	for _, cluster := range slices.Sorted(maps.Keys(ed.changed)) {
		ed.changed[cluster].Sort()
		plans = append(plans, ed.changed[cluster])
	}
	return plans
}

// Around returns the blocks and leases of a network that cover a prefix, the narrowest first.
func (ed *Editor) Around(network string, prefix netip.Prefix) []*Entry {
	return ed.settlement.index.around(scope{network: network}, prefix)
}

// Inside returns the blocks and leases of a network that lie within a prefix and are narrower.
func (ed *Editor) Inside(network string, prefix netip.Prefix) []*Entry {
	return ed.settlement.index.inside(scope{network: network}, prefix)
}

// Live returns the entry whose place e would take, or nil.
func (ed *Editor) Live(e *Entry) *Entry { return ed.live[e.slot()] }

// Describe names an entry of the plans for a message.
func (ed *Editor) Describe(e *Entry) string { return ed.settlement.describe(e) }

// Enter puts an entry into its cluster's plan, and the block of a lease too. A new subnet that needs a gateway and
// names none gets its first address.
func (ed *Editor) Enter(want *Entry) (Effect, error) {
	if err := want.Validate(); err != nil {
		return Unchanged, err
	}
	s := ed.settlement.siteOf(want.Cluster)
	onBlock := Unchanged
	if block := want.Block; block != nil {
		block.Cluster, block.From = want.Cluster, want.From
		home, effect, err := ed.enter(s, block, want.Retired)
		if err != nil {
			return Unchanged, err
		}
		want.Block, onBlock = home, effect
		if fault := leaseFault(want, nil); fault != "" {
			return Unchanged, fmt.Errorf("%s %s; correct it, or the subnet and its gateway", want.Key(), fault)
		}
	}
	have, effect, err := ed.enter(s, want, want.Retired)
	if err != nil {
		return Unchanged, err
	}
	confirm(have, want)
	if want.Description != "" && want.Description != have.Description && (have.Description == "" || ed.Replace) {
		have.Description, effect = want.Description, max(effect, Changed)
	}
	effect = max(effect, onBlock)
	if effect != Unchanged {
		ed.changed[s.Cluster] = s.Plan
	}
	return effect, nil
}

// CheckFit returns an error if a request would not keep an entry that has been entered for it.
func (ed *Editor) CheckFit(r *Request, e *Entry) error {
	s := ed.settlement.siteOf(r.Cluster)
	if fault := s.wrongPrefix(r, e.Home().Prefix); fault != "" {
		return fmt.Errorf("%s %s; correct the value, or the labels", e.Key(), fault)
	}
	if !s.suits(r, e) {
		return fmt.Errorf("%s is not in a prefix that %s selects (%s); correct it, or the Network's prefixes", e.Key(), r.Holder, r.Selector)
	}
	return nil
}

// enter returns the plan's entry for a value, which it adds if there is none. A retired value may lie outside its network.
func (ed *Editor) enter(s *site, want *Entry, retired bool) (have *Entry, effect Effect, err error) {
	if want.Gateway.IsValid() && !isHost(want.Prefix, want.Gateway) {
		return nil, Unchanged, fmt.Errorf("the gateway %s is not a host address of the subnet %s; correct one of the two", want.Gateway, want.Prefix)
	}
	others := s.overlapping(want)
	have = find(others, func(other *Entry) bool { return isSameEntry(other, want) })
	if have == nil {
		err = ed.makeRoom(s, want, others, retired)
	} else {
		effect, err = ed.setGateway(have, want)
	}
	if err != nil {
		return nil, Unchanged, err
	}

	// Only a fleet run knows whether a holder is gone. So an entry that the holder has already stays retired or live,
	// unless it takes the place of another.
	old := ed.Live(want)
	displaces := old != nil && old != have && want.owner() != "" && !want.Retired
	if displaces {
		if err := ed.mayReplace(old, fmt.Sprintf("%s would take the place of", nameOf(want))); err != nil {
			return nil, Unchanged, err
		}
		old.Retired = true
	}
	switch {
	case have == nil:
		ed.add(s, want)
		return want, Added, nil
	case displaces || want.Holder != "" && have.Holder == "":
		have.Hold = want.Hold
		ed.rememberSlot(have)
		return have, Changed, nil
	}
	return have, effect, nil
}

func nameOf(e *Entry) string {
	if e.Prefix.IsValid() {
		return e.Key()
	}
	return e.String()
}

// isSameEntry reports whether a plan's entry is the one that is wanted. A block may get a holder, or keep its own.
func isSameEntry(have, want *Entry) bool {
	if !isSameValue(have, want) || have.Cluster != want.Cluster || have.Section != want.Section || have.Reserved != want.Reserved {
		return false
	}
	isBlock := want.Prefix.IsValid() && want.Block == nil
	return have.owner() == want.owner() || isBlock && (have.Holder == "" || want.Holder == "")
}

func isSameValue(a, b *Entry) bool {
	return a.Prefix == b.Prefix && a.Range == b.Range && a.Block == b.Block
}

// makeRoom checks that a new entry can be where it is, and removes a reservation that it takes over.
func (ed *Editor) makeRoom(s *site, want *Entry, others []*Entry, retired bool) error {
	for _, other := range others {
		if !conflicts(want, other) {
			continue
		}
		if !other.Reserved || !isSameValue(other, want) || other.Cluster != want.Cluster && other.Cluster != NoCluster {
			return ed.clash(nameOf(want), other)
		}
		if err := ed.mayReplace(other, "the row needs"); err != nil {
			return err
		}
		owner := ed.settlement.siteOf(other.Cluster)
		owner.remove(other)
		if other.Section != VLANs {
			owner.index.remove(owner.scopeOf(other), other)
		}
		ed.changed[owner.Cluster] = owner.Plan
	}
	if !want.Prefix.IsValid() || want.Block != nil || want.Reserved {
		return nil
	}
	if s.misplaced(want) != "" && !retired {
		return fmt.Errorf("the %s %s is outside network %s's prefixes of role %s; correct it, or add such a prefix to the Network",
			want.Section.Noun(), want.Key(), want.Network, want.Section.Role())
	}
	if homes := s.sourcesAround(want.Network, want.Section, want.Prefix); len(homes) > 0 {
		want.NetworkName = narrowest(homes).Name()
	}
	want.Gateway = want.gateway()
	return nil
}

func (ed *Editor) setGateway(subnet, want *Entry) (Effect, error) {
	if !want.Gateway.IsValid() {
		return Unchanged, nil
	}
	old := subnet.gateway()
	if want.Gateway == old {
		confirm(subnet, want)
		return Unchanged, nil
	}
	isHeldLease := func(e *Entry) bool { return e.Block == subnet && !e.Reserved }
	if lease := find(ed.Around(subnet.Network, Single(want.Gateway)), isHeldLease); lease != nil {
		return Unchanged, ed.clash("the gateway "+want.Gateway.String(), lease)
	}
	if old.IsValid() {
		if err := ed.mayReplace(subnet, fmt.Sprintf("has the gateway %s, and it is %s for", want.Gateway, old)); err != nil {
			return Unchanged, err
		}
	}
	subnet.Gateway = want.Gateway
	confirm(subnet, want)
	return Changed, nil
}

// confirm remembers the first row that gives an entry. No other row may then replace the entry.
func confirm(have, want *Entry) {
	if have.From == nil {
		have.From = want.From
	}
}

// mayReplace returns an error if an entry must stay as it is. The conflict is the start of that error's text.
func (ed *Editor) mayReplace(e *Entry, conflict string) error {
	switch {
	case e.From != nil:
		return fmt.Errorf("%s %s; correct one of the two rows", conflict, ed.Describe(e))
	case !ed.Replace:
		return fmt.Errorf("%s %s; correct the row, or run with --replace to change the plan", conflict, ed.Describe(e))
	}
	return nil
}

func (ed *Editor) clash(value string, other *Entry) error {
	wayOut := "correct one of the two"
	if other.Idle() {
		wayOut = "correct the row, or first free the retired entry with `specialize fleet --reclaim`"
	}
	return fmt.Errorf("%s overlaps %s; %s", value, ed.Describe(other), wayOut)
}

func (ed *Editor) add(s *site, e *Entry) {
	s.Add(e)
	if e.Section == Aggregates {
		s.aggregates = append(s.aggregates, e)
	}
	ed.remember(s, e)
}

func (ed *Editor) remember(s *site, e *Entry) {
	if e.Section != VLANs {
		s.index.add(s.scopeOf(e), e)
	}
	ed.rememberSlot(e)
}

func (ed *Editor) rememberSlot(e *Entry) {
	if e.owner() != "" && !e.Retired {
		ed.live[e.slot()] = e
	}
}
