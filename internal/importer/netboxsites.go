package importer

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// The labels that a site's region and its site group become.
const (
	regionLabel = "region"
	groupLabel  = "group"
)

// slug makes oslo-harbour of "Oslo Harbour". NetBox exports the names of regions, groups and tags, and not their slugs.
func slug(name string) string {
	unaccented, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), name)
	return strings.ReplaceAll(sheet.Key(unaccented), "_", "-")
}

// clusterOfNetBoxSite finds or adds the cluster of a row of NetBox's sites, and gives it the row's labels.
func (s *sites) clusterOfNetBoxSite(row sheet.Row) (*krm.Object, outcome) {
	name, ownSlug := netBoxText(row.Get("name")), strings.ReplaceAll(netBoxText(row.Get("slug")), "_", "-")
	cell := row.Get("name")
	if ownSlug != "" {
		cell = row.Get("slug")
	}
	cluster, result := s.clusterOf(cell, cmp.Or(s.spelled[loose(ownSlug)], s.spelled[loose(name)], strings.ToLower(ownSlug), slug(name)))
	if name != workloadcluster.Name(cluster) {
		result = max(result, setText(cluster.Get("metadata", "annotations", layout.NetBoxSiteKey), name))
	}
	label := func(at sheet.Cell, key, value string) {
		if value == "" {
			return
		}
		if len(content.IsLabelKey(key))+len(content.IsLabelValue(value)) > 0 {
			at.Failf("would give the label %s: %s, which Kubernetes refuses; use at most 63 ASCII letters, digits and hyphens, "+
				"or leave the column out with --skip '%s'", key, value, at.Heading())
			return
		}
		result = max(result, setText(cluster.Get("metadata", "labels", key), value))
	}
	for _, key := range []string{regionLabel, groupLabel} {
		label(row.Get(key), key, slug(netBoxText(row.Get(key))))
	}
	for tag := range strings.SplitSeq(netBoxText(row.Get("tags")), ",") {
		key, value, _ := strings.Cut(strings.Replace(tag, ":", "=", 1), "=")
		if slug(key) != "" {
			label(row.Get("tags"), slug(key), cmp.Or(slug(value), "true"))
		}
	}
	return cluster, result
}

// netBoxSite returns the fleet's site that NetBox has under a name, or "". It keeps NetBox's spelling for the exports.
func (b *books) netBoxSite(name string) string {
	site := b.siteNamed(name)
	if cluster := b.clusters[site]; cluster != nil && name != site && cluster.Annotation(layout.NetBoxSiteKey) == "" {
		cluster.SetAnnotation(layout.NetBoxSiteKey, name)
	}
	return site
}
