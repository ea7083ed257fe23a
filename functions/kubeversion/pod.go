package kubeversion

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// pod is a Pod or a template of one.
type pod struct{ krm.Field }

// podOf returns the pod of a built-in kind, which has at most one.
func podOf(o *krm.Object) (pod, bool) {
	kind := workload.Table{}.Find(o.Type())
	if kind == nil || !isBuiltIn(kind.Group) {
		return pod{}, false
	}
	return pod{kind.Template(o)}, true
}

func (p pod) containers() []krm.Field {
	return slices.Concat(p.Get("spec", "initContainers").Items(), p.Get("spec", "containers").Items(), p.Get("spec", "ephemeralContainers").Items())
}

func (p pod) account() account {
	return account{p.Object().Namespace(), cmp.Or(p.Get("spec", "serviceAccountName").Text(), p.Get("spec", "serviceAccount").Text(), "default")}
}

// configMapsOf returns the names of the ConfigMaps that a container mounts.
func (p pod) configMapsOf(container krm.Field) (names []string) {
	mounts := container.Get("volumeMounts").Items()
	for _, volume := range p.Get("spec", "volumes").Items() {
		if !slices.ContainsFunc(mounts, func(mount krm.Field) bool { return mount.Get("name").Text() == volume.Get("name").Text() }) {
			continue
		}
		for _, source := range append(volume.Get("projected", "sources").Items(), volume) {
			if name := source.Get("configMap", "name").Text(); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
