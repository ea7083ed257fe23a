package fleet

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// digester sums up values, and keeps the errors of reading them.
type digester struct {
	hash hash.Hash
	err  error
}

func newDigester() *digester { return &digester{hash: sha256.New()} }

// add takes plain values, with no pointer in them.
func (d *digester) add(values ...any) { _, _ = fmt.Fprintf(d.hash, "%#v\n", values) }

func (d *digester) addText(name string, text []byte, err error) {
	d.err = errors.Join(d.err, err)
	_, _ = fmt.Fprintf(d.hash, "%q %d\n", name, len(text))
	d.hash.Write(text)
}

func (d *digester) addObject(o *krm.Object) {
	text, err := o.YAML()
	d.addText(o.Path, text, err)
}

func (d *digester) addFiles(disk driver.Folder, dir string) {
	for _, file := range disk.Sources(dir) {
		text, err := disk.ReadSource(dir, file)
		d.addText(file, text, err)
	}
}

func (d *digester) sum() driver.Digest { return driver.Digest(d.hash.Sum(nil)) }

// inputs holds the digests of what sites are made from. An input counts for every site, unless it is known to reach only
// some. So a new kind of input can make the cache less useful, and cannot make it wrong.
type inputs struct {
	*run
	shared driver.Digest
	// written holds the objects that reach a site only if one of its placements names them.
	written map[diag.Origin]driver.Digest
	// ofCluster holds the objects that bootstrap has written for each cluster.
	ofCluster       map[string]*digester
	plans, oldPlans map[string]driver.Digest
}

func (r *run) readInputs() (*inputs, error) {
	in := &inputs{
		run: r, written: map[diag.Origin]driver.Digest{}, ofCluster: map[string]*digester{},
		plans: digestsOfPlans(change.EntriesOf(r.book.Plans()...)), oldPlans: digestsOfPlans(r.oldEntries),
	}
	for _, o := range r.fleet.Overrides {
		in.written[o.From] = driver.Digest{}
	}
	for _, cluster := range r.fleet.Clusters {
		in.written[cluster.From], in.ofCluster[cluster.Name] = driver.Digest{}, newDigester()
	}
	shared := newDigester()
	settings := r.Settings
	settings.Prune, settings.Recreate, settings.Repairs = layout.Coverage{}, layout.Coverage{}, ledger.Repairs{}
	text, err := json.Marshal([]any{settings, r.delivery.Setup, r.Host.RequireReady})
	shared.addText("settings", text, err)
	shared.addFiles(r.Host.Driver.Folder, layout.Blueprints)
	for _, o := range r.List.Items() {
		_, isWritten := in.written[diag.OriginOf(o)]
		own := in.ofCluster[o.Annotation(gitops.OwnerKey)]
		switch {
		case isWritten:
			one := newDigester()
			one.addObject(o)
			in.written[diag.OriginOf(o)] = one.sum()
		case own != nil:
			own.addObject(o)
		case o.Is(siteplan.Type()), nephio.NFTopoTracker.Is(o), layout.Holds(layout.Sites, o.Path), layout.Holds(layout.Blueprints, o.Path):
		default:
			shared.addObject(o)
		}
	}
	in.shared = shared.sum()
	return in, shared.err
}

func digestsOfPlans(entries []*ledger.Entry) map[string]driver.Digest {
	lines := map[string][]string{}
	for _, e := range entries {
		lines[e.Cluster] = append(lines[e.Cluster], fmt.Sprint(e.Network, e.Section, e.Value(), e.Range, e.Hold))
	}
	digests := map[string]driver.Digest{}
	for cluster, own := range lines {
		slices.Sort(own)
		d := newDigester()
		d.add(own)
		digests[cluster] = d.sum()
	}
	return digests
}

// of returns the digest of all that a site is made from. It is zero if some of that cannot be read.
func (in *inputs) of(s *site) driver.Digest {
	d := newDigester()
	d.add(s.cluster)
	d.hash.Write(in.shared[:])
	if cluster := in.fleet.Cluster(s.cluster); cluster != nil {
		d.add(in.written[cluster.From], in.ofCluster[s.cluster].sum())
	}
	d.addFiles(in.Host.Driver.Folder, path.Join(layout.Facts, s.cluster))
	d.addFiles(in.Host.Driver.Folder, path.Join(layout.Files, s.cluster))
	for _, p := range s.placements() {
		d.add(p.Package, p.Site, p.Upstream, p.From, p.After, p.Numbers(), in.plans[p.Site])
		for _, o := range p.Overrides {
			d.add(in.written[o.From])
		}
	}
	for _, u := range s.units {
		in.addUnit(d, u)
	}
	if d.err != nil {
		return driver.Digest{}
	}
	return d.sum()
}

func (in *inputs) addUnit(d *digester, u *unit) {
	d.add(render.InputsOf(u.placed).Key())
	if in.keys.ReadsSite(u.placed) { // the clone shows what its variant has added and injected
		for _, o := range in.open(u).Items() {
			d.addObject(o)
		}
	}
	for _, demand := range u.demands {
		d.add(demand.Dir, in.askedOf(demand))
		if demand.HasClaims() {
			slice := in.book.Slice(demand.Site.Cluster, demand.Requests)
			d.addText(demand.Dir, slice.Root().JSON(), nil)
		}
	}
}

// outputDigests returns what sums up all that is in a site's folder, as it stands at this stage of the run.
func (r *run) outputDigests() func(*site) (driver.Digest, error) {
	objects, packages := map[string][]*krm.Object{}, map[string][]string{}
	for _, o := range r.List.Items() {
		if site, inSites := layout.InSites(o.Path); inSites {
			objects[site.Cluster] = append(objects[site.Cluster], o)
		}
	}
	for dir := range r.before.Packages {
		cluster := change.NameOf(dir).Cluster
		packages[cluster] = append(packages[cluster], dir)
	}
	return func(s *site) (driver.Digest, error) {
		dirs := packages[s.cluster]
		for _, p := range s.placements() {
			dirs = append(dirs, p.Dir())
		}
		all := newDigester()
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
			digest, err := r.Host.Driver.Folder.Digest(dir)
			if digest != (driver.Digest{}) || err != nil {
				all.addText(dir, digest[:], err)
			}
		}
		slices.SortStableFunc(objects[s.cluster], func(a, b *krm.Object) int { return strings.Compare(a.Path, b.Path) })
		for _, o := range objects[s.cluster] {
			all.addObject(o)
		}
		return all.sum(), all.err
	}
}
