package show

import (
	"bufio"
	"fmt"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/view/overview"
)

const mermaidClasses = `  classDef good fill:#e6f6ec,stroke:#15803d,color:#111827
  classDef wait fill:#fef5dc,stroke:#b45309,color:#111827
  classDef bad fill:#fde8e8,stroke:#c81e1e,color:#111827
  classDef none fill:#eef0f3,stroke:#6b7280,color:#111827
`

// diagram is a flowchart being written. Its ids are numbers, so that names appear only in quoted labels.
type diagram struct {
	*bufio.Writer
	hyperNodes int
}

func (d *diagram) linef(format string, args ...any) { _, _ = fmt.Fprintf(d, "  "+format+"\n", args...) }

func writeMermaid(w *bufio.Writer, o *overview.Overview) error {
	d, g := &diagram{Writer: w}, graphOf(o)
	_, _ = w.WriteString("flowchart LR\n")
	open := -1 // the site whose subgraph is open; groups come in the order of their first member's site
	for i, group := range g.groups {
		m := group[0]
		if open >= 0 && (len(group) > 1 || m.SiteIndex != open) {
			d.linef("end")
			open = -1
		}
		if len(group) > 1 {
			continue
		}
		if open < 0 {
			open = m.SiteIndex
			d.linef("subgraph s%d[%s]", open, label(siteName(*m.Site)))
		}
		d.linef("  f%d[%s]:::%s", i, label(append([]string{m.Name + ": " + string(m.State)}, m.addresses()...)...), tone(m.State))
	}
	if open >= 0 {
		d.linef("end")
	}
	for i, group := range g.groups {
		if len(group) > 1 {
			d.linef("f%d[[%s]]:::%s", i, label(group[0].Name+" on "+plural(len(group), "site"), spanOf(group), talliesText(group)), tone(worst(group)))
		}
	}
	for _, link := range g.links {
		left, right := g.ends(link)
		d.linef("f%d --- f%d", left, right)
	}
	d.fabrics(o.Fabrics, mostLinks+mostLinks/5-len(g.links))
	_, _ = w.WriteString(mermaidClasses)
	return nil
}

func spanOf(group []member) string {
	return siteName(*group[0].Site) + " … " + siteName(*group[len(group)-1].Site)
}

// fabrics draws as many levels of the HyperNode trees as there is room for.
func (d *diagram) fabrics(fabrics []overview.Fabric, room int) {
	var level []overview.HyperNode
	for _, f := range fabrics {
		level = append(level, f.Roots...)
	}
	depth := 0
	for ; len(level) > 0 && len(level) <= room; depth++ {
		var next []overview.HyperNode
		for _, h := range level {
			next = append(next, h.Children...)
		}
		room, level = room-len(level), next
	}
	if depth == 0 && len(level) > 0 {
		d.linef("h[%s]", label(plural(len(level), "HyperNode tree")+", too many to draw"))
		return
	}
	for i, f := range fabrics {
		d.linef("subgraph t%d[%s]", i, label("HyperNodes of "+fabricName(f)))
		for _, root := range f.Roots {
			d.tree(root, depth)
		}
		d.linef("end")
	}
}

func (d *diagram) tree(h overview.HyperNode, depth int) (id int) {
	id = d.hyperNodes
	d.hyperNodes++
	if depth == 1 && len(h.Children) > 0 {
		d.linef("  h%d[%s]", id, label(h.Name, describe(h), plural(len(h.Children), "HyperNode")+" below"))
		return id
	}
	d.linef("  h%d[%s]", id, label(h.Name, describe(h)))
	for _, child := range h.Children {
		d.linef("  h%d --> h%d", id, d.tree(child, depth-1))
	}
	return id
}

// label quotes lines. All that Mermaid, Markdown or HTML could take for markup is written as an entity.
func label(lines ...string) string {
	var quoted strings.Builder
	for i, line := range lines {
		if i > 0 {
			quoted.WriteString("<br>")
		}
		line = oneLine(line)
		for j, r := range line {
			isIcon := strings.HasPrefix(line[j:], ":fa-") // as in fa:fa-car
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -.,/:…", r) && !isIcon {
				quoted.WriteRune(r)
			} else {
				fmt.Fprintf(&quoted, "#%d;", r)
			}
		}
	}
	return `"` + quoted.String() + `"`
}
