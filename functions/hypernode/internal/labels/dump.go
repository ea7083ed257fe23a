package labels

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/topology"
)

// NodeType returns the type of a Node.
func NodeType() krm.Type { return krm.Type{APIVersion: "v1", Kind: "Node"} }

// TopologyType returns the type of Kueue's Topology.
func TopologyType() krm.Type { return krm.Type{APIVersion: "kueue.x-k8s.io/v1beta2", Kind: "Topology"} }

// Nodes reads the Nodes among the objects.
func Nodes(objects []*krm.Object) ([]topology.Node, error) {
	var nodes []topology.Node
	var errs []error
	for _, o := range objects {
		if !o.Is(NodeType()) {
			continue
		}
		if o.Name() == "" {
			errs = append(errs, o.Errorf("has no metadata.name; give it one"))
		}
		nodes = append(nodes, topology.Node{Name: o.Name(), Labels: o.Labels(), GPUs: gpusOf(o)})
		errs = append(errs, o.Err())
	}
	return nodes, errors.Join(errs...)
}

// gpusOf takes the most that a Node says it has, since a driver that is restarting offers none for a while.
func gpusOf(node *krm.Object) int {
	status := node.Get("status")
	return max(workload.GPUCount(status.Get("allocatable", workload.GPUResource)), workload.GPUCount(status.Get("capacity", workload.GPUResource)))
}

// Merge sorts lists of Nodes into one. A Node may repeat, but only with the same labels.
func Merge(lists ...[]topology.Node) ([]topology.Node, error) {
	nodes := slices.Concat(lists...)
	slices.SortFunc(nodes, func(a, b topology.Node) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(b.GPUs, a.GPUs))
	})
	var differing []string
	nodes = slices.CompactFunc(nodes, func(a, b topology.Node) bool {
		if a.Name == b.Name && !maps.Equal(a.Labels, b.Labels) {
			differing = append(differing, a.Name)
		}
		return a.Name == b.Name
	})
	if len(differing) > 0 {
		return nil, fmt.Errorf("some Nodes are given twice with different labels (%s); remove the older dump", diag.List(differing))
	}
	return nodes, nil
}

// Learn takes the levels that the objects offer: Kueue's Topologies, and the ConfigMap of Volcano's controllers.
func (p *Provider) Learn(objects []*krm.Object) {
	for _, o := range objects {
		if o.Is(TopologyType()) {
			var keys []string
			for _, level := range o.Get("spec", "levels").Items() {
				keys = append(keys, level.Get("nodeLabel").Text())
			}
			if p.Topologies == nil {
				p.Topologies = map[string][]string{}
			}
			p.Topologies[o.Name()] = keys
		} else if o.Is(krm.ConfigMap()) && p.Discovery.Origin == "" {
			if text := o.Get("data", DiscoveryKey).Text(); isDiscovery(text) {
				p.Discovery = topology.Capture{Origin: o.String(), Text: text}
			}
		}
	}
}

// DiscoveryKey is where the ConfigMap of Volcano's controllers holds their config.
const DiscoveryKey = "volcano-controller.conf"

func isDiscovery(text string) bool { return strings.Contains("\n"+text, "\nnetworkTopologyDiscovery:") }

// read returns the Nodes in the captures, and learns the levels that they offer.
func (p *Provider) read(captures []topology.Capture) (nodes []topology.Node, err error) {
	var errs []error
	p.Topologies = maps.Clone(p.Topologies)
	for _, c := range captures {
		if isDiscovery(c.Text) {
			p.Discovery = c
			continue
		}
		objects, err := krm.Parse(c.Origin, []byte(c.Text))
		if err == nil && len(objects) == 0 {
			err = fmt.Errorf("%s holds no Node; give the output of `kubectl get nodes -o yaml`", c.Origin)
		}
		more, faults := Nodes(objects)
		p.Learn(objects)
		nodes, errs = append(nodes, more...), append(errs, err, faults)
	}
	return nodes, errors.Join(errs...)
}
