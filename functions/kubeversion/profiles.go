package kubeversion

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// profile is a confinement that was an annotation before it was a field of the security context.
type profile struct {
	field string
	// since is the first release with the field, and ignored the first that no longer acts on the annotations.
	since, ignored release
	// forPod is the pod's annotation, if there was one, and forContainer the prefix of each container's.
	forPod, forContainer string
}

var profiles = [...]profile{
	{"seccompProfile", 19, 27, "seccomp.security.alpha.kubernetes.io/pod", "container.seccomp.security.alpha.kubernetes.io/"},
	{"appArmorProfile", 30, never, "", "container.apparmor.security.beta.kubernetes.io/"},
}

// profileTypes pairs each type with its annotation's text. Of two texts, the first is written.
var profileTypes = [...]struct{ name, text string }{
	{"RuntimeDefault", "runtime/default"}, {"RuntimeDefault", "docker/default"}, {"Unconfined", "unconfined"}, {"Localhost", "localhost/"},
}

func (f *fitting) fitProfiles(p pod) {
	for _, kind := range profiles {
		if f.target < kind.since {
			f.annotateProfiles(p, kind)
		} else if f.target >= kind.ignored && p.Get("metadata", "annotations").Exists() {
			f.adoptProfile(p, kind, kind.forPod, p.Get("spec"))
			for _, container := range p.containers() {
				f.adoptProfile(p, kind, kind.forContainer+container.Get("name").Text(), container)
			}
		}
	}
}

func (f *fitting) annotateProfiles(p pod, kind profile) {
	shared := p.Get("spec", "securityContext", kind.field)
	sharedText := f.profileText(shared)
	if kind.forPod != "" {
		f.annotateProfile(p, kind.forPod, sharedText)
	}
	for _, container := range p.containers() {
		own := container.Get("securityContext", kind.field)
		key := kind.forContainer + container.Get("name").Text()
		if own.Exists() {
			f.annotateProfile(p, key, f.profileText(own))
		} else if kind.forPod == "" && !p.Get("metadata", "annotations", key).Exists() {
			f.annotateProfile(p, key, sharedText)
		}
		removeFromContext(container, kind.field)
	}
	removeFromContext(p.Get("spec"), kind.field)
}

// profileText returns the annotation's text for a profile, and announces the move. It is empty if there is no profile.
func (f *fitting) profileText(field krm.Field) string {
	if !field.Exists() {
		return ""
	}
	for _, t := range profileTypes {
		if t.name == field.Get("type").Text() {
			f.mend(krm.Info, field, "moved to the pod's annotations", "would be dropped by Kubernetes %s", f.target)
			return t.text + field.Get("localhostProfile").Text()
		}
	}
	f.fail(field.Get("type"), "is %q; use RuntimeDefault, Localhost or Unconfined", field.Get("type").Text())
	return ""
}

func (f *fitting) annotateProfile(p pod, key, text string) {
	switch annotation := p.Get("metadata", "annotations", key); {
	case text == "":
	case annotation.Exists() && strings.Replace(annotation.Text(), "docker/default", "runtime/default", 1) != text:
		f.fail(annotation, "is %q, but the security context says %q; make them agree", annotation.Text(), text)
	default:
		annotation.Set(krm.Str(text))
	}
}

func removeFromContext(holder krm.Field, key string) {
	if context := holder.Get("securityContext"); context.Delete(key) && context.Len() == 0 {
		holder.Delete("securityContext")
	}
}

// adoptProfile gives a pod or a container the field for an annotation that the target ignores.
func (f *fitting) adoptProfile(p pod, kind profile, key string, holder krm.Field) {
	annotation, field := p.Get("metadata", "annotations", key), holder.Get("securityContext", kind.field)
	if annotation.Text() == "" || field.Exists() {
		return
	}
	value := profileOf(annotation.Text())
	if value.IsZero() {
		f.fail(annotation, "is %q, which is no profile, and Kubernetes %s ignores it; set securityContext.%s", annotation.Text(), f.target, kind.field)
		return
	}
	f.mend(krm.Info, annotation, "copied to securityContext."+kind.field, "is ignored by Kubernetes %s", f.target)
	field.Set(value)
}

func profileOf(text string) krm.Value {
	for _, t := range profileTypes {
		if file, ok := strings.CutPrefix(text, t.text); ok && (file != "") == (t.name == "Localhost") {
			return krm.Map().With("type", krm.Str(t.name)).With("localhostProfile", krm.OptStr(file))
		}
	}
	return krm.Value{}
}
