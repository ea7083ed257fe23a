// Package sheet reads a table from a CSV file as people save it: with any usual separator, a title above the header,
// empty rows, and headings in their own spelling.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specialize/specialize/lib/krm"
)

// headerWithin is the number of lines among which the header is looked for.
const headerWithin = 50

// ErrNoHeader says that no line of a file was taken for a header.
var ErrNoHeader = errors.New("has no header that is known")

// Table is the rows below a header.
type Table struct {
	File string
	// Header has the headings, with the new names of those that were given one. That of a column to be left out is empty.
	Header Row
	Rows   []Row

	typed   []string
	rename  func(heading string) string
	columns map[string]int
	faults  []fault
}

type fault struct {
	row, column int
	err         error
}

// Key returns the spelling that a heading is known by, so "Master Interface" gives master_interface.
func Key(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "_")
}

// Read reads a file. Its header is the first of the lines that score rates highest, and above zero. rename gives the name
// that a heading is to be read as, or "" to leave its column out.
func Read(file krm.File, rename func(heading string) string, score func(headings []string) int) (*Table, error) {
	// These start an Office Open XML or OpenDocument file, and a file of Excel before 2007.
	if bytes.HasPrefix(file.Data, []byte("PK\x03\x04")) || bytes.HasPrefix(file.Data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, fmt.Errorf("%s is a spreadsheet or an archive; save the sheet as CSV (UTF-8), and import that", file.Path)
	}
	text := krm.Text(file.Data)
	start, separator, found := findHeader(text, func(typed []string) int { return score(renamed(typed, rename)) })
	if !found {
		return nil, fmt.Errorf("%s %w", file.Path, ErrNoHeader)
	}
	t := &Table{File: file.Path, rename: rename, columns: map[string]int{}}
	t.readRows(newReader(text[start:], separator), bytes.Count(text[:start], []byte("\n")))
	return t, nil
}

func renamed(typed []string, rename func(string) string) []string {
	headings := make([]string, len(typed))
	for i, heading := range typed {
		headings[i] = rename(heading)
	}
	return headings
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	// A tab is a space too, and trimming it would drop empty cells.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func findHeader(text []byte, score func([]string) int) (start int, separator rune, found bool) {
	best, at, seen := 0, 0, 0
	for line := range bytes.Lines(text) {
		for _, candidate := range ",;\t|" {
			headings, err := newReader(line, candidate).Read()
			if err != nil {
				continue
			}
			points := score(headings)
			if points > best {
				best, start, separator = points, at, candidate
			}
		}
		at += len(line)
		seen++
		if seen == headerWithin {
			break
		}
	}
	return start, separator, best > 0
}

// readRows numbers the rows as a spreadsheet does: an empty line counts, and a line break within a cell does not.
func (t *Table) readRows(reader *csv.Reader, offset int) {
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			Row{table: t, Number: offset + broken.StartLine}.Failf("has a quote that is not closed, or one within a cell; " +
				"put such a cell in quotes, and double the quotes in it")
			continue
		}
		line, _ := reader.FieldPos(0)
		row := Row{table: t, Number: offset + line, cells: cells}
		for i, cell := range cells {
			offset -= strings.Count(cell, "\n")
			cells[i] = strings.TrimSpace(cell)
		}
		switch {
		case t.Header.table == nil:
			t.setHeader(row)
		case strings.Join(cells, "") == "", slices.Equal(cells, t.typed):
		case t.fits(row):
			t.Rows = append(t.Rows, row)
		}
	}
}

func (t *Table) setHeader(row Row) {
	t.typed, row.cells = row.cells, renamed(row.cells, t.rename)
	t.Header = row
	for i, heading := range slices.Backward(row.cells) {
		t.columns[Key(heading)] = i
	}
}

// fits reports whether each cell of a row is text, and stands under a heading.
func (t *Table) fits(row Row) bool {
	for i, cell := range row.cells {
		if cell != "" && row.At(i).Heading() == "" {
			row.At(i).Failf("holds %q, and has no heading; give it one, or put the cell before it in quotes if it holds a separator", cell)
			return false
		}
		if t.Header.At(i).Text() != "" && !utf8.ValidString(cell) {
			row.At(i).Failf("%q is not UTF-8 text; save the sheet as CSV (UTF-8)", cell)
			return false
		}
	}
	return true
}

// Has reports whether the table has a column of the key.
func (t *Table) Has(key string) bool {
	_, has := t.columns[key]
	return has
}

// Failed reports whether a fault has been recorded.
func (t *Table) Failed() bool { return len(t.faults) > 0 }

// Err returns the faults of the table, in the order of its cells.
func (t *Table) Err() error {
	slices.SortStableFunc(t.faults, func(a, b fault) int {
		if a.row != b.row {
			return a.row - b.row
		}
		return a.column - b.column
	})
	errs := make([]error, len(t.faults))
	for i, f := range t.faults {
		errs[i] = f.err
	}
	return errors.Join(errs...)
}
