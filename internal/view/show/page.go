package show

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"maps"
	"slices"
	"strconv"

	"github.com/specialize/specialize/internal/view/overview"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// mostOpen is the number of sites up to which all start unfolded.
const mostOpen = 12

// page is what the template is given. The page is complete without its script, which searches and opens a linked site.
type page struct {
	*overview.Overview
	Title     string
	SiteCount int
	Members   []member
	Concerns  []*concern
	Full      []fullSpace
	Alike     [][]string
	Releases  []*release
	Picture   picture
	Open      bool

	Style template.CSS
	// Script is the only one that the page's policy lets run, by its digest.
	Script       template.JS
	ScriptDigest string
}

func writePage(w *bufio.Writer, o *overview.Overview) error {
	found := conflictsOf(o)
	o = found.flag(o)
	digest := sha256.Sum256([]byte(pageScript))
	p := page{
		Overview: o, Title: cmp.Or(o.Name, "Fleet"), SiteCount: namedSites(o), Members: membersOf(o), Picture: pictureOf(graphOf(o)), Open: len(o.Sites) <= mostOpen,
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptDigest: base64.StdEncoding.EncodeToString(digest[:]),
	}
	p.Concerns, p.Full = concernsOf(p.Members, found), fullSpaces(o)
	p.Alike, p.Releases = alikeWarnings(o), releasesOf(p.Members)

	t, err := template.New("page").Funcs(template.FuncMap{
		"tone": tone, "tallies": tallies, "number": number, "plural": plural, "amount": amount, "few": few,
		"siteName": siteName, "labels": labelsOf, "vlans": vlansOf, "rows": found.rowsOf, "blueprint": blueprintOf, "fabricName": fabricName, "describe": describe,
		"blocks": blocksOf, "prefixes": prefixesOf, "share": share, "fullness": fullness, "pressure": pressure, "phrases": phraser(),
		"values": valuesOf, "numberOf": numberOf, "isCluster": isCluster,
		"minus": func(a, b int) int { return a - b },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// row is an allocation as the page's table shows it.
type row struct {
	Network, VLAN, Subnet, Gateway, Address, Holder, Note string
	Use                                                   overview.Use
	// Covers holds the addresses that a search finds the row by, and Exact those among them that are the row's own.
	Covers, Exact string
	// Owner is the other site that the address belongs to.
	Owner *overview.Site
}

// rowsOf returns either a site's pools, or all else that it has.
func (c conflicts) rowsOf(s overview.Site, pools bool) []row {
	var rows []row
	for _, a := range s.Allocations {
		if (a.Kind == overview.PoolKind) != pools {
			continue
		}
		exact := cmp.Or(hostPrefix(a), a.Address)
		if !exact.IsValid() && (a.Function != "" || a.Use == overview.Reserved) {
			exact = a.Subnet
		}
		rows = append(rows, row{
			a.Network, vlanOf(a), text(a.Subnet), text(a.Gateway), text(a.Address), holderOf(a), noteOn(a), a.Use,
			text(cmp.Or(a.Subnet, a.Address)), text(exact), c.owner(&s, a),
		})
	}
	return rows
}

// valuesOf lists a package's values. A long one, such as a whole file, is cut.
func valuesOf(f overview.Function) []string {
	const longest = 120
	var values []string
	for _, key := range slices.Sorted(maps.Keys(f.Values)) {
		values = append(values, key+"="+clip(f.Values[key], longest))
	}
	return values
}

// vlansOf lists the ids that a site uses.
func vlansOf(s overview.Site) []string {
	var ids []int
	for _, a := range s.Allocations {
		if a.VLAN != 0 && a.Use != overview.Reserved && a.Use != overview.Retired {
			ids = append(ids, a.VLAN)
		}
	}
	slices.Sort(ids)
	var texts []string
	for _, id := range slices.Compact(ids) {
		texts = append(texts, strconv.Itoa(id))
	}
	return texts
}

// pressure is the tone of a space's bar.
func pressure(s overview.Space) string {
	switch percent := share(s.Used, s); {
	case percent >= nearlyFull:
		return "bad"
	case percent >= 80:
		return "wait"
	}
	return "calm"
}
