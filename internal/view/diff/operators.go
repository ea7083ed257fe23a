package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// functionChanges is the changes to one cluster's NFDeployments, and to what their operators read.
type functionChanges struct {
	functions map[krm.ID]change.Change
	// configs has the Configs that differ, before and after.
	configs [2]map[krm.ID]*krm.Object
	// nads has, by package, the first NAD with another config.
	nads map[string]string
}

// delayed lists the changes that reach a cluster and not what runs there: those that an operator is known not to follow,
// each with the command that makes it, and those to a NAD.
func (c *Comparison) delayed(list change.List) change.List {
	var found change.List
	byCluster := map[string]*functionChanges{}
	for _, ch := range list {
		isObject := ch.Sort == change.Edited || ch.Sort == change.Recreated || ch.Sort == change.WithPackage
		if !isObject || cmp.Or(ch.Before, ch.After) == nil {
			continue
		}
		if byCluster[ch.Name.Cluster] == nil {
			byCluster[ch.Name.Cluster] = &functionChanges{map[krm.ID]change.Change{}, [2]map[krm.ID]*krm.Object{{}, {}}, map[string]string{}}
		}
		if byCluster[ch.Name.Cluster].add(ch) {
			found = append(found, change.Change{Sort: change.NeedsRestart, Name: ch.Name, Object: ch.Object})
		}
	}
	delete(byCluster, "")
	for _, cluster := range slices.Sorted(maps.Keys(byCluster)) {
		changes := byCluster[cluster]
		// A peer or a NAD can change while the NFDeployment stays as it is.
		if len(changes.configs[0])+len(changes.configs[1])+len(changes.nads) > 0 {
			for _, o := range c.deployed(cluster, nephio.NFDeployment.Type().Kind) {
				if _, differs := changes.functions[o.ID()]; !differs && !changes.isNew(o.ID()) {
					site, _ := layout.InSites(o.File)
					changes.add(change.Change{Name: change.NameOf(site.Dir()), Object: o.ID(), Before: o.Object, After: o.Object})
				}
			}
		}
		found = append(found, changes.ignored()...)
	}
	return found
}

// add reports whether the change gives a NAD another config.
func (f *functionChanges) add(c change.Change) (changesNAD bool) {
	switch o := cmp.Or(c.Before, c.After); {
	case nephio.NFDeployment.Is(o):
		f.functions[c.Object] = c
	case nephio.Config.Is(o):
		for side, config := range []*krm.Object{c.Before, c.After} {
			if config != nil {
				f.configs[side][config.ID()] = config
			}
		}
	case nephio.NAD.Is(o) && c.Sort == change.Edited && c.Before != nil && c.After != nil:
		changesNAD = c.Before.Get("spec", "config").Text() != c.After.Get("spec", "config").Text()
		if changesNAD {
			f.nads[c.Name.Package] = min(o.Name(), cmp.Or(f.nads[c.Name.Package], o.Name()))
		}
	}
	return changesNAD
}

func (f *functionChanges) isNew(id krm.ID) bool {
	for _, c := range f.functions {
		if c.After != nil && c.After.ID() == id {
			return true
		}
	}
	return false
}

func (f *functionChanges) ignored() change.List {
	var found change.List
	for _, id := range slices.SortedFunc(maps.Keys(f.functions), func(a, b krm.ID) int { return strings.Compare(a.String(), b.String()) }) {
		c := f.functions[id]
		if c.Before == nil {
			continue
		}
		op := operators.Of(c.Before.Get("spec", "provider").Text())
		ignored := change.Change{Sort: change.Ignored, Name: c.Name, Object: id}
		if c.After == nil || c.Sort == change.Recreated {
			ignored.Command = op.Cleanup(c.Name.Cluster, id)
		} else {
			differs := operators.Differs{Spec: !c.After.Get("spec").Equal(c.Before.Get("spec").Copy()), Attachment: f.nads[c.Name.Package]}
			ignored.Field = op.Ignores(stateOf(c.Before, f.configs[0]), stateOf(c.After, f.configs[1]), differs)
		}
		if ignored.Field != "" {
			ignored.Command = op.Cure(c.Name.Cluster, id)
		}
		if ignored.Command != "" {
			found = append(found, ignored)
		}
	}
	return found
}

// stateOf returns an NFDeployment with those of its peers that are among the Configs.
func stateOf(deployment *krm.Object, configs map[krm.ID]*krm.Object) operators.State {
	state := operators.State{NF: nf.ReadDeployment(deployment.Root())}
	for _, ref := range deployment.Get("spec", "parametersRefs").Items() {
		config := configs[krm.ID{Type: nephio.Config.Type(), Namespace: deployment.Namespace(), Name: ref.Get("name").Text()}]
		if config != nil && config.Get("spec", "config").IsMap() && config.Get("spec", "config", "kind").Text() == deployment.Type().Kind {
			state.Peers = append(state.Peers, nf.ReadDeployment(config.Get("spec", "config")))
		}
	}
	return state
}
