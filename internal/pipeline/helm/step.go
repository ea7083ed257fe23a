package helm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"dario.cat/mergo"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Image is the last part of the name of the catalog's image.
const Image = "render-helm-chart"

// The site settings that a chart sees as its .Capabilities.
const (
	VersionKey     = "kube-version.target"
	APIVersionsKey = "helm.apiVersions"
)

// Site is what a fleet gives the chart of one package on one cluster.
type Site struct {
	// Values lie over those of the step's config. They are nil if the fleet has none for the package.
	Values Values
	// Release and Namespace, unless they are empty, take the place of the config's.
	Release, Namespace string
	// WithCRDs says whether the chart's folder crds/ is deployed. It counts only if SetsCRDs is true.
	SetsCRDs, WithCRDs bool
	// APIVersions is what the packages that come before this one define.
	APIVersions []string
	// Definitions holds the site's custom kinds that have no namespace.
	Definitions []kubeapi.Definition
}

// ErrManyReleases says that a fleet has chart values for a package that has several charts.
var ErrManyReleases = errors.New("the package has several Helm releases, so helmValues and releaseName cannot tell which one they are for; " +
	"give each chart a blueprint of its own, or patch the RenderHelmChart")

// IsForOneRelease reports whether the site has something that makes sense for only one release.
func (s Site) IsForOneRelease() bool { return s.Values != nil || s.Release != "" }

// Apply returns a release with what the fleet says about it. setting returns a site setting.
func (s Site) Apply(r Release, setting func(key string) string) Release {
	given := strings.FieldsFunc(setting(APIVersionsKey), func(r rune) bool { return r == ',' || r == ' ' })
	r.Name, r.Namespace = cmp.Or(s.Release, r.Name), cmp.Or(s.Namespace, r.Namespace)
	r.Values = loader.MergeMaps(r.Values, s.Values)
	r.KubeVersion = cmp.Or(strings.TrimSpace(setting(VersionKey)), r.KubeVersion)
	r.APIVersions = slices.Concat(r.APIVersions, s.APIVersions, given)
	if s.SetsCRDs {
		r.WithCRDs = s.WithCRDs
	}
	return r
}

// ReadValues reads a file of values as `helm --values` does.
func ReadValues(data []byte) (Values, error) {
	return loader.LoadValues(bytes.NewReader(krm.Text(data)))
}

// Step is one run of the step render-helm-chart.
type Step struct {
	Driver  driver.Driver
	Files   source.Package
	Package *krm.Package
	Site    Site
}

// Installed is a release that a step has put into its package.
type Installed struct {
	Namespace string
	Objects   []*krm.Object
}

// Run renders each chart, and puts its objects into the package.
func (s Step) Run(config *krm.Object) (installed []Installed, results krm.Results) {
	releases, err := readConfig(config)
	if err == nil && s.Files.Disk == nil {
		err = errors.New("a chart's files do not come through a pipe; run on the folder")
	}
	if err != nil {
		results.Add(krm.Error, err)
		return nil, results
	}
	installed = make([]Installed, len(releases))
	if len(releases) > 1 && s.Site.IsForOneRelease() {
		results.Add(krm.Error, ErrManyReleases)
		return nil, results
	}
	for i, r := range releases {
		results.Add(krm.Error, s.checkNoReferences(r.values))
		installed[i], err = s.render(r, &results)
		results.Add(krm.Error, err)
	}
	if results.Failed() {
		return nil, results
	}
	for _, r := range releases {
		removeEarlier(s.Package, s.nameOf(r))
	}
	for i, r := range releases {
		results.Add(krm.Warning, Add(s.Package, s.nameOf(r), installed[i].Objects))
	}
	return installed, results
}

func (s Step) nameOf(r configured) string { return cmp.Or(s.Site.Release, r.name, r.chart.Text()) }

func (s Step) render(r configured, results *krm.Results) (Installed, error) {
	chart, release, err := s.open(r, results)
	if err != nil {
		return Installed{}, err
	}
	manifest, err := chart.Render(s.Driver, release)
	if err != nil {
		return Installed{}, err
	}
	objects, err := manifest.Place(release.Namespace, slices.Concat(s.Site.Definitions, kubeapi.Definitions(s.Package.Items())))
	return Installed{cmp.Or(release.Namespace, "default"), objects}, err
}

// Definitions returns the kinds that the step's charts define. What is wrong with them is left for Run to report.
func (s Step) Definitions(config *krm.Object) (definitions []kubeapi.Definition) {
	releases, _ := readConfig(config)
	for _, r := range releases {
		if chart, release, err := s.open(r, &krm.Results{}); err == nil {
			definitions = append(definitions, chart.Definitions(s.Driver, release)...)
		}
	}
	return definitions
}

// open returns the chart and the release that a config names.
func (s Step) open(r configured, results *krm.Results) (chart *Chart, release Release, err error) {
	at, err := r.locate(s.Files)
	if err != nil {
		return nil, release, err
	}
	results.Add(krm.Error, r.checkVersion(s.Files, at))
	if chart, err = Load(s.Driver.Memory, s.Files, at); err != nil {
		return nil, release, err
	}
	release = Release{
		Name: cmp.Or(r.name, "release-name"), Namespace: r.namespace, KubeVersion: r.kubeVersion, APIVersions: r.apiVersions,
		WithCRDs: r.withCRDs, WithTests: r.withTests,
	}
	if r.name == "" && r.nameTemplate.Text() != "" {
		if release.Name, err = releaseName(s.Driver, r.nameTemplate); err != nil {
			return nil, release, err
		}
	}
	release.Values, err = s.valuesOf(r, chart)
	return chart, s.Site.Apply(release, s.setting), err
}

func (s Step) setting(key string) string {
	name, key, _ := strings.Cut(key, ".")
	return function.SiteSettingsOf(s.Package, name)[key].Text()
}

// checkNoReferences refuses inline values that name one of the package's Interfaces, since they would be deployed as they are.
func (s Step) checkNoReferences(inline krm.Field) error {
	if !inline.Exists() {
		return nil
	}
	text := string(inline.JSON())
	for _, o := range nephio.Interface.In(s.Package) {
		for _, start := range []string{"${" + o.Name() + ".", "${interfaces." + o.Name() + "."} {
			if _, rest, found := strings.Cut(text, start); found {
				field, _, _ := strings.Cut(rest, "}")
				return inline.Errorf("has %s%s}, and references in a blueprint are not replaced; "+
					"give the value in the helmValues of an App or an Override, as in ${interfaces.%s.address}", start, field, o.Name())
			}
		}
	}
	return nil
}

// valuesOf joins a config's files and its inline values, as its valuesMerge says.
func (s Step) valuesOf(r configured, chart *Chart) (Values, error) {
	var inline Values
	if r.values.Exists() {
		_ = json.Unmarshal(r.values.JSON(), &inline) // it is a map
	}
	var files []Values
	for _, field := range r.valuesFiles {
		data, err := s.Files.Read(path.Clean(field.Text()))
		if err != nil {
			return nil, field.Errorf("is %q, which is no file of the package; put the file there, and give a relative path", field.Text())
		}
		values, err := ReadValues(data)
		if err != nil {
			return nil, field.Errorf("is %s, which cannot be read: %v; correct it", field.Text(), err)
		}
		files = append(files, values)
	}
	switch r.merge.Text() {
	case "replace":
		return inline, nil
	case "merge":
		return fillEmpty(files, inline, chart)
	}
	var merged Values
	for _, values := range append(files, inline) {
		merged = loader.MergeMaps(merged, values)
	}
	return merged, nil
}

// fillEmpty is the catalog's valuesMerge: merge. A file's value wins over an inline one unless it is empty, as false, 0
// and "" are. Without files, the chart's values.yaml counts as one.
func fillEmpty(files []Values, inline Values, chart *Chart) (Values, error) {
	if files == nil {
		defaults, err := ReadValues(valuesFileOf(chart.loaded))
		if err != nil {
			return nil, err
		}
		files = []Values{defaults}
	}
	for _, values := range files {
		if err := mergo.Merge(&values, inline); err != nil {
			return nil, err
		}
		inline = values
	}
	return inline, nil
}
