package place

import (
	"cmp"
	"errors"
	"net/netip"
	"path"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Content is what a placement's package gets besides its blueprint, its context and its patches. It holds only plain
// values, so that placements with equal content can be told by a digest.
type Content struct {
	// Namespace is for the objects that name none.
	Namespace string
	// Helm is what the chart gets, whether it is the blueprint or a step renders it.
	Helm helm.Site
	// Objects holds the App's objects as JSON.
	Objects []string
	// NADs names the App's interfaces whose NetworkAttachmentDefinition we write.
	NADs []string
	// Peers holds <cluster>/<package> for each peer of the App.
	Peers []string
	// Files holds the paths of the files that are deployed as they are.
	Files []string
}

// HasChart reports whether the blueprint is a chart, or has a step that renders one.
func (p *Placement) HasChart() bool { return p.Chart != "" || p.hasChartStep }

// WaitsForGrants reports whether the placement needs a call of Grant once the plans are settled.
func (p *Placement) WaitsForGrants() bool {
	return p.App != nil || len(p.ChartLayers) > 0 || p.Values.IsPending()
}

// beginContent fills in the part of the content that does not depend on the plans.
func (p *Placement) beginContent() error {
	if p.App != nil {
		p.Content.Namespace, p.Content.Helm.Release = p.App.Namespace, p.App.ReleaseName
	}
	if p.Chart != "" {
		p.Content.Namespace = cmp.Or(p.Content.Namespace, strings.ReplaceAll(p.Package, ".", "-"))
		p.Content.Helm.Release = cmp.Or(p.Content.Helm.Release, p.Package)
	}
	p.Content.Helm.Namespace = p.Content.Namespace
	chosen, err := override.Choose(p.Overrides, "includeCRDs", func(o *override.Override) string { return optionalText(o.IncludeCRDs) })
	if chosen != nil {
		p.Content.Helm.SetsCRDs, p.Content.Helm.WithCRDs = true, *chosen.IncludeCRDs
	}
	return err
}

func optionalText(truth *bool) string {
	if truth == nil {
		return ""
	}
	return strconv.FormatBool(*truth)
}

// Grant replaces the references that have waited for the plans. granted holds the package's interfaces, pools and peers.
func (p *Placement) Grant(granted map[string]map[string]any) error {
	p.Values.Grant(granted)
	errs := []error{p.applyValues()}
	values, err := p.Values.MergeChartValues(p.ChartLayers)
	p.Content.Helm.Values = values
	errs = append(errs, err)
	if p.App == nil {
		return errors.Join(errs...)
	}
	for _, field := range p.App.Objects {
		object, err := p.Values.Resolve(p.App.Override, field)
		p.Content.Objects = append(p.Content.Objects, string(krm.NewFrom(object).Root().JSON()))
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, i := range p.App.Interfaces {
		if p.Values.HasRead(reference.Interfaces, i.Name, "nad") {
			p.Content.NADs = append(p.Content.NADs, i.Name)
		}
		errs = append(errs, p.checkIsRead(reference.Interfaces, i.Name, "ip"))
	}
	for _, pool := range p.App.Pools {
		errs = append(errs, p.checkIsRead(reference.Pools, pool.Name, "prefix"))
	}
	return errors.Join(errs...)
}

func (p *Placement) checkIsRead(section, name, field string) error {
	if p.Values.HasRead(section, name) {
		return nil
	}
	return p.From.Errorf("spec."+section+"."+name, "is never used, so the package would not get what the plan gives it; "+
		"put a reference such as ${%s.%s.%s} into its helmValues, objects or patches, or take it out", section, name, field)
}

// LoadChart returns the chart that is the placement's blueprint.
func (p *Placement) LoadChart(d driver.Driver) (*helm.Chart, error) {
	return helm.Load(d.Memory, source.Package{Disk: d.Folder, Dir: path.Dir(p.Chart)}, path.Base(p.Chart))
}

// Release returns the release of the chart that is the placement's blueprint.
func (p *Placement) Release() helm.Release {
	return p.Content.Helm.Apply(helm.Release{WithCRDs: true}, p.Values.Setting)
}

// Unplanned returns the prefixes in which the package may have addresses of its own choice.
func (p *Placement) Unplanned() []netip.Prefix {
	var prefixes []netip.Prefix
	for _, o := range p.Overrides {
		prefixes = append(prefixes, o.Unplanned...)
	}
	return prefixes
}
