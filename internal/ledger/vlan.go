package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

func (r *VLANRequest) subject() string {
	if r.Network != "" {
		return "network " + r.Network
	}
	return r.Holder
}

// share answers a request from an entry, and with it every other request of the same network or holder.
func (s *site) share(v *VLAN) {
	for _, r := range s.vlans {
		if r.answer == nil && r.fits(v) {
			r.answer = v
		}
	}
}

func (s *site) matchVLANs() {
	used := map[*VLAN]bool{}
	for i, r := range s.vlans {
		if i > 0 && r.answer != nil {
			continue
		}
		var found *VLAN
		for _, v := range s.VLANs {
			switch {
			case !r.fits(v):
			case found == nil || found.Retired && !v.Retired:
				found = v
			case !v.Retired:
				s.refuse(s.errorf, v.field(), "is a second VLAN for %s, beside %s; delete the one that is not meant", r.subject(), found.IDs)
			}
		}
		if found != nil {
			used[found] = true
			s.share(found)
		}
	}
	unseen := s.Unseen[s.Cluster]
	retiredBefore := slices.DeleteFunc(slices.Clone(s.VLANs), func(v *VLAN) bool { return !v.Retired || used[v] })
	for _, v := range s.VLANs {
		// An unseen package may be on any network.
		known := used[v] || len(unseen) == 0 || v.Network == "" && !slices.Contains(unseen, v.Package())
		if !v.Reserved && known && s.setRetired(&v.Hold, !used[v]) {
			s.warnOfOrphanVLAN(v)
			supersedeVLANs(v, retiredBefore)
		}
	}
}

func (s *site) checkVLANs() {
	var kept []*VLAN
	for _, v := range s.VLANs {
		i := slices.IndexFunc(kept, func(other *VLAN) bool { return other.IDs.Overlaps(v.IDs) && (!other.Reserved || !v.Reserved) })
		if i < 0 {
			kept = append(kept, v)
			continue
		}
		s.refuse(s.errorf, v.field(), "is %s, but overlaps VLAN %s, which is %s; change one of the two", v, kept[i].IDs, kept[i])
		if v.Reserved { // a reservation never gives way
			kept[i], v = v, kept[i]
		}
		s.unshare(v)
	}
	s.VLANs = kept
}

func (s *site) unshare(v *VLAN) {
	for _, r := range s.vlans {
		if r.answer == v {
			r.answer = nil
		}
	}
}

// enterVLAN gives a request particular ids, in place of retired entries if it may, or says why it cannot have them.
func (s *site) enterVLAN(r *VLANRequest, ids IDs, displace bool) (fault string) {
	for _, v := range s.VLANs {
		if v.IDs.Overlaps(ids) && (!v.Retired || !displace) {
			return "is taken: in cluster " + s.Cluster + " VLAN " + v.IDs.String() + " is " + v.String()
		}
	}
	v := &VLAN{IDs: ids, Network: r.Network, Hold: Hold{Holder: r.Holder}}
	s.VLANs = append(slices.DeleteFunc(s.VLANs, func(old *VLAN) bool { return old.IDs.Overlaps(ids) }), v)
	s.Added++
	s.share(v)
	return ""
}

// liveEntry returns the entry that the request's network or holder has already, if it is in use.
func (s *site) liveEntry(r *VLANRequest) *VLAN {
	if i := slices.IndexFunc(s.VLANs, func(v *VLAN) bool { return r.isFor(v) && !v.Retired }); i >= 0 {
		return s.VLANs[i]
	}
	return nil
}

func (s *site) adoptVLANs() {
	for _, r := range s.vlans {
		if r.answer != nil || r.Static == (IDs{}) || r.LookupOnly {
			continue
		}
		field := "spec.vlanID"
		if r.Static.Len() > 1 {
			field = "spec.range"
		}
		if v := s.liveEntry(r); v != nil {
			s.refuse(r.From.Errorf, field, "is %s, but in cluster %s %s has VLAN %s; ask for that", r.Static, s.Cluster, r.subject(), v.IDs)
			s.setRetired(&v.Hold, true)
			s.unshare(v)
		}
		if fault := s.enterVLAN(r, r.Static, true); fault != "" {
			s.fail(r.From.Errorf(field, "%s %s; ask for another, or change the plan", r.Static, fault))
		}
	}
	for _, r := range s.vlans {
		if r.answer != nil || r.Static != (IDs{}) || r.Current.Len() != r.Size || r.LookupOnly {
			continue
		}
		if fault := s.enterVLAN(r, r.Current, !r.Hinted); fault == "" {
			s.adopted = s.adopted || !r.Hinted
		} else if !r.Hinted {
			s.refuse(r.From.Errorf, "", "holds VLAN %s, which %s; correct one of the two", r.Current, fault)
		}
	}
}

// allocateVLANs serves the networks with the narrowest choice first, so that nobody takes the one id that they can use.
func (s *site) allocateVLANs() {
	all := IDs{FirstVLAN, LastVLAN}
	choice := func(r *VLANRequest) IDs {
		if n := s.Networks[r.Network]; n != nil {
			return cmp.Or(n.VLANs, all)
		}
		return all
	}
	open := slices.DeleteFunc(slices.Clone(s.vlans), func(r *VLANRequest) bool { return r.answer != nil || r.LookupOnly })
	if len(open) == 0 {
		return
	}
	slices.SortStableFunc(open, func(a, b *VLANRequest) int { return choice(a).Len() - choice(b).Len() })
	var taken, spokenFor [LastVLAN + 1]bool
	mark := func(ids IDs) {
		for id := ids.First; id <= ids.Last; id++ {
			taken[id] = true
		}
	}
	for _, v := range s.VLANs {
		mark(v.IDs)
	}
	for _, n := range s.Networks {
		spokenFor[n.VLANs.First] = spokenFor[n.VLANs.First] || n.VLANs.Len() == 1
	}
	for _, ids := range s.vlansReservedEverywhere() {
		for id := ids.First; id <= ids.Last; id++ {
			spokenFor[id] = true
		}
	}
	for i, r := range open {
		if r.answer != nil || i > 0 && open[i-1].answer == nil && open[i-1].subject() == r.subject() {
			continue
		}
		if v := s.liveEntry(r); v != nil {
			s.fail(r.From.Errorf("", "asks for %d VLANs, but in cluster %s %s has %s; ask for that many", r.Size, s.Cluster, r.subject(), v.IDs))
			continue
		}
		from, run := choice(r), 0
		for id := from.First; id <= from.Last && r.answer == nil; id++ {
			run++
			if taken[id] || spokenFor[id] && from.Len() > 1 {
				run = 0
			} else if run == r.Size {
				ids := IDs{id - run + 1, id}
				s.enterVLAN(r, ids, false)
				mark(ids)
			}
		}
		if r.answer == nil {
			s.fail(s.noVLAN(r, from))
		}
	}
}

func (s *site) noVLAN(r *VLANRequest, from IDs) error {
	var inUse []string
	retired := 0
	for _, v := range s.VLANs {
		if v.IDs.Overlaps(from) {
			inUse = append(inUse, v.IDs.String()+" is "+v.String())
			if v.Retired {
				retired += v.IDs.Len()
			}
		}
	}
	return r.From.Errorf("", "needs %d free VLAN in %s for %s, but in cluster %s those are taken (%s; %d retired); "+
		"change the Network's annotation specialize.krm/vlan or the plan, or free retired ids with reclaim=true",
		r.Size, from, r.subject(), s.Cluster, diag.Some(inUse, ", "), retired)
}

// warnOfVLANsOutsideTheirRange tells of the VLANs that stay although their Network now asks for others.
func (s *settlement) warnOfVLANsOutsideTheirRange() {
	outside := map[string][]string{}
	for _, site := range s.inOrder {
		for _, v := range site.VLANs {
			n := s.Networks[v.Network]
			if s.WithVLANs && n != nil && n.VLANs != (IDs{}) && !v.Retired && !v.Reserved && !n.VLANs.Overlaps(v.IDs) {
				outside[v.Network] = append(outside[v.Network], site.Cluster+" keeps "+v.IDs.String())
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outside)) {
		s.warn(fmt.Errorf("network %s asks for VLAN %s, which only new sites get: %s; to move a site, change the id under spec.vlans in its plan",
			name, s.Networks[name].VLANs, diag.Some(outside[name], ", ")))
	}
}
