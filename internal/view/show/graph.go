package show

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/view/overview"
)

// Past mostApart functions or mostLinks links, a picture has a box for each group of functions that are alike. If that
// still gives more than mostGroups boxes or mostLinks links, it has one for each name. Mermaid draws at most 500 links.
const (
	mostApart  = 24
	mostGroups = 240
	mostLinks  = 400
)

// member is a function together with its site.
type member struct {
	*overview.Function
	Site *overview.Site
	// SiteIndex is its site's place in the overview.
	SiteIndex int
}

func membersOf(o *overview.Overview) []member {
	var members []member
	for i := range o.Sites {
		for j := range o.Sites[i].Functions {
			members = append(members, member{&o.Sites[i].Functions[j], &o.Sites[i], i})
		}
	}
	return members
}

// addresses lists a function's addresses, each after its interface.
func (m member) addresses() []string {
	var lines []string
	for _, a := range m.Site.Allocations {
		if a.Function == m.Name && a.Kind == overview.AddressKind && a.Use != overview.Retired {
			lines = append(lines, a.Interface+" "+a.Address.Addr().String())
		}
	}
	slices.Sort(lines)
	return lines
}

// graph is the topology at a size that can be drawn.
type graph struct {
	// groups holds the boxes. The members of one have the same name.
	groups [][]member
	// links joins groups by their indexes, the lower first. A group whose members are linked is joined to itself.
	links [][2]int
}

func graphOf(o *overview.Overview) graph {
	members := membersOf(o)
	nameOf := make(map[string]string, len(members))
	for _, m := range members {
		nameOf[m.ID] = m.Name
	}
	if len(members) <= mostApart {
		if g := fold(members, func(m member) string { return m.ID + "\n" + m.Path }); len(g.links) <= mostLinks {
			return g
		}
	}
	g := fold(members, func(m member) string {
		others := slices.DeleteFunc(slices.Clone(m.Peers), func(id string) bool { return nameOf[id] == m.Name })
		return m.Name + "\n" + strings.Join(others, "\n")
	})
	if len(g.groups) <= mostGroups && len(g.links) <= mostLinks {
		return g
	}
	return fold(members, func(m member) string { return m.Name })
}

// fold puts the members that have the same key into one group.
func fold(members []member, keyOf func(member) string) graph {
	var g graph
	byKey, byID := map[string]int{}, make(map[string]int, len(members))
	for _, m := range members {
		key := keyOf(m)
		i, known := byKey[key]
		if !known {
			i, g.groups = len(g.groups), append(g.groups, nil)
		}
		byKey[key], byID[m.ID], g.groups[i] = i, i, append(g.groups[i], m)
	}
	linked := map[[2]int]bool{}
	for _, m := range members {
		for _, peer := range m.Peers {
			j, known := byID[peer]
			if link := [2]int{min(byID[m.ID], j), max(byID[m.ID], j)}; known && !linked[link] {
				linked[link], g.links = true, append(g.links, link)
			}
		}
	}
	return g
}

// rankOf orders the types of function from the radio to the data network. The others serve the AMF and the SMF.
func rankOf(group []member) int {
	order := []string{"du", "cuup", "cucp", "gnb", "amf", "", "smf", "upf"}
	if i := slices.Index(order, strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(group[0].Type))); i >= 0 {
		return i
	}
	return slices.Index(order, "")
}

// ends returns a link's groups from left to right.
func (g graph) ends(link [2]int) (left, right int) {
	if rankOf(g.groups[link[0]]) > rankOf(g.groups[link[1]]) {
		return link[1], link[0]
	}
	return link[0], link[1]
}

// tone is the colour of a state: a class in the page and in the diagram.
func tone(state overview.State) string {
	switch state {
	case overview.Ready:
		return "good"
	case overview.Progressing, overview.Outdated:
		return "wait"
	case overview.Unknown, "":
		return "none"
	}
	return "bad"
}

func worst(group []member) overview.State { return tallies(group)[0].State }
