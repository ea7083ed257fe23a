package e2e

import (
	"fmt"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

const planRoot = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: sites
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/plan-root: "true"
pipeline:
  mutators:
  - exec: specialize all
  validators:
  - exec: specialize audit
`

// adoptedUPF writes the stock UPF with our steps and a site, not yet rendered.
func adoptedUPF(t *testing.T, dir, cluster string) string {
	product.Run(t, "", "adopt", stockBlueprint(t, "upf"), "-o", dir, "--inject", siteFile(t, cluster), "--", "exec=true").Must(t)
	return dir
}

func markAsPlanRoot(t *testing.T, dir string) {
	editFile(t, dir, "Kptfile", "  annotations:\n", "  annotations:\n    specialize.krm/plan-root: \"true\"\n")
}

// assertSettled checks that the packages are ready, and that our own host finds nothing to change in them.
func assertSettled(t *testing.T, dir string) {
	t.Helper()
	got := product.Run(t, "", "render", dir, "--require-ready", "--check", "--diff")
	assert.Equal(t, got.Code, 0, got.Stdout+got.Stderr)
}

func TestEveryHostRendersTheSameObjects(t *testing.T) {
	t.Parallel()
	stock := filepath.Join(t.TempDir(), "upf")
	product.Run(t, "", "render", stockBlueprint(t, "upf"), "-o", stock, "--inject", siteFile(t, "edge01"), "--require-ready").Must(t)
	assert.Assert(t, cmp.Len(objects.Read(t, stock).OfKind("NetworkAttachmentDefinition"), 3))

	// adopt edits the Kptfile and adds site-plan.yaml; all else must be what the stock blueprint gives.
	assertSame := func(t *testing.T, dir string) {
		got, want := objects.Read(t, dir), objects.Read(t, stock)
		for _, file := range []string{"Kptfile", "site-plan.yaml"} {
			delete(got, file)
			delete(want, file)
		}
		objects.AssertSame(t, got, want)
		assertSettled(t, dir)
	}

	t.Run("kpt fn render", func(t *testing.T) {
		dir := adoptedUPF(t, filepath.Join(t.TempDir(), "upf"), "edge01")
		markAsPlanRoot(t, dir)
		kpt.Render(t, dir)
		assertSame(t, dir)

		first := objects.Read(t, dir)
		kpt.Render(t, dir)
		objects.AssertSame(t, objects.Read(t, dir), first)
	})
	t.Run("kpt fn source and sink", func(t *testing.T) {
		// With Nephio's own steps. audit changes nothing, so it only clones and injects.
		dir := filepath.Join(t.TempDir(), "upf")
		product.Run(t, "", "audit", stockBlueprint(t, "upf"), "-o", dir, "--inject", siteFile(t, "edge01")).Must(t)
		assert.Assert(t, cmp.Len(prefixesIn(t, dir), 0))
		objects.AssertSame(t, objects.Read(t, kpt.Pipe(t, dir, "render", "--", "root=true")), objects.Read(t, stock))

		assertSame(t, kpt.Pipe(t, adoptedUPF(t, filepath.Join(t.TempDir(), "upf"), "edge01"), "render", "--", "root=true"))
	})
}

// kpt runs each site's pipeline alone, where it cannot see its sibling, and only then the root's.
func TestSitesThatKptRendersOneAtATimeShareNoSubnet(t *testing.T) {
	t.Parallel()
	root := filepath.Join(t.TempDir(), "sites")
	writeFile(t, root, "Kptfile", planRoot)
	adoptedUPF(t, filepath.Join(root, "edge02"), "edge02")
	adoptedUPF(t, filepath.Join(root, "edge03"), "edge03")

	alone := copyOf(t, filepath.Join(root, "edge02"))
	kpt.Render(t, alone)
	assert.Assert(t, cmp.Len(prefixesIn(t, alone), 0), "a package that is no plan root allocated")

	byUs := copyOf(t, root)
	product.Run(t, "", "render", byUs).Must(t)
	kpt.Render(t, root)
	objects.AssertSame(t, objects.Read(t, root), objects.Read(t, byUs))
	assertDisjoint(t, root, 2)

	// The newcomer is rendered first, and still takes nothing from the others.
	before := prefixesIn(t, root)
	adoptedUPF(t, filepath.Join(root, "edge01"), "edge01")
	kpt.Render(t, root)
	assertDisjoint(t, root, 3)
	assertSettled(t, root)
	after := prefixesIn(t, root)
	for holder, prefix := range before {
		assert.Check(t, cmp.Equal(after[holder], prefix), holder)
	}
}

// prefixesIn returns the IPv4 addresses and pools of a folder's NFDeployments, by their holders.
func prefixesIn(t *testing.T, dir string) map[string]string {
	prefixes := map[string]string{}
	for _, nf := range objects.Read(t, dir).OfKind("NFDeployment") {
		for _, i := range nf.List("spec", "interfaces") {
			prefixes[nf.Name()+" "+i.Text("name")] = i.Text("ipv4", "address")
		}
		for _, instance := range nf.List("spec", "networkInstances") {
			for _, network := range instance.List("dataNetworks") {
				for i, pool := range network.List("pool") {
					prefixes[fmt.Sprint(nf.Name(), " ", network.Text("name"), " ", i)] = pool.Text("prefix")
				}
			}
		}
	}
	return prefixes
}

func assertDisjoint(t *testing.T, dir string, upfs int) {
	t.Helper()
	prefixes := prefixesIn(t, dir)
	assert.Assert(t, cmp.Len(prefixes, upfs*6), "a UPF has three interfaces and three pools")
	for a, first := range prefixes {
		for b, second := range prefixes {
			assert.Check(t, a == b || !netip.MustParsePrefix(first).Overlaps(netip.MustParsePrefix(second)), "%s has %s, and %s has %s", a, first, b, second)
		}
	}
}

func TestAnUpdateFromUpstreamKeepsTheAddresses(t *testing.T) {
	t.Parallel()
	catalog := kpt.Repository(t.TempDir())
	upstream := filepath.Join(string(catalog), "upf")
	product.Run(t, "", "adopt", stockBlueprint(t, "upf"), "-o", upstream, "--", "exec=true").Must(t)
	catalog.Publish(t, "v1")

	dir := filepath.Join(t.TempDir(), "upf")
	catalog.Get(t, "upf", "v1", dir)
	editFile(t, dir, "workload-cluster.yaml", "clusterName: example", "clusterName: edge01\n  cnis: [macvlan]\n  masterInterface: eth1")
	markAsPlanRoot(t, dir)
	kpt.Render(t, dir)
	assertDisjoint(t, dir, 1)
	before := prefixesIn(t, dir)

	// The new Interface sorts before n4, on n4's network, so a fresh allocation would give it n4's address.
	writeFile(t, upstream, "interface-a1.yaml", strings.Replace(readFile(t, upstream, "interface-n4.yaml"), "name: n4", "name: a1", 1))
	editFile(t, upstream, "upfdeployment.yaml", "upf.free5gc.io", "upf.example.org")
	editFile(t, upstream, "capacity.yaml", "maxUplinkThroughput: 5G", "maxUplinkThroughput: 7G")
	catalog.Publish(t, "v2")
	kpt.Update(t, dir, "v2")
	kpt.Render(t, dir)
	assertSettled(t, dir)

	after, tree := prefixesIn(t, dir), objects.Read(t, dir)
	assert.Equal(t, after["upf-edge01 a1"], "172.1.0.3/24")
	delete(after, "upf-edge01 a1")
	assert.DeepEqual(t, after, before)
	nf := tree.OfKind("NFDeployment")[0]
	assert.Equal(t, nf.Text("spec", "provider"), "upf.example.org")
	assert.Equal(t, nf.Text("spec", "capacity", "maxUplinkThroughput"), "7G")
	assert.Assert(t, cmp.Len(tree.OfKind("NetworkAttachmentDefinition"), 4))
}
