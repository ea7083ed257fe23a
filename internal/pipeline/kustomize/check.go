package kustomize

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/krm"
)

// remote matches all that kustomize would fetch with HTTP or git.
var remote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(git::|[a-z+]+://|[a-z][a-z0-9-]*@.*[:/]|github\.com[:/])`)
})

// prepare checks a kustomization, and lists the generated files in the one at the top.
func (d *memoryDisk) prepare(file string, data []byte) ([]byte, error) {
	var k types.Kustomization
	if err := k.Unmarshal(krm.Text(data)); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if err := d.check(path.Dir(file), k); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if file == d.main {
		for _, generated := range d.generated() {
			if !slices.ContainsFunc(k.Resources, func(listed string) bool { return path.Clean(listed) == generated }) {
				k.Resources = append(k.Resources, generated)
			}
		}
	}
	return json.Marshal(k)
}

// check refuses what would make a build depend on more than the package.
func (d *memoryDisk) check(dir string, k types.Kustomization) error {
	switch {
	case len(k.HelmCharts)+len(k.HelmChartInflationGenerator) > 0:
		return errors.New("helmCharts is not run; render the chart with a render-helm-chart step in the Kptfile")
	case len(k.OpenAPI) > 0:
		return errors.New("openapi is not read, since it would apply to every other package of the run; use JSON patches for the lists of custom kinds")
	}
	//nolint:staticcheck // kustomize still reads the deprecated fields
	paths := slices.Concat(k.Resources, k.Bases, k.Components, k.Crds, k.Configurations)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // likewise
		paths = append(paths, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // likewise
		paths = append(paths, string(patch))
	}
	for _, replacement := range k.Replacements {
		paths = append(paths, replacement.Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		paths = append(paths, inputsOf(generator.GeneratorArgs)...)
	}
	for _, generator := range k.SecretGenerator {
		paths = append(paths, inputsOf(generator.GeneratorArgs)...)
	}
	for _, plugin := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		named, err := d.pathsOfPlugin(dir, plugin)
		if err != nil {
			return err
		}
		paths = append(paths, named...)
	}
	for _, name := range paths {
		switch {
		case remote().MatchString(name):
			return fmt.Errorf("%s is remote, and a run fetches nothing; copy it into the package, as `kustomize localize` does", name)
		case strings.Contains(name, "\n"): // a patch that stands there itself
		case path.IsAbs(name) || !source.IsWithin(path.Join(dir, name)):
			return fmt.Errorf("%s lies outside the package; copy it in, and give a relative path", name)
		}
	}
	return nil
}

func inputsOf(generator types.GeneratorArgs) []string {
	paths := append(slices.Clone(generator.EnvSources), generator.EnvSource)
	for _, entry := range generator.FileSources {
		paths = append(paths, withoutKey(entry))
	}
	return paths
}

// withoutKey returns the file in a generator's entry, which may have the form key=file.
func withoutKey(entry string) string {
	if _, file, hasKey := strings.Cut(entry, "="); hasKey {
		return file
	}
	return entry
}

// pathsOfPlugin returns the paths that an entry of generators, transformers or validators leads to. The entry is the
// plugin's config, or the name of a file that holds it.
func (d *memoryDisk) pathsOfPlugin(dir, entry string) ([]string, error) {
	paths, file := []string{entry}, path.Join(dir, entry)
	if d.IsDir(path.Join(top, file)) {
		return nil, fmt.Errorf("%s is a folder of plugin configs; list its files instead", entry)
	}
	config := []byte(entry)
	if d.Exists(path.Join(top, file)) {
		var err error
		config, err = d.content(file)
		if err != nil {
			return nil, err
		}
	} else if !strings.Contains(entry, "kind") || remote().MatchString(entry) {
		return paths, nil
	}
	objects, err := krm.Parse(file, config)
	for _, o := range objects {
		paths = urlsIn(paths, o.Root(), false)
	}
	return paths, err
}

// urlsIn adds the remote paths in the fields by which kustomize's plugins name files.
func urlsIn(found []string, f krm.Field, namesFiles bool) []string {
	switch {
	case f.IsMap():
		for key, value := range f.Entries() {
			found = urlsIn(found, value, slices.Contains([]string{"path", "paths", "files", "env", "envs", "targetfilepath"}, strings.ToLower(key)))
		}
	case f.IsList():
		for _, item := range f.Items() {
			found = urlsIn(found, item, namesFiles)
		}
	case namesFiles:
		for _, name := range []string{f.Text(), withoutKey(f.Text())} {
			if remote().MatchString(name) {
				found = append(found, name)
			}
		}
	}
	return found
}
