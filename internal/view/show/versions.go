package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/view/overview"
)

// blueprintOf gives <blueprint>@<version>, as the folders under blueprints/ are named.
func blueprintOf(f overview.Function) string {
	return strings.TrimSuffix(f.Blueprint+"@"+f.BlueprintVersion, "@")
}

// release is one version of a blueprint, and the sites that run it.
type release struct {
	Blueprint, Version string
	Sites              []*overview.Site
}

// releasesOf returns the blueprints that have a version anywhere, sorted by name and version.
func releasesOf(members []member) []*release {
	var releases []*release
	byName, hasVersion := map[string]*release{}, map[string]bool{}
	for _, m := range members {
		r := byName[blueprintOf(*m.Function)]
		if r == nil {
			r = &release{Blueprint: m.Blueprint, Version: m.BlueprintVersion}
			byName[blueprintOf(*m.Function)] = r
			releases = append(releases, r)
		}
		r.Sites = withSite(r.Sites, m.Site)
		hasVersion[m.Blueprint] = hasVersion[m.Blueprint] || m.BlueprintVersion != ""
	}
	slices.SortFunc(releases, func(a, b *release) int {
		return cmp.Or(strings.Compare(a.Blueprint, b.Blueprint), strings.Compare(a.Version, b.Version))
	})
	return slices.DeleteFunc(releases, func(r *release) bool { return !hasVersion[r.Blueprint] })
}

// withSite adds a site once. Members come site by site, so a repeat can only be the last.
func withSite(sites []*overview.Site, site *overview.Site) []*overview.Site {
	if len(sites) > 0 && sites[len(sites)-1] == site {
		return sites
	}
	return append(sites, site)
}
