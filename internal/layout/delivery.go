package layout

import "github.com/specialize/specialize/lib/krm"

// HookKey takes the place of helm.sh/hook on a hook that has become an ordinary object.
const HookKey = "specialize.krm/hook"

// Flux is the folder, in a cluster's, that Flux follows if it has a Kustomization for each package. No package can have
// such a name.
const Flux = "_flux"

// IsSparedNamespace reports whether an object has the marks of an [InventedNamespace], which no GitOps tool deletes.
func IsSparedNamespace(o *krm.Object) bool {
	if !o.Is(NamespaceType()) {
		return false
	}
	for key, mark := range InventedNamespace(o.Name()).Get("metadata", "annotations").Entries() {
		if o.Annotation(key) != mark.Text() {
			return false
		}
	}
	return true
}
