package hypernode

import (
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/hypernode/internal/cycle"
	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// hyperNode is a HyperNode as the scheduler would read it.
type hyperNode struct {
	*krm.Object
	tier            int
	tierName        string
	nodes, children []string
	selectors       []nodeSelector
	// selects is true if some member picks nodes by a pattern or by labels, and selected is the known ones that it picks.
	selects  bool
	selected []string
}

// checker looks at all of a package's HyperNodes together, as admission never does.
type checker struct {
	*site
	all    []*hyperNode
	byName map[string]*hyperNode
	errs   []error
}

func (c *checker) fail(err error) { c.errs = append(c.errs, err) }

func (s *site) check() error {
	c := &checker{site: s, byName: map[string]*hyperNode{}}
	for _, o := range s.pkg.Of(hyperNodeType()) {
		if c.byName[o.Name()] != nil {
			c.fail(o.Errorf("has the name of another HyperNode; rename or remove one, or set prefix"))
			continue
		}
		h := c.read(o)
		c.all, c.byName[o.Name()] = append(c.all, h), h
	}
	if len(c.all) > 0 {
		c.checkLinks()
		c.checkTierNames()
		c.checkNodes()
	}
	for _, h := range c.all {
		if !slices.Contains(s.generated, owner(h.Object)) {
			s.groups = append(s.groups, fold.Group{Name: h.Name(), Tier: h.tier, TierName: h.tierName, Nodes: slices.Concat(h.nodes, h.selected), Children: h.children})
			s.open = s.open || h.selects && len(s.nodes) == 0
		}
	}
	return errors.Join(c.errs...)
}

// read applies the rules that hold for one object.
func (c *checker) read(o *krm.Object) *hyperNode {
	const longestTierName = 253
	tier, tierName, members := o.Get("spec", "tier"), o.Get("spec", "tierName"), o.Get("spec", "members")
	h := &hyperNode{Object: o, tier: tier.Int(), tierName: tierName.Text()}
	if len(content.IsDNS1123Subdomain(o.Name())) > 0 {
		c.fail(o.Errorf("has a name that Kubernetes refuses; use lower-case letters, digits, hyphens and dots"))
	}
	if o.Namespace() != "" {
		c.call.Note(o.Errorf("has a namespace, which is ignored, since it is cluster-scoped"))
	}
	if !tier.Exists() || h.tier < 0 {
		c.fail(tier.Errorf("is missing or negative; use 1 next to the nodes, and more above"))
	}
	if len(h.tierName) > longestTierName {
		c.fail(tierName.Errorf("has over %d characters; shorten it", longestTierName))
	} else if h.tierName != "" && c.Volcano.old {
		c.fail(tierName.Errorf("is unknown to Volcano before v1.14; take it out"))
	}
	if members.Len() == 0 {
		c.fail(members.Errorf("is empty; add a member, or remove the HyperNode"))
	}
	for _, member := range members.Items() {
		c.readMember(h, member)
	}
	h.children = slices.Compact(slices.Sorted(slices.Values(h.children)))
	return h
}

func (c *checker) checkLinks() {
	children, parentOf := map[string][]string{}, map[string]*hyperNode{}
	for _, h := range c.all {
		children[h.Name()] = h.children
		for _, name := range h.children {
			child := c.byName[name]
			if child == nil {
				c.fail(h.Errorf("has the member HyperNode %s, which does not exist; add it, or take the member out", name))
				continue
			}
			if other := parentOf[name]; other != nil {
				c.fail(child.Errorf("has two parents, %s and %s, which stops Volcano from placing any job by topology; take it out of one", other.Name(), h.Name()))
			}
			parentOf[name] = h
			if child.tier >= h.tier {
				c.fail(h.Get("spec", "tier").Errorf("is %d, which is not above the tier %d of its member %s; raise it", h.tier, child.tier, name))
			}
		}
	}
	for _, loop := range cycle.Find(children) {
		c.fail(c.byName[loop[0]].Errorf("is part of a cycle, %s, which stops Volcano from placing any job by topology; take one member out", loop))
	}
}

func (c *checker) checkTierNames() {
	type use struct {
		name string
		tier int
	}
	first, seen := map[string]*hyperNode{}, map[use]bool{}
	for _, h := range c.all {
		u := use{h.tierName, h.tier}
		if h.tierName == "" || seen[u] {
			continue
		}
		seen[u] = true
		if first[h.tierName] == nil {
			first[h.tierName] = h
			continue
		}
		other := first[h.tierName]
		c.fail(h.Get("spec", "tierName").Errorf("%q is on tier %d here and on tier %d in %s, so a job could get either; give each tier its own name",
			h.tierName, h.tier, other.tier, other.Name()))
	}
}

// checkNodes tries selectors on the Nodes that were supplied, or else on the names that members give.
func (c *checker) checkNodes() {
	known := map[string]map[string]string{}
	for _, node := range c.nodes {
		known[node.Name] = node.Labels
	}
	for _, h := range c.all {
		var missing []string
		for _, name := range h.nodes {
			if _, exists := known[name]; !exists && len(c.nodes) == 0 {
				known[name] = nil
			} else if !exists {
				missing = append(missing, name)
			}
		}
		if len(missing) > 0 {
			c.fail(h.Errorf("has members that do not exist among the Nodes (%s); take them out, or dump the Nodes again", diag.List(missing)))
		}
	}
	holder := map[string]*hyperNode{}
	for _, h := range c.all {
		shared := map[string][]string{}
		h.selected = c.selected(h, known)
		for _, name := range slices.Concat(h.nodes, h.selected) {
			if other := holder[name]; other == nil {
				holder[name] = h
			} else if other != h {
				shared[other.Name()] = append(shared[other.Name()], name)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(shared)) {
			if a, b := owner(h.Object), owner(c.byName[name].Object); a != "" && b != "" && a != b {
				c.fail(h.Errorf("and %s both hold %s: the sources %s and %s claim the same nodes; narrow one with hosts, or delete its HyperNodes",
					name, diag.List(shared[name]), a, b))
			} else {
				c.fail(h.Errorf("and %s both hold %s; a node can be in only one HyperNode, so take it out of the other", name, diag.List(shared[name])))
			}
		}
	}
}

func (c *checker) selected(h *hyperNode, known map[string]map[string]string) (names []string) {
	for _, s := range h.selectors {
		before := len(names)
		for name, labels := range known {
			if s.selects(name, labels) {
				names = append(names, name)
			}
		}
		if len(names) == before && len(c.nodes) > 0 {
			c.call.Warn(s.field.Errorf("selects none of the Nodes; check it against them"))
		}
	}
	return names
}
