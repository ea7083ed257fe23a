// Package fold turns any provider's graph into a forest of named groups. It knows no YAML and no input format.
package fold

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/specialize/specialize/lib/topology"
)

// maxTiers is far above any real network, and keeps a long chain of switches from taking a round for each.
const maxTiers = 32

// none stands where there is no switch, host or group.
const none = -1

// Options says which part of a graph counts, and what to call it.
type Options struct {
	Hosts, Adapters, Switches Filter
	// Leaves, if set, matches the switches whose hosts count. Otherwise spines are told from leaves by their cables.
	Leaves *regexp.Regexp
	// HostMap renames hosts.
	HostMap HostMap
	// Nodes, if there are any, are the only nodes to keep.
	Nodes []topology.Node
	// MatchBy is what a host's name is compared with: [ByName], [ByShortName] or the key of a Node's label.
	MatchBy string
	// Prefix starts every name. It must be a short DNS label.
	Prefix string
	// Previous holds the groups of the last run, whose names carry over.
	Previous []Group
	// NVLink adds the Nodes' NVLink domains as a tier below the leaves of a cabled fabric.
	NVLink bool
}

// Filter picks names. The zero value picks all.
type Filter struct {
	Keep, Drop *regexp.Regexp
}

func (f Filter) picks(names ...string) bool {
	return (f.Keep == nil || matches(f.Keep, names...)) && (f.Drop == nil || !matches(f.Drop, names...))
}

func matches(pattern *regexp.Regexp, names ...string) bool {
	return slices.ContainsFunc(names, pattern.MatchString)
}

// Group is one HyperNode.
type Group struct {
	Name string
	// Origin is the text, as captured, that the name was made from.
	Origin   string
	Tier     int
	TierName string
	// Nodes and Children are the members' names, sorted.
	Nodes, Children []string
	// Switches has the names of the switches that were folded into it.
	Switches []string
}

// Forest is the outcome of a fold.
type Forest struct {
	// Groups are sorted by tier and name.
	Groups          []Group
	Warnings, Notes []string
}

// group is a Group before it has a name.
type group struct {
	id, label, origin string
	tier              int
	tierName          string
	nodes             []string
	children          []*group
	switches, hosts   []int // in the fabric, if there is one
	switchNames       []string
	name              string
}

// folder is one run of Fold.
type folder struct {
	Options
	Forest
}

func (f *folder) warnf(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// Fold returns at least one group, or an error. Even then the forest has the warnings, which may explain it.
func Fold(g topology.Graph, options Options) (Forest, error) {
	f := &folder{Options: options}
	if len(g.Domains) > 0 && len(g.Ports) > 0 {
		return f.Forest, errors.New("the captures describe both cables and ready-made groups, such as Slurm's switches and blocks; keep one kind")
	}
	nodeOf, err := f.resolve(g)
	if err != nil {
		return f.Forest, err
	}
	var groups []*group
	var inherit heritage
	if len(g.Domains) > 0 {
		groups, err = f.domains(g.Domains, nodeOf)
	} else {
		net := f.fabricOf(g, nodeOf)
		groups, err = f.cables(net, g.Declared)
		for _, folded := range groups {
			folded.switchNames = net.switchNames(folded.switches)
		}
		if !g.Declared {
			inherit = net.heritage(groups)
		}
	}
	if err == nil && len(groups) == 0 {
		err = errors.New("the filters leave no host on a leaf; check the settings adapters, excludeAdapters, switches, excludeSwitches and leaves")
	}
	if err == nil {
		f.Groups = f.name(groups, inherit)
	}
	if err == nil && f.NVLink && len(g.Domains) == 0 {
		f.addNVLink()
	}
	return f.Forest, err
}

func (f *folder) cables(net *fabric, declared bool) ([]*group, error) {
	leaves := net.railGroups(f.leaves(net, declared))
	f.reportRails(net, leaves)
	f.reportBridges(net, leaves)
	if declared {
		return net.follow(leaves)
	}
	return net.climb(leaves)
}
