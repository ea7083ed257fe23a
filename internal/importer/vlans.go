package importer

import (
	"fmt"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/ledger"
)

// enterVLAN puts a VLAN into a cluster's plan, or records why it cannot be there.
func (b *books) enterVLAN(at sheet.Cell, cluster string, want ledger.VLAN) outcome {
	if want.Network != "" && !want.Reserved && want.IDs.Len() > 1 {
		at.Failf("gives network %s the range %s; give it one id", want.Network, want.IDs)
		return failed
	}
	p := b.planOf(cluster)
	var same, displaced *ledger.VLAN
	for _, v := range p.VLANs {
		isOwn := v.Reserved == want.Reserved && (v.Reserved || v.Network == want.Network && v.Holder == want.Holder)
		switch {
		case isOwn && v.IDs == want.IDs:
			same = v
		case v.Reserved && want.Reserved:
		case v.Reserved && v.IDs == want.IDs:
			if !b.mayReplace(at, &v.Hold, "needs "+b.nameVLAN(p, v)) {
				return failed
			}
			*v, same, p.changed = want, v, true
		case v.IDs.Overlaps(want.IDs):
			at.Failf("VLAN %s overlaps %s; correct one of the two", want.IDs, b.nameVLAN(p, v))
			return failed
		case isOwn && !v.Retired && !want.Retired:
			displaced = v
		}
	}
	result := known
	if displaced != nil {
		if !b.mayReplace(at, &displaced.Hold, fmt.Sprintf("VLAN %s would take the place of %s", want.IDs, b.nameVLAN(p, displaced))) {
			return failed
		}
		displaced.Retired, result = true, changed
	}
	switch {
	case same == nil:
		same, result = &want, added
		p.VLANs = append(p.VLANs, same)
	case displaced != nil:
		same.Retired = false
	}
	b.confirm(&same.Hold, at)
	return p.note(max(result, b.describe(&same.Description, want.Description)))
}

func (b *books) nameVLAN(p *plan, v *ledger.VLAN) string {
	return fmt.Sprintf("VLAN %s, which is %s%s", v.IDs, v, b.whereIs(p, &v.Hold, v.Description))
}
