package hypernode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workload"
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
		case scheduler == kueue && l.levels[t.name] == "":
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

// demand is some pods of one size.
type demand struct{ pods, gpus int }

// usualGPUs is how many GPUs a node is taken to have at most, where nothing says.
const usualGPUs = 8

// misfit says why pods fit in no domain up to a tier, even on an empty cluster, or gives "". It goes by GPUs alone, and
// never refuses what could fit.
func (s *site) misfit(demands []demand, highest int, scheduler string) string {
	if s.open {
		return ""
	}
	capacity, known := s.capacities(demands)
	below := fold.NodesBelow(s.groups)
	mostNodes, mostGPUs := 0, 0
	for _, g := range s.groups {
		if g.Tier > highest {
			continue
		}
		var room []int
		total := 0
		for _, node := range below[g.Name] {
			if has := capacity(node); has > 0 && (scheduler != kueue || !s.unlabelled[node]) {
				room, total = append(room, has), total+has
			}
		}
		if fits(demands, room) {
			return ""
		}
		if total > mostGPUs {
			mostNodes, mostGPUs = len(room), total
		}
	}
	var needs []string
	for _, d := range demands {
		size := diag.Count(d.gpus, "GPU")
		if d.gpus >= workload.All {
			size = "a whole node"
		}
		needs = append(needs, diag.Count(d.pods, "pod")+" of "+size)
	}
	largest := fmt.Sprintf("%s with %s in all", diag.Count(mostNodes, "node"), diag.Count(mostGPUs, "GPU"))
	if !known {
		largest += " (set gpusPerNode if they have more)"
	}
	return fmt.Sprintf("it needs %s, and the largest has %s", strings.Join(needs, " and "), largest)
}

// capacities returns each node's GPUs, and whether they are known rather than assumed.
func (s *site) capacities(demands []demand) (capacity func(node string) int, known bool) {
	offered := map[string]int{}
	for _, node := range s.nodes {
		if node.GPUs > 0 {
			offered[node.Name] = node.GPUs
		}
	}
	if len(offered) > 0 {
		return func(node string) int { return offered[node] }, true
	}
	each := s.GPUsPerNode
	if each == 0 {
		each = usualGPUs
		for _, d := range demands {
			if d.gpus < workload.All {
				each = max(each, d.gpus)
			}
		}
	}
	return func(string) int { return each }, s.GPUsPerNode > 0
}

// fits counts, for each size of pod, the places of that size that the nodes have and that the pods take.
func fits(demands []demand, room []int) bool {
	if len(room) == 0 {
		return len(demands) == 0
	}
	sizeOf := func(d demand) int {
		if d.gpus >= workload.All {
			return slices.Min(room)
		}
		return d.gpus
	}
	for _, unit := range append(slices.Clone(demands), demand{gpus: 1}) {
		free := 0
		for _, has := range room {
			free += has / sizeOf(unit)
		}
		for _, d := range demands {
			free -= d.pods * (sizeOf(d) / sizeOf(unit))
		}
		if free < 0 {
			return false
		}
	}
	return true
}
