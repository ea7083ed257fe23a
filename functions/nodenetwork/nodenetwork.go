// Package nodenetwork writes the interfaces that NetworkAttachmentDefinitions need on a cluster's nodes.
package nodenetwork

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	nodelinks.Settings
	Reclaim bool `key:"reclaim" once:"true" help:"Stop listing the interfaces that are absent already"`
}

// Function returns node-network.
func Function() function.Function {
	info := function.Info{
		Name: nodelinks.Name, Summary: "Write the VLAN interfaces, bridges and MTUs that the NADs need on the nodes", Doc: doc,
		Example: "specialize node-network upf -- output=nmstate",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		sites := sitesIn(c.List)
		for _, name := range slices.Sorted(maps.Keys(sites)) {
			c.Fail(sites[name].write(c))
		}
		return nil
	})
}

// site holds the packages of one cluster.
type site struct {
	// name is the cluster's, and the policy's.
	name     string
	packages []*krm.Package
	uses     []nodelinks.Use
	// policy is the one that an earlier run wrote, or nil.
	policy *krm.Object
}

func sitesIn(list *krm.List) map[string]*site {
	sites := map[string]*site{}
	siteNamed := func(name string) *site {
		if sites[name] == nil {
			sites[name] = &site{name: name}
		}
		return sites[name]
	}
	clusterOf := map[*krm.Package]string{}
	for _, pkg := range list.Packages() {
		clusterOf[pkg] = cmp.Or(workloadcluster.SiteOf(pkg), clusterOf[pkg.Parent])
		uses := nodelinks.UsesIn(pkg, cni.ReadAll(pkg))
		if len(uses) > 0 || clusterOf[pkg] != "" {
			s := siteNamed(cmp.Or(clusterOf[pkg], nodelinks.Name))
			s.packages, s.uses = append(s.packages, pkg), append(s.uses, uses...)
		}
		for _, o := range pkg.Of(nodelinks.PolicyType()) {
			if nodelinks.IsPolicy(o) {
				siteNamed(o.Name()).policy = o
			}
		}
	}
	return sites
}

func (s *site) write(c *function.Call[settings]) error {
	chosen, err := s.settings(c)
	if err != nil || chosen.Output != nodelinks.NMState {
		return err
	}
	selector, err := chosen.Selector()
	if err := errors.Join(err, nodelinks.Check(s.uses)); err != nil {
		return err
	}
	var earlier []nodelinks.Link
	if s.policy != nil {
		earlier = nodelinks.LinksOf(s.policy)
	}
	if chosen.Reclaim {
		earlier = nodelinks.Present(earlier)
	}
	want := nodelinks.Policy(s.name, nodelinks.Since(earlier, nodelinks.Needed(s.uses)), selector)
	switch {
	case s.policy != nil && want != nil:
		s.policy.Update(want, "spec.desiredState", "spec.nodeSelector")
	case s.policy != nil:
		s.policy.Remove()
	case want != nil:
		s.home().Add(want)
	}
	return nil
}

// settings returns the site's settings, on which all its packages must agree.
func (s *site) settings(c *function.Call[settings]) (settings, error) {
	chosen := c.Settings
	for i, pkg := range s.packages {
		own, err := c.SettingsFor(pkg)
		if err != nil {
			return own, err
		}
		if i > 0 && own != chosen {
			return own, fmt.Errorf("the packages %s and %s of cluster %s have different settings for %s, and share their nodes; give both the same",
				s.packages[0].Dir, pkg.Dir, s.name, nodelinks.Name)
		}
		chosen = own
	}
	return chosen, nil
}

// home returns the nearest package that holds all the site's packages.
func (s *site) home() *krm.Package {
	home := s.packages[0]
	for _, pkg := range s.packages {
		for !holds(home, pkg) {
			home = home.Parent
		}
	}
	return home
}

func holds(outer, inner *krm.Package) bool {
	return inner != nil && (inner == outer || holds(outer, inner.Parent))
}
