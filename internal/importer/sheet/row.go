package sheet

import "fmt"

// Row is one row of a table.
type Row struct {
	// Number is what a spreadsheet shows beside the row.
	Number int

	table *Table
	cells []string
}

// Get returns the cell in the first of the columns that the table has. If it has none, the cell is empty.
func (r Row) Get(keys ...string) Cell {
	for _, key := range keys {
		if column, has := r.table.columns[key]; has {
			return r.At(column)
		}
	}
	return Cell{row: r, column: -1, absent: keys[0]}
}

// At returns the cell in a column, counted from 0.
func (r Row) At(column int) Cell { return Cell{row: r, column: column} }

// Cells returns all the row's cells.
func (r Row) Cells() []Cell {
	cells := make([]Cell, len(r.cells))
	for i := range cells {
		cells[i] = r.At(i)
	}
	return cells
}

func (r Row) String() string { return fmt.Sprintf("%s, row %d", r.table.File, r.Number) }

// Errorf returns an error that names the file, the row and the column, if one is given.
func (r Row) Errorf(column, format string, args ...any) error {
	if column != "" {
		return r.Get(column).Errorf(format, args...)
	}
	return fmt.Errorf("%s: %s", r, fmt.Sprintf(format, args...))
}

// Failf records a fault of the whole row. The text carries on from the row's number.
func (r Row) Failf(format string, args ...any) {
	r.table.faults = append(r.table.faults, fault{r.Number, -1, r.Errorf("", format, args...)})
}

// Cell is one place in a table.
type Cell struct {
	row    Row
	column int
	// absent is the name of a column that the table lacks.
	absent string
}

// Text returns what the cell holds, without the spaces around it.
func (c Cell) Text() string {
	if c.column < 0 || c.column >= len(c.row.cells) {
		return ""
	}
	return c.row.cells[c.column]
}

// Row returns the row that the cell is in.
func (c Cell) Row() Row { return c.row }

// Column returns the cell's column, counted from 0.
func (c Cell) Column() int { return c.column }

// Heading returns the heading of the cell's column, as it was typed.
func (c Cell) Heading() string {
	if c.column < 0 || c.column >= len(c.row.table.typed) {
		return ""
	}
	return c.row.table.typed[c.column]
}

func (c Cell) String() string {
	heading := c.Heading()
	switch {
	case c.absent != "":
		heading = c.absent
	case heading == "":
		heading = fmt.Sprint(c.column + 1)
	}
	return fmt.Sprintf("%s, column %s", c.row, heading)
}

// Errorf returns an error that names the file, the row and the column.
func (c Cell) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", c, fmt.Sprintf(format, args...))
}

// Failf records Errorf's error as a fault of the table, for a reader that goes on to look for more.
func (c Cell) Failf(format string, args ...any) {
	c.row.table.faults = append(c.row.table.faults, fault{c.row.Number, c.column, c.Errorf(format, args...)})
}

// Parse returns what read makes of a cell, and the zero value for an empty one. If read fails, so does the cell.
func Parse[T any](c Cell, read func(string) (T, error)) (value T, ok bool) {
	if c.Text() == "" {
		return value, true
	}
	value, err := read(c.Text())
	if err != nil {
		c.Failf("%v", err)
	}
	return value, err == nil
}

// Require is Parse for a cell that must not be empty.
func Require[T any](c Cell, read func(string) (T, error)) (value T, ok bool) {
	if c.Text() == "" {
		c.Failf("is empty; fill it in, or delete the row")
		return value, false
	}
	return Parse(c, read)
}
