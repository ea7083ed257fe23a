package helm

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// locate returns the folder or the archive of a release's chart. A run never fetches one.
func (r release) locate(files source.Package) (string, error) {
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
	if !r.home.Exists() && describe(files, ".").Get("name").Text() == name {
		return ".", nil
	}
	return "", r.chart.Errorf("is %q, and the package has no chart in %s; nothing is fetched, so put it there with `helm pull --untar`",
		name, path.Join(homes[0], name))
}

// describe returns a chart's Chart.yaml, which is empty if that cannot be read. Helm itself then says why.
func describe(files source.Package, chart string) *krm.Object {
	data, _ := files.Read(path.Join(chart, "Chart.yaml"))
	description, err := krm.ParseData(data)
	if err != nil {
		return krm.NewFrom(krm.Map())
	}
	return description
}

// checkVersion catches a version that was raised in the config while the chart stayed as it was.
func (r release) checkVersion(files source.Package, chart string) error {
	want, have := r.version.Text(), describe(files, chart).Get("version").Text()
	isRange := strings.ContainsAny(want, "^~<>=*xX| ")
	if want == "" || have == "" || isRange || strings.TrimPrefix(want, "v") == strings.TrimPrefix(have, "v") {
		return nil
	}
	return r.version.Errorf("is %s, but %s is version %s, and is used as it is; pull the chart again, or correct the version", want, chart, have)
}

// read returns the files at a path, which is a folder or one file. All the sites of a run share them.
func read(memory *driver.Memory, files source.Package, at string) ([]krm.File, error) {
	type key struct{ dir, at string }
	type content struct {
		files []krm.File
		err   error
	}
	c := driver.Remember(memory, key{files.Dir, at}, func() (c content) {
		names := files.Files(at)
		if len(names) == 0 {
			names = []string{at}
		}
		for _, name := range names {
			data, err := files.Read(name)
			if err != nil {
				return content{err: err}
			}
			c.files = append(c.files, krm.File{Path: name, Data: data})
		}
		return c
	})
	return slices.Clip(c.files), c.err
}
