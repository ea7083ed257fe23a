package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/browser"
	"github.com/specialize/specialize/e2e/internal/product"
)

const shownSites = "#sites summary b"

// pageOf opens a folder's page. By the end of the test it must have asked for nothing but itself.
func pageOf(t *testing.T, dir string) *browser.Tab {
	tab := browser.Open(t, product.Run(t, "", "show", dir, "--format", "html").Must(t))
	t.Cleanup(func() {
		requests, complaints := tab.Seen()
		assert.Check(t, is.DeepEqual(slices.Compact(requests), []string{tab.URL}))
		assert.Check(t, is.Len(complaints, 0))
	})
	return tab
}

func TestPageFindsAnAddressAndLoadsNothing(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x.png onerror=alert(1)></script>`
	dir := exampleFleet(t)
	product.Run(t, "", "fleet", dir).Must(t)
	assert.NilError(t, os.CopyFS(filepath.Join(dir, "observed"), os.DirFS(product.Path("examples", "status", "observed"))))
	editFile(t, dir, "observed/edge02.yaml", "has timed out", markup)
	editFile(t, dir, "plans/edge03.yaml", "        10.6.2.0/24:", "        2001:db8:0:3::/64: {reserved: true}\n        10.6.2.0/24:")
	product.Run(t, "", "hypernode", dir, "--", "source=ibnetdiscover", "hosts=GPU", "data=@"+product.Path("examples", "hypernode", "fabric.out")).Must(t)
	tab := pageOf(t, dir)

	assert.DeepEqual(t, tab.Shown("svg .card.bad .title, svg .card.none .title"), []string{"edge02", "edge03", "edge03"})
	assert.Assert(t, is.Contains(tab.Shown(".attention tr")[0], markup))

	tab.Type("#search", "10.3.1.2")
	assert.DeepEqual(t, tab.Shown(shownSites), []string{"edge02"})
	assert.DeepEqual(t, tab.Shown(".hit"), []string{"ran 3 10.3.1.0/24 10.3.1.1 10.3.1.2/24 upf/n3"})
	assert.DeepEqual(t, tab.Shown("#found"), []string{"1 of 4 sites, 0 of 1 fabric"})

	for query, sites := range map[string]string{
		"100.66.3.7": "edge03", "10.4.3.1": "regional", "10.3.0.0/23": "edge01 edge02", "2001:DB8:0:3::5": "edge03", "192.0.2.1": "",
		"vlan 600": "edge01 edge02 edge03", "vlan 60": "", "tier=edge stalled": "edge02", "regional": "regional", "onerror": "edge02",
		"10.3.1.2:2152": "edge02", "[2001:db8:0:3::2]": "edge03", "[2001:db8:0:3::2]:2152": "edge03", `"10.3.1.2",`: "edge02", "upf--edge02": "edge02",
		"logLevel=debug": "regional", "eth1.600": "edge01 edge02 edge03",
		"": "edge01 edge02 edge03 regional",
	} {
		tab.Type("#search", query)
		assert.Check(t, is.Equal(strings.Join(tab.Shown(shownSites), " "), sites), query)
	}

	// An address that nobody holds marks no holder.
	tab.Type("#search", "10.3.1.77")
	assert.DeepEqual(t, tab.Shown(".hit, .verdict"), []string{"In this subnet, and unassigned", "10.3.1.0/24"})
	tab.Type("#search", "10.3.1.1")
	assert.DeepEqual(t, tab.Shown(".hit, .verdict"), []string{"The gateway of this subnet", "10.3.1.1"})

	tab.Type("#search", "leaf-1a")
	assert.DeepEqual(t, tab.Shown("#fabrics .hit b"), []string{"leaf-1a"})
	tab.Type("#search", "")
	tab.Do(chromedp.Click(chromedp.CSS(`button[data-state="unknown"]`)))
	assert.DeepEqual(t, tab.Shown(shownSites), []string{"edge03"})
}

func TestPageOfAThousandSites(t *testing.T) {
	t.Parallel()
	dir := exampleFleet(t)
	var clusters strings.Builder
	for i := range 1000 {
		tier := "edge"
		if i%100 == 0 {
			tier = "core"
		}
		fmt.Fprintf(&clusters, "---\napiVersion: infra.nephio.org/v1alpha1\nkind: WorkloadCluster\nmetadata: {name: site%03d, labels: {tier: %s, region: r%d}}\n"+
			"spec: {clusterName: site%03[1]d, cnis: [macvlan, ipvlan], masterInterface: eth1}\n", i, tier, i/100)
	}
	writeFile(t, dir, "clusters.yaml", clusters.String())
	writeFile(t, dir, "addons.yaml", "")
	writeFile(t, dir, "overrides.yaml", "")
	for narrow, wide := range map[string]string{"10.3.0.0/16": "10.32.0.0/12", "10.4.0.0/16": "10.64.0.0/12", "10.6.0.0/16": "10.96.0.0/12", "100.64.0.0/10": "128.0.0.0/4"} {
		editFile(t, dir, "networks.yaml", narrow, wide)
	}
	product.Run(t, "", "fleet", dir, "--", "scope=region").Must(t)
	tab := pageOf(t, dir)

	assert.Equal(t, len(tab.Shown(shownSites)), 1000)
	assert.Equal(t, len(tab.Shown("svg .cell")), 990)
	assert.Equal(t, len(tab.Shown("#sites tr")), 0)
	tab.Do(chromedp.Click(chromedp.CSS(`svg a[href="#site-site042"]`)), chromedp.WaitVisible(chromedp.CSS("#site-site042 table")))

	for _, screen := range screens {
		tab.Resize(screen.width, screen.height)
		tab.Load("#site-site999")
		assertAtTheTop(t, tab, "site999")
	}

	// Each site has the next /24 of the control network, and 777 is 3 * 256 + 9.
	tab.Type("#search", "10.67.9.2")
	assert.DeepEqual(t, tab.Shown(shownSites), []string{"site777"})
	assert.DeepEqual(t, tab.Shown(".hit td:nth-child(6)"), []string{"upf/n4"})
}
