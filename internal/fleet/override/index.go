package override

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

// Index finds the Overrides of a cluster. A fleet can have one for each site, so it does not try them all.
type Index struct {
	byName  map[string][]*Override
	byLabel map[[2]string][]*Override // by one label that the selector insists on
	others  []*Override
}

// NewIndex indexes Overrides.
func NewIndex(overrides []*Override) *Index {
	ix := &Index{byName: map[string][]*Override{}, byLabel: map[[2]string][]*Override{}}
	for _, o := range overrides {
		for _, name := range o.Clusters {
			ix.byName[name] = append(ix.byName[name], o)
		}
		if label, ok := requiredLabel(o.Selector); ok {
			ix.byLabel[label] = append(ix.byLabel[label], o)
		} else if o.Clusters == nil {
			ix.others = append(ix.others, o)
		}
	}
	return ix
}

func requiredLabel(selector labels.Selector) (label [2]string, ok bool) {
	if selector == nil {
		return label, false
	}
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if value, exact := selector.RequiresExactMatch(r.Key()); exact {
			return [2]string{r.Key(), value}, true
		}
	}
	return label, false
}

// For returns the Overrides that select a cluster, in the order in which they apply.
func (ix *Index) For(cluster string, clusterLabels map[string]string) []*Override {
	found := slices.Concat(ix.others, ix.byName[cluster])
	for key, value := range clusterLabels {
		found = append(found, ix.byLabel[[2]string{key, value}]...)
	}
	found = slices.DeleteFunc(found, func(o *Override) bool { return o.Selector != nil && !o.Selector.Matches(labels.Set(clusterLabels)) })
	slices.SortFunc(found, compare)
	return slices.Compact(found)
}
