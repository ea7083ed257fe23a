// Package show writes the overview of a fleet for people, spreadsheets and programs. In every format, text that came
// from a package stays text.
package show

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/view/overview"
)

// Format is one way to write an overview.
type Format struct {
	Name string
	// A bufio.Writer keeps its first error, so a format need not check its writes.
	write func(*bufio.Writer, *overview.Overview) error
}

// Formats returns the formats, the default first.
func Formats() []Format {
	return []Format{
		{"table", writeTables}, {"json", writeJSON}, {"csv", writeCSV}, {"mermaid", writeMermaid}, {"html", writePage},
		{"netbox", writeNetBoxPrefixes}, {"netbox-addresses", writeNetBoxAddresses}, {"netbox-vlans", writeNetBoxVLANs},
	}
}

// ShowsValues reports whether the format can show the packages' blueprints or values, which take time to work out.
func (f Format) ShowsValues() bool { return f.Name == "table" || f.ShowsCaptures() }

// ShowsCaptures reports whether the format shows every node and switch of a fabric.
func (f Format) ShowsCaptures() bool { return f.Name == "json" || f.Name == "html" }

// Write writes the overview.
func (f Format) Write(w io.Writer, o *overview.Overview) error {
	buffered := bufio.NewWriter(w)
	if err := f.write(buffered, o); err != nil {
		return err
	}
	return buffered.Flush()
}

func writeJSON(w *bufio.Writer, o *overview.Overview) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(o)
}

// oneLine replaces what would break a row, drive a terminal, or turn the text around it.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

func siteName(s overview.Site) string { return cmp.Or(s.Name, "(no site)") }

// isCluster is false for the site of packages that have none, and for that of the reservations which belong to no cluster.
func isCluster(s overview.Site) bool {
	return s.Name != "" && (s.Name != "reserved" || len(s.Functions) > 0 || s.MasterInterface != "")
}

func labelsOf(s overview.Site) []string {
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
		labels = append(labels, key+"="+s.Labels[key])
	}
	return labels
}

// text is a value's String, or "" for one that is not set.
func text[T interface {
	netip.Addr | netip.Prefix
	IsValid() bool
	String() string
}](value T) string {
	if !value.IsValid() {
		return ""
	}
	return value.String()
}

func vlanOf(a overview.Allocation) string {
	switch {
	case a.VLAN == 0:
		return ""
	case a.LastVLAN != 0:
		return fmt.Sprintf("%d-%d", a.VLAN, a.LastVLAN)
	}
	return strconv.Itoa(a.VLAN)
}

func numberOf(n overview.Number) string {
	if n.Last != 0 {
		return fmt.Sprintf("%d-%d", n.Value, n.Last)
	}
	return strconv.FormatInt(n.Value, 10)
}

// holderOf gives <function>/<interface>, as a plan does.
func holderOf(a overview.Allocation) string { return strings.Trim(a.Function+"/"+a.Interface, "/") }

// blocksOf names what a space is counted in, such as "/24 subnets (n3)".
func blocksOf(s overview.Space) string {
	name := fmt.Sprintf("/%d %ss", s.Length, s.Kind)
	if s.Name != "" {
		name += " (" + s.Name + ")"
	}
	return name
}

func prefixesOf(s overview.Space) string {
	texts := make([]string, len(s.Prefixes))
	for i, p := range s.Prefixes {
		texts[i] = p.String()
	}
	return strings.Join(texts, ", ")
}

// share returns part as a percentage of a space. One too small for a single block is full.
func share(part *big.Int, s overview.Space) float64 {
	if s.Total.Sign() == 0 {
		return 100
	}
	fraction, _ := new(big.Rat).SetFrac(part, s.Total).Float64()
	return 100 * fraction
}

// fullness rounds down, so that 100% always means that nothing is left.
func fullness(s overview.Space) string {
	percent := int(share(s.Used, s))
	switch {
	case percent == 0 && s.Used.Sign() > 0:
		return "<1%"
	case s.Free.Sign() > 0:
		percent = min(percent, 99)
	}
	return strconv.Itoa(percent) + "%"
}

// amount writes a number with commas, or roughly where IPv6 makes it too long to read.
func amount(n *big.Int) string {
	digits := n.String()
	if len(digits) > len("4294967296") {
		return new(big.Float).SetInt(n).Text('e', 1)
	}
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func number(n int) string { return amount(big.NewInt(int64(n))) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// few lists the first names, and counts the rest.
func few(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), number(len(names)-most))
	}
	return strings.Join(names, ", ")
}

// tally is how many functions are in one state.
type tally struct {
	State overview.State
	Count int
}

// tallies counts functions by state, the worst first, and leaves out the states that none is in.
func tallies(members []member) []tally {
	counts := map[overview.State]int{}
	for _, m := range members {
		counts[m.State]++
	}
	var present []tally
	for _, state := range overview.States() {
		if counts[state] > 0 {
			present = append(present, tally{state, counts[state]})
		}
	}
	return present
}

func talliesText(members []member) string {
	var parts []string
	for _, t := range tallies(members) {
		parts = append(parts, number(t.Count)+" "+string(t.State))
	}
	return strings.Join(parts, ", ")
}

// describe says what a HyperNode is, to follow its name.
func describe(h overview.HyperNode) string {
	if h.Fault != "" {
		return h.Fault
	}
	parts := []string{strings.TrimSpace(fmt.Sprintf("tier %d %s", h.Tier, h.TierName))}
	if h.NodeCount > 0 {
		parts = append(parts, plural(h.NodeCount, "node"))
	}
	return strings.Join(append(parts, h.Selectors...), ", ")
}
