package fold

import (
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

// reportBridges warns of the hosts or switches without which a group would be two.
func (f *folder) reportBridges(net *fabric, groups []*group) {
	var hosts []string
	var switches []int
	for _, g := range groups {
		if len(g.switches) == 1 {
			continue
		}
		w := net.wiringOf(g)
		bridges := sortedSet(append(w.cuts(), w.oddHosts()...))
		firstHost, _ := slices.BinarySearch(bridges, w.switches)
		for _, v := range bridges[firstHost:] {
			var leaves []int
			for _, s := range w.edges[v] {
				leaves = append(leaves, g.switches[s])
			}
			hosts = append(hosts, fmt.Sprintf("%s (on %s)", g.nodes[v-w.switches], diag.List(net.switchNames(leaves))))
		}
		// The leaves of a bridging host are cuts too, through no fault of their own.
		if firstHost == len(bridges) {
			for _, v := range bridges {
				switches = append(switches, g.switches[v])
			}
		}
	}
	if len(hosts) > 0 {
		f.warnf("groups were merged because a host bridges them: %s; check its cables, or set excludeHosts, excludeAdapters or excludeSwitches",
			diag.List(hosts))
	}
	if len(switches) > 0 {
		f.warnf("groups were merged because a switch bridges them: %s; if it serves storage or management, set excludeSwitches or excludeAdapters",
			diag.List(net.switchNames(switches)))
	}
}

// wiring holds the cables of one group. Its vertices are the group's switches, and then its hosts.
type wiring struct {
	switches int
	edges    [][]int
}

func (net *fabric) wiringOf(g *group) wiring {
	w := wiring{switches: len(g.switches), edges: make([][]int, len(g.switches)+len(g.hosts))}
	for i, host := range g.hosts {
		v := w.switches + i
		for _, p := range net.ports[host] {
			if s, inGroup := slices.BinarySearch(g.switches, p.to); inGroup {
				w.edges[v] = append(w.edges[v], s)
			}
		}
		w.edges[v] = slices.Compact(w.edges[v])
		for _, s := range w.edges[v] {
			w.edges[s] = append(w.edges[s], v)
		}
	}
	return w
}

// cuts returns the vertices whose removal leaves several parts that have a cable each: Tarjan's articulation points,
// less those that only strand single hosts or switches.
func (w wiring) cuts() (cuts []int) {
	order, visited := make([]int, len(w.edges)), 0
	var visit func(v int) (low, size int)
	visit = func(v int) (low, size int) {
		visited++
		order[v], low, size = visited, visited, 1
		parts, rest := 0, len(w.edges)-1
		for _, n := range w.edges[v] {
			if order[n] > 0 {
				low = min(low, order[n])
				continue
			}
			childLow, childSize := visit(n)
			low, size = min(low, childLow), size+childSize
			if childLow >= order[v] {
				rest -= childSize
				if childSize > 1 {
					parts++
				}
			}
		}
		if parts > 1 || parts == 1 && rest > 1 {
			cuts = append(cuts, v)
		}
		return low, size
	}
	visit(0)
	return cuts
}

// oddHosts returns the hosts that are cabled like no other, and across the groups that the others form. Two swapped
// cables make two of them, and neither is a cut.
func (w wiring) oddHosts() (odd []int) {
	patterns, alike := make([]string, len(w.edges)), map[string]int{}
	for v := w.switches; v < len(w.edges); v++ {
		patterns[v] = fmt.Sprint(w.edges[v])
		alike[patterns[v]]++
	}
	regular, used := newSets(w.switches), make([]bool, w.switches)
	for v := w.switches; v < len(w.edges); v++ {
		for _, s := range w.edges[v] {
			if alike[patterns[v]] > 1 {
				regular.join(s, w.edges[v][0])
				used[s] = true
			}
		}
	}
	for v := w.switches; v < len(w.edges); v++ {
		leaves := slices.DeleteFunc(slices.Clone(w.edges[v]), func(s int) bool { return !used[s] })
		if slices.ContainsFunc(leaves, func(s int) bool { return regular.find(s) != regular.find(leaves[0]) }) {
			odd = append(odd, v)
		}
	}
	return odd
}
