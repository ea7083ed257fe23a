package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// Input is everything that one allocation works from.
type Input struct {
	Plans    []*Plan
	Networks map[string]*Network
	Lengths  Lengths
	// WithAddresses and WithVLANs say which half of the plans this run is about. The other half stays as it is.
	WithAddresses, WithVLANs bool
	Requests                 []*Request
	VLANRequests             []*VLANRequest
	// WithNumbers is true if NumberRequests is all that the fleet asks for. Otherwise the plans' numbers stay as they are.
	WithNumbers    bool
	Pools          map[string]*Pool
	NumberRequests []*NumberRequest
	// Labels holds the labels of each cluster.
	Labels map[string]map[string]string
	// Unseen lists, by cluster, the packages that are still there although their requests are not among these.
	Unseen map[string][]string
	// Former holds the values of the last output, beyond what the requests show as their current ones.
	Former []*Former
	Repairs
}

// Outcome is what Settle has to say beside the answers.
type Outcome struct {
	// Plans is every plan, sorted by cluster. One that a repair has emptied or merged away is not among them.
	Plans []*Plan
	// Added counts new entries, and Retired those whose holder has gone since the plans were written.
	Added, Retired int
	// Freed has the addresses and blocks that Reclaim has taken from each cluster.
	Freed    map[string][]netip.Prefix
	Warnings []error
	Notes    []error
}

// Settle answers the requests: from the plans where they have an entry, else with what the package holds already, else
// with the lowest free value. It edits the plans, so after an error they must be dropped.
func Settle(in Input) (Outcome, error) {
	s := &settlement{Input: in, sites: map[string]*site{}, spaces: map[string]*networkSpace{}, shortages: map[shortageKey]*shortage{}}
	s.indexes, s.taken = map[*Network]*prefixIndexes{}, map[scope]*takenNumbers{}
	s.stuck = map[string][]stuckPool{}
	steps := []func(){s.gather, s.match, s.reclaim, s.check, s.adopt, s.retireFormer, s.allocate}
	for _, step := range steps {
		step()
		if len(s.errs) > 0 {
			return Outcome{}, errors.Join(s.errs...)
		}
	}
	s.warnOfBreaches()
	s.warnOfVLANsOutsideTheirRange()
	for _, site := range s.inOrder {
		site.revive()
		site.warnOfChanges()
		site.Sort()
		if !site.IsEmpty() || site.From != nil && !site.emptied {
			s.Outcome.Plans = append(s.Outcome.Plans, site.Plan)
		}
	}
	return s.Outcome, nil
}

// settlement is the state of one Settle.
type settlement struct {
	Input
	Outcome
	sites     map[string]*site
	inOrder   []*site
	spaces    map[string]*networkSpace
	shortages map[shortageKey]*shortage
	indexes   map[*Network]*prefixIndexes
	taken     map[scope]*takenNumbers
	// stuck has the pools that cannot grow where they start, by holder.
	stuck map[string][]stuckPool
	errs  []error
}

// site is one cluster's plan and requests.
type site struct {
	*Plan
	*settlement
	requests []*Request
	vlans    []*VLANRequest
	numbers  []*NumberRequest
	former   []*Former
	// aggregates is those among the blocks.
	aggregates []*Block
	// movable is true if the cluster is being reallocated: what would be an error is dropped, and allocated anew.
	movable bool
	emptied bool
	adopted bool
	labels  map[*Block]map[string]string // of the blocks that claims hold
	inside  map[*Block]*space            // what is free within blocks
}

func (s *settlement) fail(err error) { s.errs = append(s.errs, err) }
func (s *settlement) warn(err error) { s.Warnings = append(s.Warnings, err) }

// refuse reports a fault that reallocating the cluster would repair. If that is under way, it reports nothing.
func (s *site) refuse(errorf func(field, format string, args ...any) error, field, format string, args ...any) {
	if !s.movable {
		s.fail(errorf(field, "%s, or run once with reallocate=%s", fmt.Sprintf(format, args...), s.Cluster))
	}
}

func (s *settlement) siteOf(p *Plan) *site {
	if s.sites[p.Cluster] == nil {
		s.sites[p.Cluster] = &site{Plan: p, settlement: s, labels: map[*Block]map[string]string{}, inside: map[*Block]*space{}}
	}
	return s.sites[p.Cluster]
}

// gather sorts the input by cluster and name, so that its order plays no part.
func (s *settlement) gather() {
	for _, p := range s.Input.Plans {
		p.Sort()
		if first := s.siteOf(p); first.Plan != p {
			s.fail(p.errorf("spec.cluster", "is %s, as in %s; merge the two plans into one", p.Cluster, first.From))
		}
	}
	s.rename()
	s.renameNetworks()
	for _, r := range s.Requests {
		site := s.siteOf(&Plan{Cluster: r.Cluster})
		site.requests = append(site.requests, r)
		if s.Networks[r.Network] == nil {
			s.fail(s.unknownNetwork(r.From, r.Network))
		}
	}
	for _, r := range s.VLANRequests {
		site := s.siteOf(&Plan{Cluster: r.Cluster})
		site.vlans = append(site.vlans, r)
		if r.Network != "" && s.Networks[r.Network] == nil {
			s.fail(s.unknownNetwork(r.From, r.Network))
		}
	}
	s.gatherNumbers()
	s.gatherFormer()
	for _, cluster := range s.Reallocate {
		if slices.ContainsFunc(s.Requests, func(r *Request) bool { return r.Holder == cluster }) {
			continue // a pool, which resizePools moves in every cluster
		}
		if s.sites[cluster] == nil {
			s.fail(fmt.Errorf("reallocate=%s names no cluster that has a plan or a claim, and no pool; correct the name", cluster))
			continue
		}
		s.sites[cluster].movable = true
	}
	for _, cluster := range slices.Sorted(maps.Keys(s.sites)) {
		site := s.sites[cluster]
		s.inOrder = append(s.inOrder, site)
		slices.SortStableFunc(site.requests, compareRequests)
		for i, r := range site.requests[min(1, len(site.requests)):] {
			if before := site.requests[i]; compareRequests(before, r) == 0 {
				s.fail(r.From.Errorf("", "and %s would both be the holder %s in cluster %s; rename one", before.From, r.Holder, cluster))
			}
		}
		slices.SortStableFunc(site.vlans, func(a, b *VLANRequest) int {
			return cmp.Or(strings.Compare(a.Network, b.Network), strings.Compare(a.Holder, b.Holder))
		})
	}
}

func compareRequests(a, b *Request) int {
	return cmp.Or(strings.Compare(a.Holder, b.Holder), strings.Compare(a.Network, b.Network),
		strings.Compare(string(a.Section), string(b.Section)), strings.Compare(family(a.IPv6), family(b.IPv6)))
}

func (s *settlement) unknownNetwork(from Origin, name string) error {
	known := slices.Sorted(maps.Keys(s.Networks))
	return from.Errorf("spec.networkInstance.name", "%q is not among the plan root's networks %v; correct it, "+
		"or add a Network with a routing table of that name", name, known[:min(len(known), 20)])
}

// match finds the entries that answer requests already, and retires the rest.
func (s *settlement) match() {
	s.checkGoneNetworks()
	for _, site := range s.inOrder {
		if s.WithAddresses {
			site.matchAddresses()
		}
		if s.WithVLANs {
			site.matchVLANs()
		}
		if s.WithNumbers {
			site.matchNumbers()
		}
	}
}

// check holds the plans against the networks and each other. A cluster that is being reallocated comes last, and so is
// the one that gives way.
func (s *settlement) check() {
	if s.WithAddresses {
		s.yieldToPins()
	}
	for _, movable := range []bool{false, true} {
		for _, site := range s.inOrder {
			if site.movable != movable {
				continue
			}
			if s.WithAddresses {
				site.checkReservations()
				site.checkBlocks()
			}
			if s.WithVLANs {
				site.checkVLANs()
			}
		}
	}
	s.checkNumbers()
}

// adopt enters what is asked for by value, and then what packages hold, before anything is handed out.
func (s *settlement) adopt() {
	for _, site := range s.inOrder {
		site.resizePools()
		site.enterStatics()
	}
	s.reportStuckPools()
	for _, movable := range []bool{false, true} {
		for _, site := range s.inOrder {
			if site.movable == movable {
				site.adoptAddresses()
				site.adoptVLANs()
				site.adoptNumbers()
			}
		}
	}
	var adopters []string
	for _, site := range s.inOrder {
		if site.adopted {
			adopters = append(adopters, site.Cluster)
		}
	}
	if len(adopters) > 0 {
		s.warn(fmt.Errorf("adopted values that packages already held into the plans of %s. If Nephio allocated them, its fabric "+
			"also holds subnets and VLANs that no package shows; enter each in a plan with {reserved: true}", diag.Some(adopters, ", ")))
	}
}

func (s *settlement) allocate() {
	for _, site := range s.inOrder {
		site.allocateAddresses()
		site.allocateVLANs()
	}
	s.reportShortages()
	s.allocateNumbers()
}

// setRetired marks or unmarks an entry. It counts and reports one that is newly retired.
func (s *settlement) setRetired(h *Hold, retired bool) (newly bool) {
	newly = retired && !h.Retired
	if newly {
		s.Retired++
	}
	h.Retired = retired
	return newly
}

// warnOfChanges makes sure that no package is renumbered silently.
func (s *site) warnOfChanges() {
	for _, r := range s.requests {
		if now, ok := r.Answer(); ok && !r.Watched && r.Current.Prefix.IsValid() &&
			(now.Prefix != r.Current.Prefix || r.Current.Gateway.IsValid() && now.Gateway != r.Current.Gateway) {
			s.warn(r.From.Errorf("", "changes from %s to %s, which the plan of cluster %s has for %s", r.Current, now, s.Cluster, r.Holder))
		}
	}
	for _, r := range s.vlans {
		if now, ok := r.Answer(); ok && !r.Watched && r.Current != (IDs{}) && now != r.Current {
			s.warn(r.From.Errorf("", "changes from VLAN %s to VLAN %s, which the plan of cluster %s has for it", r.Current, now, s.Cluster))
		}
	}
}
