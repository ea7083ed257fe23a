package place

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// applyOverrides gives each placement its revision, values and patches.
func (f *Fleet) applyOverrides(c *function.Context, placements []*Placement) {
	index := override.NewIndex(f.Overrides)
	contexts := map[*krm.Package]override.Layer{}
	var errs sharedErrors
	var ofCluster []*override.Override
	for i, p := range placements {
		cluster := cmp.Or(f.byName[p.Cluster], &topology.Cluster{Name: p.Cluster, Site: p.Cluster})
		if i == 0 || placements[i-1].Cluster != p.Cluster {
			ofCluster = index.For(cluster.Name, cluster.Labels)
		}
		p.Overrides = slices.DeleteFunc(slices.Clone(ofCluster), func(o *override.Override) bool { return !o.Covers(p.Package) })
		errs.add(p, f.chooseRevision(p))
		p.Blueprint = f.layout.Blueprints.Find(p.Upstream)
		if _, known := contexts[p.Blueprint]; !known {
			contexts[p.Blueprint] = contextOf(p.Blueprint)
		}
		errs.add(p, f.resolve(p, cluster, contexts[p.Blueprint]))
	}
	errs.report(c)
	f.checkOverrides(c, placements)
	f.checkPools(c)
}

func (f *Fleet) chooseRevision(p *Placement) error {
	var chosen *override.Override
	for _, o := range p.Overrides {
		if o.Revision == "" {
			continue
		}
		if chosen != nil && chosen.Ties(o) && chosen.Revision != o.Revision {
			return chosen.Conflict(o, "spec", "revision", chosen.Revision, o.Revision)
		}
		chosen = o
	}
	// The revision that the package has anyway needs no folder of its own. It holds a site back while others move on.
	if chosen == nil || chosen.Revision == p.Upstream.Workspace {
		return nil
	}
	p.Upstream.Workspace = chosen.Revision
	if blueprints := f.layout.Blueprints; len(blueprints) > 0 && blueprints.Pinned(p.Upstream) == nil {
		return chosen.From.Errorf("spec.revision", "is %s, and %s", chosen.Revision, blueprints.Lacks(p.Upstream.Package+"@"+chosen.Revision))
	}
	return nil
}

func contextOf(blueprint *krm.Package) override.Layer {
	if blueprint == nil || blueprint.Context() == nil {
		return override.Layer{}
	}
	data := blueprint.Context().Get("data").StringMap()
	delete(data, "name")
	return override.Layer{Source: blueprint.Context().Path, Data: data}
}

func (f *Fleet) resolve(p *Placement, cluster *topology.Cluster, blueprint override.Layer) (err error) {
	p.Values, err = override.Merge(override.Inputs{
		Package: p.Package, Cluster: p.Site, Labels: cluster.Labels, Overrides: p.Overrides, HandWritten: !p.IsGenerated(),
		Blueprint:   blueprint,
		Own:         override.Layer{Source: p.From.String(), Data: p.Written.Context},
		Annotations: override.Layer{Source: cluster.From.String(), Data: cluster.Settings},
	})
	if err != nil {
		return err
	}
	f.standInNumbers(p)
	return p.applyValues()
}

func (p *Placement) applyValues() (err error) {
	p.Context, err = p.Values.Context()
	if err != nil {
		return err
	}
	p.RemoveKeys = slices.DeleteFunc(slices.Clone(p.RemoveKeys), p.Values.IsOverridden)
	p.Patches, err = p.Values.Patches()
	return err
}

// sharedErrors tells an error that many placements have once, with their names.
type sharedErrors struct {
	results krm.Results
	index   map[string]int // into results, by the message
}

func (s *sharedErrors) add(p *Placement, err error) {
	var results krm.Results
	results.Add(krm.Error, err)
	for _, r := range results.Unique() {
		if s.index == nil {
			s.index = map[string]int{}
		}
		i, known := s.index[r.Message()]
		if !known {
			i = len(s.results)
			s.index[r.Message()] = i
			s.results = append(s.results, r)
		}
		s.results[i].Sites = append(s.results[i].Sites, p.Label())
	}
}

func (s *sharedErrors) report(c *function.Context) {
	for _, r := range s.results {
		r.Note("for %s", diag.Some(r.Sites, ", "))
		r.Sites = nil
		c.Report(krm.Results{r})
	}
}

// checkOverrides catches the typos in Overrides' clusters and packages.
func (f *Fleet) checkOverrides(c *function.Context, placements []*Placement) {
	if len(f.Overrides) == 0 {
		return
	}
	clusters, packages, used := map[string]bool{}, map[string]bool{}, map[*override.Override]bool{}
	for name := range f.byName {
		clusters[name] = true
	}
	for _, p := range placements {
		clusters[p.Cluster], packages[p.Package] = true, true
		for _, o := range p.Overrides {
			used[o] = true
		}
	}
	for _, o := range f.Overrides {
		err := errors.Join(checkNames(o, "cluster", o.Clusters, clusters), checkNames(o, "package", o.Packages, packages))
		c.Fail(err)
		if err == nil && !used[o] {
			c.Warn(o.From.Errorf("", "selects no cluster that has its packages, so it changes nothing; if that is not meant, check its clusters or labels"))
		}
	}
}

func checkNames(o *override.Override, noun string, names []string, known map[string]bool) error {
	var errs []error
	for _, name := range names {
		if !known[name] {
			errs = append(errs, o.From.Errorf("spec."+noun+"s", "has %q, and the fleet has no such %s (it has %s); correct the name, or take it out",
				name, noun, diag.List(slices.Collect(maps.Keys(known)))))
		}
	}
	return errors.Join(errs...)
}

// CheckPatches reports the patches that have not matched where they must. matched gives the names of the patches that
// matched in a placement's package.
func (f *Fleet) CheckPatches(c *function.Context, placements []*Placement, matched map[*Placement][]string) {
	hit, missed := map[string]bool{}, map[string][]string{}
	for _, p := range placements {
		for _, patch := range p.Patches {
			if slices.Contains(matched[p], patch.Name) {
				hit[patch.Name] = true
			} else {
				missed[patch.Name] = append(missed[patch.Name], p.Label())
			}
		}
	}
	for _, o := range f.Overrides {
		for i, patch := range o.Patches {
			if where := missed[patch.Name]; where != nil && !patch.Optional && (o.Packages != nil || !hit[patch.Name]) {
				c.Fail(o.From.Errorf(fmt.Sprintf("spec.patches[%d]", i), "matches no object in %s; %s", diag.Some(where, ", "), patch.Advice()))
			}
		}
	}
}
