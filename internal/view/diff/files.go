// Package diff is `specialize diff`. It makes two snapshots from the files that differ between two folders, and prints
// their changes for the reviewer of a pull request.
package diff

import (
	"bytes"
	"cmp"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Folders is what a comparison needs to know beyond the files that differ.
type Folders struct {
	// Packages has each folder with a Kptfile, on either side. The top folder is "".
	Packages map[string]bool
	// IsFleet is true if the top folder's own objects are a fleet's inputs, which are not deployed.
	IsFleet bool
	// Site returns the files of a cluster's folder on the newer side.
	Site func(cluster string) ([]krm.File, error)
	// Inputs holds the objects that say which values are secret.
	Inputs []*krm.Object
}

// Comparison collects the files that differ. Many goroutines may call Add.
type Comparison struct {
	folders Folders
	pool    state.DocumentPool

	mu       sync.Mutex
	old, now []state.Object // whose File is relative to the top folder
	errs     []error
}

// NewComparison starts a comparison.
func NewComparison(folders Folders) *Comparison { return &Comparison{folders: folders} }

// Add takes in both texts of a file. One that is missing is nil. Only the documents that differ are parsed.
func (c *Comparison) Add(file string, old, now []byte) {
	if slices.ContainsFunc([]string{layout.Blueprints, layout.Observed, layout.Facts}, func(dir string) bool { return layout.Holds(dir, file) }) {
		return
	}
	before, after := state.SplitDocuments(old), state.SplitDocuments(now)
	onlyOld, oldErr := c.missingFrom(file, before, after)
	onlyNew, newErr := c.missingFrom(file, after, before)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.old, c.now = append(c.old, onlyOld...), append(c.now, onlyNew...)
	if err := cmp.Or(oldErr, newErr); err != nil {
		c.errs = append(c.errs, err)
	}
}

func (c *Comparison) missingFrom(file string, texts, others [][]byte) ([]state.Object, error) {
	var missing []state.Object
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
		if known[string(text)] {
			continue
		}
		objects, err := c.pool.Parse(file, text)
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			missing = append(missing, state.Object{Object: o, File: file})
		}
	}
	return missing, nil
}

// Changes compares what differs, down to the fields.
func (c *Comparison) Changes() (change.List, error) {
	if c.errs != nil {
		return nil, slices.MinFunc(c.errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	}
	old, now := c.side(c.old), c.side(c.now)
	old.addUnchangedOf(now)
	now.addUnchangedOf(old)
	now.Site = func(cluster, kind string) []*krm.Object {
		var objects []*krm.Object
		for _, o := range slices.Concat(now.byCluster[cluster], c.deployed(cluster, kind)) {
			if o.Type().Kind == kind {
				objects = append(objects, o.Object)
			}
		}
		return objects
	}
	list, err := change.Compare(old.Snapshot, now.Snapshot, inferRenames(old.Snapshot, now.Snapshot), &apicheck.Checker{})
	list = append(list, c.delayed(list)...)
	list = slices.DeleteFunc(list, func(c change.Change) bool {
		isOfCluster := c.Name.Package == clusterFiles && c.Object == krm.ID{} // the cluster's packages tell that it comes or goes
		return isOfCluster || headings[c.Sort] == ""
	})
	list = append(list, c.deliveries(list)...)
	secrets := secret.ValuesOf(slices.Concat(c.folders.Inputs, old.read.Items(), now.read.Items()))
	return list.ByField(secrets), errors.Join(append(c.errs, err, old.read.Err(), now.read.Err())...)
}

// deployed returns the objects of a kind in a cluster's generated packages, on the newer side.
func (c *Comparison) deployed(cluster, kind string) []state.Object {
	if c.folders.Site == nil {
		return nil
	}
	files, err := c.folders.Site(cluster)
	c.errs = append(c.errs, err)
	var found []state.Object
	for _, file := range files {
		for _, text := range state.SplitDocuments(file.Data) {
			if !bytes.Contains(text, []byte(kind)) {
				continue
			}
			objects, _ := c.pool.Parse(file.Path, text) // a file that cannot be read deploys nothing
			for _, o := range objects {
				if o.Type().Kind == kind {
					found = append(found, state.Object{Object: o, File: file.Path})
				}
			}
		}
	}
	return found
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
