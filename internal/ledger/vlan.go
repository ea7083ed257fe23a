package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

// share answers every open request that a VLAN fits.
func (s *site) share(v *Entry) {
	for _, r := range s.vlans {
		if r.answer == nil && r.fits(v) {
			r.answer = v
		}
	}
}

func (s *site) unshare(v *Entry) {
	for _, r := range s.vlans {
		if r.answer == v {
			r.answer = nil
		}
	}
}

func (s *site) matchVLANs() {
	used := map[*Entry]bool{}
	for _, r := range s.vlans {
		if r.answer != nil {
			continue
		}
		if v := s.pick(filter(s.VLANs, r.fits)); v != nil {
			used[v] = true
			s.share(v)
		}
	}
	unseen := s.Unseen[s.Cluster]
	var orphans []*Entry
	for _, v := range s.VLANs {
		// An unseen package may be on any network.
		known := used[v] || len(unseen) == 0 || v.Network == "" && !slices.Contains(unseen, v.Package())
		if !v.Reserved && known && s.setRetired(v, !used[v]) {
			s.reportOrphanVLAN(v)
			orphans = append(orphans, v)
		}
	}
	s.supersede(orphans)
}

// checkVLANs finds the VLANs that overlap. If the cluster is movable, it drops one of each pair, but never a reservation.
func (s *site) checkVLANs() {
	all := s.VLANs
	s.VLANs = nil
	for _, v := range all {
		other := s.obstacle(v)
		if other == nil {
			s.Add(v)
			continue
		}
		s.refuseOverlap(v, other, fmt.Sprintf("is %s, but overlaps %s, which is %s", v.Whose(), other, other.Whose()))
		if v.Reserved {
			s.remove(other)
			s.unshare(other)
			s.Add(v)
		}
		s.unshare(v)
	}
}

// enterVLAN gives a request particular ids, in place of retired entries if it may, or says why it cannot have them.
func (s *site) enterVLAN(r *VLANRequest, ids Range, displace bool) (fault string) {
	v := r.Entry(ids)
	others := s.overlapping(v)
	if other := find(others, func(other *Entry) bool { return !other.Retired || !displace }); other != nil {
		return fmt.Sprintf("is taken: in cluster %s %s is %s", s.Cluster, other, other.Whose())
	}
	for _, retired := range others {
		s.remove(retired)
	}
	s.share(s.Add(v))
	s.Added++
	return ""
}

// liveVLAN returns the entry that the request's network or holder has in use, or nil.
func (s *site) liveVLAN(r *VLANRequest) *Entry {
	return find(s.VLANs, func(v *Entry) bool { return r.isFor(v) && !v.Retired })
}

// adoptVLANs enters the ids that are asked for by value, and then those that packages hold.
func (s *site) adoptVLANs() {
	for _, r := range s.vlans {
		if r.answer != nil || r.Static.Count == 0 || r.LookupOnly {
			continue
		}
		field := "spec.vlanID"
		if r.Static.Count > 1 {
			field = "spec.range"
		}
		if v := s.liveVLAN(r); v != nil {
			s.refuse(r.From.Errorf, field, "is %s, but in cluster %s %s has %s; ask for that", r.Static, s.Cluster, r.owner(), v)
			s.setRetired(v, true)
			s.unshare(v)
		}
		if fault := s.enterVLAN(r, r.Static, true); fault != "" {
			s.fail(r.From.Errorf(field, "%s %s; ask for another, or change the plan", r.Static, fault))
		}
	}
	for _, r := range s.vlans {
		if r.answer != nil || r.Static.Count > 0 || r.Current.Count != r.Size || r.LookupOnly {
			continue
		}
		if fault := s.enterVLAN(r, r.Current, !r.Hinted); fault == "" {
			s.adopted = s.adopted || !r.Hinted
		} else if !r.Hinted {
			s.refuse(r.From.Errorf, "", "holds VLAN %s, which %s; correct one of the two", r.Current, fault)
		}
	}
}

// vlanSet is a set of VLAN ids.
type vlanSet [LastVLAN + 1]bool

func (set *vlanSet) add(ids Range) {
	for id := ids.First; id <= ids.Last(); id++ {
		set[id] = true
	}
}

// keptVLANs returns the ids that only a request for just that id can get: those that a Network names as its own, and
// the reservations of the plan [NoCluster]. A real cluster of that name keeps its plan to itself.
func (s *settlement) keptVLANs() (kept vlanSet) {
	for _, n := range s.Networks {
		if n.VLANs.Count == 1 {
			kept.add(n.VLANs)
		}
	}
	if shared := s.sites[NoCluster]; shared != nil && len(shared.requests)+len(shared.vlans) == 0 {
		for _, v := range shared.VLANs {
			if v.Reserved {
				kept.add(v.Range)
			}
		}
	}
	return kept
}

// allocateVLANs serves the networks with the narrowest choice first, so that nobody takes the one id that they can use.
func (s *site) allocateVLANs() {
	choice := func(r *VLANRequest) Range {
		if n := s.Networks[r.Network]; n != nil && n.VLANs.Count > 0 {
			return n.VLANs
		}
		return Between(FirstVLAN, LastVLAN)
	}
	open := filter(s.vlans, func(r *VLANRequest) bool { return r.answer == nil && !r.LookupOnly })
	if len(open) == 0 {
		return
	}
	slices.SortStableFunc(open, func(a, b *VLANRequest) int { return choice(a).Count - choice(b).Count })
	taken, kept := vlanSet{}, s.keptVLANs()
	for _, v := range s.VLANs {
		taken.add(v.Range)
	}
	for i, r := range open {
		hasFailed := i > 0 && open[i-1].answer == nil && open[i-1].owner() == r.owner()
		if r.answer != nil || hasFailed {
			continue
		}
		if v := s.liveVLAN(r); v != nil {
			s.fail(r.From.Errorf("", "asks for %d VLANs, but in cluster %s %s has %s; ask for that many", r.Size, s.Cluster, r.owner(), v.Range))
			continue
		}
		from, free := choice(r), 0
		for id := from.First; id <= from.Last() && r.answer == nil; id++ {
			free++
			if taken[id] || kept[id] && from.Count > 1 {
				free = 0
			} else if free == r.Size {
				ids := Between(id-free+1, id)
				s.enterVLAN(r, ids, false)
				taken.add(ids)
			}
		}
		if r.answer == nil {
			s.fail(s.noVLAN(r, from))
		}
	}
}

func (s *site) noVLAN(r *VLANRequest, from Range) error {
	var inUse []string
	retired := 0
	for _, v := range s.overlapping(r.Entry(from)) {
		inUse = append(inUse, v.Key()+" is "+v.Whose())
		if v.Retired {
			retired += v.Range.Count
		}
	}
	return r.From.Errorf("", "needs %d free VLAN in %s for %s, but in cluster %s those are taken (%s; %d retired); "+
		"change the Network's annotation specialize.krm/vlan or the plan, or free retired ids with --reclaim",
		r.Size, from, r.owner(), s.Cluster, diag.Some(inUse, ", "), retired)
}

// warnOfVLANsOutsideTheirRange tells of the VLANs that stay although their Network now asks for others.
func (s *settlement) warnOfVLANsOutsideTheirRange() {
	outside := map[string][]string{}
	for _, site := range s.inOrder {
		for _, v := range site.VLANs {
			n := s.Networks[v.Network]
			if s.WithVLANs && n != nil && n.VLANs.Count > 0 && !v.Retired && !v.Reserved && !n.VLANs.Overlaps(v.Range) {
				outside[v.Network] = append(outside[v.Network], site.Cluster+" keeps "+v.Key())
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outside)) {
		s.warn(fmt.Errorf("network %s asks for VLAN %s, which only new sites get: %s; to move a site, change the id under spec.vlans in its plan",
			name, s.Networks[name].VLANs, diag.Some(outside[name], ", ")))
	}
}
