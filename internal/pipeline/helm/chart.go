// Package helm renders Helm charts with Helm's own loader and engine, for Apps and for the step render-helm-chart. It
// reads no cluster, fetches nothing, and refuses a chart whose objects depend on the clock or on chance.
package helm

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Chart is a loaded chart with its subcharts. Many goroutines may use it.
type Chart struct {
	// Path is the chart's folder or archive, from the top of the run's folder.
	Path string

	loaded *chart.Chart
	// mayDefine is true if some file mentions a CustomResourceDefinition.
	mayDefine bool
	keys      func() *knownKeys
}

// Load reads the chart in a folder or an archive of a package, once for a run.
func Load(memory *driver.Memory, files source.Package, at string) (*Chart, error) {
	type key struct{ path string }
	c := &Chart{Path: path.Join(files.Dir, at)}
	return driver.Remember(memory, key{c.Path}, func() func() (*Chart, error) {
		return sync.OnceValues(func() (*Chart, error) { return c, c.load(readFiles(files, at)) })
	})()
}

// Identify returns the name and the version of a chart that is not in a fleet yet, or why it cannot be used. Messages call it by path.
func Identify(path string, files []krm.File, isArchive bool) (name, version string, err error) {
	c := &Chart{Path: path}
	if isArchive {
		err = c.load(readArchive(files[0].Data))
	} else {
		content := map[string][]byte{}
		for _, file := range files {
			content[file.Path] = file.Data
		}
		err = c.load(readFolder(slices.Sorted(maps.Keys(content)), func(name string) ([]byte, error) { return content[name], nil }))
	}
	if err != nil {
		return "", "", err
	}
	return c.loaded.Name(), c.loaded.Metadata.Version, nil
}

// load takes what has come of reading the chart's files.
func (c *Chart) load(content []*archive.BufferedFile, err error) error {
	if err != nil {
		return fmt.Errorf("the chart %s cannot be read: %w", c.Path, err)
	}
	for _, file := range content {
		c.mayDefine = c.mayDefine || bytes.Contains(file.Data, []byte(definitionKind))
	}
	c.loaded, err = loader.LoadFiles(content)
	if err != nil {
		return fmt.Errorf("the chart %s cannot be loaded: %w; correct it until `helm lint` passes", c.Path, err)
	}
	if c.loaded.Metadata.Type == "library" {
		return fmt.Errorf("the chart %s is a library, which has no objects of its own; name a chart that uses it", c.Path)
	}
	prepare(c.loaded)
	c.keys = sync.OnceValue(func() *knownKeys { return keysOf(c.loaded) })
	return c.checkDependencies()
}

// Definitions returns the kinds that a release adds to its cluster. What is wrong with it is left for Render to report.
func (c *Chart) Definitions(d driver.Driver, r Release) []kubeapi.Definition {
	if !c.mayDefine {
		return nil
	}
	manifest, err := c.Render(d, r)
	if err != nil {
		return nil
	}
	return manifest.Definitions()
}

// prepare makes the templates stoppable, and sorts the subcharts, which Helm loads in the order of a Go map.
func prepare(c *chart.Chart) {
	for _, file := range c.Templates {
		file.Data = withStops(file.Data)
	}
	slices.SortFunc(c.Dependencies(), func(a, b *chart.Chart) int {
		return slices.Compare([]string{a.Name(), a.Metadata.Version}, []string{b.Name(), b.Metadata.Version})
	})
	for _, sub := range c.Dependencies() {
		prepare(sub)
	}
}

func (c *Chart) checkDependencies() error {
	var missing []string
	for _, wanted := range c.loaded.Metadata.Dependencies {
		if !slices.ContainsFunc(c.loaded.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("the chart %s depends on %s, which its folder charts/ lacks; nothing is fetched, so run `helm dependency build %[1]s`, and commit the result",
		c.Path, diag.List(missing))
}

// readFiles returns a chart's files, with those of its archived subcharts unpacked.
func readFiles(files source.Package, at string) ([]*archive.BufferedFile, error) {
	if files.Has(at) {
		data, err := files.Read(at)
		if err != nil {
			return nil, err
		}
		return readArchive(data)
	}
	names := files.Files(at)
	for i, file := range names {
		names[i] = strings.TrimPrefix(file, path.Clean(at)+"/")
	}
	return readFolder(names, func(name string) ([]byte, error) { return files.Read(path.Join(at, name)) })
}

func readArchive(data []byte) ([]*archive.BufferedFile, error) {
	u := unpacker{left: maxChart}
	err := u.unpack("", data)
	return u.files, err
}

func readFolder(names []string, read func(name string) ([]byte, error)) ([]*archive.BufferedFile, error) {
	patterns, _ := read(ignore.HelmIgnore) // a chart can do without one
	rules, err := ignore.Parse(bytes.NewReader(patterns))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	u := unpacker{left: maxChart}
	for _, name := range names {
		if isIgnored(rules, name, false) {
			continue
		}
		data, err := read(name)
		if err == nil {
			err = u.add(name, bytes.TrimPrefix(data, []byte("\uFEFF"))) // Helm takes off a byte order mark, and nothing else
		}
		if err != nil {
			return nil, err
		}
	}
	return u.files, nil
}

// isIgnored reports whether .helmignore lists a path, or a folder above it.
func isIgnored(rules *ignore.Rules, name string, isDir bool) bool {
	return name != "." && (isIgnored(rules, path.Dir(name), true) || rules.Ignore(name, fileKind{isDir: isDir}))
}

// fileKind tells Helm's rules the one thing that they ask about a file.
type fileKind struct {
	fs.FileInfo
	isDir bool
}

func (k fileKind) IsDir() bool { return k.isDir }

// copyOf returns a chart whose subcharts Helm may switch off and rename. It shares the files and the values.
func copyOf(c *chart.Chart) *chart.Chart {
	copied, metadata := *c, *c.Metadata
	copied.Metadata = &metadata
	metadata.Dependencies = nil
	for _, wanted := range c.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*wanted))
	}
	copied.SetDependencies()
	for _, sub := range c.Dependencies() {
		copied.AddDependency(copyOf(sub))
	}
	return &copied
}

// valuesFileOf returns the text of a chart's values.yaml.
func valuesFileOf(c *chart.Chart) []byte {
	for _, file := range c.Raw {
		if file.Name == "values.yaml" {
			return file.Data
		}
	}
	return nil
}
