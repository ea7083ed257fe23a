package fold

import (
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

// leaves reports for each switch whether its hosts count. A management host on a spine must not make that a leaf, which
// would merge what lies below it.
func (f *folder) leaves(net *fabric, declared bool) []bool {
	isLeaf := make([]bool, len(net.switches))
	for s, hosts := range net.hostsOn {
		isLeaf[s] = len(hosts) > 0 && (f.Leaves == nil || matches(f.Leaves, net.switches[s].Name, net.switches[s].Description, net.switches[s].ID))
	}
	if f.Leaves != nil || declared {
		return isLeaf
	}

	fullest := 0
	for _, hosts := range net.hostsOn {
		fullest = max(fullest, len(hosts))
	}
	// Small leaves are suspects too, and hide a spine above them until the limit drops below their size.
	for limit := fullest / 2; limit > 0; limit /= 2 {
		net.demoteSpines(isLeaf, func(s int) bool { return len(net.hostsOn[s]) <= limit })
	}
	net.demoteSpines(isLeaf, func(s int) bool { return len(net.hostsOn[s]) < len(net.leavesBeside(s, isLeaf)) })

	var spines []int
	var strays []string
	for s, hosts := range net.hostsOn {
		if len(hosts) > 0 && !isLeaf[s] {
			spines = append(spines, s)
			for _, host := range hosts {
				strays = append(strays, net.hosts[host])
			}
		}
	}
	if len(spines) > 0 {
		f.warnf("ignored the cables of %s to %s: a switch that joins others is a spine, not a leaf; set excludeHosts to confirm that, or leaves to correct it",
			diag.List(strays), diag.List(net.switchNames(spines)))
	}
	return isLeaf
}

// demoteSpines looks at the fabric as if the suspects had no hosts. Those that then join leaves, or whole pods, are spines.
func (net *fabric) demoteSpines(isLeaf []bool, suspect func(s int) bool) {
	trusted := slices.Clone(isLeaf)
	for s := range trusted {
		trusted[s] = trusted[s] && !suspect(s)
	}
	if slices.Equal(trusted, isLeaf) {
		return
	}
	for s := range trusted {
		// In a mesh of leaves, a switch's neighbours are also each other's.
		if below := net.leavesBeside(s, trusted); !trusted[s] && len(below) > 1 &&
			slices.ContainsFunc(below[1:], func(other int) bool { return !net.linked(below[0], other) }) {
			isLeaf[s] = false
		}
	}
	groups, _ := net.climb(net.railGroups(trusted)) // the real climb reports the same error
	for _, g := range groups {
		pods := 0
		for _, child := range g.children {
			if len(child.children) > 1 {
				pods++
			}
		}
		for _, s := range g.switches {
			isLeaf[s] = isLeaf[s] && pods < 2
		}
	}
}

func (net *fabric) leavesBeside(s int, isLeaf []bool) []int {
	return slices.DeleteFunc(slices.Clone(net.links[s]), func(n int) bool { return !isLeaf[n] })
}

func (net *fabric) linked(a, b int) bool {
	_, found := slices.BinarySearch(net.links[a], b)
	return found
}
