package report

import (
	"bufio"
	"encoding/csv"
	"strings"

	"github.com/specialize/specialize/functions/host"
)

// writeCSV writes a row for each allocation. Each row stands alone, so that the sheet can be sorted and filtered.
func writeCSV(w *bufio.Writer, o *host.Overview) error {
	sheet := csv.NewWriter(w)
	rows := [][]string{{"site", "master_interface", "network", "vlan", "kind", "subnet", "gateway", "address", "next_hop", "function", "interface", "use"}}
	for _, s := range o.Sites {
		for _, a := range s.Allocations {
			rows = append(rows, []string{
				cell(s.Name), cell(s.MasterInterface), cell(a.Network), vlanOf(a), string(a.Kind), text(a.Subnet), text(a.Gateway), text(a.Address),
				text(a.NextHop), cell(a.Function), cell(a.Interface), string(a.Use),
			})
		}
	}
	return sheet.WriteAll(rows)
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
