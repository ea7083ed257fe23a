package hypernode

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// originKey is the annotation that keeps what a HyperNode's name was made from.
const originKey = "specialize.krm/origin"

func hyperNodeType() krm.Type {
	return krm.Type{APIVersion: "topology.volcano.sh/v1alpha1", Kind: "HyperNode"}
}

// owner returns the source that wrote an object, if any did. Volcano's own label is not used for this, since a
// discoverer deletes what bears its name and it does not find.
func owner(o *krm.Object) string { return o.Get("metadata", "labels", sourceKey).Text() }

// previous returns the groups that a source wrote before: into the package, or else into the host's last output.
func (s *site) previous(source string) []fold.Group {
	groups := groupsIn(s.pkg.Items(), source)
	if len(groups) == 0 && s.isTarget {
		groups = groupsIn(s.call.Host.Previous, source)
	}
	slices.SortFunc(groups, func(a, b fold.Group) int { return strings.Compare(a.Name, b.Name) })
	return groups
}

func groupsIn(objects []*krm.Object, source string) (groups []fold.Group) {
	for _, o := range objects {
		if o.Is(layout.NodeLabelsType()) && owner(o) == source {
			groups = append(groups, groupsOfLabels(o)...)
		}
		if !o.Is(hyperNodeType()) || owner(o) != source {
			continue
		}
		g := fold.Group{Name: o.Name(), Origin: o.Annotation(originKey), Tier: o.Get("spec", "tier").Int()}
		for _, member := range o.Get("spec", "members").Items() {
			if name := member.Get("selector", "exactMatch", "name").Text(); name != "" && member.Get("type").Text() == nodeMember {
				g.Nodes = append(g.Nodes, name)
			} else if name != "" {
				g.Children = append(g.Children, name)
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// compare refuses a change that comes from a bad capture, and warns of one that running jobs would feel.
func (s *site) compare(before, after []fold.Group, partial bool) error {
	tiers, lost := map[string]int{}, map[string]bool{}
	for _, g := range before {
		tiers[g.Name] = g.Tier
		for _, node := range g.Nodes {
			lost[node] = true
		}
	}
	had := len(lost)
	var moved []string
	for _, g := range after {
		if tier, known := tiers[g.Name]; known && tier != g.Tier {
			moved = append(moved, fmt.Sprintf("%s (%d to %d)", g.Name, tier, g.Tier))
		}
		for _, node := range g.Nodes {
			delete(lost, node)
		}
	}
	if err := s.checkLoss(slices.Collect(maps.Keys(lost)), had, partial); err != nil {
		return err
	}
	if len(moved) > 0 && s.Scheduler != kueue {
		s.report(krm.Warning, fmt.Errorf("some HyperNodes change their tier: %s; check the jobs that set highestTierAllowed", diag.List(moved)))
	}
	return nil
}

// checkLoss refuses a capture that has lost too many of the nodes that the tree had. partial is true if it seems cut short.
func (s *site) checkLoss(lost []string, had int, partial bool) error {
	const all = 100
	// In a small cluster, one host that is down would be past any limit.
	isOneHost := len(lost) == 1 && !partial && s.MaxDrop > 0
	switch {
	case partial && had == 0 && s.call.Host.Facts != nil && s.Only == "" && s.MaxDrop < all:
		return errors.New("the capture seems cut short, and there is no earlier tree to tell how much it lacks; capture again, or take it as it is with maxDropPercent=100")
	case all*len(lost) <= s.MaxDrop*had || isOneHost:
		return nil
	case partial:
		return fmt.Errorf("the capture seems cut short, and would drop %d of %s (%s); capture again, or raise maxDropPercent from %d",
			len(lost), diag.Count(had, "node"), diag.List(lost), s.MaxDrop)
	}
	return fmt.Errorf("the capture would drop %d of %s (%s); capture again, or if they are gone, raise maxDropPercent from %d for one run",
		len(lost), diag.Count(had, "node"), diag.List(lost), s.MaxDrop)
}

// write makes the package hold the source's objects, and no others of that source.
func (s *site) write(source string, groups []fold.Group, levels map[string][]string) error {
	want, err := s.labelObjects(groups, levels)
	if err != nil || s.Only != "" {
		return err
	}
	if s.Scheduler != kueue {
		for _, g := range groups {
			want = append(want, s.hyperNodeOf(g))
		}
	}
	for _, o := range want {
		o.Get("metadata").SetAfter("name", "labels", krm.Map().With(sourceKey, krm.Str(source)))
	}
	sync := func(exact string, types ...krm.Type) error {
		isOther := func(o *krm.Object) bool { return !slices.ContainsFunc(types, o.Is) }
		_, err := s.pkg.Sync(krm.Generated{
			Want: slices.DeleteFunc(slices.Clone(want), isOther), Exact: []string{exact},
			Owns: func(o *krm.Object) bool { return !isOther(o) && owner(o) == source },
		})
		return err
	}
	// People add taints and tolerations to a ResourceFlavor.
	return errors.Join(sync("spec.nodeLabels", flavorType()), sync("spec", hyperNodeType(), labels.TopologyType(), bindingType(), layout.NodeLabelsType()))
}

func (s *site) hyperNodeOf(g fold.Group) *krm.Object {
	var members []krm.Value
	add := func(memberType string, names []string) {
		for _, name := range names {
			selector := krm.Map().With("exactMatch", krm.Map().With("name", krm.Str(name)))
			members = append(members, krm.Map().With("type", krm.Str(memberType)).With("selector", selector).Flow())
		}
	}
	add(hyperNodeMember, g.Children)
	add(nodeMember, g.Nodes)
	if s.Volcano.old {
		g.TierName = ""
	}
	// A fleet keeps the names of all its objects, and a part of the capture would keep all of the capture in memory.
	o := krm.New(hyperNodeType(), strings.Clone(g.Name)).SetAnnotation(originKey, g.Origin)
	if s.ListSwitches && len(g.Switches) > 1 {
		o.SetAnnotation(layout.SwitchesKey, strings.Join(g.Switches, "\n"))
	}
	o.Get("spec").Set(krm.Map().With("tier", krm.Int(g.Tier)).With("tierName", krm.OptStr(g.TierName)).With("members", krm.Seq(members...)))
	return o
}
