package hypernode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workload"
)

// demand is some pods of one size.
type demand struct{ pods, gpus int }

func demandsOf(pods []pod) (demands []demand) {
	for _, p := range pods {
		at := slices.IndexFunc(demands, func(d demand) bool { return d.gpus == p.gpus })
		switch {
		case p.gpus == 0 || p.Count() == 0:
		case at >= 0:
			demands[at].pods += p.Count()
		default:
			demands = append(demands, demand{pods: p.Count(), gpus: p.gpus})
		}
	}
	return demands
}

// usualGPUs is how many GPUs a node is taken to have at most, where nothing says.
const usualGPUs = 8

// misfit says why pods fit in no domain up to a tier, even on an empty cluster, or gives "". It goes by GPUs alone, and
// never refuses what could fit.
func (s *site) misfit(demands []demand, highest int, scheduler string) string {
	below := fold.NodesBelow(s.groups)
	var domains [][]string
	for _, g := range s.groups {
		if g.Tier <= highest {
			domains = append(domains, below[g.Name])
		}
	}
	return s.misfitIn(domains, demands, scheduler, "the largest")
}

// misfitOnSite is misfit for pods that may spread over all the nodes.
func (s *site) misfitOnSite(demands []demand, scheduler string) string {
	var nodes []string
	for _, g := range s.groups {
		nodes = append(nodes, g.Nodes...)
	}
	for _, node := range s.nodes {
		nodes = append(nodes, node.Name)
	}
	slices.Sort(nodes)
	return s.misfitIn([][]string{slices.Compact(nodes)}, demands, scheduler, "the site")
}

// checkPodSizes refuses a pod that has more GPUs than any node is known to have.
func (s *site) checkPodSizes(w *workloadObject) error {
	most := s.GPUsPerNode
	for _, node := range s.nodes {
		most = max(most, node.GPUs)
	}
	for _, p := range w.pods {
		if most > 0 && p.gpus > most && p.gpus < workload.All && p.Count() > 0 {
			return w.Errorf("has pods of %d GPUs, and no node of this site has more than %d; ask for fewer in each pod, or if the site has larger nodes, raise gpusPerNode",
				p.gpus, most)
		}
	}
	return nil
}

// misfitIn is given the nodes of each domain, and what to call the largest.
func (s *site) misfitIn(domains [][]string, demands []demand, scheduler, subject string) string {
	if s.open {
		return ""
	}
	capacity, known := s.capacities(demands)
	mostNodes, mostGPUs := 0, 0
	for _, nodes := range domains {
		var room []int
		total := 0
		for _, node := range nodes {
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
	return fmt.Sprintf("it needs %s, and %s has %s", strings.Join(needs, " and "), subject, largest)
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
