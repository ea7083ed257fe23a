package nodelinks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/kinds/cni"
)

const wayToChange = "with an Override's networks or on its Interface"

// Check returns an error for each attachment of one cluster that cannot work on a node beside an earlier one. Two that
// people wrote by hand are their authors' affair.
func Check(uses []Use) error {
	var errs []error
	var distinct []Use
	for _, u := range uses {
		if u.Master == "" {
			continue
		}
		for _, other := range distinct {
			if !u.isGenerated() && !other.isGenerated() {
				continue
			}
			if reason := cmp.Or(conflict(u.Attachment, other.Attachment), conflict(other.Attachment, u.Attachment)); reason != "" {
				errs = append(errs, u.From.Errorf("", "is %s, and %s is %s: %s", describe(u.Attachment), other.From, describe(other.Attachment), reason))
				break
			}
		}
		// Many pods may be attached in the same way, and one stands for them all.
		if !slices.ContainsFunc(distinct, func(d Use) bool { return d.Attachment == u.Attachment && d.isGenerated() }) {
			distinct = append(distinct, u)
		}
	}
	return errors.Join(errs...)
}

// CheckClusters is Check for the attachments of each cluster, by its name.
func CheckClusters(usesOf map[string][]Use) error {
	var errs []error
	for _, cluster := range slices.Sorted(maps.Keys(usesOf)) {
		errs = append(errs, Check(usesOf[cluster]))
	}
	return errors.Join(errs...)
}

func describe(a cni.Attachment) string {
	text := fmt.Sprintf("%s on %s", a.Plugin, a.Master)
	if a.VLAN != 0 {
		text = fmt.Sprintf("%s on VLAN %d of %s", a.Plugin, a.VLAN, a.Master)
	}
	if a.MTU != 0 {
		text += fmt.Sprintf(" with the MTU %d", a.MTU)
	}
	return text
}

// conflict says why a keeps b from working, and the way out. It returns "" if the two get along.
func conflict(a, b cni.Attachment) string {
	if a.Master != b.Master {
		return nameConflict(a, b)
	}
	if a.Plugin == cni.HostDevice && a.VLAN == 0 {
		return fmt.Sprintf("host-device moves all of %s into one pod; give it a VLAN or a master of its own, %s", a.Master, wayToChange)
	}
	if a.MTU > cni.DefaultMTU && b.MTU == 0 && b.Link() == b.Master && a.VLAN != b.VLAN {
		return fmt.Sprintf("%s needs the MTU %d, which the other would inherit; give that one an mtu too, %s", a.Master, a.MTU, wayToChange)
	}
	if a.VLAN != b.VLAN {
		return ""
	}
	return linkConflict(a, b)
}

// nameConflict is for attachments on different masters.
func nameConflict(a, b cni.Attachment) string {
	switch {
	case a.Plugin == cni.Bridge && b.Plugin == cni.Bridge && a.VLAN == b.VLAN:
		return fmt.Sprintf("the bridge %s would join both masters in a loop; give both one master, %s", cni.BridgeName(a.VLAN), wayToChange)
	case a.IsShortened() && a.Link() == b.Link():
		return fmt.Sprintf("both need a link named %s; give one of the masters a shorter name on the nodes", a.Link())
	}
	return ""
}

// linkConflict is for attachments on one VLAN of one master, or on the master itself.
func linkConflict(a, b cni.Attachment) string {
	// Each of these takes all the frames of the link below it, so Linux lets a link have only one sort.
	takesFrames := []cni.Plugin{cni.Macvlan, cni.IPVlan, cni.Bridge}
	mtu := b.MTU
	if b.Plugin == cni.Bridge {
		mtu = cmp.Or(mtu, cni.DefaultMTU) // a pod on a bridge inherits no MTU
	}
	switch {
	case a.Plugin == cni.VLAN || a.Plugin == cni.HostDevice:
		return fmt.Sprintf("%s gives that VLAN to one pod alone; use macvlan for both, %s", a.Plugin, wayToChange)
	case a.Plugin != b.Plugin && slices.Contains(takesFrames, a.Plugin) && slices.Contains(takesFrames, b.Plugin):
		return "Linux cannot put both plugins on one link; give both one cni, " + wayToChange
	case a.MTU != 0 && mtu != 0 && a.MTU != mtu:
		return "one link has one MTU; give both the same mtu, " + wayToChange
	}
	return ""
}
