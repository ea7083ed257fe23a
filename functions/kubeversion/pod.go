package kubeversion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// podPaths says where each built-in kind holds a pod's metadata and spec.
var podPaths = [...]struct{ kinds, path string }{
	{"Pod", ""},
	{"PodTemplate", "template"},
	{"Deployment DaemonSet ReplicaSet StatefulSet ReplicationController Job", "spec.template"},
	{"CronJob", "spec.jobTemplate.spec.template"},
}

// pod is a Pod or a template of one.
type pod struct{ krm.Field }

func podOf(o *krm.Object) (pod, bool) {
	kind := o.Type().Kind
	for _, p := range podPaths {
		for candidate := range strings.FieldsSeq(p.kinds) {
			if candidate == kind {
				return pod{o.Get(strings.FieldsFunc(p.path, func(r rune) bool { return r == '.' })...)}, true
			}
		}
	}
	return pod{}, false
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
