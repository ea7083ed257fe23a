package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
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
	// OfFleet is true for a run of a whole fleet, which gives NumberRequests and Former. Otherwise the numbers stay as they are.
	OfFleet        bool
	Pools          map[string]*Pool
	NumberRequests []*NumberRequest
	// Labels holds the labels of each cluster.
	Labels map[string]map[string]string
	// Unseen lists, by cluster, the packages that are still there although their requests are not among these.
	Unseen map[string][]string
	// Former holds the values of the last output, beyond what the requests show as their current ones.
	Former []*Entry
	Repairs
}

// Repairs holds the settings that change the plans once.
type Repairs struct {
	Reallocate    []string        `key:"reallocate" once:"true" help:"Give these clusters new values for their conflicting, invalid or missing entries, or move this pool, such as upf/internet/pool1, wherever it cannot grow"`
	Rename        Renames         `key:"rename" once:"true" type:"list" help:"Carry a cluster's or a package's entries over to its new name: <old>:<new>, or <cluster>/<old>:<new>"`
	RenameNetwork Renames         `key:"renameNetwork" once:"true" type:"list" help:"Carry a network's entries over to its new name: <old>:<new>"`
	Reclaim       layout.Coverage `key:"reclaim" once:"true" type:"names" help:"Free the retired entries: all with true, or those of <cluster>, <cluster>/<package> or */<package>"`
}

// Any reports whether a repair is asked for.
func (r Repairs) Any() bool {
	return !r.Reclaim.IsEmpty() || len(r.Reallocate)+len(r.Rename)+len(r.RenameNetwork) > 0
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
	s := newSettlement(in)
	steps := []func(){s.gather, s.match, s.reclaim, s.check, s.adopt, s.retireFormer, s.allocate}
	for _, step := range steps {
		step()
		if len(s.errs) > 0 {
			return Outcome{}, errors.Join(s.errs...)
		}
	}
	s.warnOfLengths()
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
	sites   map[string]*site
	inOrder []*site
	// spaces has what is still free in each network, and index has the entries that take the rest.
	spaces        map[string]*space
	index         index
	shortages     map[shortageKey]*shortage
	prefixIndexes map[*Network]*prefixIndex
	// requesters has the clusters and packages that have requests. It is made only for a rename.
	requesters map[[2]string]bool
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
	former   []*Entry
	// aggregates lists the aggregates among the blocks.
	aggregates []*Entry
	// movable is true if the cluster is being reallocated: what would be an error is dropped, and allocated anew.
	movable bool
	// emptied is true if a repair has taken entries away, and adopted if a package's own value has been entered.
	emptied, adopted bool
	// labels has the labels of the blocks that claims hold.
	labels map[*Entry]map[string]string
	// inside has what is free within blocks.
	inside map[*Entry]*space
}

func (s *settlement) fail(err error) { s.errs = append(s.errs, err) }
func (s *settlement) warn(err error) { s.Warnings = append(s.Warnings, err) }

// refuse reports a fault that reallocating the cluster would repair. If that is under way, it reports nothing.
func (s *site) refuse(errorf func(field, format string, args ...any) error, field, format string, args ...any) {
	if !s.movable {
		s.fail(errorf(field, "%s, or run once with --reallocate=%s", fmt.Sprintf(format, args...), s.Cluster))
	}
}

// refuseOverlap reports that an entry overlaps another. If one of the two is retired, freeing it moves nothing.
func (s *site) refuseOverlap(e, other *Entry, fault string) {
	retired := find([]*Entry{other, e}, (*Entry).Idle)
	if retired == nil {
		s.refuse(s.errorf, e.field(), "%s; change one of the two", fault)
	} else {
		s.refuse(s.errorf, e.field(), "%s; if nothing runs on the retired %s any more, run once with --reclaim=%s, which moves nothing; "+
			"otherwise change one of the two", fault, retired.Key(), retired.Cluster)
	}
}

func newSettlement(in Input) *settlement {
	return &settlement{
		Input:         in,
		Outcome:       Outcome{Freed: map[string][]netip.Prefix{}},
		sites:         map[string]*site{},
		spaces:        map[string]*space{},
		index:         index{},
		shortages:     map[shortageKey]*shortage{},
		prefixIndexes: map[*Network]*prefixIndex{},
		stuck:         map[string][]stuckPool{},
	}
}

func (s *settlement) addSite(p *Plan) *site {
	s.sites[p.Cluster] = &site{Plan: p, settlement: s, labels: map[*Entry]map[string]string{}, inside: map[*Entry]*space{}}
	return s.sites[p.Cluster]
}

// siteOf returns a cluster's site, and starts a plan for it if it has none.
func (s *settlement) siteOf(cluster string) *site {
	if site := s.sites[cluster]; site != nil {
		return site
	}
	return s.addSite(&Plan{Cluster: cluster})
}

// movableLast returns the sites in order, but those that are being reallocated last, so that they give way.
func (s *settlement) movableLast() []*site {
	fixed := filter(s.inOrder, func(site *site) bool { return !site.movable })
	return append(fixed, filter(s.inOrder, func(site *site) bool { return site.movable })...)
}

// gather sorts the input by cluster and name, so that its order plays no part.
func (s *settlement) gather() {
	for _, p := range s.Input.Plans {
		p.Sort()
		if first := s.sites[p.Cluster]; first != nil {
			s.fail(p.errorf("spec.cluster", "is %s, as in %s; merge the two plans into one", p.Cluster, first.From))
		} else {
			s.addSite(p)
		}
	}
	s.rename()
	for _, r := range s.Requests {
		site := s.siteOf(r.Cluster)
		site.requests = append(site.requests, r)
		if s.Networks[r.Network] == nil {
			s.fail(s.unknownNetwork(r.From, r.Network))
		}
	}
	for _, r := range s.VLANRequests {
		site := s.siteOf(r.Cluster)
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
			s.fail(fmt.Errorf("--reallocate=%s names no cluster that has a plan or a claim, and no pool; correct the name", cluster))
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

func (s *settlement) allocate() {
	for _, site := range s.inOrder {
		site.allocateAddresses()
		site.allocateVLANs()
	}
	s.reportShortages()
	s.allocateNumbers()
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
		if now, ok := r.Answer(); ok && !r.Watched && r.Current.Count > 0 && now != r.Current {
			s.warn(r.From.Errorf("", "changes from VLAN %s to VLAN %s, which the plan of cluster %s has for it", r.Current, now, s.Cluster))
		}
	}
}
