// Package ufm reads the list of ports from NVIDIA's Unified Fabric Manager.
package ufm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/device"
	"github.com/specialize/specialize/functions/hypernode/internal/jsonin"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

const hint = "give the JSON array that UFM serves at /ufmRest/resources/ports"

// Source returns the provider.
func Source() topology.Source {
	return topology.Source{
		Name: "ufm", Summary: "the JSON of UFM's `/ufmRest/resources/ports`", Provider: provider{}, Marks: []string{`"system_name"`},
	}
}

type port struct {
	Description     string `json:"description"`
	System          string `json:"system_name"`
	SystemID        string `json:"systemID"`
	GUID            string `json:"guid"`
	Node            string `json:"node_description"`
	Name            string `json:"dname"`
	LogicalState    string `json:"logical_state"`
	PhysicalState   string `json:"physical_state"`
	Peer            string `json:"peer_node_name"`
	PeerGUID        string `json:"peer_node_guid"`
	PeerDescription string `json:"peer_node_description"`
	PeerPort        string `json:"peer_port_dname"`
}

func (p *port) onHost() bool   { return strings.Contains(p.Description, "Computer") }
func (p *port) onSwitch() bool { return strings.Contains(p.Description, "Switch") }

// live takes a port whose state is not given as up.
func (p *port) live() bool {
	is := func(state, up string) bool { return state == "" || strings.EqualFold(strings.TrimSpace(state), up) }
	return is(p.LogicalState, "Active") && (is(p.PhysicalState, "Link Up") || is(p.PhysicalState, "LinkUp")) && p.Peer != "" && p.Peer != "N/A"
}

type provider struct{}

func (provider) Graph(in topology.Input) (topology.Graph, error) {
	var ports []*port
	var errs []error
	for _, c := range in.Captures {
		more, err := jsonin.Decode[[]*port](c, hint)
		more = slices.DeleteFunc(more, func(p *port) bool { return p == nil || !p.onHost() && !p.onSwitch() })
		if err == nil && len(more) == 0 {
			err = fmt.Errorf("%s has no port of a Computer or a Switch; %s", c.Origin, hint)
		}
		ports, errs = append(ports, more...), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return topology.Graph{}, err
	}
	return graph(ports), nil
}

func graph(ports []*port) (g topology.Graph) {
	guids, hosts, switches := device.Serials{}, map[string]bool{}, map[string]bool{}
	for _, p := range ports {
		if !p.onHost() {
			switches[p.System] = true
		} else if !device.IsAggregationNode(p.Node) {
			hosts[p.System] = true
		}
		if p.live() {
			guids.See(p.Peer, p.PeerGUID)
		}
	}
	named := map[string]bool{}
	switchID := func(name, guid string) string {
		id := guids.ID(name, guid)
		if !named[id] {
			named[id] = true
			s := device.Switch(cmp.Or(guid, name), name)
			s.ID = id
			g.Switches = append(g.Switches, s)
		}
		return id
	}

	var undescribed []string
	for _, p := range ports {
		if !p.live() || device.IsAggregationNode(p.PeerDescription) || device.IsAggregationNode(p.Peer) || !p.onHost() && device.IsAggregationNode(p.Node) {
			continue
		}
		// A list of the hosts' ports alone describes no switch, and is whole.
		if len(switches) > 0 && !switches[p.Peer] && !hosts[p.Peer] {
			undescribed = append(undescribed, p.Peer)
		}
		toHost := !switches[p.Peer] && (hosts[p.Peer] || strings.HasPrefix(p.PeerPort, "HCA") || strings.HasPrefix(p.PeerDescription, p.Peer+" "))
		switch {
		case p.onHost() && (device.NamesNoHost(p.System) || p.Node != "" && device.IsUnnamed(p.Node)):
			// The fold leaves it out and counts it.
			description := p.Node
			if !device.NamesNoHost(description) || description == "" {
				description = p.System
			}
			g.Ports = append(g.Ports, topology.Port{Host: description, Adapter: cmp.Or(p.GUID, p.Peer+" "+p.PeerPort), Switch: switchID(p.Peer, p.PeerGUID)})
		case p.onHost() && (switches[p.Peer] || !hosts[p.Peer]):
			_, adapter, _ := strings.Cut(p.Node, " ")
			g.Ports = append(g.Ports, topology.Port{Host: p.System, Adapter: cmp.Or(adapter, p.Name), Switch: switchID(p.Peer, p.PeerGUID)})
		case p.onSwitch() && !toHost:
			own := p.GUID // the chips of a modular switch share one systemID
			if !guids[p.System][own] {
				own = cmp.Or(p.SystemID, own)
			}
			g.Links = append(g.Links, topology.Link{From: switchID(p.System, own), To: switchID(p.Peer, p.PeerGUID)})
		}
	}
	if len(undescribed) > 0 {
		g.Partial = true
		g.Warnf("the UFM capture seems cut short: it has links to devices that it never describes (%s); fetch every port again", diag.List(undescribed))
	}
	return g
}
