package hypernode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
)

// scope is a part of the network in words that mean the same on every site.
type scope string

const (
	nvlinkScope scope = "nvlink"
	leafScope   scope = "leaf"
	spineScope  scope = "spine"
)

// tier is one level of a site's tree.
type tier struct {
	number int
	name   string
}

// tiersOf returns the tiers of the groups, lowest first. Only Volcano's discovery config gives one number several names.
func tiersOf(groups []fold.Group) []tier {
	tiers := make([]tier, len(groups))
	for i, g := range groups {
		tiers[i] = tier{g.Tier, g.TierName}
	}
	slices.SortFunc(tiers, func(a, b tier) int { return cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(b.name, a.name)) })
	return slices.Compact(tiers)
}

// slurmBlock is the name of the tier of Slurm's blocks, which is how Slurm describes NVLink domains.
const slurmBlock = "block"

func (t tier) isNVLink() bool {
	return t.name == fold.NVLinkTier || t.name == slurmBlock || labels.IsNVLink(t.name)
}

func (t tier) isSwitch() bool {
	return !t.isNVLink() && !strings.HasPrefix(t.name, slurmBlock+"-x") && labels.IsSwitch(t.name)
}

// tierFor returns the tier that a scope stands for, among those that the scheduler knows.
func (l clusterNetwork) tierFor(wanted scope, scheduler string) (tier, bool) {
	var switches []tier
	for _, t := range tiersOf(l.groups) {
		switch {
		case scheduler != volcano && l.levels[t.name] == "":
		case t.isNVLink() && wanted == nvlinkScope:
			return t, true
		case t.isSwitch() && (len(switches) == 0 || switches[len(switches)-1].number < t.number):
			switches = append(switches, t)
		}
	}
	at := slices.Index([]scope{leafScope, spineScope}, wanted)
	if at < 0 || at >= len(switches) {
		return tier{}, false
	}
	return switches[at], true
}
