package importer

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/ledger"
)

// This file reads those columns of a table of sites that hold addresses, VLANs, pools and numbers.

// column is one of them.
type column struct {
	index int
	field field
	// slots has all that the heading may mean. Each site must have just one of them.
	slots []slot
}

// given is what one row says about one interface in one family.
type given struct {
	*ledger.Request
	// at is the cell that messages name.
	at                       sheet.Cell
	address, subnet, gateway netip.Addr
	length                   int
}

func (b *books) importWide(t *table) {
	var columns []column
	for _, heading := range t.others {
		if c, ok := b.readColumn(t, heading); ok {
			columns = append(columns, c)
		}
	}
	for _, row := range t.Rows {
		site := t.sites[row.Number]
		if site == "" {
			continue
		}
		w := wideRow{books: b, table: t, site: site}
		for _, c := range columns {
			w.readCell(row.At(c.index), c)
		}
		w.enterInterfaces()
	}
}

func (b *books) readColumn(t *table, heading sheet.Cell) (column, bool) {
	c := column{index: heading.Column()}
	c.field, c.slots = readHeading(heading.Text(), b.demand.slots)
	holders := diag.Some(holdersOf(c.slots), " or ")
	switch {
	case c.field != "":
		t.notes = append(t.notes, fmt.Sprintf("%s, column %s: the %s of %s", t.File, heading.Heading(), c.field, holders))
		return c, true
	case c.slots != nil:
		heading.Failf("could be of %s; name the package, as with --column '%s=%s ...'", holders, heading.Heading(), c.slots[0].holder)
	case looksWide(heading.Text()):
		heading.Failf("names no interface, pool or number of the fleet, which has %s%s; name one, as with --column '%s=upf/n3 ip', "+
			"or leave the column out with --skip '%[3]s'", cmp.Or(diag.List(holdersOf(b.demand.slots)), "none"), b.hintAtCluster(t.firstSite()), heading.Heading())
	default:
		heading.Failf("is not a known column; say what it holds with --column '%s=label.%s' for a label, value.%[2]s for a value "+
			"or 'upf/n3 ip' for an address, or leave it out with --skip '%[1]s'", heading.Heading(), sheet.Key(heading.Text()))
	}
	return c, false
}

// hintAtCluster says why a site's interfaces cannot be known yet, or returns "".
func (b *books) hintAtCluster(site string) string {
	if cluster := b.clusters[site]; cluster != nil {
		if _, err := workloadcluster.Read(cluster); err != nil {
			return fmt.Sprintf(" (site %s can have no interface until the columns cnis and master_interface give it both)", site)
		}
	}
	return ""
}

// wideRow is one row while its cells are read.
type wideRow struct {
	*books
	table      *table
	site       string
	interfaces []*given
}

// isBlank reports whether a cell says that there is no value.
func isBlank(cell sheet.Cell) bool {
	return slices.Contains([]string{"", "-", "–", "—", "n/a", "none"}, strings.ToLower(cell.Text()))
}

func (w *wideRow) readCell(cell sheet.Cell, c column) {
	if isBlank(cell) {
		return
	}
	slots := w.demand.on(w.site, c.slots)
	// The interfaces of a site in one network share their VLAN.
	isShared := c.field == vlanField && !slices.ContainsFunc(slots, func(s slot) bool { return s.network != slots[0].network })
	switch {
	case len(slots) == 0:
		cell.Failf("is for %s, which site %s does not run%s; check the site's labels, or empty the cell",
			diag.Some(holdersOf(c.slots), " or "), w.site, w.hintAtCluster(w.site))
	case len(slots) > 1 && !isShared:
		cell.Failf("could be for %s, which site %s all runs; name the package, as with --column '%s=%s %s'",
			diag.Some(holdersOf(slots), " or "), w.site, cell.Heading(), slots[0].holder, c.field)
	case c.field == vlanField && !w.demand.tagged[siteSlot{w.site, slot{network: slots[0].network}}]:
		cell.Failf("gives a VLAN, and %s has none on site %s; give the interface a VLAN, or empty the cell", slots[0].holder, w.site)
	case c.field == vlanField:
		w.table.count(cell.Row(), w.importRange(cell, parseVLANs, ledger.Entry{Cluster: w.site, Section: ledger.VLANs, Network: slots[0].network}))
	case c.field == numberField:
		number := ledger.Entry{Cluster: w.site, Section: ledger.Numbers, Network: slots[0].network, Hold: ledger.Hold{Holder: slots[0].holder}}
		w.table.count(cell.Row(), w.importRange(cell, parseNumbers, number))
	default:
		// A cell may have a value for each family.
		for _, text := range strings.FieldsFunc(cell.Text(), func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }) {
			if err := w.readValue(cell, text, c.field, slots[0]); err != nil {
				cell.Failf("%v", err)
			}
		}
	}
}

// parseLength reads "24", "/24" or "255.255.255.0".
func parseLength(text string) (length int, ok bool) {
	if address, err := netip.ParseAddr(text); err == nil && address.Is4() {
		mask := binary.BigEndian.Uint32(address.AsSlice())
		length = bits.OnesCount32(mask)
		return length, length > 0 && length == bits.LeadingZeros32(^mask)
	}
	length, _ = strconv.Atoi(strings.TrimPrefix(wholeNumber(text), "/"))
	return length, length > 0 && length <= netip.IPv6Unspecified().BitLen()
}

func (w *wideRow) readValue(cell sheet.Cell, text string, f field, s slot) error {
	value, err := parse.Prefix(text)
	ipv6 := value.Addr().Is6()
	length, isLength := parseLength(text)
	isLength = isLength && f == subnetField
	if isLength {
		ipv6, err = length > netip.IPv4Unspecified().BitLen(), nil
	}
	if err != nil {
		return err
	}
	r := w.demand.request(w.site, s, ipv6)
	if r == nil {
		return fmt.Errorf("%s is of another IP family than %s has on site %s; correct it, or the package's ipFamilyPolicy", text, s.holder, w.site)
	}
	if f == poolField {
		return w.enterPool(cell, r, value)
	}
	g := w.givenFor(r, cell)
	switch {
	case isLength:
		return g.setLength(length)
	case f == subnetField && value != value.Masked():
		return fmt.Errorf("%s has host bits set; write %s, or if it is the address, say so with --column '%s=%s ip'", text, value.Masked(), cell.Heading(), s.holder)
	case f == subnetField:
		err = setOnce(&g.subnet, value.Addr())
	case f == gatewayField:
		err = setOnce(&g.gateway, value.Addr())
	default:
		g.at, err = cell, setOnce(&g.address, value.Addr())
	}
	if err != nil || !strings.Contains(text, "/") {
		return err
	}
	return g.setLength(value.Bits())
}

func setOnce(to *netip.Addr, value netip.Addr) error {
	if to.IsValid() && *to != value {
		return fmt.Errorf("is %s, and the row has given %s for that already; keep one", value, *to)
	}
	*to = value
	return nil
}

func (g *given) setLength(length int) error {
	if g.length != 0 && g.length != length {
		return fmt.Errorf("has the length /%d, and the row has given %s a /%d already; correct one of the two", length, g.Holder, g.length)
	}
	g.length = length
	return nil
}

func (w *wideRow) givenFor(r *ledger.Request, cell sheet.Cell) *given {
	for _, g := range w.interfaces {
		if g.Request == r {
			return g
		}
	}
	g := &given{Request: r, at: cell}
	w.interfaces = append(w.interfaces, g)
	return g
}

func (w *wideRow) enterPool(cell sheet.Cell, r *ledger.Request, pool netip.Prefix) error {
	switch {
	case pool != pool.Masked():
		return fmt.Errorf("%s has host bits set; write %s", pool, pool.Masked())
	case pool.Bits() != r.Bits:
		return fmt.Errorf("is a /%d, and %s asks for a /%d on site %s; correct it, or the pool's prefixLength", pool.Bits(), r.Holder, r.Bits, w.site)
	}
	e := r.Entry(ledger.Value{Prefix: pool})
	if !r.Whole {
		e = within(*e, w.ownBlockAround(*e, pool), pool)
	}
	w.enterFor(r, cell, e)
	return nil
}

func (w *wideRow) enterFor(r *ledger.Request, at sheet.Cell, e *ledger.Entry) {
	result := w.enter(at, e)
	w.table.count(at.Row(), result)
	if result == failed {
		return
	}
	if err := w.ledger.CheckFit(r, e); err != nil {
		at.Failf("%v", err)
	}
}

// enterInterfaces enters first those whose length the row gives, since the others may be in the same subnet.
func (w *wideRow) enterInterfaces() {
	slices.SortStableFunc(w.interfaces, func(x, y *given) int { return min(y.length, 1) - min(x.length, 1) })
	for _, g := range w.interfaces {
		e, err := w.entryFor(g)
		if err != nil {
			g.at.Failf("%v", err)
		} else if e != nil {
			w.enterFor(g.Request, g.at, e)
		}
	}
}

// entryFor returns the address, or else the subnet, that a row gives an interface. It is nil for a length alone.
func (w *wideRow) entryFor(g *given) (*ledger.Entry, error) {
	inside := cmp.Or(g.subnet, g.address, g.gateway)
	if !inside.IsValid() {
		return nil, nil
	}
	if g.Section == ledger.Loopbacks {
		return g.Entry(ledger.Value{Prefix: ledger.Single(inside)}), nil
	}
	e := ledger.Entry{Cluster: w.site, Section: ledger.Subnets, Network: g.Network, Gateway: g.gateway}
	length := g.length
	if block := w.ownBlockAround(e, ledger.Single(inside)); length == 0 && !block.IsSingleIP() {
		length = block.Bits()
	}
	if n := w.networks[g.Network]; length == 0 && n != nil {
		length = ledger.Lengths{}.In(n).Of(ledger.Subnets, g.IPv6)
	}
	subnet := netip.PrefixFrom(inside, length).Masked()
	switch {
	case length == 0 || subnet.IsSingleIP():
		return nil, fmt.Errorf("%s has no subnet; write it with its subnet's length, add a column such as \"%s mask\", "+
			"or give the Network the annotation %s", inside, g.Holder, networks.SubnetLengthKey)
	case g.subnet.IsValid() && g.subnet != subnet.Addr():
		return nil, fmt.Errorf("the row's subnet %s/%d has host bits set; write %s", g.subnet, length, subnet)
	case !g.address.IsValid():
		return within(e, subnet, netip.Prefix{}), nil
	}
	e.Holder = g.Holder
	return within(e, subnet, ledger.Single(g.address)), nil
}

// checkValueColumns refuses a value that is meant to be an interface's address, since the ledger would not know of it.
func (b *books) checkValueColumns(t *table) {
	for _, c := range t.addressValues {
		if f, slots := readHeading(c.key, b.demand.slots); f == addressField || f == poolField {
			heading := t.Header.At(c.index)
			heading.Failf("holds the %s of %s, and a value is only text, which does not keep others from getting it; read it with --column '%s=%s'",
				f, diag.Some(holdersOf(slots), " or "), heading.Heading(), c.key)
		}
	}
}
