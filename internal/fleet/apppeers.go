package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/alloc/peers"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/fleet/render"
)

// peer is a package as an App can read it.
type peer struct {
	*peers.Site
	label string
	scope func() map[string]any
}

// peerIndex finds the peers of Apps. Many goroutines may use it.
type peerIndex struct {
	peerSettings
	labels map[string]map[string]string
	names  map[string]bool
	// groups holds, for each way in which an App chooses its peers, those that agree with each other.
	groups map[peerGroup][]*peer
}

// peerGroup identifies the packages of one name whose clusters agree on some labels, or are the same cluster.
type peerGroup struct{ name, agreement string }

func (r *run) indexPeers() *peerIndex {
	index := &peerIndex{peerSettings: r.Settings.peerSettings, labels: r.labels, names: map[string]bool{}, groups: map[peerGroup][]*peer{}}
	choices := map[string][]app.Peer{}
	for _, a := range r.fleet.Apps {
		for _, wanted := range a.Peers {
			choices[wanted.Package] = append(choices[wanted.Package], wanted)
		}
	}
	if len(choices) == 0 {
		return index
	}
	var all []*peer
	for _, u := range r.units {
		for _, d := range u.demands {
			all = append(all, r.newPeer(u, d))
		}
	}
	slices.SortStableFunc(all, func(a, b *peer) int {
		return cmp.Or(strings.Compare(a.Cluster, b.Cluster), strings.Compare(a.Name, b.Name))
	})
	for _, candidate := range all {
		for _, name := range candidate.Names() {
			index.names[name] = true
			for _, wanted := range choices[name] {
				group, missing := index.groupOf(candidate.Cluster, wanted)
				if members := index.groups[group]; missing == "" && (members == nil || members[len(members)-1] != candidate) {
					index.groups[group] = append(members, candidate)
				}
			}
		}
	}
	for _, a := range r.fleet.Apps { // one that no cluster runs yet is no typo
		index.names[a.Name] = true
	}
	return index
}

func (r *run) newPeer(u *unit, d *render.Demand) *peer {
	numbers := map[string]any{}
	var annotations map[string]string
	if u.placed != nil {
		for _, n := range u.placed.Numbers() {
			numbers[n.Name] = n.Value
		}
		if cluster := r.fleet.Cluster(u.placed.Cluster); cluster != nil {
			annotations = cluster.Annotations
		}
	}
	return &peer{Site: d.Site, label: d.Site.Cluster + "/" + d.Site.Name, scope: sync.OnceValue(func() map[string]any {
		interfaces, pools := d.Grants.Scope()
		cluster := override.ClusterScope(d.Site.Cluster, r.labels[d.Site.Cluster], annotations)
		return map[string]any{reference.Cluster: cluster, reference.Interfaces: interfaces, reference.Pools: pools, "numbers": numbers}
	})}
}

// groupOf returns the group that a cluster belongs to, or the label that it lacks for that.
func (ix *peerIndex) groupOf(cluster string, wanted app.Peer) (group peerGroup, missing string) {
	var parts []string
	if wanted.SameCluster {
		return peerGroup{wanted.Package, "the name " + cluster}, ""
	}
	for _, key := range append(slices.Clip(wanted.SameLabels), ix.Scope) {
		value, has := ix.labels[cluster][key]
		if key != "" && !has {
			return group, key
		}
		if key != "" && !slices.Contains(parts, key+"="+value) {
			parts = append(parts, key+"="+value)
		}
	}
	return peerGroup{wanted.Package, strings.Join(parts, ",")}, ""
}

func (ix *peerIndex) find(p *place.Placement, wanted app.Peer) ([]*peer, error) {
	field := "spec.peers." + wanted.Package
	group, missing := ix.groupOf(p.Site, wanted)
	found := slices.DeleteFunc(slices.Clone(ix.groups[group]), func(other *peer) bool { return other.Cluster == p.Site && other.Name == p.Package })
	switch {
	case !ix.names[wanted.Package]:
		return nil, p.From.Errorf(field, "is no package of this fleet (it has %s); correct the name, or take it out", diag.List(slices.Collect(maps.Keys(ix.names))))
	case missing != "":
		return nil, p.From.Errorf(field, "is narrowed by the label %s, which the cluster does not have; label it, or correct the key", missing)
	case len(found) > ix.MaxPeers:
		return nil, p.From.Errorf(field, "has %d peers, more than maxPeers (%d), and peers grow with the square of the fleet; narrow them with sameLabels", len(found), ix.MaxPeers)
	case len(found) == 0 && !wanted.Optional:
		where := ""
		if group.agreement != "" {
			where = " on a cluster with " + group.agreement
		}
		return nil, p.From.Errorf(field, "finds no other package of that name%s; deploy one there, or write optional: true", where)
	}
	return found, nil
}
