package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/flux"
	"github.com/specialize/specialize/e2e/internal/githost"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// fluxFleet is a fleet in git, whose clusters follow it.
type fluxFleet struct {
	t         *testing.T
	dir, url  string
	flux      flux.Flux
	clusters  clusters
	following []string
}

// follow gives a cluster what the manual says that it needs first, and applies its file from bootstrap.
func (f *fluxFleet) follow(cluster string) {
	t, server := f.t, f.clusters[cluster]
	installNFKinds(t, server)
	f.flux.Kubectl(t, "", "create", "secret", "generic", cluster+"-kubeconfig", "--from-literal=value="+server.Context(t, cluster)).Must(t)
	product.Run(t, "", "bootstrap", f.dir, "--", "gitops=flux", "public=true", "gitURL="+f.url).Must(t)
	f.flux.Kubectl(t, "", "apply", "--validate=strict", "-f", filepath.Join(f.dir, "bootstrap", cluster+".yaml")).Must(t)
	f.following = append(f.following, cluster)
}

func (f *fluxFleet) run(settings ...string) {
	f.t.Helper()
	product.Run(f.t, "", append([]string{"fleet", f.dir, "--"}, settings...)...).Must(f.t)
}

// push commits, and waits until each cluster has exactly its site's objects, apart from the Namespaces that are to stay.
func (f *fluxFleet) push(stay ...string) {
	t := f.t
	t.Helper()
	commit := githost.Push(t, f.dir, f.url)
	for _, cluster := range f.following {
		f.flux.Sync(t, cluster, commit)
		want := map[string]objects.Object{}
		for _, o := range objects.Where(objects.Read(t, filepath.Join(f.dir, "sites", cluster)).All(), objects.Object.Deployable) {
			want[o.ID()] = o
		}
		var have map[string]objects.Object
		apiserver.Await(t, func() error {
			have = f.applied(cluster)
			maps.DeleteFunc(have, func(_ string, o objects.Object) bool { return slices.Contains(stay, cluster+" "+o.Kind()+" "+o.Name()) })
			if got, wanted := slices.Sorted(maps.Keys(have)), slices.Sorted(maps.Keys(want)); !slices.Equal(got, wanted) {
				return fmt.Errorf("%s has %q, and should have %q", cluster, got, wanted)
			}
			return nil
		})
		for id, o := range want {
			if !slices.Contains([]string{"Namespace", "CustomResourceDefinition", "DaemonSet"}, o.Kind()) { // these get defaults
				assert.Check(t, is.DeepEqual(have[id]["spec"], o["spec"]), "%s on %s", id, cluster)
			}
		}
	}
}

// applied returns the objects that Flux has put into a cluster.
func (f *fluxFleet) applied(cluster string) map[string]objects.Object {
	t, server := f.t, f.clusters[cluster]
	kinds := strings.Fields(server.Kubectl(t, "", "get", "crds", "-o", "jsonpath={.items[*].metadata.name}").Must(t))
	// This fails while a CRD is being deleted, and then gives too few objects.
	list := server.Kubectl(t, "", "get", strings.Join(append(kinds, "namespaces", "crds", "daemonsets"), ","), "-A", "-l", "kustomize.toolkit.fluxcd.io/name", "-o", "yaml").Stdout
	var items []objects.Object
	for _, document := range objects.Parse(t, list) {
		items = document.List("items")
	}
	return objects.ByID(t, items)
}

func TestFluxKeepsEachClusterAsItsSiteSays(t *testing.T) {
	t.Parallel()
	f := &fluxFleet{t: t, dir: exampleFleet(t), url: githost.Start(t).Create(t, "fleet"), clusters: startClusters(t, "regional", "edge01", "airport")}
	f.flux = flux.Start(t, f.clusters["regional"])
	get := func(cluster string, args ...string) string {
		return f.clusters[cluster].Kubectl(t, "", append([]string{"get", "-A", "-o", "yaml"}, args...)...).Must(t)
	}

	t.Log("bootstrap")
	f.run()
	f.follow("regional")
	f.follow("edge01")
	f.push()
	assert.Assert(t, is.Contains(get("edge01", "nfdeployments"), "10.4.0.2/24"))

	t.Log("add a site")
	writeFile(t, f.dir, "airport.yaml", workloadCluster("airport", "edge"))
	f.run()
	f.follow("airport")
	f.push()
	assert.Assert(t, is.Contains(get("regional", "configs"), "name: upf-airport"))

	t.Log("pin an address, and add a package with a CRD")
	editFile(t, f.dir, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.50:")
	addProbe(t, f.dir)
	writeFile(t, f.dir, "probe.yaml", `{apiVersion: config.porch.kpt.dev/v1alpha1, kind: PackageVariant, metadata: {name: probe},
  spec: {upstream: {repo: blueprints, package: probe, workspaceName: v1}, downstream: {repo: edge01, package: probe}}}`)
	f.run()
	f.push()
	assert.Assert(t, is.Contains(get("edge01", "nfdeployments"), "10.4.0.50/24"))
	assert.Assert(t, is.Contains(get("edge01", "probes"), "seconds: 30"))

	t.Log("remove that package, from a Namespace that someone else has a Secret in")
	f.clusters["edge01"].Kubectl(t, "", "create", "secret", "generic", "strangers", "-n", "monitoring").Must(t)
	assert.NilError(t, os.Remove(filepath.Join(f.dir, "probe.yaml")))
	f.run("prune=true")
	const invented = "edge01 Namespace monitoring"
	f.push(invented)

	t.Log("remove a cluster's last package, and another cluster altogether")
	editFile(t, f.dir, "clusters.yaml", "tier: edge", "tier: idle")
	editFile(t, f.dir, "addons.yaml", "repositorySelector: {}", "repositorySelector: {matchLabels: {tier: core}}")
	editFile(t, f.dir, "overrides.yaml", "matchLabels: {region: west}", "matchLabels: {tier: core}")
	assert.NilError(t, os.Remove(filepath.Join(f.dir, "airport.yaml")))
	f.run("prune=true")
	f.push(invented)
	for _, cluster := range []string{"edge01", "airport"} {
		assert.Check(t, is.Contains(get(cluster, "nfdeployments,network-attachment-definitions,daemonsets"), "items: []"))
		assert.Check(t, !strings.Contains(get("regional", "configs"), "upf-"+cluster))
	}
	assert.Check(t, is.Equal(f.clusters["edge01"].Kubectl(t, "", "get", "namespace", "monitoring", "-o", "jsonpath={.status.phase}").Must(t), "Active"))
	f.clusters["edge01"].Kubectl(t, "", "get", "secret", "strangers", "-n", "monitoring").Must(t)
}
