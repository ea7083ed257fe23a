package helm

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/pipeline/external"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Values holds a chart's values, as Helm reads them from a file. A key whose value is nil removes the chart's default.
type Values = map[string]any

// Release is all that goes into a render besides the chart.
type Release struct {
	Name, Namespace string
	Values          Values
	// KubeVersion is empty for the version that Helm assumes.
	KubeVersion string
	// APIVersions is what the cluster serves beyond Kubernetes' own kinds.
	APIVersions         []string
	WithCRDs, WithTests bool
}

// defaultKubeVersion is that of the Kubernetes libraries which Helm is built with.
const defaultKubeVersion = "1.37.0"

// Render returns the objects of `helm template`. Equal releases share one result.
func (c *Chart) Render(d driver.Driver, r Release) (*Manifest, error) {
	type key struct {
		chart   *Chart
		release [sha256.Size]byte
	}
	return driver.Remember(d.Memory, key{c, sha256.Sum256(fmt.Appendf(nil, "%#v", r))}, func() func() (*Manifest, error) {
		manifest, err := c.renderChecked(d, r)
		return func() (*Manifest, error) { return manifest, err }
	})()
}

func (c *Chart) renderChecked(d driver.Driver, r Release) (*Manifest, error) {
	first := &chance{}
	manifest, err := c.renderOnce(d, r, first)
	if err := errors.Join(c.checkKeys(d, r, manifest), err); err != nil {
		return nil, err
	}
	if len(first.asked) == 0 {
		return manifest, nil
	}
	second, err := c.renderOnce(d, r, &chance{round: 1})
	if err != nil {
		return nil, err
	}
	where, err := manifest.difference(second)
	if where == "" {
		return manifest, err
	}
	return nil, fmt.Errorf("the chart %s calls %s, and two runs with the same input differ in %s, so every run would change the site; "+
		"give the chart a fixed value, or the name of a Secret that is made elsewhere", c.Path, diag.List(slices.Collect(maps.Keys(first.asked))), where)
}

// difference names the objects and fields in which two manifests differ, or returns "".
func (m *Manifest) difference(other *Manifest) (string, error) {
	before, errBefore := m.Objects()
	after, errAfter := other.Objects()
	return external.Difference(before, after), cmp.Or(errBefore, errAfter)
}

func (c *Chart) renderOnce(d driver.Driver, r Release, chance *chance) (*Manifest, error) {
	// A render that was ended may still be at work, so the run must end soon.
	type anyChart struct{}
	timeout := driver.FirstTimeoutOf(d.Memory, anyChart{})
	if err := timeout.Err(); err != nil {
		return nil, err
	}
	enabled := copyOf(c.loaded)
	values, err := c.renderValues(d.Memory, enabled, r)
	if err != nil {
		return nil, err
	}
	files, err := withinLimits(d, func(functions template.FuncMap) (map[string]string, error) {
		chance.addTo(functions)
		return engine.Engine{CustomTemplateFuncs: functions}.Render(enabled, values) //nolint:staticcheck // its context only serves lookup
	})
	if limit, ok := errors.AsType[*limitError](err); ok {
		return nil, timeout.Keep(fmt.Errorf("the chart %s was ended, since %w", c.Path, limit))
	}
	if err != nil {
		return nil, c.templateError(err)
	}
	return c.manifestOf(d.Memory, enabled, files, r)
}

// renderValues switches the subcharts on and off, and returns all that the templates see.
func (c *Chart) renderValues(memory *driver.Memory, enabled *chart.Chart, r Release) (common.Values, error) {
	if err := chartutil.ValidateReleaseName(r.Name); err != nil {
		return nil, fmt.Errorf("%q cannot name a release of the chart %s; give it a releaseName of at most 53 lower-case letters, digits and hyphens", r.Name, c.Path)
	}
	capabilities, err := capabilitiesOf(memory, r)
	if err != nil {
		return nil, err
	}
	if wanted := enabled.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, capabilities.KubeVersion.String()) {
		return nil, fmt.Errorf("the chart %s needs Kubernetes %s, and the site has %s; use another version of the chart, or correct the site setting %s",
			c.Path, wanted, capabilities.KubeVersion.Version, VersionKey)
	}
	var values common.Values
	if err = chartutil.ProcessDependencies(enabled, r.Values); err == nil {
		options := common.ReleaseOptions{Name: r.Name, Namespace: cmp.Or(r.Namespace, "default"), Revision: 1, IsInstall: true}
		values, err = util.ToRenderValuesWithSchemaValidation(enabled, r.Values, options, capabilities, true)
	}
	if err != nil {
		// Helm's own message would show the value.
		return nil, fmt.Errorf("the chart %s cannot take its values; give each key that is named after a subchart a map", c.Path)
	}
	merged, _ := values["Values"].(common.Values)
	return values, c.checkSchemas(memory, enabled, merged, nil)
}

func capabilitiesOf(memory *driver.Memory, r Release) (*common.Capabilities, error) {
	text := cmp.Or(r.KubeVersion, defaultKubeVersion)
	if strings.Count(text, ".") == 1 { // a cluster's version has three numbers, and charts count on that
		text += ".0"
	}
	version, err := common.ParseKubeVersion(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a Kubernetes version; write the site setting %s as 1.31 or v1.31.4", r.KubeVersion, VersionKey)
	}
	type key struct{ minor int }
	minor, _ := strconv.Atoi(version.Minor) // Helm has printed it from a number
	served := driver.Remember(memory, key{minor}, func() []string { return kubeapi.Served(minor) })
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *version, slices.Concat(served, r.APIVersions)
	return capabilities, nil
}

// templatePlace matches a template's name and line in Helm's errors.
var templatePlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s("]+/templates/[^\s:]+):(\d+)(?::\d+)?\)?:?\s*`)
})

// templateError names the file and the line of the innermost template, and of the outermost if that is another.
func (c *Chart) templateError(err error) error {
	const longest = 500
	text := err.Error()
	places := templatePlace().FindAllStringSubmatchIndex(text, -1)
	if places == nil {
		return fmt.Errorf("the chart %s fails: %.*s; correct its values or its templates", c.Path, longest, text)
	}
	name := func(at []int) string { return c.fileOf(text[at[2]:at[3]]) + ":" + text[at[4]:at[5]] }
	outer, inner := places[0], places[len(places)-1]
	where := name(inner)
	if where != name(outer) {
		where += ", called from " + name(outer)
	}
	cause := strings.Join(strings.Fields(text[inner[1]:]), " ")
	return fmt.Errorf("the chart fails at %s: %.*s; correct its values or the template", where, longest, cause)
}

// fileOf returns the path of a template that Helm has named after its chart.
func (c *Chart) fileOf(template string) string {
	_, within, _ := strings.Cut(template, "/")
	return path.Join(c.Path, within)
}

// releaseName returns the name that a nameTemplate gives.
func releaseName(d driver.Driver, nameTemplate krm.Field) (string, error) {
	var asked chance
	files, err := withinLimits(d, func(functions template.FuncMap) (map[string]string, error) {
		asked.addTo(functions)
		only := &chart.Chart{Metadata: &chart.Metadata{Name: "name"}, Templates: []*common.File{{Name: "text", Data: []byte(nameTemplate.Text())}}}
		return engine.Engine{CustomTemplateFuncs: functions}.Render(only, nil) //nolint:staticcheck // its context only serves lookup
	})
	if err != nil || len(asked.asked) > 0 {
		return "", nameTemplate.Errorf("gives no name that stays the same from run to run; use releaseName")
	}
	return files["name/text"], nil
}
