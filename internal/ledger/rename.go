package ledger

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Rename is the old and the new name of a cluster, a package or a network.
type Rename struct {
	// Cluster is set if only this cluster's package is renamed.
	Cluster  string
	From, To string
}

// Old returns the part before the colon: the old name, with its cluster if it has one.
func (r Rename) Old() string { return strings.TrimPrefix(r.Cluster+"/"+r.From, "/") }

func (r Rename) String() string { return r.Old() + ":" + r.To }

// Renames is the value of the setting rename or renameNetwork. They apply in order.
type Renames []Rename

// UnmarshalText reads pairs with commas between them. Each is <old>:<new> or <cluster>/<old>:<new>.
func (rs *Renames) UnmarshalText(text []byte) error {
	for pair := range strings.SplitSeq(string(text), ",") {
		pair = strings.TrimSpace(pair)
		if pair == "" {
			continue
		}
		var r Rename
		r.From, r.To, _ = strings.Cut(pair, ":")
		if cluster, pkg, narrowed := strings.Cut(r.From, "/"); narrowed {
			r.Cluster, r.From = cluster, pkg
		}
		if r.From == "" || r.To == "" || r.From == r.To || strings.ContainsAny(r.From+r.To, ":/") {
			return fmt.Errorf("%q is not a pair of names; write <old>:<new>", pair)
		}
		*rs = append(*rs, r)
	}
	return nil
}

// Of returns the new name of a cluster or a network, which is the old one if it is not renamed.
func (rs Renames) Of(name string) string {
	name, _ = rs.Successor(name, "")
	return name
}

// Successor returns the new names of a cluster and its package.
func (rs Renames) Successor(cluster, pkg string) (newCluster, newPackage string) {
	for _, r := range rs {
		switch {
		case r.Cluster == "" && r.From == cluster:
			cluster = r.To
		case r.From == pkg && (r.Cluster == "" || r.Cluster == cluster):
			pkg = r.To
		}
	}
	return cluster, pkg
}

// FormerNames returns the old name of each cluster or package that is renamed, by its new name.
func (repairs Repairs) FormerNames() map[string]string {
	names := map[string]string{}
	for _, r := range repairs.Rename {
		names[r.To] = r.From
	}
	return names
}

// rename carries the entries of each renamed cluster, package and network over to its new name.
func (s *settlement) rename() {
	for _, r := range s.Rename {
		if s.sites[r.Old()] != nil {
			s.renameCluster(r)
		} else if !s.renamePackage(r) && s.sites[r.To] == nil {
			s.fail(fmt.Errorf("--rename=%s: no plan is for a cluster %s or has a package of that name; correct the name", r, r.Old()))
		}
	}
	for _, r := range s.RenameNetwork {
		switch {
		case s.Networks[r.To] == nil:
			s.fail(fmt.Errorf("--rename-network=%s: no Network has a routing table %s; correct the name, or first rename the table", r, r.To))
		case slices.ContainsFunc(s.Requests, func(request *Request) bool { return request.Network == r.From }):
			s.fail(fmt.Errorf("--rename-network=%s: packages still ask for network %s; first give their Interfaces the new name", r, r.From))
		case r.Cluster != "" || !s.renameNetwork(r):
			s.fail(fmt.Errorf("--rename-network=%s: no plan has entries in a network %s; correct the name", r, r.Old()))
		}
	}
	for i, e := range s.Former {
		s.Former[i] = e.HeldBy(s.Rename.Successor(e.Cluster, e.Package()))
		s.Former[i].Network = s.RenameNetwork.Of(e.Network)
	}
}

// hasRequests reports whether a cluster has a request. If pkg is not empty, only that package's requests count.
func (s *settlement) hasRequests(cluster, pkg string) bool {
	if s.requesters == nil {
		s.requesters = map[[2]string]bool{}
		note := func(c Claimant, holder string) {
			s.requesters[[2]string{c.Cluster, ""}] = true
			if pkg, _, hasPackage := strings.Cut(holder, "/"); hasPackage {
				s.requesters[[2]string{c.Cluster, pkg}] = true
			}
		}
		for _, r := range s.Requests {
			note(r.Claimant, r.Holder)
		}
		for _, r := range s.VLANRequests {
			note(r.Claimant, r.Holder)
		}
		for _, r := range s.NumberRequests {
			note(r.Claimant, r.Holder)
		}
	}
	return s.requesters[[2]string{cluster, pkg}]
}

func (s *settlement) renameCluster(r Rename) {
	old, taken := s.sites[r.From], s.sites[r.To]
	for e := range old.Entries() {
		e.Cluster = r.To
	}
	switch {
	case s.hasRequests(r.From, ""):
		s.fail(fmt.Errorf("--rename=%s: cluster %s still has packages; first give its WorkloadCluster the new name", r, r.From))
	case taken == nil && !s.hasRequests(r.To, ""):
		s.fail(fmt.Errorf("--rename=%s: no package is for a cluster %s; correct the name, or first give it to the WorkloadCluster", r, r.To))
	case taken == nil:
		old.Cluster, s.sites[r.To] = r.To, old
		delete(s.sites, r.From)
	case reflect.DeepEqual(slices.Collect(old.Entries()), slices.Collect(taken.Entries())):
		// The same rename was cut short after it had written the new plan.
		delete(s.sites, r.From)
	default:
		s.fail(fmt.Errorf("--rename=%s: cluster %s has a plan of its own, %s; correct the new name. Only if %[2]s has never been deployed, "+
			"delete that plan and the cluster's generated packages first, which frees its values", r, r.To, taken.From))
	}
}

// renamePackage reports whether either name is known, so that a rename that is done already is no error.
func (s *settlement) renamePackage(r Rename) (known bool) {
	live, hasSuccessor := false, false
	for _, cluster := range slices.Sorted(maps.Keys(s.sites)) {
		if r.Cluster != "" && cluster != r.Cluster {
			continue
		}
		packages := s.sites[cluster].Packages()
		hasOld, hasNew := slices.Contains(packages, r.From), slices.Contains(packages, r.To)
		known = known || hasOld || hasNew
		switch {
		case !hasOld:
		case s.hasRequests(cluster, r.From):
			s.fail(fmt.Errorf("--rename=%s: cluster %s still has a package %s; first rename the package, "+
				"or name the one cluster that is meant, as in --rename=<cluster>/%[3]s:%s", r, cluster, r.From, r.To))
		case hasNew:
			s.fail(fmt.Errorf("--rename=%s: the plan of cluster %s has entries for both; delete those of %s from it first", r, cluster, r.To))
		default:
			hasSuccessor = hasSuccessor || slices.Contains(s.Unseen[cluster], r.To) || s.hasRequests(cluster, r.To)
			for e := range s.sites[cluster].Entries() {
				if e.Package() == r.From && !e.OfSite() {
					e.Holder = r.To + strings.TrimPrefix(e.Holder, r.From)
					live = live || !e.Retired
				}
			}
		}
	}
	if live && !hasSuccessor {
		s.fail(fmt.Errorf("--rename=%s: no package %s takes the place of %s, whose values would be lost; "+
			"correct the name, and check the cluster's labels", r, r.To, r.From))
	}
	return known
}

// renameNetwork reports whether either name is known, so that a rename that is done already is no error.
func (s *settlement) renameNetwork(r Rename) (known bool) {
	for _, site := range s.sites {
		for e := range site.Entries() {
			if e.Section != Numbers && (e.Network == r.From || e.Network == r.To) {
				e.Network, known = r.To, true
			}
		}
	}
	return known
}

// checkGoneNetworks refuses a run in which live entries have lost their network's prefix to a network that no plan
// knows. That is most likely a rename, which would shuffle the live subnets among the sites.
func (s *settlement) checkGoneNetworks() {
	inUse := func(b *Entry) bool { return !b.Reserved && !b.Idle() }
	planned, asked := map[string]bool{}, map[string]bool{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			planned[b.Network] = planned[b.Network] || inUse(b)
		}
	}
	for _, r := range s.Requests {
		asked[r.Network] = true
	}
	newcomers := filter(slices.Sorted(maps.Keys(asked)), func(name string) bool { return !planned[name] })
	if len(newcomers) == 0 {
		return
	}
	reported := map[string]bool{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			if asked[b.Network] || reported[b.Network] || !inUse(b) || s.hasPrefixFor(b.Network, b.Prefix) {
				continue
			}
			if i := slices.IndexFunc(newcomers, func(name string) bool { return s.hasPrefixFor(name, b.Prefix) }); i >= 0 {
				reported[b.Network] = true
				s.fail(site.errorf(b.field(), "is in use, and its prefix has gone from network %s to the new network %s; "+
					"run once with --rename-network=%[1]s:%[2]s to keep every value, or give the new network other prefixes", b.Network, newcomers[i]))
			}
		}
	}
}
