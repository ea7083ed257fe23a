package fold

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// maxName is the longest name that every release of Volcano takes as a member.
const maxName = 63

// heritage reports whether a group may keep the name of an earlier one that was named after origin. It is nil where
// people name the groups, since a new name is then meant.
type heritage func(g *group, origin string) bool

// heritage allows it unless the switch of that name now serves another group.
func (net *fabric) heritage(groups []*group) heritage {
	serves := map[string][]*group{}
	for _, g := range groups {
		for _, s := range g.switches {
			serves[net.switches[s].Description] = append(serves[net.switches[s].Description], g)
		}
	}
	return func(g *group, origin string) bool { return serves[origin] == nil || slices.Contains(serves[origin], g) }
}

// name takes groups whose children come first.
func (f *folder) name(groups []*group, inherit heritage) []Group {
	uses := map[string]int{}
	for _, g := range groups {
		g.name = f.clean(g.label, "")
		uses[g.name]++
	}
	for _, g := range groups {
		if uses[g.name] > 1 {
			g.name = f.clean(g.label, g.id)
		}
	}
	heirs := newEstate(f.Previous, groups)
	named := make([]Group, len(groups))
	for i, g := range groups {
		n := Group{Tier: g.tier, TierName: g.tierName, Nodes: slices.Sorted(slices.Values(g.nodes)), Switches: g.switchNames}
		for _, child := range g.children {
			n.Children = append(n.Children, child.name)
		}
		slices.Sort(n.Children)
		if inherit != nil && !heirs.kept[g.name] {
			if old := heirs.claim(n, func(old *Group) bool { return inherit(g, old.Origin) && f.hasPrefix(old, g) }); old != nil {
				g.name, g.origin = old.Name, old.Origin
			}
		}
		n.Name, n.Origin = g.name, strings.ToValidUTF8(g.origin, "\uFFFD")
		named[i] = n
	}
	slices.SortFunc(named, func(a, b Group) int { return cmp.Or(cmp.Compare(a.Tier, b.Tier), strings.Compare(a.Name, b.Name)) })
	return named
}

// hasPrefix reports whether an earlier name is of today's prefix. A change of prefix is meant to rename.
func (f *folder) hasPrefix(old *Group, g *group) bool {
	if f.Prefix != "" && !strings.HasPrefix(old.Name, f.Prefix+"-") {
		return false
	}
	// The same switch with more before its name had a longer prefix.
	return old.Origin != g.origin || !strings.HasSuffix(old.Name, "-"+strings.TrimPrefix(g.name, f.Prefix+"-"))
}

// clean returns the label itself if that is a valid name and needs no id to be unique. Otherwise it adds a hash of
// both to what is usable of the label's end, where names tend to differ.
func (f *folder) clean(label, id string) string {
	prefix := f.Prefix
	if prefix != "" {
		prefix += "-"
	}
	if name := prefix + label; id == "" && len(name) <= maxName && len(content.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	sum := sha256.Sum256([]byte(label + "\x00" + id))
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(append(words, hex.EncodeToString(sum[:4])), "-")
	return prefix + strings.TrimLeft(name[max(len(prefix)+len(name)-maxName, 0):], "-")
}

// estate holds the earlier groups whose names no new group has by itself. When the switch that a group was named after
// fails, or one with a lesser name arrives, the group is known by its members.
type estate struct {
	kept     map[string]bool
	byMember map[string]*Group
}

func newEstate(previous []Group, groups []*group) estate {
	e := estate{kept: map[string]bool{}, byMember: map[string]*Group{}}
	wanted := map[string]bool{}
	for _, g := range groups {
		wanted[g.name] = true
	}
	for i, old := range previous {
		e.kept[old.Name] = wanted[old.Name]
		if !wanted[old.Name] {
			for _, member := range old.members() {
				e.byMember[member] = &previous[i]
			}
		}
	}
	return e
}

func (g Group) members() []string {
	members := slices.Clone(g.Nodes)
	for _, child := range g.Children {
		members = append(members, "/"+child) // no Node has this name
	}
	return members
}

// claim hands over the earlier group that shares most members with g, if that is most of the smaller one's.
func (e estate) claim(g Group, allowed func(*Group) bool) (best *Group) {
	shared := map[*Group]int{}
	for _, member := range g.members() {
		if old := e.byMember[member]; old != nil && !e.kept[old.Name] {
			shared[old]++
		}
	}
	for old, n := range shared {
		if 2*n > min(len(old.Nodes)+len(old.Children), len(g.Nodes)+len(g.Children)) && allowed(old) &&
			(best == nil || n > shared[best] || n == shared[best] && old.Name < best.Name) {
			best = old
		}
	}
	if best != nil {
		e.kept[best.Name] = true
	}
	return best
}
