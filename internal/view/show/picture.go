package show

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/specialize/specialize/internal/view/overview"
)

// The picture's measures, in its own units, which are pixels on a wide screen.
const (
	pictureWidth = 1120
	margin       = 20
	gap          = 12
	islandGap    = 32
	padding      = 12
	cardWidth    = 168
	leastWidth   = 96
	// The widths of a letter in a title and in other text are estimates, since the reader's font is not known.
	titleLetter, textLetter = 8, 6
	headHeight              = 48
	lineHeight              = 16
	cellPitch               = 11
	mostLines               = 6
)

// picture is the topology, laid out.
type picture struct {
	Width, Height int
	Boxes         []*box
	// Links is SVG path data.
	Links  []string
	Folded bool
}

// box is a function, or a group of them with a cell for each. What is in it is placed relative to its corner.
type box struct {
	X, Y, Width, Height int
	Title, Subtitle     string
	Tooltip             string
	// Span names a group's first and last site, if there is room.
	Span  string
	State overview.State
	Site  *overview.Site
	Lines []line
	Cells []square
}

type line struct {
	Y            int
	Label, Value string
}

type square struct {
	X, Y int
	member
}

// pictureOf lays out each island of linked groups in columns by type, and sets the islands in rows like words.
func pictureOf(g graph) picture {
	p := picture{Width: pictureWidth, Folded: slices.ContainsFunc(g.groups, func(group []member) bool { return len(group) > 1 })}
	for _, group := range g.groups {
		p.Boxes = append(p.Boxes, boxOf(group, p.Folded))
	}
	p.alignCards()
	islands := g.islands()
	reach := 2 * gap // between columns
	if len(islands) == 1 {
		reach = 150
	} else if !p.Folded {
		reach = 64
	}
	y, rowWidth, rowHeight := margin, 0, 0
	var row []*box
	endRow := func() {
		for _, b := range row {
			b.X += max(margin, (pictureWidth-rowWidth+islandGap)/2)
			p.Width = max(p.Width, b.X+b.Width+2*margin)
		}
		p.Height = y + rowHeight + margin
		y, rowWidth, rowHeight, row = y+rowHeight+islandGap/2, 0, 0, nil
	}
	for _, island := range islands {
		width, height := p.arrange(g, island, reach)
		if row != nil && rowWidth+width > pictureWidth-2*margin {
			endRow()
		}
		for _, i := range island {
			b := p.Boxes[i]
			b.X, b.Y, row = b.X+rowWidth, b.Y+y, append(row, b)
		}
		rowWidth, rowHeight = rowWidth+width+islandGap, max(rowHeight, height)
	}
	endRow()
	for _, link := range g.links {
		left, right := g.ends(link)
		p.Links = append(p.Links, curve(p.Boxes[left], p.Boxes[right]))
	}
	return p
}

// alignCards makes all single functions' boxes as wide as the widest, so that islands line up.
func (p picture) alignCards() {
	cards := slices.DeleteFunc(slices.Clone(p.Boxes), func(b *box) bool { return b.Cells != nil })
	widest := 0
	for _, b := range cards {
		widest = max(widest, b.Width)
	}
	for _, b := range cards {
		b.Width = widest
	}
}

// islands returns the sets of groups that links join, the largest first.
func (g graph) islands() [][]int {
	neighbours := make([][]int, len(g.groups))
	for _, link := range g.links {
		neighbours[link[0]], neighbours[link[1]] = append(neighbours[link[0]], link[1]), append(neighbours[link[1]], link[0])
	}
	var islands [][]int
	seen := make([]bool, len(g.groups))
	for first := range g.groups {
		if seen[first] {
			continue
		}
		island := []int{first}
		seen[first] = true
		for at := 0; at < len(island); at++ {
			for _, next := range neighbours[island[at]] {
				if !seen[next] {
					seen[next], island = true, append(island, next)
				}
			}
		}
		slices.Sort(island)
		islands = append(islands, island)
	}
	slices.SortStableFunc(islands, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return islands
}

// arrange places an island's boxes relative to its corner, and returns its size.
func (p picture) arrange(g graph, island []int, reach int) (width, height int) {
	columns, heights := map[int][]*box{}, map[int]int{}
	for _, i := range island {
		rank := rankOf(g.groups[i])
		columns[rank], heights[rank] = append(columns[rank], p.Boxes[i]), heights[rank]+p.Boxes[i].Height+gap
		height = max(height, heights[rank])
	}
	reach = min(reach, max(2*gap, (pictureWidth-2*margin-len(columns)*cardWidth)/max(1, len(columns)-1)))
	for _, rank := range slices.Sorted(maps.Keys(columns)) {
		y, widest := (height-heights[rank])/2, 0
		for _, b := range columns[rank] {
			b.X, b.Y = width, y
			y, widest = y+b.Height+gap, max(widest, b.Width)
		}
		width += widest + reach
	}
	return width - reach, height - gap
}

func boxOf(group []member, brief bool) *box {
	first := group[0]
	b := &box{Width: cardWidth, Height: headHeight + 2, State: worst(group), Site: first.Site}
	if len(group) == 1 {
		b.Title, b.Subtitle = clip(siteName(*first.Site), 19), clip(first.Name, 20-len(first.State))+" · "+string(first.State)
		b.Tooltip = strings.Join(append([]string{first.ID + ": " + string(first.State)}, first.Reasons...), "\n")
		if addresses := first.addresses(); !brief && len(addresses) > 0 {
			for i, address := range addresses[:min(len(addresses), mostLines)] {
				at := strings.LastIndexByte(address, ' ')
				b.Lines = append(b.Lines, line{headHeight + (i+1)*lineHeight - 4, clip(address[:at], 4), clip(address[at+1:], 17)})
			}
			b.Height += len(b.Lines)*lineHeight + 6
		}
		if brief {
			b.Width = max(leastWidth, 2*padding+max(letters(b.Title)*titleLetter, letters(b.Subtitle)*textLetter))
		}
		return b
	}
	perRow := 20
	if len(group) > 240 {
		perRow = 50
	}
	b.Width, b.Height = 2*padding+perRow*cellPitch-2, headHeight+(len(group)+perRow-1)/perRow*cellPitch+padding-2
	inner := b.Width - 2*padding
	count := " × " + number(len(group))
	b.Title, b.Subtitle = clip(first.Name, inner/titleLetter-letters(count))+count, talliesText(group)
	if letters(b.Subtitle) > inner/textLetter {
		b.Subtitle = number(len(slices.DeleteFunc(slices.Clone(group), func(m member) bool { return m.State != overview.Ready }))) + " of " + number(len(group)) + " ready"
	}
	if span := oneLine(spanOf(group)); letters(b.Title)*titleLetter+letters(span)*textLetter+gap <= inner {
		b.Span = span
	}
	b.Tooltip = spanOf(group) + "\n" + talliesText(group)
	for i, m := range group {
		b.Cells = append(b.Cells, square{padding + i%perRow*cellPitch, headHeight + i/perRow*cellPitch, m})
	}
	return b
}

func letters(text string) int { return utf8.RuneCountInString(text) }

// clip shortens text to fit its box. The end is kept, since that is where numbered names differ.
func clip(text string, most int) string {
	runes := []rune(oneLine(text))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:(most-1)/2]) + "…" + string(runes[len(runes)-most/2:])
}

// curve joins the facing sides of two boxes, or within one column bows out to the right.
func curve(left, right *box) string {
	x1, y1, x2, y2 := left.X+left.Width, left.Y+left.Height/2, right.X, right.Y+right.Height/2
	if left.X != right.X {
		return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, (x1+x2)/2, y1, (x1+x2)/2, y2, x2, y2)
	}
	x2 += right.Width
	if left == right {
		y1, y2 = y1-gap, y2+gap
	}
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, x1+islandGap, y1, x2+islandGap, y2, x2, y2)
}
