package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/change"
)

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{"text", "markdown", "json"} }

// Write prints the changes in a format.
func Write(w io.Writer, list change.List, format string) error {
	entries := entriesOf(list)
	if format == "json" {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(struct {
			Changes []*Entry `json:"changes"`
		}{entries})
	}
	p := printer{markdown: format == "markdown"}
	p.print(list, entries)
	_, err := io.WriteString(w, p.out.String())
	return err
}

// headings has the sorts that are printed. The others follow from them.
var headings = map[change.Sort]string{
	change.Orphaned:     "Objects that Kubernetes deletes with their CRD",
	change.Deleted:      "Objects deleted, with the data that they hold",
	change.Immutable:    "Immutable fields changed, so that the object must be replaced",
	change.NeedsRestart: "Changes that reach no running pod",
	change.Removed:      "Packages removed",
	change.Switched:     "Packages that switch between files and variants",
	change.Renamed:      "Packages renamed",
	change.Recreated:    "Objects recreated under another name or namespace",
	change.Moved:        "Values moved",
	change.Freed:        "Values freed without being retired",
	change.Ignored:      "Changes that an operator ignores, with the command to run once they have arrived",
	change.Added:        "Packages added",
	change.Edited:       "Edits",
	change.Follows:      "Changes that only follow from a peer's",
}

// printer writes text or Markdown. All that comes from users' files goes through quote.
type printer struct {
	markdown bool
	out      strings.Builder
}

func (p *printer) print(list change.List, entries []*Entry) {
	p.out.WriteString(headline(list) + "\n")
	for _, sort := range change.Sorts() {
		lines := p.lines(sort, slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e.Sort != sort }))
		if len(lines) == 0 {
			continue
		}
		const most = 40 // a comment on a pull request may have 65,536 characters
		if p.markdown && len(lines) > most {
			lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
		}
		if p.markdown {
			fmt.Fprintf(&p.out, "\n### %s\n\n- %s\n", headings[sort], strings.Join(lines, "\n- "))
		} else {
			fmt.Fprintf(&p.out, "\n%s:\n  %s\n", headings[sort], strings.Join(lines, "\n  "))
		}
	}
}

func headline(list change.List) string {
	if len(list) == 0 {
		return "No site changes."
	}
	clusters, packages := map[string]bool{}, map[change.Name]bool{}
	for _, c := range list {
		clusters[cmp.Or(c.Name.Cluster, c.Name.Package)] = true
		if c.Name.Package != "" && c.Name.Package != clusterFiles {
			packages[c.Name] = true
		}
	}
	return fmt.Sprintf("This changes %s on %s.", diag.Count(len(packages), "package"), diag.Count(len(clusters), "site"))
}

func (p *printer) lines(sort change.Sort, entries []*Entry) []string {
	var lines []string
	switch sort {
	case change.Follows:
		for _, group := range groupBy(entries, func(e *Entry) string { return e.Package }) {
			lines = append(lines, p.followLine(group))
		}
	case change.Edited:
		for _, group := range groupBy(entries, func(e *Entry) string { return e.Package + "\n" + generalObject(e) + "\n" + e.Field }) {
			lines = append(lines, p.editLines(group)...)
		}
	default:
		for _, e := range entries {
			lines = append(lines, p.line(e))
		}
	}
	return lines
}

func generalObject(e *Entry) string {
	if len(e.Clusters) == 1 {
		return withoutCluster(e.Object, e.Clusters[0])
	}
	return e.Object
}

// groupBy gathers the entries that have the same key, in the order of their first.
func groupBy(entries []*Entry, key func(*Entry) string) [][]*Entry {
	var groups [][]*Entry
	index := map[string]int{}
	for _, e := range entries {
		i, known := index[key(e)]
		if !known {
			i, groups = len(groups), append(groups, nil)
			index[key(e)] = i
		}
		groups[i] = append(groups[i], e)
	}
	return groups
}

func (p *printer) line(e *Entry) string {
	pkg, where := p.quote(cmp.Or(e.Package, "the plan")), p.where(e.Clusters)
	switch e.Sort {
	case change.Orphaned:
		return fmt.Sprintf("every %s%s, since %s takes %s with it", p.quote(e.Field), where, pkg, p.quote(e.Object))
	case change.Deleted:
		return fmt.Sprintf("%s%s: %s", pkg, where, p.quote(e.Object))
	case change.Immutable:
		if e.Command == "" {
			return fmt.Sprintf("%s%s: %s %s; the GitOps tool replaces it", pkg, where, p.quote(e.Object), p.quote(e.Field))
		}
		return fmt.Sprintf("%s%s: %s %s; once the change has arrived, delete it: %s", pkg, where, p.quote(e.Object), p.quote(e.Field), p.quoteWhole(e.Command))
	case change.NeedsRestart:
		return fmt.Sprintf("%s%s: %s changes, and a pod keeps its old interface until that pod restarts", pkg, where, p.quote(e.Object))
	case change.Renamed:
		return fmt.Sprintf("%s → %s", p.quote(e.Old), p.quote(e.New))
	case change.Recreated:
		return fmt.Sprintf("%s%s: %s → %s", pkg, where, p.quote(e.Object), p.quote(e.New))
	case change.Moved:
		return fmt.Sprintf("%s%s: %s %s", pkg, where, p.quote(e.Field), p.fromTo(e))
	case change.Freed:
		fate := "can go to the next site"
		if e.New != "" {
			fate = "now belongs to " + p.quote(e.New)
		}
		return fmt.Sprintf("%s%s: %s of %s %s", pkg, where, p.quote(e.Old), p.quote(e.Field), fate)
	case change.Ignored:
		if e.Field == "" {
			return fmt.Sprintf("%s%s keeps running, unless its Namespace goes: %s", pkg, where, p.quoteWhole(e.Command))
		}
		return fmt.Sprintf("%s%s does not pick up %s, until this restarts it: %s", pkg, where, p.quote(e.Field), p.quoteWhole(e.Command))
	case change.Edited:
		if e.Package == "" {
			return "the GitOps tool" + where + " gets another order, or other settings"
		}
		if e.Field != "" {
			return fmt.Sprintf("%s%s: %s %s %s", pkg, where, p.quote(e.Object), p.quote(e.Field), p.fromTo(e))
		}
		if e.New == "" {
			return fmt.Sprintf("%s%s: %s is deleted", pkg, where, p.quote(e.Object))
		}
		return fmt.Sprintf("%s%s: %s is new", pkg, where, p.quote(e.Object))
	}
	return pkg + where
}

// editLines gives the edits to one field a line each, or one line if nearly every site has values of its own.
func (p *printer) editLines(group []*Entry) []string {
	const few = 3
	if len(group) > few {
		first := group[0]
		return []string{fmt.Sprintf("%s%s: %s %s changes in %d ways, such as %s", p.quote(first.Package), p.where(clustersOf(group)),
			p.quote(generalObject(first)), p.quote(first.Field), len(group), p.fromTo(first))}
	}
	var lines []string
	for _, e := range group {
		lines = append(lines, p.line(e))
	}
	return lines
}

func (p *printer) followLine(group []*Entry) string {
	fates := map[string]map[string]bool{"changed": {}, "added": {}, "removed": {}}
	for _, e := range group {
		switch {
		case e.Field != "":
			fates["changed"][e.Object] = true
		case e.New != "":
			fates["added"][e.Object] = true
		default:
			fates["removed"][e.Object] = true
		}
	}
	var counts []string
	for _, fate := range []string{"changed", "added", "removed"} {
		if len(fates[fate]) > 0 {
			kind, _, _ := strings.Cut(group[0].Object, " ")
			counts = append(counts, diag.Count(len(fates[fate]), kind)+" "+fate)
		}
	}
	return fmt.Sprintf("%s%s follows its peers: %s", p.quote(group[0].Package), p.where(clustersOf(group)), strings.Join(counts, ", "))
}

func clustersOf(entries []*Entry) []string {
	var clusters []string
	for _, e := range entries {
		clusters = append(clusters, e.Clusters...)
	}
	slices.Sort(clusters)
	return slices.Compact(clusters)
}

func (p *printer) fromTo(e *Entry) string {
	switch {
	case e.Old == "":
		return "is set to " + p.quote(e.New)
	case e.New == "":
		return "is unset, and was " + p.quote(e.Old)
	}
	old, now := fromFirstDifference(e.Old, e.New)
	return p.quote(old) + " → " + p.quote(now)
}

// longest is the most characters of a value that are shown.
const longest = 120

// fromFirstDifference drops the common start of two long values, so that what is shown of them differs.
func fromFirstDifference(old, now string) (string, string) {
	const context = 30
	a, b := []rune(old), []rune(now)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < longest-context {
		return old, now
	}
	return "…" + string(a[same-context:]), "…" + string(b[same-context:])
}

func (p *printer) where(clusters []string) string {
	const few = 3
	var names []string
	for _, cluster := range clusters[:min(len(clusters), few)] {
		names = append(names, p.quote(cluster))
	}
	switch {
	case len(clusters) == 0:
		return ""
	case len(clusters) == 1:
		return " on " + names[0]
	case len(clusters) > few:
		return fmt.Sprintf(" on %d sites (%s and %d more)", len(clusters), strings.Join(names, ", "), len(clusters)-few)
	}
	return fmt.Sprintf(" on %d sites (%s)", len(clusters), strings.Join(names, ", "))
}

// quote makes a user's text safe to show: it stays on one line, and in Markdown it is a code span, in which nothing is
// a link, a mention or a tag.
func (p *printer) quote(text string) string {
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return p.quoteWhole(text)
}

// quoteWhole is quote for a text that must not be cut, such as a command.
func (p *printer) quoteWhole(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) || strings.TrimSpace(text) == "" {
		text = strconv.Quote(text)
	}
	if !p.markdown {
		return text
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
