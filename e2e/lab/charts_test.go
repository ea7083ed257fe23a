package lab

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// The free5GC charts write their own NADs, and their pods ask Multus for the addresses.
func TestPodsThatAttachThroughAChartsNADsReachEachOther(t *testing.T) {
	t.Parallel()
	f := fleet(filepath.Join(t.TempDir(), "fleet"))
	product.Run(t, "", "example", string(f), "--kind", "helm").Must(t)
	for _, dir := range []string{"apps", "blueprints", "values"} {
		assert.NilError(t, os.RemoveAll(filepath.Join(string(f), dir)))
	}
	assert.NilError(t, os.CopyFS(filepath.Join(string(f), "blueprints"), os.DirFS(product.Corpus(t, "charts"))))
	apps, err := os.ReadFile(product.Path("e2e", "testdata", "apps", "apps.yaml"))
	assert.NilError(t, err)
	f.write(t, "apps.yaml", strings.Join(strings.Split(string(apps), "---\n")[:2], "---\n"))
	sites, w := f.generate(t, ""), newWorld(t)
	w.buildRouters(sites)
	for _, s := range sites {
		w.applyPolicy(s)
		w.attachDeployment(s)
	}
	w.addHost("gnb", "ran", netip.MustParsePrefix("10.3.255.0/24"))
	core, edge := sites[1], sites[3]
	assert.Equal(t, core.Name+" "+edge.Name, "core-west edge02")
	// The chart gives each of its networks a default route, so the pod is told which one leads where.
	for name, prefix := range map[string]string{"n3": "10.3.0.0/16", "n4": "10.4.0.0/16"} {
		w.ip("upf-"+edge.Name, "route add "+prefix+" via "+edge.addresses("upf", name)[0].Prev().String())
	}
	assert.DeepEqual(t, w.broken([]path{
		{"N4", "smf-" + core.Name, edge.addresses("upf", "n4")[0], 1500}, {"N3", "gnb", edge.addresses("upf", "n3")[0], 1500},
	}), []string{})
	assert.Assert(t, !w.reaches("gnb", edge.addresses("upf", "n4")[0], 100, 1), "N4 can be reached from the RAN")
}

// attachDeployment gives the pod of a site's one Deployment the interfaces that its annotation asks for.
func (w world) attachDeployment(s *site) {
	deployment := s.ofKind("Deployment")[0]
	var asked []struct {
		Name, Interface string
		IPs             []string
	}
	assert.NilError(w.t, json.Unmarshal([]byte(deployment.Map("spec", "template").Annotation("k8s.v1.cni.cncf.io/networks")), &asked))
	pod := deployment.Text("metadata", "namespace") + "-" + s.Name
	w.addNamespace(pod)
	for _, network := range asked {
		w.attach(s, pod, network.Interface, s.nad(w.t, network.Name), network.IPs[0]).Must(w.t)
	}
}
