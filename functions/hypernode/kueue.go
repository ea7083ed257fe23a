package hypernode

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

const kueueGroup = "kueue.x-k8s.io/"

func flavorType() krm.Type {
	return krm.Type{APIVersion: kueueGroup + "v1beta2", Kind: "ResourceFlavor"}
}

// types returns the newest versions that a release serves.
func (r kueueRelease) types() (topology, flavor krm.Type) {
	topology, flavor = labels.TopologyType(), flavorType()
	if r.before(15, 0) {
		topology.APIVersion, flavor.APIVersion = kueueGroup+"v1beta1", kueueGroup+"v1beta1"
	}
	if r.before(14, 0) {
		topology.APIVersion = kueueGroup + "v1alpha1"
	}
	return topology, flavor
}

// labelObjects returns what Kueue and Grove need, which read only labels. levels holds the label keys of each hierarchy,
// widest first, and is nil for groups that do not come from labels.
func (s *site) labelObjects(groups []fold.Group, levels map[string][]string) ([]*krm.Object, error) {
	base := s.kueueName()
	var want []*krm.Object
	switch {
	case base == "" && s.Grove == "":
		return nil, nil
	case levels != nil:
		for _, keys := range levels {
			for _, key := range keys {
				s.addLevel(key, key)
			}
			if base != "" {
				s.findUnlabelled(groups, keys)
			}
		}
	case s.Scheduler == kueue || base == "":
		keys, note := s.nodeLabels(cmp.Or(base, s.Grove), groups)
		levels, want = map[string][]string{"": keys}, []*krm.Object{note}
	case s.Source == "":
		return nil, nil // it is meant for another of the package's sources
	default:
		return nil, errors.New("the setting kueue needs label levels, since Kueue reads only labels; use source=labels or scheduler=kueue, or unset it")
	}
	if s.Grove != "" {
		binding, err := s.binding(groups)
		if err != nil {
			return nil, err
		}
		want = append(want, binding)
	}
	if base == "" {
		return want, nil
	}
	for _, hierarchy := range slices.Sorted(maps.Keys(levels)) {
		name := base
		if len(levels) > 1 {
			name += "-" + strings.ToLower(hierarchy)
		}
		more, err := s.topologyAndFlavor(name, levels[hierarchy])
		if err != nil {
			return nil, err
		}
		want = append(want, more...)
	}
	return want, nil
}

func (s *site) addLevel(tierName, key string) {
	if s.levels == nil {
		s.levels = map[string]string{}
	}
	s.levels[tierName] = key
}

func (s *site) topologyAndFlavor(name string, levels []string) ([]*krm.Object, error) {
	// Kueue heeds the nodes' taints only if the last level is the hostname.
	keys := append(slices.Clone(levels), labels.Hostname)
	mostLevels := 16
	if s.KueueVersion.before(13, 0) {
		mostLevels = 8
	}
	if len(content.IsDNS1123Subdomain(name)) > 0 || len(keys) > mostLevels {
		return nil, fmt.Errorf("the Kueue Topology %q cannot be written; give kueue a lower-case DNS name, and use at most %d levels", name, mostLevels-1)
	}
	topologyType, flavorType := s.KueueVersion.types()
	topology := krm.New(topologyType, name)
	topology.Get("spec", "levels").Set(krm.SeqOf(keys, func(key string) krm.Value { return krm.Map().With("nodeLabel", krm.Str(key)) }))
	if s.Scheduler != kueue {
		return []*krm.Object{topology}, nil
	}
	const mostLabels = 8
	if len(s.FlavorLabels) == 0 || len(s.FlavorLabels) > mostLabels {
		return nil, fmt.Errorf("the setting flavorLabels has %s; Kueue needs 1 to %d", diag.Count(len(s.FlavorLabels), "label"), mostLabels)
	}
	for _, key := range slices.Sorted(maps.Keys(s.FlavorLabels)) {
		if len(content.IsLabelKey(key))+len(content.IsLabelValue(s.FlavorLabels[key])) > 0 {
			return nil, fmt.Errorf("the setting flavorLabels has %q, which cannot be a label; write it as on the Nodes", key+"="+s.FlavorLabels[key])
		}
	}
	flavor := krm.New(flavorType, name)
	flavor.Get("spec").Set(krm.Map().With("nodeLabels", krm.StrMap(s.FlavorLabels)).With("topologyName", krm.Str(name)))
	return []*krm.Object{topology, flavor}, nil
}

// findUnlabelled finds the nodes of the tree that lack one of a Topology's levels, and says what that means.
func (s *site) findUnlabelled(groups []fold.Group, keys []string) {
	inTree := map[string]bool{}
	for _, g := range groups {
		for _, node := range g.Nodes {
			inTree[node] = true
		}
	}
	if s.unlabelled == nil {
		s.unlabelled = map[string]bool{}
	}
	lacking := map[string][]string{}
	for _, node := range s.nodes {
		missing := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			_, has := node.Labels[key]
			return has
		})
		if !inTree[node.Name] || len(missing) == len(keys) {
			continue // it is in no hierarchy, or in another
		}
		for _, key := range missing {
			lacking[key], s.unlabelled[node.Name] = append(lacking[key], node.Name), true
		}
	}
	for _, key := range keys {
		if nodes := lacking[key]; len(nodes) > 0 && s.Only == "" {
			s.report(krm.Warning, fmt.Errorf("the Topology has the level %s, so Kueue ignores the %d of %s that lack it (%s); label them, or set levels without it",
				key, len(nodes), diag.Count(len(inTree), "node"), diag.List(nodes)))
		}
	}
}
