package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// end is one side of a reference point: a type of function, and the interface names by which it takes part.
type end struct {
	nfType     string
	interfaces []string
}

type point struct{ a, b end }

// referencePoints holds those of 3GPP TS 23.501 section 4.2.7 and TS 38.401 that join two functions. N6 faces a data network.
func referencePoints() []point {
	own := func(name, a, b string) point { return point{end{a, []string{name}}, end{b, []string{name}}} }
	service := func(name, a, b string) point {
		return point{end{a, []string{name, "sbi", "sba"}}, end{b, []string{name, "sbi", "sba"}}}
	}
	f1 := func(name, cu string) point {
		return point{end{"du", []string{name, "f1"}}, end{cu, []string{name, "f1"}}}
	}
	return []point{
		own("n2", "gnb", "amf"), own("n2", "cucp", "amf"), own("n3", "gnb", "upf"), own("n3", "cuup", "upf"),
		own("n4", "smf", "upf"), own("n9", "upf", "upf"), own("e1", "cucp", "cuup"), f1("f1c", "cucp"), f1("f1u", "cuup"),
		service("n7", "smf", "pcf"), service("n8", "amf", "udm"), service("n10", "smf", "udm"), service("n11", "amf", "smf"),
		service("n12", "amf", "ausf"), service("n13", "ausf", "udm"), service("n14", "amf", "amf"), service("n15", "amf", "pcf"),
		service("n22", "amf", "nssf"),
	}
}

// plain folds the spellings of a type or an interface: CU-CP, cu_cp and cucp are one.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// maxLinks stops a fleet without a scope, whose links grow with the square of its size, before memory does.
const maxLinks = 250_000

// link fills in the neighbours of one topology's functions.
func link(nfs []*NF) error {
	count := 0
	for _, p := range referencePoints() {
		far := map[[2]string][]*NF{} // by region and network
		for _, nf := range nfs {
			for _, network := range nf.networksAt(p.b) {
				key := [2]string{nf.region, network}
				far[key] = append(far[key], nf)
			}
		}
		for _, nf := range nfs {
			for _, network := range nf.networksAt(p.a) {
				for _, other := range far[[2]string{nf.region, network}] {
					if other == nf {
						continue
					}
					nf.Neighbours, other.Neighbours = append(nf.Neighbours, other.ID), append(other.Neighbours, nf.ID)
					count++
					if count > maxLinks {
						return fmt.Errorf("has more than %d links; keep them within regions with scope=<label>", maxLinks)
					}
				}
			}
		}
	}
	for _, nf := range nfs {
		slices.Sort(nf.Neighbours)
		nf.Neighbours = slices.Compact(nf.Neighbours)
	}
	return nil
}

// Interface is an Interface of a rendered package.
type Interface struct {
	From    diag.Origin
	Network string
}

// CheckLinks refuses an interface that takes part in a reference point, and has ended up on another network than the
// one by which the function was linked. Links are made before any step runs.
func (nf *NF) CheckLinks(interfaces []Interface) error {
	for _, i := range interfaces {
		name := plain(i.From.ID.Name)
		takesPart := func(e end) bool { return e.nfType == nf.plainType && slices.Contains(e.interfaces, name) }
		linked, known := nf.networks[name]
		if known && linked != i.Network && slices.ContainsFunc(referencePoints(), func(p point) bool { return takesPart(p.a) || takesPart(p.b) }) {
			return i.From.Errorf("spec.networkInstance.name", "is changed from %s to %s by a step, and the topology's links cannot follow that; "+
				"choose the network with an Override's networks", linked, i.Network)
		}
	}
	return nil
}

func (nf *NF) networksAt(e end) []string {
	if nf.plainType != e.nfType {
		return nil
	}
	var networks []string
	for _, name := range e.interfaces {
		if network, ok := nf.networks[name]; ok && !slices.Contains(networks, network) {
			networks = append(networks, network)
		}
	}
	return networks
}

// ID returns the tracker's id for an instance in a cluster.
func ID(instance, cluster string) string { return instance + "--" + cluster }

// Links is what trackers say about who talks to whom.
type Links struct {
	nodes  map[string]node
	joined map[[2]string]bool
}

type node struct {
	tracker    *krm.Object
	plainType  string
	neighbours []string // sorted
}

// ReadLinks reads NFTopoTrackers.
func ReadLinks(trackers []*krm.Object) *Links {
	l := &Links{nodes: map[string]node{}, joined: map[[2]string]bool{}}
	for _, p := range referencePoints() {
		l.joined[[2]string{p.a.nfType, p.b.nfType}], l.joined[[2]string{p.b.nfType, p.a.nfType}] = true, true
	}
	for _, tracker := range trackers {
		for _, item := range tracker.Get("spec", "nfInstances").Items() {
			n := node{tracker: tracker, plainType: plain(item.Get("nfType").Text())}
			for _, connectivity := range item.Get("connectivities").Items() {
				n.neighbours = append(n.neighbours, connectivity.Get("neighborName").Text())
			}
			slices.Sort(n.neighbours)
			l.nodes[item.Get("id").Text()] = n
		}
	}
	return l
}

// Allow reports whether two functions may be peers. Links have a say only within one topology, and only between types
// that a reference point joins.
func (l *Links) Allow(a, b string) bool {
	x, y := l.nodes[a], l.nodes[b]
	if x.tracker == nil || x.tracker != y.tracker || !l.joined[[2]string{x.plainType, y.plainType}] {
		return true
	}
	_, linked := slices.BinarySearch(x.neighbours, b)
	return linked
}

// Neighbours returns the ids that a function is linked to.
func (l *Links) Neighbours(id string) []string { return l.nodes[id].neighbours }

// Type returns a function's type in a form to compare, or "" if no tracker lists it.
func (l *Links) Type(id string) string { return l.nodes[id].plainType }

// Topology returns the name of the tracker that lists the function, or "".
func (l *Links) Topology(id string) string {
	if !l.Has(id) {
		return ""
	}
	return l.nodes[id].tracker.Name()
}

// Has reports whether a tracker lists the function.
func (l *Links) Has(id string) bool { return l.nodes[id].tracker != nil }
