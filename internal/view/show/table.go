package show

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/specialize/specialize/internal/view/overview"
)

// writeTables writes for a terminal. Every row names its site, so that grep gives a whole answer.
func writeTables(w *bufio.Writer, o *overview.Overview) error {
	members := membersOf(o)
	_, _ = fmt.Fprintln(w, oneLine(headline(o, members)))

	var functions, allocations, networks, causes [][]string
	for _, s := range o.Sites {
		namesakes := map[string]int{}
		for _, f := range s.Functions {
			namesakes[f.Name]++
		}
		for _, f := range s.Functions {
			if namesakes[f.Name] > 1 {
				f.Name = f.Path
			}
			functions = append(functions, []string{siteName(s), f.Name, f.Type, strings.TrimSpace(f.Vendor + " " + f.Version), string(f.State), few(f.Peers, 3), blueprintOf(f)})
			for _, reason := range f.Reasons {
				causes = append(causes, []string{siteName(s), f.Name, reason})
			}
		}
		if len(s.Functions) == 0 {
			functions = append(functions, []string{siteName(s), "", "", "", "", "", ""})
		}
		for _, a := range s.Allocations {
			allocations = append(allocations, []string{siteName(s), a.Network, vlanOf(a), text(a.Subnet), text(a.Gateway), text(a.Address), holderOf(a), noteOn(a)})
		}
	}
	for _, n := range o.Networks {
		for _, s := range n.Spaces {
			networks = append(networks, []string{n.Name, prefixesOf(s), blocksOf(s), amount(s.Used), amount(s.Retired), amount(s.Free), fullness(s)})
		}
	}
	header := []string{"SITE", "PACKAGE", "TYPE", "VERSION", "STATE", "PEERS"}
	if slices.ContainsFunc(members, func(m member) bool { return m.Blueprint != "" }) {
		header = append(header, "BLUEPRINT")
	}
	writeTable(w, functions, header...)
	writeTable(w, allocations, "SITE", "NETWORK", "VLAN", "SUBNET", "GATEWAY", "ADDRESS", "HOLDER", "NOTE")
	writeTable(w, numberRows(o), "SITE", "POOL", "NUMBER", "HOLDER", "USE")
	writeTable(w, nodeRows(o), "SITE", "NODE-INTERFACE", "TYPE", "ON", "MTU", "STATE")
	writeTable(w, networks, "NETWORK", "PREFIXES", "BLOCKS", "USED", "RETIRED", "FREE", "FULL")
	for _, f := range o.Fabrics {
		_, _ = fmt.Fprintf(w, "\nHyperNodes of %s\n", oneLine(fabricName(f)))
		writeTrees(w, f.Roots, "")
	}
	writeTable(w, causes, "SITE", "PACKAGE", "WHY IT IS NOT READY")
	return nil
}

func numberRows(o *overview.Overview) (rows [][]string) {
	for _, s := range o.Sites {
		for _, n := range s.Numbers {
			rows = append(rows, []string{siteName(s), n.Pool, numberOf(n), strings.Trim(n.Function+"/"+n.Name, "/"), string(n.Use)})
		}
	}
	return rows
}

func nodeRows(o *overview.Overview) (rows [][]string) {
	for _, s := range o.Sites {
		for _, l := range s.NodeInterfaces {
			mtu, state := "", "up"
			if l.MTU != 0 {
				mtu = strconv.Itoa(l.MTU)
			}
			if l.Absent {
				state = "absent"
			}
			rows = append(rows, []string{siteName(s), l.Name, string(l.Type), l.Base, mtu, state})
		}
	}
	return rows
}

func headline(o *overview.Overview, members []member) string {
	line := fmt.Sprintf("%s: %s on %s", cmp.Or(o.Name, "this folder"), plural(len(members), "package"), plural(namedSites(o), "site"))
	switch {
	case len(members) == 0:
		return line
	case o.Observed:
		return line + "; as observed, " + talliesText(members)
	}
	return line + "; as rendered, " + talliesText(members)
}

func namedSites(o *overview.Overview) (count int) {
	for _, s := range o.Sites {
		if isCluster(s) {
			count++
		}
	}
	return count
}

func fabricName(f overview.Fabric) string { return cmp.Or(f.Name, "this folder") }

// noteOn says what the other columns do not.
func noteOn(a overview.Allocation) string {
	var notes []string
	if a.NextHop.IsValid() {
		notes = append(notes, "pool via "+a.NextHop.String())
	} else if !slices.Contains([]overview.Kind{overview.AddressKind, overview.SubnetKind, overview.VLANKind}, a.Kind) {
		notes = append(notes, string(a.Kind))
	}
	if a.Use != overview.Active {
		notes = append(notes, string(a.Use))
	}
	if a.Description != "" {
		notes = append(notes, a.Description)
	}
	return strings.Join(notes, ", ")
}

// writeTable writes nothing for no rows. An empty cell is a dash, so that awk finds its column. Cells that have no
// heading are left out.
func writeTable(w *bufio.Writer, rows [][]string, header ...string) {
	if len(rows) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "\n%s\n", strings.Join(header, "\t"))
	for _, row := range rows {
		row = row[:len(header)]
		for i, cell := range row {
			row[i] = cmp.Or(oneLine(cell), "-")
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
}

func writeTrees(w *bufio.Writer, trees []overview.HyperNode, indent string) {
	for i, h := range trees {
		branch, trunk := "├─ ", "│  "
		if i == len(trees)-1 {
			branch, trunk = "└─ ", "   "
		}
		line := h.Name + " (" + describe(h) + ")"
		if len(h.Nodes) > 0 {
			line += ": " + few(h.Nodes, 4)
		}
		_, _ = fmt.Fprintln(w, indent+branch+oneLine(line))
		writeTrees(w, h.Children, indent+trunk)
	}
}
