package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// fileOf returns the file for a site's new objects. Each site has its own, so that branches which add different sites merge.
func fileOf(site string) string { return "cluster-" + site + ".yaml" }

// sites is the fleet's WorkloadClusters, and the Overrides that hold their values.
type sites struct {
	*run
	// clusters is by spec.clusterName, and named by metadata.name.
	clusters, named map[string]*krm.Object
	overrides       map[string]*krm.Object
	rows            map[*krm.Object]sheet.Row
	// spelled has the sites by their loose spellings. One that several sites share gives "".
	spelled map[string]string
}

func (r *run) importSites() *sites {
	s := &sites{
		run: r, clusters: map[string]*krm.Object{}, named: map[string]*krm.Object{}, overrides: map[string]*krm.Object{},
		rows: map[*krm.Object]sheet.Row{}, spelled: map[string]string{},
	}
	root := r.packages[0]
	own := nephio.WorkloadCluster.In(root)
	for _, o := range own {
		s.clusters[workloadcluster.Name(o)], s.named[o.Name()] = o, o
		s.addSpellings(o)
	}
	for _, o := range root.Of(override.Type()) {
		s.overrides[o.Name()] = o
	}
	for _, t := range r.tables {
		if t.sort.listsSites() {
			s.importTable(t)
		}
	}
	// A plan root that is no fleet has its clusters in its packages.
	for _, pkg := range r.packages[1:] {
		for _, o := range nephio.WorkloadCluster.In(pkg) {
			if name := workloadcluster.Name(o); s.clusters[name] == nil && !layout.Holds(layout.Blueprints, pkg.Dir) {
				s.clusters[name] = o
				s.addSpellings(o)
			}
		}
	}
	delete(s.clusters, "")
	return s
}

func (s *sites) addSpellings(cluster *krm.Object) {
	site := workloadcluster.Name(cluster)
	s.addSpelling(site, site)
	s.addSpelling(cluster.Annotation(layout.NetBoxSiteKey), site)
}

func (s *sites) addSpelling(name, site string) {
	key := loose(name)
	if other, taken := s.spelled[key]; taken && other != site {
		site = "" // Only the exact names tell these apart.
	}
	if key != "" {
		s.spelled[key] = site
	}
}

func (s *sites) importTable(t *table) {
	labels, values := s.keyedColumns(t)
	// Another file may say more about the same sites.
	clear(s.rows)
	for _, row := range t.Rows {
		if t.sort == netBoxSiteTable && statusOf(row) == "retired" {
			t.count(row, foreign)
			continue
		}
		cluster, result := s.clusterOfRow(t, row)
		t.sites[row.Number] = workloadcluster.Name(cluster)
		s.addSpellings(cluster)
		master, _ := sheet.Parse(row.Get("master_interface"), workloadcluster.ParseMaster)
		cnis, _ := sheet.Parse(row.Get("cnis"), parseCNIs)
		if len(cnis) > 0 {
			result = max(result, set(cluster.Get("spec", "cnis"), krm.SeqOf(cnis, krm.Str).Flow()))
		}
		result = max(result, setText(cluster.Get("spec", "masterInterface"), master))
		for _, column := range labels {
			label, _ := sheet.Parse(row.At(column.index), parseLabel)
			result = max(result, setText(cluster.Get("metadata", "labels", column.key), label))
		}
		for _, column := range values {
			result = max(result, s.setValue(cluster, column.key, row.At(column.index)))
			if _, err := parse.Prefix(row.At(column.index).Text()); err == nil && !slices.Contains(t.addressValues, column) {
				t.addressValues = append(t.addressValues, column)
			}
		}
		t.count(row, result)
	}
}

func (s *sites) clusterOfRow(t *table, row sheet.Row) (*krm.Object, outcome) {
	if t.sort == netBoxSiteTable {
		return s.clusterOfNetBoxSite(row)
	}
	cell := row.Get(siteTable.required[0]...)
	name := strings.ToLower(cell.Text())
	if !layout.IsName(name) {
		name = cmp.Or(s.spelled[loose(name)], cell.Text())
	}
	return s.clusterOf(cell, name)
}

// clusterOf finds or adds the cluster that a cell names. Without a usable name it gives a spare, so that the row's other
// cells are checked.
func (s *sites) clusterOf(cell sheet.Cell, name string) (*krm.Object, outcome) {
	row := cell.Row()
	name, ok := sheet.Require(cell, func(string) (string, error) { return parseSiteName(name) })
	cluster, result := cmp.Or(s.clusters[name], s.named[name]), known
	if !ok {
		return krm.New(nephio.WorkloadCluster.Type(), ""), failed
	}
	if cluster == nil {
		cluster, result = krm.New(nephio.WorkloadCluster.Type(), name), added
		cluster.Path = fileOf(name)
		cluster.Get("spec", "clusterName").Set(krm.Str(name))
		s.packages[0].Add(cluster)
		s.clusters[name] = cluster
	}
	if first, twice := s.rows[cluster]; twice {
		cell.Failf("%s is in row %d too; keep one row for each site", name, first.Number)
	}
	s.rows[cluster] = row
	return cluster, result
}

func parseSiteName(text string) (string, error) {
	switch {
	case text == ledger.NoCluster || text == "example":
		return "", fmt.Errorf("%q has a meaning of its own in a fleet; give the site another name", text)
	case text == "total" || text == "sum":
		return "", fmt.Errorf("%q looks like the sums below a table, and not like a site; delete the row", text)
	case !layout.IsName(text):
		return "", fmt.Errorf("%q %s", text, layout.NameRule)
	}
	return text, nil
}

func parseCNIs(text string) ([]string, error) {
	cnis := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|[]", r) })
	if slices.ContainsFunc(cnis, func(name string) bool { return !layout.IsName(name) }) {
		return nil, fmt.Errorf("%q is not a list of CNI types; write one such as macvlan ipvlan", text)
	}
	return cnis, nil
}

func parseLabel(text string) (string, error) {
	if len(content.IsLabelValue(text)) > 0 {
		return "", fmt.Errorf("%q cannot be a label's value; "+
			"use at most 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end, or make the column a value", text)
	}
	return text, nil
}

// setValue puts a cell into the site's Override, as text that stands for itself.
func (s *sites) setValue(cluster *krm.Object, key string, cell sheet.Cell) outcome {
	text := override.Literal(cell.Text())
	if text == "" || cluster.Name() == "" {
		return failed
	}
	if strings.HasPrefix(text, "@") && s.NamesFile(key) {
		text = "@" + text
	}
	name := "import-" + cmp.Or(workloadcluster.Name(cluster), cluster.Name())
	o := s.overrides[name]
	if o == nil {
		o = krm.New(override.Type(), name)
		o.Path = fileOf(cluster.Name())
		o.Get("spec").Set(krm.Map().With("clusters", krm.Seq(krm.Str(cluster.Name())).Flow()).With("priority", krm.Int(-1)))
		s.packages[0].Add(o)
		s.overrides[name] = o
	}
	field := valueField(o.Get("spec", "values"), key)
	if field.IsMap() || field.IsList() {
		cell.Failf("is text, and %s in %s has a map or a list there; delete one of the two", o, o.Path)
		return failed
	}
	return setText(field, text)
}

// valueField returns the place of a value, whose key people may have written as maps within maps.
func valueField(values krm.Field, key string) krm.Field {
	for outer, field := range values.Entries() {
		if rest, within := strings.CutPrefix(key, outer+"."); within && field.IsMap() {
			return valueField(field, rest)
		}
	}
	return values.Get(key)
}

// setText leaves a field alone for an empty cell, and where it has the text already in whatever type.
func setText(field krm.Field, text string) outcome {
	if text == "" || field.Text() == text {
		return known
	}
	field.Set(krm.Str(text))
	return changed
}

func set(field krm.Field, value krm.Value) outcome {
	if field.Equal(value) {
		return known
	}
	field.Set(value)
	return changed
}
