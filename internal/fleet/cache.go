package fleet

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc/peers"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// The cache works on whole sites, since most checks look at all the packages of one. Every site's demands and plan are
// settled in each run. After that, a site leaves the run if an earlier one has made just the files that it has now, from
// the same inputs, and had nothing to say about it.

// site is one cluster's part of a run.
type site struct {
	cluster string
	units   []*unit
	// nodeNetwork is nil unless the cluster has that package.
	nodeNetwork *place.NodeNetwork
	// inputs is the key of its record. It is zero if the site cannot be cached.
	inputs      driver.Digest
	isUnchanged bool
	// asPeers holds each unit's packages as others find them. A unit lets go of its demands before the run ends.
	asPeers [][]*peers.Site
}

// record is what the cache keeps of a site.
type record struct {
	Files driver.Digest
	Units []unitRecord
}

// unitRecord holds what other sites and the checks of the whole fleet need from a unit.
type unitRecord struct {
	Matched []string
	// Offers has those of each of its demands.
	Offers [][]offer
}

type offer struct {
	Type krm.Type
	peers.Offer
}

// placements returns all that the site runs.
func (s *site) placements() []*place.Placement {
	var placements []*place.Placement
	for _, u := range s.units {
		placements = append(placements, u.placed)
	}
	if s.nodeNetwork != nil {
		placements = append(placements, s.nodeNetwork.Placement)
	}
	return placements
}

// usesCache is false where a site can depend on more than its inputs: on a program, or on a package that people keep.
func (r *run) usesCache() bool {
	d := r.Host.Driver
	return d.Cache != nil && !d.AllowExec && !d.AllowContainers && !r.forPorch() && len(r.before.HandKept) == 0
}

// skipUnchangedSites takes out of the run the sites that it would leave as they are.
func (r *run) skipUnchangedSites() error {
	if !r.usesCache() {
		return nil
	}
	r.sites, r.resultsBeforeSkip = r.groupBySite(), len(r.Results())
	inputs, err := r.readInputs()
	if err != nil {
		r.sites = nil // the stage that needs the file says what is wrong with it
		return nil    //nolint:nilerr // as above
	}
	onDisk := r.outputDigests()
	err = parallel.Each(len(r.sites), func(i int) error {
		s := r.sites[i]
		if r.canBeCached(s) {
			s.inputs = inputs.of(s)
			s.isUnchanged = r.mayBeSkipped(s, inputs) && r.restore(s, onDisk)
		}
		return nil
	})
	unchanged := map[string]bool{}
	for _, s := range r.sites {
		unchanged[s.cluster] = s.isUnchanged
		if s.isUnchanged {
			r.progress.total -= len(s.units)
		}
	}
	r.units = where(r.units, func(u *unit) bool { return !unchanged[u.placed.Cluster] })
	r.nodeNetworks = slices.DeleteFunc(r.nodeNetworks, func(n place.NodeNetwork) bool { return unchanged[n.Cluster] })
	r.before.Leave(unchanged)
	return err
}

func (r *run) groupBySite() []*site {
	byCluster := map[string]*site{}
	for _, u := range r.units {
		cluster := u.placed.Cluster
		s := cmp.Or(byCluster[cluster], &site{cluster: cluster})
		var asPeers []*peers.Site
		for _, d := range u.demands {
			asPeers = append(asPeers, d.Site)
		}
		s.units, s.asPeers = append(s.units, u), append(s.asPeers, asPeers)
		byCluster[cluster] = s
	}
	for _, n := range r.nodeNetworks {
		if s := byCluster[n.Cluster]; s != nil {
			s.nodeNetwork = &n
		}
	}
	return slices.SortedFunc(maps.Values(byCluster), func(a, b *site) int { return strings.Compare(a.cluster, b.cluster) })
}

// unchangedSites returns the sites that have left the run.
func (r *run) unchangedSites() []*site {
	return slices.DeleteFunc(slices.Clone(r.sites), func(s *site) bool { return !s.isUnchanged })
}

// canBeCached is false for a site that needs the rendered objects of another, or gives another a Secret.
func (r *run) canBeCached(s *site) bool {
	isSecret := func(t krm.Type) bool { return secret.Is(krm.New(t, "")) }
	for _, u := range s.units {
		for _, d := range u.demands {
			if len(d.Needs) > 0 || slices.ContainsFunc(r.askedOf(d), isSecret) {
				return false
			}
		}
	}
	return true
}

// mayBeSkipped is false if the gate has something to judge in a site, whatever its files are.
func (r *run) mayBeSkipped(s *site, inputs *inputs) bool {
	repairs := r.Settings.Repairs
	if len(repairs.Rename)+len(repairs.RenameNetwork)+len(repairs.Reallocate) > 0 || r.IsGiven("reclaim") {
		return false
	}
	return !slices.ContainsFunc(s.placements(), func(p *place.Placement) bool {
		return len(r.lostPeers(p)) > 0 || inputs.plans[p.Site] != inputs.oldPlans[p.Site]
	})
}

// restore gives a site's units what its record has, and reports whether it has one that fits its files.
func (r *run) restore(s *site, onDisk func(*site) (driver.Digest, error)) bool {
	var known record
	text := r.Host.Driver.Cache.Get(s.inputs)
	if json.Unmarshal(text, &known) != nil {
		return false
	}
	if files, err := onDisk(s); err != nil || files != known.Files {
		return false
	}
	for i, u := range s.units {
		u.matched = known.Units[i].Matched
		for j, peer := range s.asPeers[i] {
			peer.Offer = map[krm.Type]peers.Offer{}
			for _, o := range known.Units[i].Offers[j] {
				peer.Offer[o.Type] = o.Offer
			}
		}
	}
	r.Host.Driver.Cache.Put(s.inputs, text)
	return true
}

// rememberSites puts each site that was rendered into the cache, unless the run has said something about it.
func (r *run) rememberSites() error {
	if r.sites == nil {
		return nil
	}
	mentioned := map[string]bool{}
	for _, result := range r.Results()[r.resultsBeforeSkip:] {
		path, isOfSite := layout.InSites(cmp.Or(result.Package, result.File))
		if !isOfSite {
			return nil // it can come from any of them
		}
		mentioned[path.Cluster] = true
		for _, label := range result.Sites {
			cluster, _, _ := strings.Cut(label, "/")
			mentioned[cluster] = true
		}
	}
	written := r.outputDigests()
	return parallel.Each(len(r.sites), func(i int) error {
		s := r.sites[i]
		if s.isUnchanged || s.inputs == (driver.Digest{}) || mentioned[s.cluster] {
			return nil
		}
		files, err := written(s)
		if err != nil {
			return err
		}
		text, err := json.Marshal(recordOf(s, files))
		r.Host.Driver.Cache.Put(s.inputs, text)
		return err
	})
}

func recordOf(s *site, files driver.Digest) record {
	known := record{Files: files}
	for i, u := range s.units {
		unit := unitRecord{Matched: u.matched, Offers: make([][]offer, len(s.asPeers[i]))}
		for j, peer := range s.asPeers[i] {
			for t, o := range peer.Offer {
				unit.Offers[j] = append(unit.Offers[j], offer{t, o})
			}
		}
		known.Units = append(known.Units, unit)
	}
	return known
}
