package gitops

import (
	"path"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/hooks"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Deployed is an object in one package of a site.
type Deployed struct {
	state.Object
	Cluster, Package string
}

// wasPerPackage reports whether a cluster has had a Kustomization for each package.
func (f *Fleet) wasPerPackage(cluster string) bool {
	root := f.bootstrapped.roots[cluster]
	isUnused := f.Units == PerSite && (root == nil || unitsOf(root) == PerSite)
	return f.earlierOf(cluster).perPackage && !isUnused
}

// Moves says which of a site's objects can change their Kustomization in this run: none, those of changed packages, or
// all. former is the name that the cluster has had.
func (f *Fleet) Moves(former, cluster string) (changed, all bool) {
	if f.GitOps != Flux || f.earlierOf(former).allKept {
		return false, false
	}
	was := f.wasPerPackage(former)
	all = f.isSplitNow(former) || was && (f.Units == PerSite || former != cluster)
	return was || all, all
}

// CheckMoves refuses an object that goes from one Flux Kustomization to another, since the old one may prune it first.
func (f *Fleet) CheckMoves(before, now []Deployed) error {
	keyOf := func(d Deployed) krm.ID {
		id := d.ID()
		id.APIVersion = id.Group()
		return id
	}
	had := make(map[krm.ID]Deployed, len(before))
	for _, d := range before {
		had[keyOf(d)] = d
	}
	for _, d := range now {
		old, stays := had[keyOf(d)]
		if !stays || d.Is(layout.NamespaceType()) { // the root has these either way
			continue
		}
		from, to := ownerOf(old, f.wasPerPackage(old.Cluster)), ownerOf(d, f.Units == PerPackage)
		if from == to || isSafeToMove(old.Object.Object) {
			continue
		}
		undo := "without the move"
		if !f.wasPerPackage(old.Cluster) {
			undo = "with units: site"
		} else if f.Units == PerSite {
			undo = "with units: package"
		}
		origin := diag.Origin{ID: d.ID(), File: path.Join(layout.Sites, d.Cluster, d.Package, d.File)}
		return origin.Errorf("", "would move from the Flux Kustomization %s to %s, and the old one could delete it first; make two commits: "+
			"first run %s and with prune: false in the stored Bootstrap, which marks each object %s: disabled, and wait until every cluster has that; "+
			"then make this change, and take prune: false out", from, to, undo, fluxPruneKey)
	}
	return nil
}

func ownerOf(d Deployed, perPackage bool) string {
	if !perPackage {
		return d.Cluster
	}
	return unitName(d.Cluster, d.Package, hooks.StageOf(d.File))
}

// isSafeToMove is also true for a hook that Helm itself would delete and make again at each upgrade.
func isSafeToMove(o *krm.Object) bool {
	isMarked := strings.EqualFold(o.Annotation(fluxPruneKey), "disabled") || strings.EqualFold(o.Clone().Labels()[fluxPruneKey], "disabled")
	return isMarked || strings.Contains(o.Annotation(layout.HookKey), "-upgrade") && o.Type().Kind != "PersistentVolumeClaim"
}
