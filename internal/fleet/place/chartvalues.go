package place

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
)

// chartFile is a file under values/, as it was read.
type chartFile struct {
	layer *override.ChartLayer
	err   error
}

// openChartFile reads a file of chart values once. It returns nil if there is none.
func (f *Fleet) openChartFile(file string) (*override.ChartLayer, error) {
	if f.disk == nil {
		return nil, fmt.Errorf("%s does not come through a pipe; run `specialize fleet DIR`", file)
	}
	if _, exists := slices.BinarySearch(f.disk.Sources(layout.Values), file); !exists {
		return nil, nil
	}
	read, known := f.chartFiles[file]
	if !known {
		var data []byte
		if data, read.err = f.disk.ReadSource(layout.Values, file); read.err == nil {
			read.layer, read.err = override.ReadChartFile(file, data)
		}
		f.chartFiles[file] = read
	}
	return read.layer, read.err
}

// chartLayersOf returns the layers of a placement's chart values. An Override for every package passes over those that
// have no chart.
func (f *Fleet) chartLayersOf(p *Placement) ([]*override.ChartLayer, error) {
	if !slices.ContainsFunc(p.Overrides, func(o *override.Override) bool { return o.HasChartValues() || o.IncludeCRDs != nil }) && (p.App == nil || p.App.ReleaseName == "") {
		return nil, nil
	}
	layers, err := p.Values.ChartLayers(f.openChartFile)
	if p.HasChart() || p.Blueprint == nil || f.disk == nil {
		return layers, err
	}
	errs := []error{err}
	for _, o := range p.Overrides {
		isForChart := o.HasChartValues() || o.IncludeCRDs != nil || p.App != nil && o == p.App.Override && p.App.ReleaseName != ""
		if isForChart && o.Packages != nil {
			errs = append(errs, o.From.Errorf("spec", "has settings for a Helm chart, and the package %s has none, so they change nothing; "+
				"name the chart in the App's blueprint, or use values and patches", p.Package))
		}
	}
	return nil, errors.Join(errs...)
}

// checkChartFiles refuses a file under values/ that nothing names, since its name is probably mistyped.
func (f *Fleet) checkChartFiles(c *function.Context) {
	if f.disk == nil {
		return
	}
	for _, o := range f.Overrides {
		for _, file := range o.LiteralFiles() { // of a ring that no cluster has joined yet, too
			_, err := f.openChartFile(file)
			c.Fail(err)
		}
	}
	if c.Failed() {
		return
	}
	for _, file := range f.disk.Sources(layout.Values) {
		if _, named := f.chartFiles[file]; !named && !IsRemark(file) {
			c.Fail(fmt.Errorf("%s is in the helmValuesFiles of no App and no Override, for any cluster, so it changes nothing; "+
				"correct its name, list it there, or move it out of %s/, which holds only chart values", file, layout.Values))
		}
	}
}

// IsRemark reports whether a file is one that people or their tools keep beside their inputs, such as a README or .gitkeep.
func IsRemark(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "readme") ||
		slices.Contains([]string{".md", ".txt", ".rst"}, path.Ext(name)) || slices.Contains([]string{"owners", "codeowners", "thumbs.db", "desktop.ini"}, name)
}
