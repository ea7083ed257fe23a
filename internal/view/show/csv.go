package show

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/view/overview"
)

// writeCSV writes a row for each allocation and number. Each row stands alone, so that the sheet can be sorted and filtered.
func writeCSV(w *bufio.Writer, o *overview.Overview) error {
	rows := [][]string{{
		"site", "master_interface", "network", "vlan", "kind", "subnet", "gateway", "address", "next_hop", "function", "interface", "use",
		"number", "description",
	}}
	for _, s := range o.Sites {
		for _, a := range s.Allocations {
			rows = append(rows, []string{
				cell(s.Name), cell(s.MasterInterface), cell(a.Network), vlanOf(a), string(a.Kind), text(a.Subnet), text(a.Gateway), text(a.Address),
				text(a.NextHop), cell(a.Function), cell(a.Interface), string(a.Use), "", cell(a.Description),
			})
		}
		for _, n := range s.Numbers {
			rows = append(rows, []string{
				cell(s.Name), cell(s.MasterInterface), cell(n.Pool), "", "number", "", "", "",
				"", cell(n.Function), cell(n.Name), string(n.Use), numberOf(n), cell(n.Description),
			})
		}
	}
	// The last two columns are there only for a fleet that needs them, so that the others' scripts find the columns they know.
	always := len(rows[0]) - 2
	if !slices.ContainsFunc(rows[1:], func(row []string) bool { return strings.Join(row[always:], "") != "" }) {
		for i := range rows {
			rows[i] = rows[i][:always]
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cell keeps a spreadsheet from taking text for a formula. Where the list separator is a semicolon, one starts a cell too.
func cell(text string) string {
	parts := strings.Split(oneLine(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
