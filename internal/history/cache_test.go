package history

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
	"github.com/specialize/specialize/internal/cli/cache"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
)

// twins is one fleet in two folders, of which only one has a cache.
type twins struct {
	*testing.T
	*rand.Rand
	cached, plain, cache string
	files                folder
	story                []string
}

// The edits know nothing of what the files mean, so they also find an input that the cache has overlooked.
func TestTheCacheChangesNoFileMessageOrExitCode(t *testing.T) {
	const steps = 10
	for _, kind := range []string{"helm", "5g", "gpu"} {
		for seed := range uint64(2 * krmtest.Soak()) {
			t.Run(fmt.Sprint(kind, "/", seed), func(t *testing.T) {
				w := newTwins(t, kind, seed)
				for range steps {
					good := w.files
					if !w.run(w.edit()) {
						w.put(good)
					}
				}
			})
		}
	}
}

func newTwins(t *testing.T, kind string, seed uint64) *twins {
	w := &twins{T: t, Rand: rand.New(rand.NewPCG(seed, 1)), cached: t.TempDir(), plain: t.TempDir(), cache: t.TempDir()}
	for _, dir := range []string{w.cached, w.plain} {
		code, log := specialize("example", dir, "--kind", kind)
		assert.Equal(t, code, 0, log)
	}
	w.files = readFolder(w.plain)
	if tool := []string{"", "flux", "argo"}[seed%3]; tool != "" {
		w.put(with(w.files, "delivery.yaml", "apiVersion: specialize.krm/v1alpha1\nkind: Bootstrap\n"+
			"metadata: {name: b, annotations: {specialize.krm/default: 'true'}}\nspec: {gitURL: 'https://git.example.org/f.git', gitops: "+tool+"}\n"))
	}
	assert.Assert(t, w.run(nil), w.story)
	return w
}

func with(files folder, name, text string) folder {
	files = maps.Clone(files)
	files[name] = text
	return files
}

func (w *twins) put(files folder) {
	files.writeOver(w.cached, w.files)
	files.writeOver(w.plain, w.files)
	w.files = files
}

var lastDigit = regexp.MustCompile(`\d(\D*)$`)

// edit changes one file or the cache, and returns the flags for the next run.
func (w *twins) edit() (flags []string) {
	names := slices.Sorted(maps.Keys(w.files))
	if w.IntN(4) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "sites/") })
	}
	name := names[w.IntN(len(names))]
	lines := strings.Split(w.files[name], "\n")
	at := w.IntN(len(lines))
	what := []string{"digit", "digit", "letter", "letter", "line", "file", "cache"}[w.IntN(7)]
	w.story = append(w.story, fmt.Sprintf("* %s at %s:%d", what, name, at+1))
	switch what {
	case "digit":
		for range lines {
			if at = (at + 1) % len(lines); lastDigit.MatchString(lines[at]) && !strings.Contains(lines[at], "apiVersion") {
				break
			}
		}
		lines[at] = lastDigit.ReplaceAllString(lines[at], fmt.Sprint(1+w.IntN(9), "${1}"))
	case "letter":
		lines[at] += "x"
	case "line":
		lines = slices.Delete(lines, at, at+1)
	case "cache":
		w.damageCache()
	}
	files := with(w.files, name, strings.Join(lines, "\n"))
	if what == "file" {
		delete(files, name)
	}
	w.put(files)
	return [][]string{nil, nil, {"--prune"}, {"--check"}}[w.IntN(4)]
}

func (w *twins) damageCache() {
	names, err := filepath.Glob(filepath.Join(w.cache, "*"))
	assert.NilError(w, err)
	for _, name := range names {
		data, err := os.ReadFile(name)
		assert.NilError(w, err)
		data[w.IntN(len(data))]++
		assert.NilError(w, os.WriteFile(name, data[:len(data)-w.IntN(2)], 0o600))
	}
}

// run runs fleet on both folders, and reports whether it has passed. Two runs with --check can use the cache at once.
func (w *twins) run(flags []string) bool {
	w.Setenv(cache.Variable, "off")
	wantCode, want := specialize(append([]string{"fleet", w.plain}, flags...)...)
	w.story = append(w.story, fmt.Sprint("$ fleet ", flags), want)
	w.Setenv(cache.Variable, w.cache)
	var runs sync.WaitGroup
	for range 1 + strings.Count(fmt.Sprint(flags), "--check") {
		runs.Go(func() {
			code, got := specialize(append([]string{"fleet", w.cached}, flags...)...)
			assert.Check(w, code == wantCode && strings.ReplaceAll(got, w.cached, w.plain) == want,
				"with the cache it exits %d, and says:\n%s\nafter:\n%s", code, got, strings.Join(w.story, "\n"))
		})
	}
	runs.Wait()
	w.files = readFolder(w.plain)
	assert.Assert(w, maps.Equal(readFolder(w.cached), w.files), "the files differ after:\n%s", strings.Join(w.story, "\n"))
	return wantCode == 0
}

func TestOnlyTheSitesThatAChangeReachesAreRendered(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	var renders atomic.Int64
	count := function.New(function.Info{Name: "count", Claims: function.MakesNoClaims}, func(*function.Call[struct{}]) error {
		renders.Add(1)
		return nil
	})
	dir, files := t.TempDir(), folder{}
	rendersAfter := func(name, text string) int {
		next := with(files, name, text)
		next.writeOver(dir, files)
		renders.Store(0)
		var log strings.Builder
		code := cli.Run(functions.List(functions.Extras{Functions: []function.Function{count}}), []string{"fleet", dir}, cli.Streams{Out: &log, Err: &log})
		assert.Equal(t, code, 0, log.String())
		files = readFolder(dir)
		return int(renders.Load())
	}
	const blueprint = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, namespace: default}\n"
	start := folder{
		"Kptfile":                "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: fleet}\n",
		"blueprints/web/Kptfile": "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: web}\npipeline: {mutators: [{exec: specialize count}]}\n",
		"app.yaml":               "apiVersion: specialize.krm/v1alpha1\nkind: App\nmetadata: {name: web}\n",
		"a.yaml":                 clusterFile("a", "edge"), "b.yaml": clusterFile("b", "edge"),
	}
	start.writeOver(dir, nil)
	files = start

	assert.Equal(t, rendersAfter("blueprints/web/c.yaml", blueprint), 2)
	assert.Equal(t, rendersAfter("notes.txt", "no input"), 0)
	assert.Equal(t, rendersAfter("c.yaml", clusterFile("c", "edge")), 1)
	assert.Equal(t, rendersAfter("o.yaml", "apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: o}\n"+
		"spec: {clusters: [b], patches: [{target: {kind: ConfigMap}, patch: 'data: {k: v}'}]}\n"), 1)
	assert.Equal(t, rendersAfter("sites/a/web/c.yaml", blueprint+"data: {edited: by hand}\n"), 1)
	assert.Equal(t, files["sites/a/web/c.yaml"], blueprint)
	assert.Equal(t, rendersAfter("blueprints/web/c.yaml", blueprint+"data: {k: w}\n"), 3)
}
