package status

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/alloc/observed"
	"github.com/specialize/specialize/internal/kinds/topology"
)

// selection holds the setting clusters. The zero value selects all.
type selection struct {
	text     string
	selector labels.Selector
}

func (s *selection) UnmarshalText(text []byte) (err error) {
	s.text = strings.TrimSpace(string(text))
	if s.selector, err = labels.Parse(s.text); err != nil {
		return fmt.Errorf("%q is no label selector; write one as for kubectl, such as ring=1 or \"ring in (1,2)\"", s.text)
	}
	return nil
}

// phrase is what a message adds to its subject.
func (s selection) phrase() string {
	if s.text == "" {
		return ""
	}
	return " on the clusters " + s.text
}

// narrow returns the selected clusters. Selecting none is an error, or a typo would open the gate.
func (s selection) narrow(clusters []*observed.Cluster, fleet *topology.Roster) ([]*observed.Cluster, error) {
	if s.text == "" {
		return clusters, nil
	}
	names := strings.Split(strings.ReplaceAll(s.text, " ", ""), ",")
	slices.Sort(names)
	names = slices.Compact(names)
	var byName, byLabels []*observed.Cluster
	for _, cluster := range clusters {
		if slices.Contains(names, cluster.Name) {
			byName = append(byName, cluster)
		}
		if o := fleet.Clusters[cluster.Name]; o != nil && s.selector.Matches(labels.Set(o.Labels())) {
			byLabels = append(byLabels, cluster)
		}
	}
	switch {
	case len(byName) == len(names):
		return byName, nil
	case len(byLabels) > 0:
		return byLabels, nil
	case len(byName) > 0:
		unknown := slices.DeleteFunc(names, func(name string) bool {
			return slices.ContainsFunc(byName, func(c *observed.Cluster) bool { return c.Name == name })
		})
		return nil, fmt.Errorf("the setting clusters names %s, which is no cluster that has a package; correct the name", strings.Join(unknown, ", "))
	}
	return nil, fmt.Errorf("the setting clusters is %q, which selects no cluster that has a package; give labels of WorkloadClusters, or only clusters' names", s.text)
}
