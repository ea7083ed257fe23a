package hypernode

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/functions/internal/brief"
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

// previous returns the groups that a source wrote before.
func (s *site) previous(source string) (groups []fold.Group) {
	for _, o := range s.pkg.Of(hyperNodeType()) {
		if owner(o) != source {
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
	if partial && 100*len(lost) > s.MaxDrop*had {
		return fmt.Errorf("the capture seems cut short, and would drop %d of %s (%s); capture again, or raise maxDropPercent from %d",
			len(lost), brief.Count(had, "node"), brief.List(slices.Collect(maps.Keys(lost))), s.MaxDrop)
	}
	if len(moved) > 0 {
		s.report(krm.Warning, fmt.Errorf("some HyperNodes change their tier: %s; check the jobs that set highestTierAllowed", brief.List(moved)))
	}
	return nil
}

// write makes the package hold the source's objects, and no others of that source.
func (s *site) write(source string, groups []fold.Group, levels map[string][]string) error {
	want, err := s.topologies(levels)
	if err != nil {
		return err
	}
	for _, g := range groups {
		want = append(want, s.hyperNodeOf(g))
	}
	for _, o := range want {
		o.Get("metadata").SetAfter("name", "labels", krm.Map().With(sourceKey, krm.Str(source)))
	}
	_, err = s.pkg.Sync(krm.Generated{Want: want, Exact: []string{"spec"}, Owns: func(o *krm.Object) bool {
		return (o.Is(hyperNodeType()) || o.Is(labels.TopologyType())) && owner(o) == source
	}})
	return err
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
	o := krm.New(hyperNodeType(), g.Name).SetAnnotation(originKey, g.Origin)
	o.Get("spec").Set(krm.Map().With("tier", krm.Int(g.Tier)).With("tierName", krm.OptStr(g.TierName)).With("members", krm.Seq(members...)))
	return o
}

// topologies returns a Kueue Topology for each hierarchy of labels, if they are asked for.
func (s *site) topologies(levels map[string][]string) (want []*krm.Object, err error) {
	const mostLevels = 16
	base := s.Kueue
	switch {
	case base == "" || base == "false":
		return nil, nil
	case levels == nil && s.Source == "":
		return nil, nil // it is meant for another of the package's sources
	case levels == nil:
		return nil, errors.New("the setting kueue needs label levels, since Kueue reads only labels; use source=labels, or unset it")
	case base == "true":
		base = "default"
	}
	for _, hierarchy := range slices.Sorted(maps.Keys(levels)) {
		name := base
		if len(levels) > 1 {
			name += "-" + strings.ToLower(hierarchy)
		}
		// Kueue heeds the nodes' taints only if the last level is the hostname.
		keys := append(slices.Clone(levels[hierarchy]), labels.Hostname)
		if len(content.IsDNS1123Subdomain(name)) > 0 || len(keys) > mostLevels {
			return nil, fmt.Errorf("the Kueue Topology %q cannot be written; give kueue a lower-case DNS name, and use at most %d levels", name, mostLevels-1)
		}
		o := krm.New(labels.TopologyType(), name)
		o.Get("spec", "levels").Set(krm.SeqOf(keys, func(key string) krm.Value { return krm.Map().With("nodeLabel", krm.Str(key)) }))
		want = append(want, o)
	}
	return want, nil
}
