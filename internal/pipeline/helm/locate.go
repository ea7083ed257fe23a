package helm

import (
	"path"
	"strings"

	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/krm"
)

// locate returns the folder or the archive of a release's chart. A run never fetches one.
func (r configured) locate(files source.Package) (string, error) {
	name, homes := r.chart.Text(), []string{"charts", "tmp/charts", "."}
	if r.home.Exists() {
		homes = []string{r.home.Text()}
		if !source.IsWithin(homes[0]) {
			return "", r.home.Errorf("is %q, which lies outside the package; put the chart into the package, and give a relative path", homes[0])
		}
	}
	for _, home := range homes {
		folder := path.Join(home, name)
		if files.Has(path.Join(folder, "Chart.yaml")) {
			return folder, nil
		}
		for _, archive := range []string{folder + "-" + r.version.Text() + ".tgz", folder + ".tgz"} {
			if files.Has(archive) {
				return archive, nil
			}
		}
	}
	if !r.home.Exists() && Describe(files, ".").Get("name").Text() == name {
		return ".", nil
	}
	return "", r.chart.Errorf("is %q, and the package has no chart in %s; nothing is fetched, so put it there with `helm pull --untar`",
		name, path.Join(homes[0], name))
}

// Describe returns the Chart.yaml of a chart's folder. It is empty if it cannot be read, and Load then says why.
func Describe(files source.Package, chart string) *krm.Object {
	data, _ := files.Read(path.Join(chart, "Chart.yaml"))
	description, err := krm.ParseData(data)
	if err != nil {
		return krm.NewFrom(krm.Map())
	}
	return description
}

// checkVersion catches a version that was raised in the config while the chart stayed as it was.
func (r configured) checkVersion(files source.Package, chart string) error {
	want, have := r.version.Text(), Describe(files, chart).Get("version").Text()
	isRange := strings.ContainsAny(want, "^~<>=*xX| ")
	if want == "" || have == "" || isRange || strings.TrimPrefix(want, "v") == strings.TrimPrefix(have, "v") {
		return nil
	}
	return r.version.Errorf("is %s, but %s is version %s; pull the chart again, or correct the version", want, chart, have)
}
