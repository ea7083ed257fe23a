// Package krmtest runs functions in tests, on files held in memory.
package krmtest

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// T is the part of testing.T that property tests have too.
type T interface {
	assert.TestingT
	Helper()
	Fatalf(format string, args ...any)
}

// Root returns the project's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Corpus returns a path in the corpus of real files beside the project, and skips the test if that is absent.
// In CI that is a failure.
func Corpus(t testing.TB, steps ...string) string {
	t.Helper()
	corpus := filepath.Join(Root(), "..", "shared", "corpus")
	if _, err := os.Stat(corpus); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("the corpus is not at ../shared/corpus, and CI must not pass without it: %v", err)
		}
		t.Skipf("skipped: the corpus is not at ../shared/corpus")
	}
	return filepath.Join(append([]string{corpus}, steps...)...)
}

// Args turns key=value words into a function's input.
func Args(words ...string) function.Input {
	args := map[string]string{}
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		args[key] = value
	}
	return function.Input{Args: args}
}

// Filter runs a function on a stream as the command line would. A failed run gives no output.
func Filter(t T, f function.Function, input string, settings ...string) (string, krm.Results) {
	t.Helper()
	list, err := krm.ReadStream([]byte(input))
	assert.NilError(t, err)
	in := Args(settings...)
	in.Config = list.FunctionConfig()
	results := f.Run(list, in)
	if results.Failed() {
		return "", results
	}
	var out bytes.Buffer
	assert.NilError(t, list.WriteStream(&out, results))
	return out.String(), results
}

// Objects parses text that must be valid.
func Objects(t T, text string) []*krm.Object {
	t.Helper()
	objects, err := krm.Parse("", []byte(text))
	assert.NilError(t, err)
	return objects
}

// Files is a package tree: the text of each file by its path.
type Files map[string]string

// Load reads the Kptfiles, YAML and JSON files below dir, except those whose name starts with an underscore.
func Load(t T, dir string) Files {
	t.Helper()
	files, tree := Files{}, os.DirFS(dir)
	assert.NilError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || isAboutCase(entry.Name()) {
			return err
		}
		if entry.Name() == "Kptfile" || slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			var data []byte
			data, err = fs.ReadFile(tree, name)
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// isAboutCase reports whether a file describes a golden case. The files that gen-configmap writes start with _ too.
func isAboutCase(name string) bool { return name[0] == '_' && !strings.HasPrefix(name, "_gen_") }

// Save writes the files below dir.
func (files Files) Save(t T, dir string) {
	t.Helper()
	for name, text := range files {
		assert.NilError(t, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o777))
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

// With returns a copy that also has the other files, below dir.
func (files Files) With(dir string, others Files) Files {
	joined := Files{}
	maps.Copy(joined, files)
	for name, text := range others {
		joined[path.Join(dir, name)] = text
	}
	return joined
}

// Without returns a copy that lacks the paths with any of the given prefixes.
func (files Files) Without(prefixes ...string) Files {
	rest := maps.Clone(files)
	maps.DeleteFunc(rest, func(name, _ string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	return rest
}

// Replace returns a copy in which one file has new for every old, of which there must be at least one.
func (files Files) Replace(t T, name, old, new string) Files {
	t.Helper()
	if !strings.Contains(files[name], old) {
		t.Fatalf("%s does not hold %q:\n%s", name, old, files[name])
	}
	return files.With("", Files{name: strings.ReplaceAll(files[name], old, new)})
}

// List parses the files. Those under observed/ become attachments, as in directory mode.
func (files Files) List(t T) *krm.List {
	t.Helper()
	var read, attached []krm.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if f := (krm.File{Path: name, Data: []byte(files[name])}); strings.HasPrefix(name, "observed/") {
			attached = append(attached, f)
		} else {
			read = append(read, f)
		}
	}
	list, err := krm.ReadFiles(read)
	assert.NilError(t, err)
	list.Attachments = attached
	return list
}

// FilesOf writes a list as files.
func FilesOf(t T, list *krm.List) Files {
	t.Helper()
	written, err := list.Files()
	assert.NilError(t, err)
	files := Files{}
	for _, f := range append(written, list.Attachments...) {
		files[f.Path] = string(f.Data)
	}
	return files
}

// Run runs a function on the files as directory mode would. A failed run gives them back unchanged.
func (files Files) Run(t T, f function.Function, settings ...string) (Files, krm.Results) {
	t.Helper()
	list, in := files.List(t), Args(settings...)
	in.Host.Directory = true
	results := f.Run(list, in)
	if results.Failed() {
		return files, results
	}
	return FilesOf(t, list), results
}

// Must is Run for a run that must succeed.
func (files Files) Must(t T, f function.Function, settings ...string) Files {
	t.Helper()
	out, results := files.Run(t, f, settings...)
	if results.Failed() {
		t.Fatalf("%s failed:\n%s", f.Name, results)
	}
	return out
}

// Object returns the one object in a file.
func (files Files) Object(t T, name string) *krm.Object {
	t.Helper()
	objects := Objects(t, files[name])
	if len(objects) != 1 {
		t.Fatalf("%s holds %d objects; the files are %v", name, len(objects), slices.Sorted(maps.Keys(files)))
	}
	return objects[0]
}

// Has asserts that some result of the severity holds all the given parts.
func Has(t T, results krm.Results, severity krm.Severity, parts ...string) {
	t.Helper()
	for _, r := range results {
		if r.Severity == severity && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(r.Message(), part) }) {
			return
		}
	}
	t.Fatalf("no %s holds %q; the results are:\n%s", severity, parts, results)
}

// CoreFleet returns the example fleet with just its network functions: no add-on, Override or stored setting.
func CoreFleet(t T) Files {
	t.Helper()
	return Load(t, filepath.Join(Root(), "examples", "fleet")).Without("fleet.yaml", "addons.yaml", "overrides.yaml", "blueprints/log-agent/")
}
