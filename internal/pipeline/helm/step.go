// Package helm is the catalog's render-helm-chart step, for charts that lie in the package. Helm itself is a
// program that the driver runs, because its libraries would slow every start.
package helm

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/pipeline/external"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Image is the last part of the name of the catalog's image.
const Image = "render-helm-chart"

// Step is one run of the step.
type Step struct {
	external.Step
	Driver  driver.Driver
	Files   source.Package
	Package *krm.Package
	// IsMovedLater is true if something else gives the package's objects their namespace.
	IsMovedLater bool
}

// Run renders each chart, and puts its objects into the package.
func (s Step) Run(config *krm.Object) (results krm.Results) {
	releases, err := readConfig(config)
	if err == nil && s.Files.Disk == nil {
		err = errors.New("a chart's files do not come through a pipe; run on the folder")
	}
	if err != nil {
		results.Add(krm.Error, err)
		return results
	}
	rendered := make([][]*krm.Object, len(releases))
	for i, r := range releases {
		rendered[i], err = s.render(r, &results)
		results.Add(krm.Error, err)
	}
	if results.Failed() {
		return results
	}
	for _, r := range releases {
		removeEarlier(s.Package, r)
	}
	for i, r := range releases {
		results.Add(krm.Warning, add(s.Package, r, rendered[i]))
		if !s.IsMovedLater {
			results.Add(krm.Warning, checkNamespaces(r, rendered[i]))
		}
	}
	return results
}

func (s Step) render(r release, results *krm.Results) ([]*krm.Object, error) {
	chart, err := r.locate(s.Files)
	if err != nil {
		return nil, err
	}
	results.Add(krm.Warning, r.checkVersion(s.Files, chart))
	files, err := read(s.Driver.Memory, s.Files, chart)
	if err != nil {
		return nil, err
	}
	var valuesFiles []string
	for _, field := range r.valuesFiles {
		if !s.Files.Has(field.Text()) {
			return nil, field.Errorf("is %q, which is no file of the package; put the file there, and give a relative path", field.Text())
		}
		file, err := read(s.Driver.Memory, s.Files, path.Clean(field.Text()))
		if err != nil {
			return nil, err
		}
		files, valuesFiles = append(files, file...), append(valuesFiles, file[0].Path)
	}
	if own := path.Join(chart, "values.yaml"); valuesFiles == nil && r.merge.Text() == "merge" && s.Files.Has(own) {
		valuesFiles = []string{own}
	}
	r.kubeVersion = cmp.Or(siteVersion(s.Package), r.kubeVersion)
	args, values := r.arguments(chart, valuesFiles), r.values.JSON()

	step := external.Step{Dir: s.Dir, Name: s.Name + " " + r.chart.Path()}
	program := external.Program{
		Step: step, Memory: s.Driver.Memory, Input: fmt.Appendf(nil, "%q %s", args, values),
		Start:   func() (driver.Output, error) { return s.Driver.Programs.Helm(args, files, values) },
		Objects: func(output []byte) ([]*krm.Object, error) { return krm.Parse("the output of "+chart, output) },
	}
	out, err := program.Run()
	if err != nil {
		return nil, fmt.Errorf("helm template %s: %w", chart, err)
	}
	objects, err := program.Objects(out.Stdout)
	if err != nil {
		return nil, err
	}
	// Whether a chart makes up a password depends on its values, so each site that gets a Secret is checked.
	if slices.ContainsFunc(objects, func(o *krm.Object) bool { return o.Type().Kind == "Secret" }) {
		return objects, program.Check()
	}
	return objects, program.CheckOnce()
}

// arguments returns Helm's command line. The inline values come on standard input, and later values win.
func (r release) arguments(chart string, valuesFiles []string) []string {
	args := []string{"template", "--namespace=" + cmp.Or(r.namespace, "default")}
	option := func(flag, value string) {
		if value != "" {
			args = append(args, flag+"="+value)
		}
	}
	option("--name-template", r.nameTemplate)
	option("--description", r.description)
	option("--kube-version", r.kubeVersion)
	for _, version := range r.apiVersions {
		option("--api-versions", version)
	}
	if r.withCRDs {
		args = append(args, "--include-crds")
	}
	if !r.withTests {
		args = append(args, "--skip-tests")
	}

	var values, inline []string
	for _, file := range valuesFiles {
		values = append(values, "--values=./"+file)
	}
	if r.values.Exists() {
		inline = []string{"--values=-"}
	}
	switch r.merge.Text() {
	case "merge":
		args = slices.Concat(args, inline, values)
	case "replace":
		args = slices.Concat(args, inline)
	default:
		args = slices.Concat(args, values, inline)
	}
	args = append(args, "--")
	if r.name != "" {
		args = append(args, r.name)
	}
	return append(args, "./"+chart)
}

// siteVersion returns the site setting that tells kube-version the cluster's Kubernetes version, or "".
func siteVersion(pkg *krm.Package) string {
	const key = "kube-version.target"
	version := ""
	for ; pkg != nil && version == ""; pkg = pkg.Parent {
		if context := pkg.Context(); context != nil {
			version = context.Get("data", key).Text()
		}
		if clusters := nephio.WorkloadCluster.In(pkg); version == "" && len(clusters) == 1 {
			version = function.SiteSettings(clusters[0])[key].Text()
		}
	}
	return strings.TrimSpace(version)
}
