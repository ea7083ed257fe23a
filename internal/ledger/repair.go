package ledger

import (
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
)

// Repairs is the one-off changes to the plans that a run may be asked for.
type Repairs struct {
	// Reallocate holds the clusters whose conflicting, invalid or missing entries are allocated anew. It can also name
	// the holder of a pool, which then moves in each cluster where it cannot grow.
	Reallocate []string
	// Rename is pairs, each <old>:<new>, of clusters or of packages. <cluster>/<old>:<new> is one cluster's package.
	Rename []string
	// RenameNetwork is pairs, each <old>:<new>, of networks.
	RenameNetwork []string
	// Reclaim is the clusters and packages whose retired entries are freed.
	Reclaim layout.Coverage
}

func (s *settlement) rename() {
	for _, pair := range s.Rename {
		from, to, _ := strings.Cut(pair, ":")
		s.renameFormer(from, to)
		switch {
		case from == "" || to == "" || from == to || strings.ContainsAny(to, ":/"):
			s.fail(fmt.Errorf("rename=%s is not usable; write <old>:<new>, with two clusters' or two packages' names", pair))
		case s.sites[from] != nil:
			s.renameCluster(from, to)
		case !s.renamePackage(from, to) && s.sites[to] == nil:
			s.fail(fmt.Errorf("rename=%s: no plan is for a cluster %s or has a package of that name; correct the name", pair, from))
		}
	}
}

// renameFormer applies a rename to the former values.
func (s *settlement) renameFormer(from, to string) {
	for _, f := range s.Former {
		pkg := Hold{Holder: f.Holder}.Package()
		if f.Cluster == from {
			f.Cluster = to
		} else if pkg == from || f.Cluster+"/"+pkg == from {
			f.Holder = to + strings.TrimPrefix(f.Holder, pkg)
		}
	}
}

// claims reports whether a cluster has a request, or with a name given, a package of that name.
func (s *settlement) claims(cluster, pkg string) bool {
	is := func(c Claimant, holder string) bool {
		return c.Cluster == cluster && (pkg == "" || strings.HasPrefix(holder, pkg+"/"))
	}
	return slices.ContainsFunc(s.Requests, func(r *Request) bool { return is(r.Claimant, r.Holder) }) ||
		slices.ContainsFunc(s.VLANRequests, func(r *VLANRequest) bool { return is(r.Claimant, r.Holder) }) ||
		slices.ContainsFunc(s.NumberRequests, func(r *NumberRequest) bool { return is(r.Claimant, r.Holder) })
}

func (s *settlement) renameCluster(from, to string) {
	old, taken := s.sites[from], s.sites[to]
	switch {
	case s.claims(from, ""):
		s.fail(fmt.Errorf("rename=%s:%s: cluster %s still has packages; first give its WorkloadCluster the new name", from, to, from))
	case taken == nil && !s.claims(to, ""):
		s.fail(fmt.Errorf("rename=%s:%s: no package is for a cluster %s; correct the name, or first give it to the WorkloadCluster", from, to, to))
	case taken == nil:
		old.Cluster, s.sites[to] = to, old
		delete(s.sites, from)
	case reflect.DeepEqual(old.Blocks, taken.Blocks) && reflect.DeepEqual(old.VLANs, taken.VLANs) && reflect.DeepEqual(old.Numbers, taken.Numbers):
		delete(s.sites, from) // the same rename was cut short after it had written the new plan
	default:
		s.fail(fmt.Errorf("rename=%s:%s: cluster %s has a plan of its own, %s; correct the new name. Only if %[2]s has never been deployed, "+
			"delete that plan and the cluster's generated packages first, which frees its values", from, to, to, taken.From))
	}
}

// renamePackage reports whether either name is known, so that a rename that is done already is no error.
func (s *settlement) renamePackage(from, to string) (known bool) {
	only, name, narrowed := strings.Cut(from, "/")
	if !narrowed {
		name = from
	}
	live, claimed := false, false
	for _, cluster := range slices.Sorted(maps.Keys(s.sites)) {
		if narrowed && cluster != only {
			continue
		}
		var old []*Hold
		taken := false
		for _, h := range s.sites[cluster].holds() {
			taken = taken || h.Package() == to
			if h.Package() == name {
				old = append(old, h)
			}
		}
		known = known || taken || old != nil
		switch {
		case old == nil:
		case s.claims(cluster, name):
			s.fail(fmt.Errorf("rename=%s:%s: cluster %s still has a package %s; first rename the package, "+
				"or name the one cluster that is meant, as in rename=<cluster>/%s:%s", from, to, cluster, name, name, to))
		case taken:
			s.fail(fmt.Errorf("rename=%s:%s: the plan of cluster %s has entries for both; delete those of %s from it first", from, to, cluster, to))
		default:
			claimed = claimed || slices.Contains(s.Unseen[cluster], to) || s.claims(cluster, to)
			for _, h := range old {
				h.Holder = to + strings.TrimPrefix(h.Holder, name)
				live = live || !h.Retired
			}
		}
	}
	if live && !claimed {
		s.fail(fmt.Errorf("rename=%s:%s: no package %s takes the place of %s, whose values would be lost; correct the name, and check the cluster's labels",
			from, to, to, name))
	}
	return known
}

// Packages returns the names of the packages that have entries, and "" if the plan has entries without a holder.
func (p *Plan) Packages() []string {
	var names []string
	for _, h := range p.holds() {
		names = append(names, h.Package())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *Plan) holds() []*Hold {
	var holds []*Hold
	for _, e := range p.entries() {
		holds = append(holds, e.hold())
	}
	for _, v := range p.VLANs {
		holds = append(holds, &v.Hold)
	}
	for _, n := range p.Numbers {
		if !n.OfSite() {
			holds = append(holds, &n.Hold)
		}
	}
	return holds
}

// reclaim frees what is retired, and the blocks that this leaves empty. An empty block that someone typed in stays.
func (s *settlement) reclaim() {
	if s.Reclaim.IsEmpty() {
		return
	}
	freed := 0
	for _, site := range s.inOrder {
		var retired []netip.Prefix
		for _, e := range site.entries() {
			if e.hold().Retired {
				retired = append(retired, e.prefix())
			}
		}
		count := site.reclaim()
		s.noteFreed(site, retired)
		site.emptied = count > 0
		freed += count
	}
	s.Notes = append(s.Notes, fmt.Errorf("freed %d retired entries", freed))
}

// noteFreed records those of some values that the site's plan no longer has, in any network.
func (s *settlement) noteFreed(site *site, values []netip.Prefix) {
	if len(values) == 0 {
		return
	}
	kept := map[netip.Prefix]bool{}
	for _, e := range site.entries() {
		kept[e.prefix()] = true
	}
	if s.Freed == nil {
		s.Freed = map[string][]netip.Prefix{}
	}
	for _, value := range values {
		if !kept[value] {
			s.Freed[site.Cluster] = append(s.Freed[site.Cluster], value)
		}
	}
}

func (s *site) reclaim() (freed int) {
	frees := func(h Hold) bool {
		covered := h.Retired && s.Reclaim.Covers(s.Cluster, h.Package())
		if covered {
			freed++
		}
		return covered
	}
	if s.WithAddresses {
		s.Blocks = slices.DeleteFunc(s.Blocks, func(b *Block) bool {
			idle, leases := b.Idle(), len(b.Leases)
			b.Leases = slices.DeleteFunc(b.Leases, func(l *Lease) bool { return frees(l.Hold) })
			emptied := len(b.Leases) < leases
			if frees(b.Hold) {
				b.Hold, emptied = Hold{}, true
			}
			return idle && emptied && b.Holder == "" && len(b.Leases) == 0
		})
	}
	if s.WithVLANs {
		s.VLANs = slices.DeleteFunc(s.VLANs, func(v *VLAN) bool { return frees(v.Hold) })
	}
	if s.WithNumbers {
		s.Numbers = slices.DeleteFunc(s.Numbers, func(n *Number) bool { return frees(n.Hold) })
	}
	return freed
}
