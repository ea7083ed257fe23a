package ledger

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Repairs is the one-off changes to the plans that a run may be asked for.
type Repairs struct {
	// Reallocate is the clusters whose conflicting, invalid or missing entries are allocated anew.
	Reallocate []string
	// Rename is pairs, each <old>:<new>, of clusters or of packages. <cluster>/<old>:<new> is one cluster's package.
	Rename []string
	// Reclaim frees the retired entries.
	Reclaim bool
}

func (s *settlement) rename() {
	for _, pair := range s.Rename {
		switch from, to, _ := strings.Cut(pair, ":"); {
		case from == "" || to == "" || from == to || strings.ContainsAny(to, ":/"):
			s.fail(fmt.Errorf("rename=%s is not usable; write <old>:<new>, with two clusters' or two packages' names", pair))
		case s.sites[from] != nil:
			s.renameCluster(from, to)
		case !s.renamePackage(from, to) && s.sites[to] == nil:
			s.fail(fmt.Errorf("rename=%s: no plan is for a cluster %s or has a package of that name; correct the name", pair, from))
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
		s.fail(fmt.Errorf("rename=%s:%s: cluster %s has a plan of its own, %s; delete that plan and the cluster's generated packages first",
			from, to, to, taken.From))
	}
}

// renamePackage reports whether either name is known, so that a rename that is done already is no error.
func (s *settlement) renamePackage(from, to string) (known bool) {
	only, name, narrowed := strings.Cut(from, "/")
	if !narrowed {
		name = from
	}
	for _, cluster := range slices.Sorted(maps.Keys(s.sites)) {
		if narrowed && cluster != only {
			continue
		}
		var old []*Hold
		taken := false
		for _, h := range s.sites[cluster].holds() {
			if taken = taken || h.Package() == to; h.Package() == name {
				old = append(old, h)
			}
		}
		switch known = known || taken || old != nil; {
		case old == nil:
		case s.claims(cluster, name):
			s.fail(fmt.Errorf("rename=%s:%s: cluster %s still has a package %s; first rename the package, "+
				"or name the one cluster that is meant, as in rename=<cluster>/%s:%s", from, to, cluster, name, name, to))
		case taken:
			s.fail(fmt.Errorf("rename=%s:%s: the plan of cluster %s has entries for both; delete those of %s from it first", from, to, cluster, to))
		default:
			for _, h := range old {
				h.Holder = to + strings.TrimPrefix(h.Holder, name)
			}
		}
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
	if !s.Reclaim {
		return
	}
	freed := 0
	retired := func(h Hold) bool {
		if h.Retired {
			freed++
		}
		return h.Retired
	}
	for _, site := range s.inOrder {
		before := freed
		if s.WithAddresses {
			site.Blocks = slices.DeleteFunc(site.Blocks, func(b *Block) bool {
				idle := b.Idle()
				if b.Leases = slices.DeleteFunc(b.Leases, func(l *Lease) bool { return retired(l.Hold) }); retired(b.Hold) {
					b.Hold = Hold{}
				}
				return idle
			})
		}
		if s.WithVLANs {
			site.VLANs = slices.DeleteFunc(site.VLANs, func(v *VLAN) bool { return retired(v.Hold) })
		}
		if s.WithNumbers {
			site.Numbers = slices.DeleteFunc(site.Numbers, func(n *Number) bool { return retired(n.Hold) })
		}
		site.emptied = freed > before
	}
	if freed > 0 {
		s.Notes = append(s.Notes, fmt.Errorf("freed %d retired entries", freed))
	}
}
