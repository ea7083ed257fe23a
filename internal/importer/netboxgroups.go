package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/importer/sheet"
)

// vlanGroup is a row of NetBox's VLAN groups. Its scope says where its VLANs are.
type vlanGroup struct {
	row sheet.Row
	// scopeType is site, region, sitegroup or another of NetBox's types. It is empty for a group without a scope.
	scopeType, scope string
}

// vlanGroups has the groups of each name. NetBox lets groups with different scopes share a name.
type vlanGroups map[string][]vlanGroup

func (b *books) readVLANGroups() vlanGroups {
	groups := vlanGroups{}
	for _, t := range b.tablesOf(vlanGroupTable) {
		for _, row := range t.Rows {
			g := vlanGroup{row: row, scope: netBoxText(row.Get("scope", "scope_name"))}
			// The type is exported as dcim.site, and shown as "DCIM | site".
			g.scopeType = strings.TrimPrefix(loose(row.Get("scope_type").Text()), "dcim")
			if g.scopeType == "" && b.siteNamed(g.scope) != "" {
				g.scopeType = "site"
			}
			if g.scopeType != "" && g.scope == "" {
				row.Get("scope", "scope_name").Failf("is empty, although the group has a scope type; export the groups with the column Scope")
			}
			name := netBoxText(row.Get("name"))
			groups[name] = append(groups[name], g)
			t.count(row, noted)
		}
	}
	return groups
}

// groupOf returns the scope of a VLAN, which is its site or else its group's scope. If that is not known, the row fails.
func (b *books) groupOf(row sheet.Row, groups vlanGroups) (g vlanGroup, ok bool) {
	cell := row.Get("group")
	site, name := netBoxText(row.Get("site")), netBoxText(cell)
	found := groups[name]
	differs := func(other vlanGroup) bool { return other.scope != found[0].scope }
	switch {
	case site != "":
		return vlanGroup{scopeType: "site", scope: site}, true
	case name == "":
		return vlanGroup{}, true
	case len(found) == 0 && b.siteNamed(name) != "":
		return vlanGroup{scopeType: "site", scope: b.siteNamed(name)}, true
	case len(found) == 0:
		cell.Failf("%q is a VLAN group whose site is not known; export NetBox's VLAN groups too, and import both files in one run", name)
	case slices.ContainsFunc(found, differs):
		cell.Failf("%q is the name of several VLAN groups, such as that in %s; give the VLAN its site, or the groups different names", name, found[0].row)
	default:
		return found[0], true
	}
	return g, false
}

// sitesIn returns the fleet's sites that are in a group's region or site group, by their labels.
func (b *books) sitesIn(g vlanGroup) []string {
	key := map[string]string{"region": regionLabel, "sitegroup": groupLabel}[g.scopeType]
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.clusters)), func(site string) bool {
		return key == "" || b.clusters[site].Labels()[key] != slug(g.scope)
	})
}
