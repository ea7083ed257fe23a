package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// publicCharts returns a fleet that runs the corpus's charts on 14 edge sites and two cores, and the names of its sites.
func publicCharts(t *testing.T) (dir string, sites []string) {
	dir = filepath.Join(t.TempDir(), "fleet")
	product.Run(t, "", "init", dir).Must(t)
	assert.NilError(t, os.CopyFS(filepath.Join(dir, "blueprints"), os.DirFS(product.Corpus(t, "charts"))))
	writeFile(t, dir, "apps.yaml", readFile(t, product.Path("e2e", "testdata", "apps", "apps.yaml")))
	writeFile(t, dir, "networks.yaml", readFile(t, product.Path("examples", "helm", "networks.yaml")))
	sheet := "site,master_interface,cnis,label.tier,label.region\n"
	for _, region := range []string{"east", "west"} {
		for i := range 8 {
			name, tier := fmt.Sprint(region, i), "edge"
			if i == 0 {
				tier = "core"
			}
			sites = append(sites, name)
			sheet += fmt.Sprintf("%s,eth1,macvlan,%s,%s\n", name, tier, region)
		}
	}
	writeFile(t, filepath.Dir(dir), "sites.csv", sheet)
	product.Run(t, "", "import", dir, filepath.Join(filepath.Dir(dir), "sites.csv")).Must(t)
	run := withoutPrograms(t, "fleet", dir)
	run.Must(t)
	assert.Assert(t, !strings.Contains(run.Stderr, "warning"), run.Stderr)
	return dir, sites
}

func TestPublicChartsRunUneditedAndAServerAcceptsEverySite(t *testing.T) {
	t.Parallel()
	dir, sites := publicCharts(t)
	withoutPrograms(t, "fleet", dir, "--check").Must(t)
	config := objects.Read(t, filepath.Join(dir, "sites", "west0", "smf")).OfKind("ConfigMap")[0].Text("data", "smfcfg.yaml")
	assert.Equal(t, strings.Count(config, `"B":"west`), 7, config)
	assert.Assert(t, !strings.Contains(config, "east"), config)

	server := apiserver.Start(t, "1.34")
	installNFKinds(t, server)
	// No webhook runs here, so its configuration is checked by a dry run like the rest, and never stored.
	isNeeded := func(o objects.Object) bool { return o.Kind() == "Namespace" || o.Kind() == "CustomResourceDefinition" }
	for _, site := range sites[:2] {
		first := objects.Where(objects.Read(t, filepath.Join(dir, "sites", site)).All(), isNeeded)
		server.Kubectl(t, objects.YAML(t, first...), "apply", "--server-side", "-f", "-").Must(t)
	}
	server.AwaitCRDs(t)
	sent := map[string]bool{}
	for _, site := range sites {
		var fresh []objects.Object
		for _, o := range kubectlKustomize(t, filepath.Join(dir, "sites", site)) {
			if text := objects.YAML(t, o); !sent[text] {
				sent[text], fresh = true, append(fresh, o)
			}
		}
		assert.Assert(t, len(fresh) > 3, site)
		server.Kubectl(t, objects.YAML(t, fresh...), "apply", "--server-side", "--dry-run=server", "-f", "-").Must(t)
	}
}

func TestAnAppGivesTheObjectsOfHelmTemplate(t *testing.T) {
	t.Parallel()
	dir, _ := publicCharts(t)
	for name, namespace := range map[string]string{"metallb": "metallb-system", "ingress-nginx": "ingress-nginx"} {
		want := objects.ByID(t, objects.Parse(t, product.Exec(t, "", helm(t), "template", name, product.Corpus(t, "charts", name),
			"--namespace="+namespace, "--kube-version=1.34.0", "--include-crds", "--skip-tests").Must(t)))
		assert.Assert(t, len(want) > 15, name)
		got := objects.Where(objects.Read(t, filepath.Join(dir, "sites", "east0", name)).All(), objects.Object.Deployable)
		assert.Assert(t, cmp.Len(got, len(want)))
		objects.AssertSame(t, objects.ByID(t, got), want)
	}
}
