package mnnvl

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// sharing resolves a set's resourceSharing: claims that Grove gives to every container, and that no podSpec shows.
type sharing struct {
	devices   workload.Devices
	namespace string
	template  krm.Field
	inline    map[string]krm.Field
}

func newSharing(d workload.Devices, set *krm.Object) sharing {
	s := sharing{devices: d, namespace: set.Namespace(), template: set.Get("spec", "template"), inline: map[string]krm.Field{}}
	for _, inline := range s.template.Get("resourceClaimTemplates").Items() {
		s.inline[inline.Get("name").Text()] = inline.Get("templateSpec", "spec")
	}
	return s
}

// claimsOf returns the claims that reach a clique from the set, from its scaling group if it has one, and from itself.
func (s sharing) claimsOf(clique, scalingGroup krm.Field, grouped bool) []workload.Claim {
	entries := slices.Concat(s.template.Get("resourceSharing").Items(), clique.Get("resourceSharing").Items())
	if grouped {
		entries = append(entries, scalingGroup.Get("resourceSharing").Items()...)
	}
	var claims []workload.Claim
	for _, entry := range entries {
		filter := entry.Get("filter")
		lists := func(key string, child krm.Field) bool {
			return slices.Contains(filter.Get(key).Strings(), child.Get("name").Text())
		}
		if filter.Exists() && !lists("childCliqueNames", clique) && (!grouped || !lists("childScalingGroupNames", scalingGroup)) {
			continue
		}
		name := entry.Get("name")
		if spec, inline := s.inline[name.Text()]; inline {
			claims = append(claims, s.devices.ClaimFrom(name, spec))
		} else {
			claims = append(claims, s.devices.Resolve(workload.TemplateKind, cmp.Or(entry.Get("namespace").Text(), s.namespace), name))
		}
	}
	return claims
}
