package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/browser"
	"github.com/specialize/specialize/e2e/internal/product"
)

// onEachScreen runs each step on a freshly loaded page, at the width of a desktop and of a phone.
func onEachScreen(t *testing.T, tab *browser.Tab, steps map[string]func(t *testing.T)) {
	for _, screen := range screens {
		tab.Resize(screen.width, screen.height)
		for name, step := range steps {
			tab.Load("")
			t.Run(fmt.Sprint(name, " at ", screen.width), step)
		}
	}
}

// paste replaces the search's text in one step.
func paste(tab *browser.Tab, text string) {
	browser.Ask[bool](tab, fmt.Sprintf(`document.querySelector("#search").focus(), document.querySelector("#search").select(),
		document.execCommand("insertText", false, %q)`, text))
}

// assertInView asserts that the first shown match of a selector has a text, and lies in the viewport below the search bar.
func assertInView(t *testing.T, tab *browser.Tab, selector, text string) {
	t.Helper()
	got := browser.Ask[string](tab, fmt.Sprintf(`(() => {
		const element = [...document.querySelectorAll(%q)].find(e => e.checkVisibility());
		if (!element) return "nothing is shown";
		const box = element.getBoundingClientRect(), bar = document.querySelector("search").getBoundingClientRect();
		const isInView = box.top >= bar.bottom && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth;
		return isInView ? element.textContent : "out of view, at " + box.top;
	})()`, selector))
	assert.Check(t, is.Contains(got, text))
}

// troubledFleet has 63 sites. Two packages of nearly each site are not ready for one cause, and a network is 96% full.
func troubledFleet(t *testing.T) string {
	dir := exampleFleet(t)
	sheet := "site,master_interface,cnis,label.tier,label.region\n"
	for i := 4; i <= 60; i++ {
		sheet += fmt.Sprintf("edge%02d,eth1,macvlan,edge,west\n", i)
	}
	writeFile(t, dir, "sites.csv", sheet+"big-oslo,eth1,macvlan,edge,west\noslo,eth1,macvlan,edge,west\n")
	product.Run(t, "", "import", dir, filepath.Join(dir, "sites.csv")).Must(t)
	editFile(t, dir, "networks.yaml", "10.6.0.0/16", "10.6.0.0/18")
	editFile(t, dir, "networks.yaml", "100.64.0.0/10", "100.0.0.0/8")
	product.Run(t, "", "fleet", dir).Must(t)
	writeFile(t, dir, "observed/edge02.yaml", readFile(t, product.Path("examples", "status", "observed", "edge02.yaml")))
	return dir
}

func TestPageBringsWhatIsSearchedForIntoView(t *testing.T) {
	t.Parallel()
	tab := pageOf(t, troubledFleet(t))
	// The site big-oslo has the first subnet, so edge07 has the eighth.
	const address, row = "10.3.7.2", "10.3.7.2/24 upf/n3"
	onEachScreen(t, tab, map[string]func(t *testing.T){
		"from another site's link": func(t *testing.T) {
			tab.Load("#site-edge40")
			tab.Type("#search", address)
			assert.DeepEqual(t, tab.Shown(shownSites), []string{"edge07"})
			assertInView(t, tab, ".hit", row)
		},
		"on a site that a count hides": func(t *testing.T) {
			tab.Do(chromedp.Click(chromedp.CSS(".tallies button.bad")))
			assert.DeepEqual(t, tab.Shown(shownSites), []string{"edge02"})
			paste(tab, address)
			assertInView(t, tab, ".hit", row)
		},
		"in a line of an alarm": func(t *testing.T) {
			paste(tab, "12:30:45 CRIT peer="+address+":2152 lost, from 192.0.2.9")
			assertInView(t, tab, ".hit", row)
			assertInView(t, tab, "#notes", "192.0.2.9 is in none of these sites and networks")
		},
		"a free address": func(t *testing.T) {
			paste(tab, "10.3.200.5")
			assertInView(t, tab, "#notes", "10.3.200.5 is free: it is in network ran (10.3.0.0/16)")
			paste(tab, "10.3.7.99/24")
			assertInView(t, tab, ".verdict", "In this subnet, and unassigned")
			assertInView(t, tab, ".hit", "10.3.7.0/24")
		},
		"a site's exact name": func(t *testing.T) {
			tab.Type("#search", "oslo")
			assert.DeepEqual(t, tab.Shown(shownSites), []string{"oslo", "big-oslo"})
			assertInView(t, tab, shownSites, "oslo")
			tab.Type("#search", "")
			assert.Equal(t, tab.Shown(shownSites)[0], "big-oslo")
		},
		"a linked site after Escape and a reload": func(t *testing.T) {
			tab.Load("#site-edge40")
			paste(tab, address)
			tab.Do(chromedp.KeyEvent(kb.Escape))
			assertAtTheTop(t, tab, "edge40")
			paste(tab, address)
			tab.Do(chromedp.Reload())
			assertAtTheTop(t, tab, "edge40")
		},
		"a network that is nearly full": func(t *testing.T) {
			assert.Check(t, is.Contains(strings.Join(tab.Shown(".attention tr"), "\n"), "96% fullinternetThe network internet has only 2 of its /24 subnets left"))
		},
		"one fault of many packages": func(t *testing.T) {
			const row = ".attention tr:has(.more)"
			assert.Check(t, is.Len(tab.Shown(row), 1))
			assert.Check(t, is.Contains(tab.Shown(row)[0], "61 sites2 packagesthere is no dump of cluster <site>"))
			assert.Check(t, is.Len(tab.Shown(row+" a"), 0))
			tab.Do(chromedp.Click(chromedp.CSS(row + " summary")))
			assert.Check(t, is.Len(tab.Shown(row+" a"), 61))
		},
	})
}

func TestPageFindsTheNodesSwitchesAndRailsOfGPUClusters(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "fleet")
	product.Run(t, "", "example", dir, "--kind", "gpu").Must(t)
	product.Run(t, "", "fleet", dir).Must(t)
	tab := pageOf(t, dir)
	const domains = "#fabrics .tree b"
	onEachScreen(t, tab, map[string]func(t *testing.T){
		"a node of a Kueue cluster": func(t *testing.T) {
			paste(tab, "gke-a4x-2")
			assertInView(t, tab, ".hit", "gke-a4x-2")
			assert.DeepEqual(t, tab.Shown("#fabrics summary"), []string{"gcp"})
			assert.Check(t, is.Len(tab.Shown(domains), 3))
		},
		"a leaf of another rail": func(t *testing.T) {
			paste(tab, "unit2-rail5")
			assertInView(t, tab, ".hit", "unit2-rail5")
			assert.DeepEqual(t, tab.Shown(domains), []string{"spine1", "unit2-rail0"})
		},
		"a rail's block": func(t *testing.T) {
			paste(tab, "10.128.17.9")
			assertInView(t, tab, ".pools .hit", "10.128.16.0/20 fabric/rail1")
			assert.Check(t, is.Len(tab.Shown(".addresses"), 0))
		},
	})
}
