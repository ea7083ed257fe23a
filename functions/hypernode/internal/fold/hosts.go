package fold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/hypernode/internal/device"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

// What a host's name can be compared with, other than a label.
const (
	ByName      = "name"
	ByShortName = "shortName"
)

// resolve returns the Node's name for each host that counts.
func (f *folder) resolve(g topology.Graph) (map[string]string, error) {
	captured := map[string]bool{}
	for _, p := range g.Ports {
		captured[p.Host] = true
	}
	for _, d := range g.Domains {
		for _, host := range d.Hosts {
			captured[host] = true
		}
	}
	if len(captured) == 0 {
		return nil, errors.New("the capture has no live port of a host; capture again, or check the setting source")
	}
	candidates := map[string][]string{}
	for _, node := range f.Nodes {
		key := node.Name
		if f.MatchBy != ByName && f.MatchBy != ByShortName {
			key = node.Labels[f.MatchBy]
		}
		candidates[f.key(key)] = append(candidates[f.key(key)], node.Name)
	}

	nodeOf, hostOf := map[string]string{}, map[string]string{}
	var unmatched, invalid, merged []string
	var faults diag.Faults
	hosts := slices.Sorted(maps.Keys(captured))
	nameless := f.nameless(g, hosts)
	for _, host := range hosts {
		if nameless[host] || !f.Hosts.picks(host) {
			continue
		}
		name := strings.ToLower(f.HostMap.apply(host))
		if len(f.Nodes) > 0 {
			switch found := candidates[f.key(name)]; {
			case len(found) > 1 && !slices.Contains(found, name):
				faults.Addf("host %s is ambiguous: it could be any of the Nodes %s; map it to one in hostMap", host, diag.List(found))
				continue
			case len(found) == 0:
				unmatched = append(unmatched, host)
				continue
			case len(found) == 1:
				name = found[0]
			}
		}
		if len(content.IsDNS1123Subdomain(name)) > 0 {
			invalid = append(invalid, fmt.Sprintf("%.80q", host))
			continue
		}
		if other, taken := hostOf[name]; taken {
			merged = append(merged, other+" and "+host+" as "+name)
		}
		nodeOf[host], hostOf[name] = name, host
	}

	if len(unmatched) > 0 {
		f.warnf("left out %s that no Node matches (%s); if the Nodes have other names, set hostMap or matchBy",
			diag.Count(len(unmatched), "host"), diag.List(unmatched))
	}
	if len(invalid) > 0 {
		f.warnf("left out %s whose name cannot be a Node's (%s); give the Node's name in hostMap",
			diag.Count(len(invalid), "host"), diag.List(invalid))
	}
	if len(merged) > 0 {
		f.warnf("took several hosts for one node (%s); if they are different machines, tell them apart in hostMap", diag.List(merged))
	}
	if g.Levels == nil {
		f.noteAbsent(hostOf)
	}
	if len(nodeOf) == 0 && faults.Err() == nil {
		faults.Addf("no host is left of those captured (%s); check the settings hosts, excludeHosts and hostMap", diag.List(hosts))
	}
	return nodeOf, faults.Err()
}

// nameless returns the hosts of a cabled fabric that are no host's name, and warns of their adapters. Only excludeHosts
// quiets that, since such an adapter may belong to a host that the setting hosts keeps. An aggregation node is part of
// its switch, and gets no warning.
func (f *folder) nameless(g topology.Graph, hosts []string) map[string]bool {
	nameless := map[string]bool{}
	if g.Declared || len(g.Ports) == 0 {
		return nameless
	}
	for _, host := range hosts {
		if device.NamesNoHost(host) {
			nameless[host] = true
		}
	}
	adapters, counts := map[topology.Port]bool{}, map[string]int{}
	for _, p := range g.Ports {
		p.Switch = ""
		if nameless[p.Host] && !adapters[p] && !device.IsAggregationNode(p.Host) && (Filter{Drop: f.Hosts.Drop}).picks(p.Host) {
			adapters[p] = true
			counts[p.Host]++
		}
	}
	var kinds []string
	for _, host := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		kinds = append(kinds, fmt.Sprintf("%d as %.64q", counts[host], host))
	}
	if len(kinds) > 0 {
		f.warnf("left out %s whose description names no host (%s); on a cluster's host, set its name and its adapters' descriptions, "+
			"as rdma-ndd does, and capture again; match the others in excludeHosts", diag.Count(len(adapters), "adapter"), diag.Some(kinds, ", "))
	}
	return nameless
}

func (f *folder) noteAbsent(hostOf map[string]string) {
	var absent []string
	for _, node := range f.Nodes {
		if _, found := hostOf[node.Name]; !found {
			absent = append(absent, node.Name)
		}
	}
	if len(absent) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("left out %s that no host matches: %s", diag.Count(len(absent), "Node"), diag.List(absent)))
	}
}

func (f *folder) key(name string) string {
	if f.MatchBy == ByShortName {
		name = shortName(name)
	}
	return strings.ToLower(name)
}

func shortName(name string) string {
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return name
}
