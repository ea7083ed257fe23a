package kubeversion

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

const dependsOn = "config.kubernetes.io/depends-on"

// fitReferences has references follow the conversion of what they name, whether or not that is in the package.
func (f *fitting) fitReferences() {
	o := f.object
	references := o.Get("metadata", "ownerReferences").Items()
	switch f.id.Group() + "/" + f.id.Kind {
	case "autoscaling/HorizontalPodAutoscaler":
		references = append(references, o.Get("spec", "scaleTargetRef"))
		for _, metric := range o.Get("spec", "metrics").Items() {
			references = append(references, metric.Get("object", "describedObject"), metric.Get("object", "target"))
		}
	case "autoscaling.k8s.io/VerticalPodAutoscaler":
		references = append(references, o.Get("spec", "targetRef"))
	case "keda.sh/ScaledObject":
		references = append(references, o.Get("spec", "scaleTargetRef"))
	}
	for _, reference := range references {
		at := reference.Get("apiVersion")
		if to, ok := f.successor(krm.Type{APIVersion: at.Text(), Kind: reference.Get("kind").Text()}); ok {
			f.mend(krm.Info, at, "changed to "+to.version, "%s is not served by Kubernetes %s", at.Text(), f.target)
			at.Set(krm.Str(to.version))
		}
	}
	f.fitDependencies()
}

// fitDependencies edits references of the form <group>/namespaces/<namespace>/<kind>/<name> and <group>/<kind>/<name>.
func (f *fitting) fitDependencies() {
	before := f.object.Annotation(dependsOn)
	references := strings.Split(before, ",")
	for i, reference := range references {
		if parts := strings.Split(strings.TrimSpace(reference), "/"); len(parts) >= 3 {
			if group := f.movedGroup(parts[0], parts[len(parts)-2]); group != "" {
				references[i] = strings.Replace(reference, parts[0], group, 1)
			}
		}
	}
	if after := strings.Join(references, ","); after != before {
		f.mend(krm.Info, f.object.Get("metadata", "annotations", dependsOn), "changed to "+after,
			"names a kind that Kubernetes %s serves in another group", f.target)
		f.object.SetAnnotation(dependsOn, after)
	}
}

// movedGroup returns the group in which the target serves a kind that it does not serve in the given one, or "".
func (f *fitting) movedGroup(group, kind string) string {
	for _, l := range lineagesByKind()[kind] {
		_, was := l.newest(func(a api) bool { return a.group() == group })
		_, is := l.newest(func(a api) bool { return a.group() == group && f.serves(a) })
		if to, ok := l.newest(f.serves); ok && was && !is {
			return to.group()
		}
	}
	return ""
}
