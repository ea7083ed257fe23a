package nodetemplate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// takeInput sorts the package's objects and those of the setting data.
func (j *job) takeInput() (*inventory, error) {
	if j.Data != nil {
		name := cmp.Or(j.Data.Path, "data")
		var err error
		if j.given, err = krm.Parse(name, []byte(j.Data.Text)); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(j.given, isNode) {
			return nil, fmt.Errorf("%s holds no Node; give the output of `kubectl get nodes,pods,daemonsets -A -o yaml`", name)
		}
	}
	if j.Only == "" && (j.Data != nil || slices.ContainsFunc(j.pkg.Items(), isNode)) {
		j.restoreOutput()
	}
	j.Kinds.CheckTypes(j.pkg.Items())
	return takeInventory(slices.Concat(j.pkg.Items(), j.given), j.Kinds)
}

func isNode(o *krm.Object) bool { return kindOf(o.Type()) == "/Node" }

func isOutput(o *krm.Object) bool {
	return o.Annotation(partOfKey) != "" || o.Is(layout.NodeGroupTagsType())
}

// restoreOutput gives a fleet's fresh copy of a blueprint what the last run wrote. A good template then outlasts a dump
// of bad nodes, and a group that is scaled to zero keeps its tags, as in a package that is rendered in place.
func (j *job) restoreOutput() {
	if j.Host.Facts == nil || slices.ContainsFunc(j.pkg.Items(), isOutput) {
		return
	}
	for _, o := range j.Host.Previous {
		if isOutput(o) {
			restored := o.Clone()
			restored.Path = outputPath(cmp.Or(o.Annotation(partOfKey), o.Name()))
			j.pkg.Add(restored)
		}
	}
}
