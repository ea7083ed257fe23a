package kubeversion

import (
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
