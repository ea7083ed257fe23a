package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/browser"
	"github.com/specialize/specialize/e2e/internal/product"
)

var screens = []struct{ width, height int64 }{{1280, 800}, {390, 720}}

// longName is as long as real sites' names get.
const longName = "frankfurt-riederwald-2"

// fleetOfMoreSites returns the example fleet with some more edge sites, and the names of all its sites.
func fleetOfMoreSites(t *testing.T, more int) (dir string, sites []string) {
	dir, sites = exampleFleet(t), []string{longName}
	for i := 1; i < more; i++ {
		sites = append(sites, fmt.Sprintf("site%02d", i))
	}
	const cells = ",eth1,macvlan,edge,west\n"
	writeFile(t, dir, "sites.csv", "site,master_interface,cnis,label.tier,label.region\n"+strings.Join(sites, cells)+cells)
	product.Run(t, "", "import", dir, dir+"/sites.csv").Must(t)
	product.Run(t, "", "fleet", dir).Must(t)
	return dir, append(sites, "edge01", "edge02", "edge03", "regional")
}

// assertAtTheTop asserts that a site is open, and is the first thing below the search bar.
func assertAtTheTop(t *testing.T, tab *browser.Tab, site string) {
	t.Helper()
	top := browser.Ask[string](tab, `(() => {
		const below = document.querySelector("search").getBoundingClientRect().bottom + 40;
		const site = document.elementFromPoint(innerWidth / 2, below).closest("details");
		return site?.open && site.getBoundingClientRect().top >= below - 40 ? site.querySelector("b").textContent : "no open site";
	})()`)
	assert.Check(t, is.Equal(top, site))
}

func TestEachSitesLinkOpensItOnAFreshPage(t *testing.T) {
	t.Parallel()
	// Twelve sites all start open, and more start closed.
	for _, more := range []int{8, 10} {
		dir, sites := fleetOfMoreSites(t, more)
		tab := pageOf(t, dir)
		for _, screen := range screens {
			tab.Resize(screen.width, screen.height)
			for _, site := range sites {
				tab.Load("#site-" + site)
				assertAtTheTop(t, tab, site)
			}

			// A link wins over a search that hides its site, and works within one that does not.
			tab.Type("#search", "edge01")
			browser.Ask[bool](tab, `location.hash = "site-site07", true`)
			tab.Do(chromedp.WaitVisible(chromedp.CSS("#site-site07 table")))
			assertAtTheTop(t, tab, "site07")
			tab.Type("#search", "tier=edge")
			tab.Do(chromedp.Click(chromedp.CSS("#site-site07 .anchor")))
			assertAtTheTop(t, tab, "site07")
		}
	}
}

func TestKeyboardReachesEachLinkInFullView(t *testing.T) {
	t.Parallel()
	dir, sites := fleetOfMoreSites(t, 20)
	tab := pageOf(t, dir)
	for _, screen := range screens {
		tab.Resize(screen.width, screen.height)
		browser.Ask[bool](tab, `document.querySelector("#site-site19 .anchor").focus(), true`)
		links := 1
		for range 2*len(sites) - 1 {
			tab.Do(chromedp.KeyEvent("\t", chromedp.KeyModifiers(chromedp.ModifierShift)))
			gap := browser.Ask[float64](tab, `document.activeElement.getBoundingClientRect().top - document.querySelector("search").getBoundingClientRect().bottom`)
			assert.Assert(t, gap >= 0, "the focus is %v pixels behind the search bar", -gap)
			links += len(tab.Shown(".anchor:focus"))
		}
		assert.Equal(t, links, len(sites))
	}
}

func TestPageFlagsAnotherSitesAddressAndIsReadableOnAPhone(t *testing.T) {
	t.Parallel()
	dir, _ := fleetOfMoreSites(t, 1)
	editFile(t, dir, "networks.yaml", "10.6.0.0/16", "10.6.0.0/22")
	editFile(t, dir, "sites/"+longName+"/upf/upf.yaml", "10.3.3.2/24", "10.3.1.2/24")
	tab := pageOf(t, dir)
	tab.Resize(390, 720)

	assert.DeepEqual(t, tab.Shown("summary .state.bad"), []string{"upf · not ready"})
	attention := tab.Shown(".attention tr")
	assert.Assert(t, is.Contains(attention[0], "it holds 10.3.1.2/24 in network ran, where that belongs to edge02"))
	assert.Assert(t, is.Contains(attention[1], "no /24 subnets left in 10.6.0.0/22"))
	assert.DeepEqual(t, tab.Shown(".attention a"), []string{longName, "edge02", "internet"})

	// Nothing is hidden, cut off at the side, or squeezed into a column of a few letters.
	assert.DeepEqual(t, browser.Ask[[]string](tab, `[...document.querySelectorAll("summary > *, tbody td")].filter(e => {
		const box = e.getBoundingClientRect(), letters = e.textContent.trim().length;
		return letters > 0 && (box.width < Math.min(letters * 4, 200) || box.right > innerWidth);
	}).map(e => e.textContent)`), []string{})

	tab.Do(chromedp.Click(chromedp.CSS(`.attention a[href="#site-edge02"]`)), chromedp.WaitVisible(chromedp.CSS("#site-edge02:target")))
	assertAtTheTop(t, tab, "edge02")
}
