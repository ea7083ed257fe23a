package kubeversion

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

func (f *fitting) serves(a api) bool {
	return a.in(f.target) && (!a.optIn || turnsOn(f.EnabledAPIs, a.version))
}

// successor returns the version that takes the place of one that the target does not serve.
func (f *fitting) successor(t krm.Type) (api, bool) {
	if l, from, known := lineageOf(t); known && !f.serves(from) {
		return l.newest(f.serves)
	}
	return api{}, false
}

// fitVersion converts the object if the target does not serve its version, and reports whether the target can have it.
func (f *fitting) fitVersion() bool {
	at := f.object.Get("apiVersion")
	l, from, known := lineageOf(f.id.Type)
	to, served := l.newest(f.serves)
	switch {
	case strings.Contains(f.id.APIVersion, "alpha"):
		f.reportAlpha(at, to)
		return false
	case !known && len(l.versions) == 0 && f.mayExist(), known && f.serves(from):
		return true
	case !known && served:
		f.fail(at, "%s has no %s in any release from %s; write it for %s", f.id.APIVersion, f.id.Kind, oldestTarget, to.version)
		return false
	case !known:
		f.fail(at, "%s has no %s in any release from %s; correct the apiVersion or the kind", f.id.APIVersion, f.id.Kind, oldestTarget)
		return false
	case served:
		byDefault := ""
		if from.in(f.target) {
			byDefault = " by default"
		}
		f.mend(krm.Info, at, "converted to "+to.version, "%s is not served by Kubernetes %s%s", from.version, f.target, byDefault)
		if l.convert != nil {
			l.convert(f, from, to)
		}
		at.Set(krm.Str(to.version))
		return true
	case from.in(f.target):
		f.fail(at, "%s is off by default in Kubernetes %s; if the cluster turns it on, say so with enabledAPIs=%[1]s", from.version, f.target)
		return true
	}
	f.reportUnserved(at, l)
	return false
}

// mayExist is for a kind that has had only one version, or that is newer than the tables.
func (f *fitting) mayExist() bool {
	switch {
	case f.id.Group() == "extensions":
		return false
	case !strings.Contains(f.id.APIVersion, "beta") || f.target > newestFields:
		return true
	}
	return apiTypes()[f.id.APIVersion+"."+f.id.Kind] != nil
}

// reportAlpha never converts, since alpha versions change without notice. One that has a successor is as good as gone.
func (f *fitting) reportAlpha(at krm.Field, successor api) {
	switch {
	case turnsOn(f.EnabledAPIs, f.id.APIVersion):
	case successor.version != "":
		f.fail(at, "%s is an alpha version, which Kubernetes %s does not serve by default, if at all, and which is never converted; "+
			"write it for %s, or pass enabledAPIs=%[1]s if the cluster serves it", f.id.APIVersion, f.target, successor.version)
	default:
		f.fail(at, "%s is an alpha version, which Kubernetes %s does not serve by default, if at all, and which is never converted; "+
			"if the cluster serves it, say so with enabledAPIs=%[1]s", f.id.APIVersion, f.target)
	}
}

func (f *fitting) reportUnserved(at krm.Field, l lineage) {
	first, last := l.versions[0], l.versions[len(l.versions)-1]
	available, ok := l.newest(func(a api) bool { return a.in(f.target) })
	switch {
	case ok:
		f.fail(at, "%s is not served by Kubernetes %s, and %s is a beta that is off by default; if the cluster turns it on, "+
			"pass enabledAPIs=%[3]s", f.id.APIVersion, f.target, available.version)
	case f.target < first.first:
		f.fail(at, "%s is not served by Kubernetes %s, as %s has no beta or stable version before %s; remove the object, or upgrade the cluster",
			f.id.APIVersion, f.target, f.id.Kind, first.first)
	case f.id.Kind == "PodSecurityPolicy":
		f.fail(at, "%s is not served by Kubernetes %s: PodSecurityPolicy was removed in %s with no successor, and Pod Security Admission "+
			"is no equivalent, as it never mutates pods; set the policy's defaults in the pods, label their namespaces, and remove it",
			f.id.APIVersion, f.target, last.gone)
	default:
		f.fail(at, "%s is to be removed in Kubernetes %s, and these tables know no successor; update specialize", last.version, last.gone)
	}
}
