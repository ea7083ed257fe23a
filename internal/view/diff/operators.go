package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/lib/krm"
)

// function is an NFDeployment, and the package that it is in.
type function struct {
	name change.Name
	nf   *krm.Object
}

// clusterView is the NFDeployments, Configs and NADs of one cluster that differ, on one side.
type clusterView struct {
	nfs     map[krm.ID]function
	configs map[krm.ID]*krm.Object
	// nads has the CNI config of each NAD, by its package and its name.
	nads map[string]map[string]string
}

func (s *side) views(renamed map[string]string) map[string]clusterView {
	views := map[string]clusterView{}
	for name, p := range s.Packages {
		cluster := cmp.Or(renamed[name.Cluster], name.Cluster)
		if cluster == "" {
			continue
		}
		if views[cluster].nfs == nil {
			views[cluster] = clusterView{map[krm.ID]function{}, map[krm.ID]*krm.Object{}, map[string]map[string]string{}}
		}
		for _, o := range p.Objects {
			views[cluster].add(name, o)
		}
	}
	return views
}

func (v clusterView) add(name change.Name, o *krm.Object) {
	switch {
	case nephio.NFDeployment.Is(o):
		v.nfs[o.ID()] = function{name, o}
	case nephio.Config.Is(o):
		v.configs[o.ID()] = o
	case nephio.NAD.Is(o):
		if v.nads[name.Package] == nil {
			v.nads[name.Package] = map[string]string{}
		}
		v.nads[name.Package][o.Name()] = o.Get("spec", "config").Text()
	}
}

// changedNAD returns the first NAD of a package whose config is another one in the old view, or "".
func (v clusterView) changedNAD(old clusterView, pkg string) string {
	for _, name := range slices.Sorted(maps.Keys(v.nads[pkg])) {
		if before, existed := old.nads[pkg][name]; existed && before != v.nads[pkg][name] {
			return name
		}
	}
	return ""
}

// state returns an NFDeployment with those of its peers that differ.
func (v clusterView) state(deployment *krm.Object) operators.State {
	state := operators.State{NF: nf.ReadDeployment(deployment.Root())}
	for _, ref := range deployment.Get("spec", "parametersRefs").Items() {
		config := v.configs[krm.ID{Type: nephio.Config.Type(), Namespace: deployment.Namespace(), Name: ref.Get("name").Text()}]
		if config != nil && config.Get("spec", "config").IsMap() && config.Get("spec", "config", "kind").Text() == deployment.Type().Kind {
			state.Peers = append(state.Peers, nf.ReadDeployment(config.Get("spec", "config")))
		}
	}
	return state
}

// ignored lists the changes that an operator is known not to follow, each with the command that makes it.
func (c *Comparison) ignored(old, now *side, list change.List) (change.List, error) {
	renamed := map[string]string{}
	for _, change := range list.Of(change.Renamed) {
		renamed[change.Was.Cluster] = change.Name.Cluster
	}
	before, after := old.views(renamed), now.views(nil)
	var found change.List
	for _, cluster := range slices.Sorted(maps.Keys(before)) {
		was, is := before[cluster], after[cluster]
		// A peer or a NAD can change while the NFDeployment stays as it is.
		if len(was.configs)+len(was.nads) > 0 && len(is.configs)+len(is.nads) > 0 {
			if err := c.addUnchanged(cluster, was, is); err != nil {
				return nil, err
			}
		}
		for _, id := range slices.SortedFunc(maps.Keys(was.nfs), func(a, b krm.ID) int { return strings.Compare(a.String(), b.String()) }) {
			former, current := was.nfs[id], is.nfs[id]
			op := operators.Of(former.nf.Get("spec", "provider").Text())
			change := change.Change{Sort: change.Ignored, Name: change.Name{Cluster: cluster, Package: former.name.Package}, Object: id}
			if current.nf == nil {
				change.Command = op.Cleanup(cluster, id)
			} else {
				differs := operators.Differs{
					Spec:       krm.DiffFields(former.nf.Get("spec"), current.nf.Get("spec")) != nil,
					Attachment: is.changedNAD(was, current.name.Package),
				}
				change.Name = current.name
				change.Field = op.Ignores(was.state(former.nf), is.state(current.nf), differs)
			}
			if change.Field != "" {
				change.Command = op.Cure(cluster, id)
			}
			if change.Command != "" {
				found = append(found, change)
			}
		}
	}
	return found, nil
}

// addUnchanged adds the cluster's other NFDeployments to both views.
func (c *Comparison) addUnchanged(cluster string, was, is clusterView) error {
	files, err := c.folders.Site(cluster)
	for _, file := range files {
		for _, text := range state.SplitDocuments(file.Data) {
			if !strings.Contains(string(text), nephio.NFDeployment.Type().Kind) {
				continue
			}
			objects, _ := c.pool.Get(file.Path, text).Objects() // a file that cannot be read deploys nothing
			for _, o := range objects {
				if nephio.NFDeployment.Is(o) && is.nfs[o.ID()].nf == nil {
					f := function{change.NameOf(file.Path), o}
					was.nfs[o.ID()], is.nfs[o.ID()] = f, f
				}
			}
		}
	}
	return err
}
