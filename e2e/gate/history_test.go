package gate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// TestWhateverPassesIsTakenByAServerAndDeletesNoData runs 4 histories of 50 steps, or SOAK times as many.
func TestWhateverPassesIsTakenByAServerAndDeletesNoData(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	soak, _ := strconv.Atoi(os.Getenv("SOAK"))
	var mu sync.Mutex
	passed, refused := map[string]int{}, map[string]int{}
	t.Run("histories", func(t *testing.T) {
		for seed := range 4 * max(soak, 1) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				h := newHistory(t, server.Client(t), seed)
				for range 50 {
					kind, ok := h.step()
					mu.Lock()
					map[bool]map[string]int{true: passed, false: refused}[ok][kind]++
					mu.Unlock()
				}
			})
		}
	})
	t.Logf("passed: %v\nrefused: %v", passed, refused)
	assert.Assert(t, len(passed) > 2 && len(refused) > 2, "the edits are too mild or too wild to show anything")
}

// documents is a fleet's inputs, by file.
type documents map[string][]objects.Object

// history is one fleet, and what its cluster edge01 has been given.
type history struct {
	*rand.Rand
	t              *testing.T
	server         *apiserver.Client
	dir            string
	start, current documents
	applied        map[string]objects.Object
}

const valuesFile, appsFile, overrideFile = "values/cache.yaml", "apps.yaml", "override.yaml"

const apps = `
{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: operator}, spec: {namespace: shop}}
---
{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: db}, spec: {namespace: shop, clusterSelector: {matchLabels: {tier: edge}}}}
---
{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: web}, spec: {namespace: shop, clusters: [edge01]}}
---
{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: cache}, spec: {namespace: shop, helmValuesFiles: [values/cache.yaml]}}
`

const override = `
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: west}
spec:
  clusterSelector: {matchLabels: {region: west}}
  packages: [db]
  values: {replicas: 2, level: info, class: quick}
  patches:
  - {optional: true, target: {kind: StatefulSet}, patch: 'spec: {replicas: "${replicas}", template: {metadata: {labels: {level: "${level}"}}}}'}
  - {optional: true, target: {kind: PersistentVolumeClaim}, patch: 'spec: {storageClassName: "${class}"}'}
`

func newHistory(t *testing.T, server *apiserver.Client, seed int) *history {
	word := fmt.Sprint("shop", seed)
	h := &history{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), t: t, server: server, dir: t.TempDir(), start: documents{}}
	assert.NilError(t, os.CopyFS(filepath.Join(h.dir, "blueprints", "cache"), os.DirFS(filepath.Join("testdata", "cache"))))
	values, err := os.ReadFile(filepath.Join("testdata", "cache", "values.yaml"))
	assert.NilError(t, err)
	files := fleetFiles()
	files[valuesFile], files[appsFile], files[overrideFile] = string(values), strings.ReplaceAll(apps, "shop", word), override
	write(t, h.dir, map[string]string{"Kptfile": files["Kptfile"]})
	delete(files, "Kptfile")
	for name, text := range files {
		h.start[name] = objects.Parse(t, text)
	}
	for _, name := range blueprints {
		h.start["blueprints/"+name+"/all.yaml"] = sample(t, name, word)
	}
	h.current = h.start
	h.run(h.start).Must(t)
	h.merge("the first run")
	return h
}

func (h *history) run(inputs documents) product.Result {
	for name, list := range inputs {
		write(h.t, h.dir, map[string]string{name: objects.YAML(h.t, list...)})
	}
	return product.Run(h.t, "", "fleet", h.dir)
}

// step makes one edit, and merges it if fleet lets it pass. It returns the kind of the edit.
func (h *history) step() (kind string, passed bool) {
	draft := clone(h.current)
	kind, what := h.edit(draft)
	r := h.run(draft)
	assert.Assert(h.t, r.Code <= 1 && !strings.Contains(r.Stderr, "internal error"), "after %s: %s", what, r.Stderr)
	if r.Code == 1 {
		assert.Assert(h.t, reflect.DeepEqual(h.deployed(), h.applied), "a refused run has changed the site, after %s", what)
		return kind, false
	}
	h.current = draft
	h.merge(what)
	return kind, true
}

func (h *history) edit(draft documents) (kind, what string) {
	file := "blueprints/" + blueprints[h.IntN(len(blueprints))] + "/all.yaml"
	switch n := h.IntN(20); {
	case n < 7:
		return "blueprint field", h.editField(draft, file)
	case n < 9:
		return "blueprint object removed", h.remove(draft, file)
	case n < 13:
		return "chart values", h.editField(draft, valuesFile)
	case n < 15:
		return "Override", h.editField(draft, overrideFile, "spec")
	case n < 16:
		return "labels", h.editField(draft, "clusters.yaml", "metadata", "labels")
	case n < 17:
		return "App", h.editField(draft, appsFile, "spec")
	case n < 18:
		return "App removed", h.remove(draft, appsFile)
	}
	names := slices.Sorted(maps.Keys(draft))
	file = names[h.IntN(len(names))]
	draft[file] = clone(h.start[file])
	return "file reverted", "reverting " + file
}

func (h *history) remove(draft documents, file string) string {
	if len(draft[file]) == 0 {
		return "nothing"
	}
	i := h.IntN(len(draft[file]))
	gone := draft[file][i]
	draft[file] = slices.Delete(draft[file], i, i+1)
	return "removing " + gone.ID()
}

// editField edits a field of one of a file's documents, at or below the given keys.
func (h *history) editField(draft documents, file string, keys ...string) string {
	if len(draft[file]) == 0 {
		return "nothing"
	}
	i := h.IntN(len(draft[file]))
	o, below := draft[file][i], strings.Join(append([]string{""}, keys...), ".")+"."
	edits := slices.DeleteFunc(editsOf(map[string]any(o)), func(e edit) bool {
		// A kind that resembles none is taken for one whose CRD the cluster has from elsewhere.
		isType := strings.HasPrefix(e.name, ".kind ") || strings.HasPrefix(e.name, ".apiVersion ")
		return !strings.HasPrefix(e.name, below) || isType && !strings.HasSuffix(e.name, `x"`)
	})
	if len(edits) == 0 {
		return "nothing"
	}
	e := edits[h.IntN(len(edits))]
	draft[file][i] = e.value.(map[string]any)
	return file + ": " + o.ID() + e.name
}

// deployed returns what the kustomizations of the site list.
func (h *history) deployed() map[string]objects.Object {
	tree := objects.Read(h.t, filepath.Join(h.dir, "sites", "edge01"))
	var listed func(dir string) []objects.Object
	listed = func(dir string) (all []objects.Object) {
		resources, _ := tree[filepath.Join(dir, "kustomization.yaml")][0].Get("resources").([]any)
		for _, resource := range resources {
			name := filepath.Join(dir, resource.(string))
			if file, isFile := tree[name]; isFile {
				all = append(all, file...)
			} else {
				all = append(all, listed(name)...)
			}
		}
		return all
	}
	return objects.ByID(h.t, listed("."))
}

// merge does what a GitOps agent would: it applies what has changed, and prunes what has gone.
func (h *history) merge(what string) {
	now := h.deployed()
	rank := func(id string) int {
		return slices.Index([]string{"CustomResourceDefinition", "Namespace"}, now[id].Kind())
	}
	for _, id := range slices.SortedFunc(maps.Keys(now), func(a, b string) int { return rank(b) - rank(a) }) {
		if reflect.DeepEqual(now[id], h.applied[id]) {
			continue
		}
		err := apply(h.server, now[id])
		for try := 0; err != nil && now[id].Kind() == "Backup" && try < 100; try++ { // its CRD takes effect a little later
			time.Sleep(100 * time.Millisecond)
			err = apply(h.server, now[id])
		}
		assert.NilError(h.t, err, "after %s", what)
	}
	for id, o := range h.applied {
		if now[id] != nil || o.Annotation("kustomize.toolkit.fluxcd.io/prune") == "disabled" && o.Kind() == "Namespace" {
			continue
		}
		holdsData := slices.Contains([]string{"PersistentVolumeClaim", "StatefulSet", "Namespace", "CustomResourceDefinition"}, o.Kind())
		assert.Assert(h.t, !holdsData && o.Annotation("helm.sh/resource-policy") != "keep", "%s would be pruned, after %s", id, what)
		assert.NilError(h.t, h.server.Delete(o), "after %s", what)
	}
	h.applied = now
}
