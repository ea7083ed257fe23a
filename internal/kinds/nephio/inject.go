package nephio

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

const (
	// InjectionPointKey marks an injection point, with the value "required" or "optional".
	InjectionPointKey = "kpt.dev/config-injection"
	// sourceKey holds the name of the object that a point was filled from.
	sourceKey = "kpt.dev/injected-resource"
)

// RenamePackage gives a clone its name, in the Kptfile and in the package context.
func RenamePackage(pkg *krm.Package, name string) {
	if pkg.Kptfile != nil {
		pkg.Kptfile.Get("metadata", "name").Set(krm.Str(name))
	}
	if context := pkg.Context(); context != nil {
		context.Get("data", "name").Set(krm.Str(name))
	}
}

// SetContext sets keys of the package's context.
func SetContext(pkg *krm.Package, data map[string]string) {
	if len(data) > 0 {
		pkg.EnsureContext().Get("data").Merge(krm.StrMap(data))
	}
}

// InjectionPoints returns the injection points among the objects.
func InjectionPoints(objects []*krm.Object) []*krm.Object {
	var points []*krm.Object
	for _, o := range objects {
		switch mode := o.Annotation(InjectionPointKey); mode {
		case "":
		case "required", "optional":
			points = append(points, o)
		default:
			o.Get("metadata", "annotations", InjectionPointKey).Failf("is %q; use required or optional", mode)
		}
	}
	slices.SortStableFunc(points, func(a, b *krm.Object) int {
		return slices.Compare([]string{a.Type().Kind, a.Name()}, []string{b.Type().Kind, b.Name()})
	})
	return points
}

// IsInjected reports whether something has been injected into a point.
func IsInjected(point *krm.Object) bool { return point.Annotation(sourceKey) != "" }

// InjectedContent returns the part of an object that is injected: its spec, or a ConfigMap's data.
func InjectedContent(o *krm.Object) krm.Field {
	if o.Is(krm.ConfigMap()) {
		return o.Get("data")
	}
	return o.Get("spec")
}

// Inject replaces the point's content by the source's, and records that in the Kptfile of pkg.
// A nil source records that none was found.
func Inject(pkg *krm.Package, point, source *krm.Object) {
	condition := krm.Condition{
		Type:    "config.injection." + point.Type().Kind + "." + point.Name(),
		Reason:  "NoResourceSelected",
		Message: "nothing was injected into " + point.String() + "; supply a " + point.Type().Kind + " with --inject or an injector",
	}
	if source != nil {
		InjectedContent(point).Set(InjectedContent(source).Copy())
		point.SetAnnotation(sourceKey, source.Name())
		condition.True, condition.Reason = true, "ConfigInjected"
		condition.Message = `injected resource "` + source.Name() + `" from cluster`
		if WorkloadCluster.Is(point) && point.Get("spec", "clusterName").Text() == "" {
			condition.True, condition.Message = false, source.String()+" has no spec.clusterName; add it, since only spec is injected"
		}
	}
	if pkg.Kptfile == nil {
		return
	}
	if point.Annotation(InjectionPointKey) == "required" {
		pkg.AddGate(condition.Type)
	}
	pkg.Conditions().Set(condition)
}
