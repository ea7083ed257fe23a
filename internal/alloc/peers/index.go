// Package peers finds the packages that a Dependency asks for, and takes from them what it injects.
package peers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Settings holds the settings of a function that resolves Dependencies.
type Settings struct {
	Scope    string `key:"scope" help:"A label of the WorkloadClusters: peers and links stay within the clusters that agree on it. A fleet keeps the last one if it is left out"`
	MaxPeers int    `key:"maxPeers" default:"250" help:"The most peers that one Dependency may have"`
}

// Site is a package as a possible peer.
type Site struct {
	Name, Provides, Cluster string
	// Blueprint is the name of what a fleet makes it from, without a revision.
	Blueprint string
	// Labels holds the labels of its cluster.
	Labels map[string]string
	// Offer is filled in by Take, once the package has its addresses.
	Offer map[krm.Type]Offer
}

func (s *Site) String() string {
	if s.Cluster == "" {
		return "package " + s.Name
	}
	return "package " + s.Name + " in cluster " + s.Cluster
}

// Names returns the names that the site answers to.
func (s *Site) Names() []string {
	names := append(strings.FieldsFunc(s.Provides, func(r rune) bool { return r == ',' || r == ' ' }), s.Name)
	slices.Sort(names)
	return slices.Compact(names)
}

// Need is what a Dependency asks for.
type Need struct {
	From    diag.Origin
	Package string
	Types   []krm.Type
}

// ReadNeed reads a Dependency. What is wrong with it becomes a fault of the object.
func ReadNeed(o *krm.Object) Need {
	spec := o.Get("spec")
	need := Need{From: diag.OriginOf(o), Package: spec.Get("packageName").Text()}
	if need.Package == "" {
		spec.Get("packageName").Failf("is missing; name the package that is needed")
	}
	for _, injector := range spec.Get("injectors").Items() {
		t := krm.Type{APIVersion: injector.Get("apiVersion").Text(), Kind: injector.Get("kind").Text()}
		if t.APIVersion == "" || t.Kind == "" {
			injector.Failf("needs an apiVersion and a kind; give both")
		} else if !slices.ContainsFunc(need.Types, t.Is) {
			need.Types = append(need.Types, t)
		}
	}
	return need
}

// Index finds peers.
type Index struct {
	Settings
	links   *topology.Links
	byName  map[string][]*Site
	byScope map[[2]string][]*Site
	// blueprints is by the ids that links have.
	blueprints map[string]string
}

// NewIndex indexes the sites by the names that they answer to.
func NewIndex(sites []*Site, links *topology.Links, settings Settings) *Index {
	ix := &Index{Settings: settings, links: links, byName: map[string][]*Site{}, byScope: map[[2]string][]*Site{}, blueprints: map[string]string{}}
	for _, s := range sites {
		ix.blueprints[topology.ID(s.Name, s.Cluster)] = s.Blueprint
		for _, name := range s.Names() {
			key := [2]string{name, s.Labels[ix.Scope]}
			ix.byName[name], ix.byScope[key] = append(ix.byName[name], s), append(ix.byScope[key], s)
		}
	}
	return ix
}

// Find returns the peers for a consumer's need. With none, it says why.
func (ix *Index) Find(consumer *Site, need Need) (found []*Site, cause string, err error) {
	region, scoped := consumer.Labels[ix.Scope]
	if ix.Scope != "" && !scoped {
		return nil, "", need.From.Errorf("", "is narrowed by scope=%s, and cluster %s has no such label; label its WorkloadCluster", ix.Scope, consumer.Cluster)
	}
	inScope := ix.byScope[[2]string{need.Package, region}]
	for _, s := range inScope {
		if s != consumer && ix.links.Allow(topology.ID(consumer.Name, consumer.Cluster), topology.ID(s.Name, s.Cluster)) {
			found = append(found, s)
		}
	}
	var why string
	switch {
	case len(found) > ix.MaxPeers:
		return nil, "", need.From.Errorf("spec.packageName", "%q has %d peers, more than maxPeers (%d), and peers grow with the square of the fleet; "+
			"narrow them with scope=<label>", need.Package, len(found), ix.MaxPeers)
	case len(found) > 0:
		return found, "", nil
	case !slices.ContainsFunc(ix.byName[need.Package], func(s *Site) bool { return s != consumer }):
		names := slices.Sorted(maps.Keys(ix.byName))
		why = fmt.Sprintf("is not among the packages found %v; put that package below the same root, give its instance that name "+
			"or its NFClass the annotation %s, or inject this package's slice", names[:min(len(names), 20)], layout.ProvidesKey)
	case len(inScope) == 0:
		why = fmt.Sprintf("is in no cluster with %s=%s; deploy it in one, or correct the label", ix.Scope, region)
	default:
		why = "is not linked to this function in the topology; put the two on a common network, by interfaces named after their reference point, such as n4"
	}
	return nil, nephio.CauseOf(need.From.Errorf("spec.packageName", "%q %s", need.Package, why)), nil
}

// Overlooked returns an error if the topology links the consumer to a function of the same type as its peers, which
// is no peer only because of its name. A canary instance is the usual case. found has the peers for each need.
// Only a function from the blueprint of those peers is surely meant to be one. Any other may be left out on purpose.
func (ix *Index) Overlooked(consumer *Site, needs []Need, found [][]*Site) (isSurelyMeant bool, err error) {
	isPeer, isPeersBlueprint, wanted := map[string]bool{}, map[string]bool{}, map[string]Need{}
	for i, sites := range found {
		for _, s := range sites {
			id := topology.ID(s.Name, s.Cluster)
			isPeer[id], wanted[ix.links.Type(id)] = true, needs[i]
			isPeersBlueprint[s.Blueprint] = true
		}
	}
	var missed []string
	var need Need
	for _, id := range ix.links.Neighbours(topology.ID(consumer.Name, consumer.Cluster)) {
		if n, ok := wanted[ix.links.Type(id)]; ok && !isPeer[id] && (missed == nil || n.From == need.From) {
			missed, need = append(missed, id), n
			isSurelyMeant = isSurelyMeant || isPeersBlueprint[ix.blueprints[id]]
		}
	}
	if missed == nil {
		return false, nil
	}
	return isSurelyMeant, need.From.Errorf("spec.packageName", "%q leaves %s without a Config for %s, which the topology links it to; "+
		"give their NFClass the annotation %s: %s, or put them on another network or into another topology", need.Package, consumer, diag.Some(missed, ", "), layout.ProvidesKey, need.Package)
}
