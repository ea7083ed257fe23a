package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// eachFleet runs a test on the example, and on a fleet of Nephio's own blueprints.
func eachFleet(t *testing.T, test func(t *testing.T, dir string)) {
	t.Parallel()
	t.Run("example", func(t *testing.T) { test(t, exampleFleet(t)) })
	t.Run("free5gc", func(t *testing.T) { test(t, stockFleet(t)) })
}

func TestKustomizeBuildsEachCluster(t *testing.T) {
	eachFleet(t, func(t *testing.T, dir string) {
		product.Run(t, "", "fleet", dir).Must(t)
		clusters := objects.Where(objects.Read(t, dir).OfKind("WorkloadCluster"), objects.Object.Deployable) // not the blueprints' placeholders
		assert.Assert(t, len(clusters) >= 3)
		for _, cluster := range clusters {
			site := filepath.Join(dir, "sites", cluster.Name())
			want, namespaces := map[string]objects.Object{}, map[string]bool{}
			for _, o := range objects.Where(objects.Read(t, site).All(), objects.Object.Deployable) {
				want[o.ID()] = o
				if o.Kind() != "Namespace" && o.Text("metadata", "namespace") != "kube-system" {
					namespaces["v1 Namespace /"+o.Text("metadata", "namespace")] = true
					assert.Check(t, cmp.Contains([]string{"NFDeployment", "NetworkAttachmentDefinition", "Config"}, o.Kind()))
				}
			}
			assert.Assert(t, len(namespaces) > 0, "%s has nothing to deploy", site)
			for id := range namespaces {
				assert.Check(t, cmp.Contains(want, id))
			}
			for _, built := range []product.Result{
				product.Exec(t, "", product.Tool(t, "kubernetes-1.34.*/bin/kubectl"), "kustomize", site),
				product.Exec(t, "", product.Tool(t, "kustomize-*/bin/kustomize"), "build", site),
			} {
				objects.AssertSame(t, objects.ByID(t, objects.Parse(t, built.Must(t))), want)
				assert.Equal(t, built.Stderr, "")
			}
		}
	})
}

func TestFleetUnderKptIsDirectoryMode(t *testing.T) {
	eachFleet(t, func(t *testing.T, direct string) {
		piped, evaluated := copyOf(t, direct), copyOf(t, direct)
		// Each host works on from its own earlier output.
		run := func(change func(dir string), settings ...string) {
			t.Helper()
			for _, dir := range []string{direct, piped, evaluated} {
				change(dir)
			}
			settings = append([]string{"--"}, settings...)
			product.Run(t, "", append([]string{"fleet", direct}, settings...)...).Must(t)
			piped = kpt.Pipe(t, piped, append([]string{"fleet"}, settings...)...)
			kpt.Run(t, "", append([]string{"fn", "eval", evaluated, "--exec", "specialize fleet"}, settings...)...).Must(t)
			want := objects.Read(t, direct)
			objects.AssertSame(t, objects.Read(t, piped), want)
			objects.AssertSame(t, objects.Read(t, evaluated), want)
		}
		run(func(dir string) { writeFile(t, dir, "zzz.yaml", workloadCluster("zzz", "edge")) })
		assert.Assert(t, cmp.Len(objects.Read(t, filepath.Join(direct, "sites", "zzz")).OfKind("NFDeployment"), 1))

		run(func(dir string) {
			writeFile(t, dir, "aaa.yaml", workloadCluster("aaa", "edge"))
			assert.NilError(t, os.Remove(filepath.Join(dir, "zzz.yaml")))
		}, "prune=true")
		sites := objects.Read(t, filepath.Join(direct, "sites"))
		assert.Assert(t, sites["aaa/kustomization.yaml"] != nil)
		assert.Assert(t, cmp.Len(objects.Read(t, filepath.Join(direct, "sites", "zzz")).OfKind("NFDeployment"), 0))

		// A team may use kpt in CI and the binary at the desk, so neither may rewrite the other's files.
		for _, dir := range []string{piped, evaluated} {
			got := product.Run(t, "", "fleet", dir, "--check", "--diff")
			assert.Equal(t, got.Code, 0, got.Stdout+got.Stderr)
		}
	})
}

func withoutBlueprints(fleet objects.Tree) objects.Tree {
	maps.DeleteFunc(fleet, func(file string, _ []objects.Object) bool { return strings.HasPrefix(file, "blueprints/") })
	return fleet
}

// deployed returns a package's deployable objects, less the key by which kpt merges them with their upstream, and less
// the Namespaces that it makes for its whole cluster.
func deployed(t *testing.T, dir string) map[string]objects.Object {
	tree := objects.Read(t, dir)
	delete(tree, "specialize-namespaces.yaml")
	list := objects.Where(tree.All(), objects.Object.Deployable)
	for _, o := range list {
		o.DeleteAnnotations("internal.kpt.dev/upstream-identifier")
	}
	return objects.ByID(t, list)
}
