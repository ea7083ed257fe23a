// Package diff is `specialize diff`. It makes two snapshots from the files that differ between two folders, and prints
// their changes for the reviewer of a pull request.
package diff

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Folders is what a comparison needs to know beyond the files that differ.
type Folders struct {
	// Packages has each folder with a Kptfile, on either side. The top folder is "".
	Packages map[string]bool
	// IsFleet is true if the top folder's own objects are a fleet's inputs, which are not deployed.
	IsFleet bool
	// Site returns the files of a cluster's folder on the newer side. It is called only if a CRD goes from that cluster.
	Site func(cluster string) ([]krm.File, error)
}

// Comparison collects the files that differ. Many goroutines may call Add.
type Comparison struct {
	folders Folders
	pool    state.DocumentPool

	mu       sync.Mutex
	old, now []located
}

// located is a document in a file.
type located struct {
	*state.Document
	file string
}

// NewComparison starts a comparison.
func NewComparison(folders Folders) *Comparison { return &Comparison{folders: folders} }

// Add takes in both texts of a file. One that is missing is nil. Only the documents that differ are kept.
func (c *Comparison) Add(file string, old, now []byte) {
	if slices.ContainsFunc([]string{layout.Blueprints, layout.Observed, layout.Facts}, func(dir string) bool { return layout.Holds(dir, file) }) {
		return
	}
	before, after := state.SplitDocuments(old), state.SplitDocuments(now)
	onlyOld, onlyNew := c.missingFrom(file, before, after), c.missingFrom(file, after, before)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.old, c.now = append(c.old, onlyOld...), append(c.now, onlyNew...)
}

func (c *Comparison) missingFrom(file string, texts, others [][]byte) []located {
	var missing []located
	var known map[string]bool
	for i, text := range texts {
		if i < len(others) && bytes.Equal(text, others[i]) {
			continue
		}
		if known == nil && len(texts) != len(others) { // the documents have shifted
			known = make(map[string]bool, len(others))
			for _, other := range others {
				known[string(other)] = true
			}
		}
		if !known[string(text)] {
			missing = append(missing, located{c.pool.Get(file, text), file})
		}
	}
	return missing
}

// Changes parses what differs, and compares it.
func (c *Comparison) Changes() (list change.List, err error) {
	all := slices.Concat(c.old, c.now)
	if err := parallel.Each(len(all), func(i int) error {
		_, err := all[i].Objects()
		return err
	}); err != nil {
		return nil, err
	}
	old, now := c.side(c.old), c.side(c.now)
	old.addUnchangedOf(now)
	now.addUnchangedOf(old)
	now.Deploys = func(cluster string, match func(krm.ID) bool) bool {
		if now.has(cluster, match) {
			return true
		}
		found, siteErr := c.siteHas(cluster, match)
		err = cmp.Or(err, siteErr)
		return found
	}
	renames := inferRenames(old.Snapshot, now.Snapshot)
	list = change.Compare(old.Snapshot, now.Snapshot, renames)
	list = slices.DeleteFunc(list, func(c change.Change) bool {
		return c.Name.Package == clusterFiles && c.Object == krm.ID{} // the cluster's packages tell that it comes or goes
	})
	ignored, siteErr := c.ignored(old, now, list)
	list = append(list, ignored...)
	list.Sort()
	return list, cmp.Or(err, siteErr, old.read.Err(), now.read.Err())
}

func (c *Comparison) siteHas(cluster string, match func(krm.ID) bool) (bool, error) {
	files, err := c.folders.Site(cluster)
	for _, file := range files {
		for _, text := range state.SplitDocuments(file.Data) {
			objects, _ := c.pool.Get(file.Path, text).Objects() // a file that cannot be read deploys nothing
			if slices.ContainsFunc(objects, func(o *krm.Object) bool { return match(o.ID()) }) {
				return true, nil
			}
		}
	}
	return false, err
}

// inferRenames takes a package that comes for one that goes if it has one of its addresses.
func inferRenames(old, now *change.Snapshot) change.Renames {
	heirs := map[netip.Prefix]change.Name{}
	for name, p := range now.Packages {
		for _, use := range p.Uses {
			if old.Packages[name] == nil && use.Prefix.IsValid() {
				heirs[use.Prefix] = name
			}
		}
	}
	var clusters, packages ledger.Renames
	for name, p := range old.Packages {
		for _, use := range p.Uses {
			heir, ok := heirs[use.Prefix]
			switch {
			case !ok || now.Packages[name] != nil:
			case heir.Cluster == name.Cluster:
				packages = append(packages, ledger.Rename{Cluster: name.Cluster, From: name.Package, To: heir.Package})
			case heir.Package == name.Package:
				clusters = append(clusters, ledger.Rename{From: name.Cluster, To: heir.Cluster})
			}
		}
	}
	byText := func(a, b ledger.Rename) int { return strings.Compare(a.String(), b.String()) }
	slices.SortFunc(packages, byText)
	slices.SortFunc(clusters, byText)
	return change.Renames{Packages: slices.Compact(slices.Concat(packages, clusters))}
}
