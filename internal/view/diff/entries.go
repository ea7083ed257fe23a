package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/change"
)

// Entry is one distinct change, with all the clusters that it is made on. Its JSON form is what `diff --format json` prints.
type Entry struct {
	Sort    change.Sort `json:"sort"`
	Package string      `json:"package,omitempty"`
	// Object and Command have <cluster> in the place of the cluster's name, if there are several clusters.
	Object   string   `json:"object,omitempty"`
	Field    string   `json:"field,omitempty"`
	Old      string   `json:"old,omitempty"`
	New      string   `json:"new,omitempty"`
	Command  string   `json:"command,omitempty"`
	Clusters []string `json:"clusters"`
}

// entriesOf joins the changes that differ only in their cluster.
func entriesOf(list change.List) []*Entry {
	entries := []*Entry{}
	byKey := map[[7]string]*Entry{}
	for _, c := range list {
		e := &Entry{Sort: c.Sort, Package: c.Name.Package, Object: c.Object.String(), Field: c.Field, Old: c.Old, New: c.New, Command: c.Command, Clusters: []string{}}
		if c.Sort == change.Renamed {
			e.Old, e.New = c.Was.String(), c.Name.String()
		}
		general := *e
		general.Object = withoutCluster(e.Object, c.Name.Cluster)
		if c.Sort == change.Recreated {
			general.New = withoutCluster(e.New, c.Name.Cluster)
		}
		general.Command = withoutCluster(e.Command, c.Name.Cluster)
		key := [7]string{string(e.Sort), e.Package, general.Object, e.Field, e.Old, general.New, general.Command}
		if first := byKey[key]; first != nil {
			e = first
			e.Object, e.New, e.Command = general.Object, general.New, general.Command
		} else {
			byKey[key], entries = e, append(entries, e)
		}
		if c.Name.Cluster != "" && (len(e.Clusters) == 0 || e.Clusters[len(e.Clusters)-1] != c.Name.Cluster) {
			e.Clusters = append(e.Clusters, c.Name.Cluster)
		}
	}
	return entries
}

// withoutCluster puts <cluster> in the place of a cluster's name, where that is a whole part of a name.
func withoutCluster(text, cluster string) string {
	isBoundary := func(i int) bool { return i < 0 || i >= len(text) || strings.IndexByte(" -./", text[i]) >= 0 }
	for from := 0; cluster != ""; {
		i := strings.Index(text[from:], cluster)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(cluster)
		if isBoundary(start-1) && isBoundary(end) {
			text = text[:start] + "<cluster>" + text[end:]
			end = start + len("<cluster>")
		}
		from = end
	}
	return text
}

// failSorts has the words that --fail-on takes, and the sorts that each stands for.
var failSorts = map[string][]change.Sort{
	"data":      {change.Orphaned, change.Deleted},
	"immutable": {change.Immutable},
	"removed":   {change.Orphaned, change.Deleted, change.Removed, change.Switched},
	"recreated": {change.Renamed, change.Recreated},
	"moved":     {change.Moved},
	"freed":     {change.Freed},
}

// FailWords returns the words that [Found] takes.
func FailWords() []string { return slices.Sorted(maps.Keys(failSorts)) }

// Found returns those of the words for which the list has a change.
func Found(list change.List, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return !slices.ContainsFunc(list, func(c change.Change) bool { return slices.Contains(failSorts[word], c.Sort) })
	})
}
