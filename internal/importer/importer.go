// Package importer brings tables into a fleet: its sites, its allocations, and NetBox's exports. It adds to the fleet's
// inputs and plans, and removes nothing.
package importer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Options is what the command line adds to the tables.
type Options struct {
	// Replace lets a row change a value that is in use.
	Replace bool
	// NamesFile reports whether a value is a site setting in which a leading @ names a file.
	NamesFile func(key string) bool
	// Columns has the name that a heading is to be read as. A column whose new name is empty is left out.
	Columns map[string]string
	// Requests returns what the packages of a fleet ask the ledger for.
	Requests func(*krm.List) (ledger.Input, krm.Results)
}

// Run enters the tables into the fleet that the list holds. If a result is an error, the list must be dropped.
func Run(list *krm.List, files []krm.File, options Options) (results krm.Results) {
	r := &run{Options: options, packages: list.Packages(), doubts: map[string][]string{}, renamed: map[string]bool{}}
	err := parallel.Guard(func() error { return r.enter(list, files) })
	results.Add(krm.Error, errors.Join(err, list.Err()))
	if results.Failed() {
		return results.Unique()
	}
	for _, t := range r.tables {
		for _, note := range append(t.notes, t.summary()) {
			results.Add(krm.Info, errors.New(note))
		}
	}
	for _, doubt := range r.doubtsInOrder {
		results.Add(krm.Warning, fmt.Errorf("%s: %s", doubt, diag.Some(r.doubts[doubt], "; ")))
	}
	return results
}

// run is the state of one import.
type run struct {
	Options
	packages []*krm.Package
	tables   []*table
	// renamed has the keys of Columns that a heading has matched.
	renamed map[string]bool

	// doubts has the cases of each warning, so that a thousand rows give one line.
	doubts        map[string][]string
	doubtsInOrder []string
}

func (r *run) enter(list *krm.List, files []krm.File) error {
	if r.packages[0].Kptfile == nil {
		return errors.New("the folder has no Kptfile, so it is not a fleet; name the fleet's top folder, or start one with `specialize example fleet`")
	}
	var errs []error
	for _, file := range files {
		t, err := readTable(file, r.rename)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		r.tables = append(r.tables, t)
		for _, heading := range t.custom {
			r.doubt("left out columns that are not NetBox's own, such as custom fields", heading)
		}
	}

	for _, heading := range slices.Sorted(maps.Keys(r.Columns)) {
		if !r.renamed[heading] {
			errs = append(errs, fmt.Errorf("--column or --skip names the heading %q, which no file has; correct it", heading))
		}
	}

	// Sites come first, since the other tables name them.
	sites := r.importSites()
	plans, err := r.importPlans(list, sites)
	errs = append(errs, err)
	for _, t := range r.tables {
		errs = append(errs, t.Err())
	}
	err = errors.Join(errs...)
	if err != nil || plans == nil {
		return err
	}
	return plans.write()
}

// importPlans returns nil if no table is about the plans.
func (r *run) importPlans(list *krm.List, sites *sites) (*books, error) {
	needsDemand := func(t *table) bool { return len(t.others)+len(t.addressValues) > 0 }
	if !slices.ContainsFunc(r.tables, func(t *table) bool { return !t.sort.listsSites() || needsDemand(t) }) {
		return nil, nil
	}
	b := openBooks(r, sites)
	if list.Err() != nil {
		return nil, errors.New("the fleet has faults of its own, so the tables were not checked against it")
	}
	var errs []error
	for _, t := range r.tables {
		if !needsDemand(t) {
			continue
		}
		// A fleet that has no packages yet can take values, whatever they look like.
		if err := b.readDemand(list); len(t.others) > 0 {
			errs = append(errs, err)
		}
		b.checkValueColumns(t)
		b.importWide(t)
	}
	b.importAllocations()
	b.importNetBox()
	return b, errors.Join(errs...)
}

func (r *run) rename(heading string) string {
	for _, old := range slices.Sorted(maps.Keys(r.Columns)) {
		if sheet.Key(old) == sheet.Key(heading) {
			r.renamed[old] = true
			return r.Columns[old]
		}
	}
	return heading
}

func (r *run) tablesOf(sort *sort) []*table {
	var found []*table
	for _, t := range r.tables {
		if t.sort == sort {
			found = append(found, t)
		}
	}
	return found
}

// doubt adds a case to a warning.
func (r *run) doubt(warning string, at sheet.Cell) { r.doubtName(warning, at.Text(), at.Row()) }

func (r *run) doubtName(warning, name string, row sheet.Row) {
	if r.doubts[warning] == nil {
		r.doubtsInOrder = append(r.doubtsInOrder, warning)
	}
	r.doubts[warning] = append(r.doubts[warning], fmt.Sprintf("%s (%s)", name, row))
}

// outcome is what a row did. Of two outcomes of one row, the later in this list counts.
type outcome int

const (
	failed outcome = iota
	foreign
	enclosing
	// noted is for a row that only says something about other rows.
	noted
	// These three are in the order of [ledger.Effect].
	known
	changed
	added
)

func (t *table) count(row sheet.Row, o outcome) {
	t.outcomes[row.Number] = max(t.outcomes[row.Number], o)
}

func (t *table) summary() string {
	counts := map[outcome]int{}
	for _, o := range t.outcomes {
		counts[o]++
	}
	words := []struct {
		outcome
		text string
	}{
		{added, "new"}, {changed, "changed"}, {known, "there already"},
		{enclosing, "skipped as containers"}, {foreign, "skipped as outside the fleet's networks or sites"},
	}
	parts := []string{fmt.Sprintf("%s: %s of %s", t.File, diag.Count(len(t.Rows), "row"), t.sort.name)}
	for _, w := range words {
		if counts[w.outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[w.outcome], w.text))
		}
	}
	return strings.Join(parts, ", ")
}
