package fold

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

func tooDeep() error {
	return fmt.Errorf("the switches form more than %d tiers, or a cycle; check the links between them", maxTiers)
}

// climber folds cables upwards, one tier a round.
type climber struct {
	*fabric
	tops  []*group // those without a parent so far
	owner []int    // by switch: the top that it is part of
}

// cluster is tops, with the free switches that join them.
type cluster struct {
	tops, switches []int
	beside         map[*cluster]bool // those whose switches are cabled to this one's
}

// climb returns the leaf groups and every group above them, children first.
func (net *fabric) climb(leaves []*group) ([]*group, error) {
	c := &climber{fabric: net, tops: leaves, owner: slices.Repeat([]int{none}, len(net.switches))}
	for i, g := range leaves {
		for _, s := range g.switches {
			c.owner[s] = i
		}
	}
	all := slices.Clone(leaves)
	for range maxTiers {
		parents := c.round()
		if len(parents) == 0 {
			return append(all, c.joinPeers()...), nil
		}
		all = append(all, parents...)
	}
	return nil, tooDeep()
}

func (c *climber) round() (parents []*group) {
	clusters, deadEnds := c.clusters()
	var tops []*group
	moved := slices.Repeat([]int{none}, len(c.tops))
	clusters = slices.DeleteFunc(clusters, (*cluster).waits)
	for i, cl := range clusters {
		children, least := make([]*group, len(cl.tops)), cl.switches[0]
		for j, top := range cl.tops {
			children[j], moved[top] = c.tops[top], i
			// A spine that has lost all downlinks but one joins nothing, yet must not take the group's name with it.
			for _, s := range deadEnds[top] {
				if s < least && family(c.switches[s].Name) == family(c.switches[least].Name) {
					least = s
				}
			}
		}
		c.owner[least] = cl.tops[0] // so that it names no second group
		tops = append(tops, c.newGroup(least, cl.switches, children))
	}
	parents = slices.Clip(tops)
	for top, g := range c.tops {
		if moved[top] == none {
			moved[top], tops = len(tops), append(tops, g)
		}
	}
	for s, top := range c.owner {
		if top != none {
			c.owner[s] = moved[top]
		}
	}
	for i, cl := range clusters {
		for _, s := range cl.switches {
			c.owner[s] = i
		}
	}
	c.tops = tops
	return parents
}

// family is what the names of a row of switches have in common.
func family(name string) string { return strings.TrimRightFunc(name, unicode.IsDigit) }

// clusters joins the tops whose uplinks reach a common free switch. A free switch that leads to no other top is a dead
// end, and makes no tier; those are returned by the top that they hang on.
func (c *climber) clusters() (clusters []*cluster, deadEnds map[int][]int) {
	leadsOn := c.leadsOn()
	joined, reaches := newSets(len(c.tops)), slices.Repeat([]int{none}, len(c.switches))
	deadEnds = map[int][]int{}
	for s, neighbours := range c.links {
		for _, n := range neighbours {
			switch top := c.owner[n]; {
			case c.owner[s] != none || top == none:
			case !leadsOn[s]:
				deadEnds[top] = append(deadEnds[top], s)
			case reaches[s] == none:
				reaches[s] = top
			default:
				joined.join(reaches[s], top)
			}
		}
	}
	byTop := make([]*cluster, len(c.tops))
	for s, top := range reaches {
		if top == none {
			continue
		}
		top = joined.find(top)
		if byTop[top] == nil {
			byTop[top] = &cluster{beside: map[*cluster]bool{}}
			clusters = append(clusters, byTop[top])
		}
		byTop[top].switches = append(byTop[top].switches, s)
	}
	for top := range c.tops {
		if cl := byTop[joined.find(top)]; cl != nil {
			cl.tops = append(cl.tops, top)
		}
	}
	for _, cl := range clusters {
		for _, s := range cl.switches {
			for _, n := range c.links[s] {
				if reaches[n] != none && byTop[joined.find(reaches[n])] != cl {
					cl.beside[byTop[joined.find(reaches[n])]] = true
				}
			}
		}
	}
	return clusters, deadEnds
}

// leadsOn reports for each free switch whether it is connected, through free switches, to more than one top.
func (c *climber) leadsOn() []bool {
	regions := newSets(len(c.switches))
	for s, neighbours := range c.links {
		for _, n := range neighbours {
			if c.owner[s] == none && c.owner[n] == none {
				regions.join(s, n)
			}
		}
	}
	first, several := slices.Repeat([]int{none}, len(c.switches)), make([]bool, len(c.switches))
	for s, neighbours := range c.links {
		region := regions.find(s)
		for _, n := range neighbours {
			if top := c.owner[n]; c.owner[s] == none && top != none {
				several[region] = several[region] || first[region] != none && first[region] != top
				first[region] = top
			}
		}
	}
	for s := range several {
		several[s] = several[regions.find(s)]
	}
	return several
}

// waits reports whether the cluster's switches stand above those beside them, and are met early only because one branch
// is shorter: a core with a leaf of its own. They are left for a later round.
func (cl *cluster) waits() bool {
	return len(cl.beside) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(cl.beside)), func(other *cluster) bool {
		if len(cl.beside) != len(other.beside) {
			return len(cl.beside) < len(other.beside)
		}
		return len(cl.tops) > 1 || len(other.tops) == 1
	})
}

// joinPeers gives one parent to tops that are cabled straight to each other, with no switch above them.
func (c *climber) joinPeers() (parents []*group) {
	peers := newSets(len(c.tops))
	for s, neighbours := range c.links {
		for _, n := range neighbours {
			if c.owner[s] != none && c.owner[n] != none {
				peers.join(c.owner[s], c.owner[n])
			}
		}
	}
	members := make([][]*group, len(c.tops))
	for top, g := range c.tops {
		members[peers.find(top)] = append(members[peers.find(top)], g)
	}
	for _, children := range members {
		if len(children) > 1 {
			least := slices.MinFunc(children, func(a, b *group) int { return a.switches[0] - b.switches[0] })
			g := c.newGroup(least.switches[0], nil, children)
			g.id, g.label, g.origin = g.id+" peers", g.label+"-peers", "the peers of "+g.origin
			parents = append(parents, g)
		}
	}
	return parents
}
