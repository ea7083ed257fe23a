package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/lib/krm"
)

// sort is one sort of table, which its header tells.
type sort struct {
	name string
	// required holds the columns that the table must have. Each may go by several names.
	required [][]string
	optional []string
	// ignored is NetBox's own columns that mean nothing to a fleet.
	ignored []string
}

// NetBox heads the columns of an export with their labels, and those of a bulk import with their fields. Both are read.
var (
	siteTable = &sort{name: "sites", required: [][]string{{"site", "site_name", "cluster", "cluster_name"}}, optional: clusterColumns}

	clusterColumns = []string{"master_interface", "cnis"}

	allocationTable = &sort{
		name: "allocations", required: [][]string{{"site"}, {"network"}, {"kind"}},
		optional: strings.Fields("master_interface vlan subnet gateway address next_hop function interface use number description"),
	}
	prefixTable = &sort{
		name: "NetBox prefixes", required: [][]string{{"prefix", "prefix_flat"}},
		optional: strings.Fields("vrf status site scope scope_name scope_type vlan description"),
		ignored:  strings.Fields("children depth utilization vlan_group vlan_site scope_id pool is_pool marked_utilized mark_utilized" + everyNetBoxTable),
	}
	addressTable = &sort{
		name: "NetBox IP addresses", required: [][]string{{"ip_address", "address"}},
		optional: strings.Fields("vrf status parent device virtual_machine interface dns_name description"),
		ignored:  strings.Fields("assigned nat_inside nat_outside fhrp_group is_primary is_oob" + everyNetBoxTable),
	}
	vlanTable = &sort{
		name: "NetBox VLANs", required: [][]string{{"vid"}},
		optional: strings.Fields("name status site group prefixes description"),
		ignored:  strings.Fields("q_in_q_role q_in_q_svlan qinq_role qinq_svlan l2vpn" + everyNetBoxTable),
	}
	netBoxSiteTable = &sort{
		name: "NetBox sites", required: [][]string{{"name"}, {"slug", "facility", "region"}},
		optional: append(strings.Fields("status group tags"), clusterColumns...),
		ignored: strings.Fields("description asns asn_count devices time_zone physical_address shipping_address latitude longitude" +
			strings.Replace(everyNetBoxTable, " tags", "", 1)),
	}
	rangeTable = &sort{
		name: "NetBox IP ranges", required: [][]string{{"start_address"}, {"end_address"}},
		optional: strings.Fields("vrf description"),
		ignored:  strings.Fields("size status utilization marked_populated mark_populated marked_utilized mark_utilized" + everyNetBoxTable),
	}
	vlanGroupTable = &sort{
		name: "NetBox VLAN groups", required: [][]string{{"name"}, {"scope", "scope_name", "scope_type"}},
		ignored: strings.Fields("slug description scope_id vlans vid_ranges total_vlan_ids utilization" + everyNetBoxTable),
	}
	sorts = []*sort{siteTable, allocationTable, prefixTable, addressTable, vlanTable, netBoxSiteTable, rangeTable, vlanGroupTable}
)

func (s *sort) listsSites() bool { return s == siteTable || s == netBoxSiteTable }

const everyNetBoxTable = " id role tenant tenant_group owner owner_group contacts comments tags created last_updated"

// table is a file whose sort is known.
type table struct {
	*sheet.Table
	sort *sort
	// outcomes is by the rows' numbers.
	outcomes map[int]outcome
	// custom holds the headings that NetBox does not have by itself.
	custom []sheet.Cell
	// notes says how columns were read.
	notes []string

	// These are for a table that lists sites. others has the headings that may name an interface, a pool or a number.
	others []sheet.Cell
	// sites has the site of each row, by the row's number.
	sites map[int]string
	// addressValues has the columns of values in which there are addresses.
	addressValues []keyedColumn
}

func (t *table) firstSite() string {
	if len(t.Rows) == 0 {
		return ""
	}
	return t.sites[t.Rows[0].Number]
}

func readTable(file krm.File, rename func(string) string) (*table, error) {
	parsed, err := sheet.Read(file, rename, func(headings []string) int {
		_, score := sortOf(headings)
		return score
	})
	if errors.Is(err, sheet.ErrNoHeader) {
		return nil, fmt.Errorf("%w; a table of sites needs the column site, which --column 'HEADING=site' can name. "+
			"The other tables are that of `specialize show --format csv`, and NetBox's exports in English", err)
	}
	if err != nil {
		return nil, err
	}
	var headings []string
	for _, heading := range parsed.Header.Cells() {
		headings = append(headings, heading.Text())
	}
	t := &table{Table: parsed, outcomes: make(map[int]outcome, len(parsed.Rows)), sites: map[int]string{}}
	t.sort, _ = sortOf(headings)
	t.checkHeader()
	return t, nil
}

// sortOf returns the sort that fits the headings best, and how well.
func sortOf(headings []string) (best *sort, score int) {
	keys := make([]string, len(headings))
	for i, heading := range headings {
		keys[i] = sheet.Key(heading)
	}
	has := func(key string) bool { return slices.Contains(keys, key) }
	for _, s := range sorts {
		points, columns := 0, slices.Concat(s.columns(), s.ignored)
		for i, key := range keys {
			switch {
			case slices.Contains(columns, key), s.listsSites() && isKeyed(headings[i]):
				points++
			case s.listsSites() && s.lacks(has) == nil && looksWide(key) && !isKnownColumn(key):
				points += 2 // Only a table of sites has such a column, while several tables have a status or a description.
			}
		}
		// One word that happens to be a heading does not make a header, unless it is all that the table needs.
		if s.lacks(has) == nil {
			points += 2
		}
		if points > max(score, 1) {
			best, score = s, points
		}
	}
	return best, score
}

func isKnownColumn(key string) bool {
	return slices.ContainsFunc(sorts, func(s *sort) bool { return slices.Contains(s.columns(), key) || slices.Contains(s.ignored, key) })
}

func (s *sort) columns() []string { return append(slices.Concat(s.required...), s.optional...) }

// lacks returns the required columns that a table does not have.
func (s *sort) lacks(has func(key string) bool) []string {
	var lacking []string
	for _, names := range s.required {
		if !slices.ContainsFunc(names, has) {
			lacking = append(lacking, names[0])
		}
	}
	return lacking
}

func (t *table) checkHeader() {
	columns, seen := t.sort.columns(), map[string]bool{}
	for _, heading := range t.Header.Cells() {
		key := sheet.Key(heading.Text())
		meant := slices.IndexFunc(columns, func(column string) bool { return !t.Has(column) && diag.IsLikelyTypo(key, column) })
		switch {
		case heading.Text() == "", slices.Contains(t.sort.ignored, key), t.sort.listsSites() && isKeyed(heading.Text()):
		case seen[key]:
			heading.Failf("is there twice; keep one")
		case slices.Contains(columns, key):
			seen[key] = true
		case meant >= 0:
			heading.Failf("is not a column of a table of %s; write %s", t.sort.name, columns[meant])
		case t.sort == siteTable, t.sort == netBoxSiteTable && looksWide(key):
			t.others = append(t.others, heading)
		case t.sort == allocationTable:
			heading.Failf("is not a column of a table of allocations; use %s, or leave it out with --skip '%s'", strings.Join(columns, ", "), heading.Heading())
		default:
			t.custom = append(t.custom, heading)
		}
	}
	if lacking := t.sort.lacks(t.Has); lacking != nil {
		t.Header.Failf("looks like the header of a table of %s, but has no column %s; add it", t.sort.name, strings.Join(lacking, " or "))
		t.Rows = nil
	}
}
