// Package porch serves the property test that runs where no Porch can. It takes a PackageVariant through the steps of
// Porch's controller, as its source has them (after v1.5.7,
// controllers/packagevariants), with none of the product's code. The real kpt clones and renders. Edits go through the
// SDK, as Porch's do, since how it writes a value is part of what a function meets.
package porch

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/objects"
)

// Draft is a downstream package.
type Draft struct {
	// Dir is where the package lies.
	Dir string
}

// Clone makes the variant's package, and renders it while it still holds the blueprint's placeholders.
func Clone(t *testing.T, catalog kpt.Repository, variant objects.Object) Draft {
	t.Helper()
	d := Draft{Dir: filepath.Join(t.TempDir(), variant.Text("spec", "downstream", "package"))}
	upstream := variant.Map("spec", "upstream")
	revision := upstream.Text("workspaceName")
	if revision == "" {
		revision = fmt.Sprint("v", upstream.Get("revision"))
	}
	catalog.Get(t, upstream.Text("package"), revision, d.Dir)
	kpt.Render(t, d.Dir)
	return d
}

// Reconcile applies the variant's package context, pipeline and injectors, and renders. The cluster is what the
// management cluster holds.
func (d Draft) Reconcile(t *testing.T, variant objects.Object, cluster []objects.Object) {
	t.Helper()
	if context := variant.Map("spec", "packageContext", "data"); len(context) > 0 {
		d.edit(t, "package-context.yaml", func(o *fn.KubeObject) {
			data, found, err := o.NestedStringMap("data")
			assert.Assert(t, found && err == nil && o.GetName() == "kptfile.kpt.dev", "Porch needs a package context here:\n%s", o)
			for key := range context {
				data[key] = context.Text(key)
			}
			removed, _ := variant.Get("spec", "packageContext", "removeKeys").([]any)
			for _, key := range removed {
				delete(data, key.(string))
			}
			assert.NilError(t, o.SetNestedField(data, "data"))
		})
	}
	var points []point
	assert.NilError(t, fs.WalkDir(os.DirFS(d.Dir), ".", func(file string, _ fs.DirEntry, err error) error {
		if filepath.Ext(file) == ".yaml" {
			d.edit(t, file, func(o *fn.KubeObject) { points = append(points, inject(t, o, variant, cluster)...) })
		}
		return err
	}))
	d.edit(t, "Kptfile", func(kptfile *fn.KubeObject) {
		prependSteps(t, kptfile, variant)
		record(t, kptfile, points)
	})
	kpt.Render(t, d.Dir)
}

// Unready returns the gates that would keep the draft from being proposed.
func (d Draft) Unready(t *testing.T) (gates []string) {
	t.Helper()
	kptfile := objects.Read(t, d.Dir)["Kptfile"][0]
	conditions := kptfile.List("status", "conditions")
	for _, gate := range kptfile.List("info", "readinessGates") {
		name := gate.Text("conditionType")
		if !slices.ContainsFunc(conditions, func(c objects.Object) bool { return c["type"] == name && c["status"] == "True" }) {
			gates = append(gates, name)
		}
	}
	return gates
}

func (d Draft) edit(t *testing.T, file string, change func(*fn.KubeObject)) {
	t.Helper()
	path := filepath.Join(d.Dir, file)
	data, err := os.ReadFile(path)
	assert.NilError(t, err)
	list, err := fn.ParseKubeObjects(data)
	assert.NilError(t, err)
	var documents []string
	changed := false
	for _, o := range list {
		before := o.String()
		change(o)
		documents, changed = append(documents, o.String()), changed || o.String() != before
	}
	if changed {
		assert.NilError(t, os.WriteFile(path, []byte(strings.Join(documents, "---\n")), 0o666))
	}
}

// prependSteps puts the variant's steps in front of the package's own, in the place of those from an earlier pass.
func prependSteps(t *testing.T, kptfile *fn.KubeObject, variant objects.Object) {
	prefix := "PackageVariant." + variant.Name() + "."
	for _, list := range []string{"mutators", "validators"} {
		var steps []objects.Object
		for i, step := range variant.List("spec", "pipeline", list) {
			step = maps.Clone(step)
			step["name"] = fmt.Sprint(prefix, step.Text("name"), ".", i)
			steps = append(steps, step)
		}
		steps = append(steps, objects.Where(listIn(t, kptfile, "pipeline", list), func(step objects.Object) bool {
			return !strings.HasPrefix(step.Text("name"), prefix)
		})...)
		if len(steps) > 0 {
			assert.NilError(t, kptfile.SetNestedField(steps, "pipeline", list))
		}
	}
}

func listIn(t *testing.T, o *fn.KubeObject, keys ...string) []objects.Object {
	return objects.Parse(t, o.String())[0].List(keys...)
}
