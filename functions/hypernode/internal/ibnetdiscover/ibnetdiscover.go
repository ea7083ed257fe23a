// Package ibnetdiscover reads the output of the InfiniBand tool of that name.
package ibnetdiscover

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/device"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/topology"
)

// Source returns the provider.
func Source() topology.Source {
	return topology.Source{
		Name: "ibnetdiscover", Summary: "the output of `ibnetdiscover`", Provider: provider{},
		Marks: []string{"# topology file:", "vendid=", `"s-`, `"h-`},
	}
}

type provider struct{}

func (provider) Graph(in topology.Input) (topology.Graph, error) {
	var g topology.Graph
	var errs []error
	for _, c := range in.Captures {
		errs = append(errs, add(&g, c))
	}
	return g, errors.Join(errs...)
}

func add(g *topology.Graph, c topology.Capture) error {
	s := scan(c.Text)
	switch {
	case len(s.devices) == 0 && s.portsReport:
		return fmt.Errorf("%s is the ports report of `ibnetdiscover -p`, which is another format; capture again without -p", c.Origin)
	case len(s.devices) == 0:
		return fmt.Errorf("%s has no Switch or Ca record; give the output of `ibnetdiscover`, or set another source", c.Origin)
	}
	switches := len(g.Switches)
	var undescribed []string
	firstLine := 0
	for _, d := range s.devices {
		if d.kind == switchKind {
			g.Switches = append(g.Switches, device.Switch(d.id, d.description))
		}
		if !d.described && !device.IsAggregationNode(d.description) {
			undescribed = append(undescribed, strings.TrimSpace(d.id+" "+d.description))
			firstLine = cmp.Or(firstLine, d.line)
		}
	}
	if len(g.Switches) == switches {
		return fmt.Errorf("%s has no switch; run `ibnetdiscover` on a host whose port to the fabric is up", c.Origin)
	}

	named := false
	g.Ports = slices.Grow(g.Ports, len(s.devices))
	for near, far := range s.cables {
		switch {
		case near.kind != switchKind || far.kind == routerKind:
		case far.kind == switchKind:
			g.Links = append(g.Links, topology.Link{From: near.id, To: far.id})
		case device.NamesNoHost(far.description):
			// The fold leaves it out and counts it, by its id.
			g.Ports = append(g.Ports, topology.Port{Host: far.description, Adapter: far.id, Switch: near.id})
		default:
			named = true
			host, adapter, _ := strings.Cut(strings.TrimSpace(far.description), " ")
			g.Ports = append(g.Ports, topology.Port{Host: host, Adapter: strings.TrimSpace(adapter), Switch: near.id})
		}
	}
	if !named {
		return fmt.Errorf("%s has no port of a named host; set the adapters' node descriptions, as rdma-ndd does, and capture again", c.Origin)
	}
	if len(s.unread) > 0 {
		g.Partial = true
		g.Warnf("%s: skipped %s that could not be read, the first being line %d; capture again", c.Origin, diag.Count(len(s.unread), "line"), s.unread[0])
	}
	if len(undescribed) > 0 {
		g.Partial = true
		g.Warnf("%s seems cut short: it has links to %s that it never describes (%s), the first on line %d; capture again",
			c.Origin, diag.Count(len(undescribed), "device"), diag.List(undescribed), firstLine)
	}
	return nil
}
