// Package lldp reads the neighbours that lldpd has seen, one dump per device.
package lldp

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/device"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

// Provider reads dumps of hosts and of switches.
type Provider struct {
	// Host is whose dump a capture is that has no key.
	Host string
	// SwitchDumps, if set, matches the names of the dumps that are switches'.
	SwitchDumps *regexp.Regexp
}

// Source returns the provider under its name.
func (p Provider) Source() topology.Source {
	return topology.Source{Name: "lldp", Summary: "`lldpctl -f json` or `-f json0`, one dump per host or switch", Provider: p, Marks: []string{`"lldp"`}}
}

// Graph takes the hosts' cables from their own dumps, and the links between switches from the switches'.
func (p Provider) Graph(in topology.Input) (g topology.Graph, err error) {
	var dumps []dump
	var errs []error
	for _, c := range in.Captures {
		more, err := read(c, p.Host)
		dumps, errs = append(dumps, more...), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return g, err
	}
	n := survey(dumps)
	hosts := p.hosts(&g, n, dumps, in.Nodes)

	var silent []string
	for _, d := range dumps {
		if len(d.neighbours) == 0 {
			silent = append(silent, d.device)
		}
		own := n.nameOf(d.device)
		for _, peer := range d.neighbours {
			if peer.isStation() || hosts[peer.name] {
				continue
			}
			id := n.chassis.ID(peer.name, peer.ID.Value)
			g.Switches = append(g.Switches, topology.Switch{ID: id, Name: peer.name})
			if hosts[own] {
				g.Ports = append(g.Ports, topology.Port{Host: d.device, Adapter: peer.adapter, Switch: id})
			} else {
				g.Links = append(g.Links, topology.Link{From: own, To: id})
			}
		}
	}
	if len(g.Ports) == 0 {
		return g, errors.New("no host's LLDP dump shows a switch; add the hosts' dumps, and if switches' dumps are among them, name those in switchDumps")
	}
	if len(silent) > 0 {
		g.Partial = true
		g.Warnf("the LLDP dumps of %s show no neighbour; check that lldpd runs there, and capture again", diag.List(silent))
	}
	return g, nil
}

// network is what the dumps say of each other.
type network struct {
	chassis  device.Serials
	stations map[string]bool
	byShort  map[string]string // a neighbour's name by its short form; empty where several share one
}

func survey(dumps []dump) network {
	n := network{chassis: device.Serials{}, stations: map[string]bool{}, byShort: map[string]string{}}
	for _, d := range dumps {
		for _, peer := range d.neighbours {
			if peer.name == d.device {
				continue // an adapter that hears its own host
			}
			n.chassis.See(peer.name, peer.ID.Value)
			n.stations[peer.name] = n.stations[peer.name] || peer.isStation()
			if other, seen := n.byShort[short(peer.name)]; !seen {
				n.byShort[short(peer.name)] = peer.name
			} else if other != peer.name {
				n.byShort[short(peer.name)] = ""
			}
		}
	}
	return n
}

func short(name string) string {
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return strings.ToLower(name)
}

// nameOf returns what its neighbours call a dump's device, which may differ in case and domain.
func (n network) nameOf(dumped string) string {
	seen := n.byShort[short(dumped)]
	if seen != "" && (strings.EqualFold(seen, dumped) || !strings.Contains(seen, ".") || !strings.Contains(dumped, ".")) {
		return seen
	}
	return dumped
}

// hosts tells the hosts' dumps from the switches'. Unless it is told, it takes for a switch a device that another dump
// lists, that does not call itself a station, and that is no Node.
func (p Provider) hosts(g *topology.Graph, n network, dumps []dump, nodes []topology.Node) map[string]bool {
	isNode := map[string]bool{}
	for _, node := range nodes {
		isNode[short(node.Name)] = true
	}
	hosts := map[string]bool{}
	var switches []string
	for _, d := range dumps {
		name := n.nameOf(d.device)
		if p.SwitchDumps != nil {
			hosts[name] = !p.SwitchDumps.MatchString(d.device)
			continue
		}
		hosts[name] = n.chassis[name] == nil || n.stations[name] || isNode[short(name)]
		if !hosts[name] {
			switches = append(switches, d.device)
		}
	}
	if len(switches) > 0 {
		g.Warnf("took the LLDP dumps of %s for switches', since other dumps list them; set switchDumps to confirm or correct that", diag.List(switches))
	}
	return hosts
}
