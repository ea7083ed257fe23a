package functions_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// TestGolden runs each folder testdata/<function>/<case>/ through the command line. Files that start with an underscore
// are not input: _args has one key=value a line (key=@_file takes that file's text), _config.yaml is the
// functionConfig, and _expected.txt is the results and the diff, which -update rewrites.
func TestGolden(t *testing.T) {
	for _, f := range functions.List(functions.Extras{}) {
		t.Run(f.Name, func(t *testing.T) {
			cases, err := filepath.Glob(filepath.Join(krmtest.Root(), "testdata", f.Name, "*"))
			assert.NilError(t, err)
			assert.Assert(t, len(cases) > 0, "every function needs a golden case")
			for _, dir := range cases {
				t.Run(filepath.Base(dir), func(t *testing.T) { testCase(t, f, dir) })
			}
		})
	}
}

func testCase(t *testing.T, f function.Function, dir string) {
	before := krmtest.Load(t, dir)
	said, after := runCommand(t, f, dir, before)
	golden.Assert(t, said+diff(before, after), filepath.Join(dir, "_expected.txt"))

	// The function alone, as a host with no folder runs it, gives the same files.
	list := before.List(t)
	results := f.Run(list, caseInput(t, f, dir, true))
	assert.Equal(t, results.String(), said)
	if !results.Failed() {
		assert.Equal(t, diff(after, krmtest.FilesOf(t, list)), "")
	}

	// A large input's objects are held packed or as text until they are needed.
	for how, free := range map[string]func(*krm.Object){
		"shrunk": (*krm.Object).Pack, "released": func(o *krm.Object) { assert.NilError(t, krm.Release(o)) },
	} {
		freed := before.List(t)
		for _, o := range freed.Items() {
			free(o)
		}
		assert.Equal(t, f.Run(freed, caseInput(t, f, dir, true)).String(), results.String(), how)
		if !results.Failed() {
			assert.Equal(t, diff(after, krmtest.FilesOf(t, freed)), "", "%s objects gave other bytes", how)
		}
	}

	for seed := range uint64(3) {
		items := slices.Clone(before.List(t).Items())
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		shuffled := krm.NewList("", items...)
		shuffled.Attachments = list.Attachments
		got := f.Run(shuffled, caseInput(t, f, dir, true))
		assert.DeepEqual(t, sortedLines(got.String()), sortedLines(results.String()))
		if !got.Failed() {
			assert.DeepEqual(t, content(t, shuffled), content(t, list))
		}
	}

	if !results.Failed() {
		again := after.List(t)
		got := f.Run(again, caseInput(t, f, dir, false))
		assert.Assert(t, !got.Failed(), "the second run failed:\n%s", got)
		assert.Equal(t, diff(after, krmtest.FilesOf(t, again)), "", "the second run changed something")
	}
}

// runCommand runs the command line on a copy of a case. It returns the results and the files that the run leaves.
func runCommand(t *testing.T, f function.Function, dir string, before krmtest.Files) (string, krmtest.Files) {
	folder := t.TempDir()
	before.Save(t, folder)
	args := []string{f.Name, folder}
	if _, err := os.Stat(filepath.Join(dir, "_config.yaml")); err == nil {
		args = append(args, "--fn-config", filepath.Join(dir, "_config.yaml"))
	}
	args = append(args, "--")
	for key, value := range caseInput(t, f, dir, true).Args {
		args = append(args, key+"="+value)
	}
	var out, log strings.Builder
	cli.Run(functions.List(functions.Extras{}), args, cli.Streams{Out: &out, Err: &log})
	assert.Equal(t, out.String(), "")
	said := slices.DeleteFunc(slices.Collect(strings.Lines(log.String())), func(line string) bool { return strings.HasPrefix(line, "files: ") })
	return strings.Join(said, ""), krmtest.Load(t, folder)
}

func caseInput(t krmtest.T, f function.Function, dir string, withRepairs bool) function.Input {
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // each such file is optional
		return string(data)
	}
	in := krmtest.Args(strings.FieldsFunc(read("_args"), func(r rune) bool { return r == '\n' })...)
	for key, value := range in.Args {
		if name, isFile := strings.CutPrefix(value, "@"); isFile {
			in.Args[key] = read(name)
		}
		if s, _ := f.Setting(key); s.Once && !withRepairs {
			delete(in.Args, key)
		}
	}
	if config := read("_config.yaml"); config != "" {
		in.Config = krmtest.Objects(t, config)[0]
	}
	in.Host.Directory = true
	return in
}

func diff(before, after krmtest.Files) string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(before.With("", after))) {
		change := tree.Change{Path: name}
		if text, ok := before[name]; ok {
			change.Old = []byte(text)
		}
		if text, ok := after[name]; ok {
			change.New = []byte(text)
		}
		out.WriteString(change.Diff(&secret.Values{}))
	}
	return out.String()
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

// content returns each object's path and fields, whatever their order in the list.
func content(t krmtest.T, list *krm.List) []string {
	var objects []string
	for _, o := range list.Items() {
		assert.Assert(t, json.Valid(o.Root().JSON()))
		objects = append(objects, o.Path+" "+string(o.Root().JSON()))
	}
	slices.Sort(objects)
	return objects
}
