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
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// applyOverrides gives each placement its revision, values and patches. It returns those that no Override has disabled.
func (f *Fleet) applyOverrides(c *function.Context, placements []*Placement) []*Placement {
	index := override.NewIndex(f.Overrides)
	contexts := map[*krm.Package]override.Layer{}
	var errs sharedErrors
	var ofCluster []*override.Override
	var enabled []*Placement
	for i, p := range placements {
		cluster := cmp.Or(f.byName[p.Cluster], &topology.Cluster{Name: p.Cluster, Site: p.Cluster})
		if i == 0 || placements[i-1].Cluster != p.Cluster {
			ofCluster = index.For(cluster.Name, cluster.Labels)
		}
		p.Overrides = slices.DeleteFunc(slices.Clone(ofCluster), func(o *override.Override) bool {
			return !o.Covers(p.Package) || o.Rank == override.OfApp && p.App == nil
		})
		switched, err := p.chooseEnabled()
		errs.add(p, err)
		if switched != nil && !*switched.Enabled {
			f.Disabled = append(f.Disabled, p)
			_ = f.resolve(p, cluster, override.Layer{}) // only so that its files of chart values count as named
			continue
		}
		enabled = append(enabled, p)
		if p.App != nil && !f.rendersApps {
			continue
		}
		errs.add(p, f.chooseBlueprint(p))
		if _, known := contexts[p.Blueprint]; !known {
			contexts[p.Blueprint] = contextOf(p.Blueprint)
		}
		errs.add(p, f.resolve(p, cluster, contexts[p.Blueprint]))
	}
	errs.report(c)
	if f.onlyCluster != "" {
		return enabled
	}
	f.checkOverrides(c, placements)
	f.checkPools(c)
	if f.rendersApps {
		f.checkChartFiles(c)
		return enabled
	}
	return slices.DeleteFunc(enabled, func(p *Placement) bool { return p.App != nil })
}

// chooseBlueprint gives a placement its revision, and the blueprint for that.
func (f *Fleet) chooseBlueprint(p *Placement) error {
	chosen, err := override.Choose(p.Overrides, "revision", func(o *override.Override) string { return o.Revision })
	switch {
	case err != nil:
	case p.App != nil && chosen == nil:
		p.Blueprint, err = f.blueprintOfApp(p.App)
	// The revision that the package has anyway needs no folder of its own. It holds a site back while others move on.
	case chosen == nil || chosen.Revision == p.Upstream.Workspace:
		p.Blueprint = f.layout.Blueprints.Find(p.Upstream)
	default:
		p.Upstream.Workspace = chosen.Revision
		p.Blueprint = f.pinned(p.Upstream.Package, chosen.Revision)
	}
	switch {
	case p.Blueprint != nil || err != nil || chosen == nil:
	case p.App != nil:
		err = chosen.From.Errorf("spec.revision", "is %s, and %s/ has no %s@%[1]s and no %[3]s-%[1]s.tgz; correct it, or bring that version in with `specialize add`%[4]s",
			chosen.Revision, layout.Blueprints, p.App.Blueprint, f.knownBlueprints())
	case len(f.layout.Blueprints) > 0:
		err = chosen.From.Errorf("spec.revision", "is %s, and %s", chosen.Revision, f.layout.Blueprints.Lacks(p.Upstream.Package+"@"+chosen.Revision))
	}
	p.Chart, p.hasChartStep = f.chartOf(p.Blueprint), hasChartStep(p.Blueprint)
	return err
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
		Package: p.Package, Cluster: p.Site, Labels: cluster.Labels, ClusterAnnotations: cluster.Annotations,
		Overrides: p.Overrides, HandWritten: !p.IsGenerated(),
		Blueprint:   blueprint,
		Own:         override.Layer{Source: p.From.String(), Data: p.Written.Context},
		Annotations: override.Layer{Source: cluster.From.String(), Data: cluster.Settings},
	})
	if err != nil {
		return err
	}
	f.standInNumbers(p)
	errs := []error{p.applyValues(), p.beginContent()}
	if !f.rendersApps {
		if p.Values.IsPending() {
			errs = append(errs, p.From.Errorf("", "gets a value or a patch that refers to interfaces, pools or peers, which only `specialize fleet` replaces; run that"))
		}
		return errors.Join(errs...)
	}
	p.ChartLayers, err = f.chartLayersOf(p)
	errs = append(errs, err)
	p.Requests, err = f.requestsOf(p)
	return errors.Join(append(errs, err)...)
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

// ReportShared reports the error of each placement, and one that many have only once.
func ReportShared(c *function.Context, placements []*Placement, errs []error) {
	var shared sharedErrors
	for i, p := range placements {
		shared.add(p, errs[i])
	}
	shared.report(c)
}

// checkOverrides catches the typos in Overrides' clusters and packages.
func (f *Fleet) checkOverrides(c *function.Context, placements []*Placement) {
	if len(f.Overrides) == 0 {
		return
	}
	if len(f.Clusters)+len(placements) == 0 {
		c.Fail(errors.New("the fleet has no WorkloadCluster, so nothing can be placed; restore the file that held them, or bring them in with `specialize import`"))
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
	for _, a := range f.Apps { // one that selects no cluster yet is still a package of the fleet
		packages[a.Name] = true
	}
	f.checkApps(c, packages)
	for _, o := range f.Overrides {
		err := errors.Join(o.Fault, checkNames(o, "cluster", o.Clusters, clusters), checkNames(o, "package", o.Packages, packages))
		c.Fail(err)
		if err == nil && !used[o] && o.Rank == override.OfApp {
			c.Warn(o.From.Errorf("", "selects no cluster, so it runs nowhere; if that is not meant, check its clusters or labels"))
		} else if err == nil && !used[o] {
			c.Warn(o.From.Errorf("", "selects no cluster that has its packages, so it changes nothing; if that is not meant, check its clusters or labels"))
		}
	}
}

func checkNames(o *override.Override, noun string, names []string, known map[string]bool) error {
	var errs []error
	for _, name := range names {
		if !known[name] {
			errs = append(errs, o.From.Errorf("spec."+noun+"s", "has %q, and the fleet has no such %s (it has %s); correct the name, or take it out",
				name, noun, cmp.Or(diag.List(slices.Collect(maps.Keys(known))), "none")))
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

// DisabledBy returns the Override that keeps one of the fleet's Disabled placements off its cluster.
func (p *Placement) DisabledBy() *override.Override {
	chosen, _ := p.chooseEnabled() // Place has reported a conflict
	return chosen
}

func (p *Placement) chooseEnabled() (*override.Override, error) {
	return override.Choose(p.Overrides, "enabled", func(o *override.Override) string { return optionalText(o.Enabled) })
}

// Revision returns the revision that was asked for, or "" for an App that has been given none.
func (p *Placement) Revision() string {
	if p.App != nil && !slices.ContainsFunc(p.Overrides, func(o *override.Override) bool { return o.Revision != "" }) {
		return ""
	}
	return p.Upstream.Workspace
}
