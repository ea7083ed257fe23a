package hooks

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

const claimKind = "PersistentVolumeClaim"

// reference names an object that a pod needs before it can start.
type reference struct{ kind, namespace, name string }

// referenceTo counts a SealedSecret or an ExternalSecret as the Secret that it becomes.
func referenceTo(o *krm.Object) reference {
	kind := o.Type().Kind
	if strings.HasSuffix(kind, "Secret") {
		kind = "Secret"
	}
	return reference{kind, o.Namespace(), o.Name()}
}

// referringKeys has the keys of a pod's spec that name an object, and the object's kind. The name is the key's value, or
// lies in that under name.
var referringKeys = map[string]string{
	"serviceAccountName": "ServiceAccount", "serviceAccount": "ServiceAccount", "claimName": claimKind,
	"configMap": "ConfigMap", "configMapRef": "ConfigMap", "configMapKeyRef": "ConfigMap",
	"secret": "Secret", "secretName": "Secret", "secretRef": "Secret", "secretKeyRef": "Secret", "imagePullSecrets": "Secret",
}

// usedBy returns the package's objects that a Job's or a Pod's spec names.
func (c *converter) usedBy(o *krm.Object) []*krm.Object {
	if !runs(o) {
		return nil
	}
	var used []*krm.Object
	var visit func(field krm.Field, kind string)
	visit = func(field krm.Field, kind string) {
		switch {
		case field.IsList():
			for _, item := range field.Items() {
				visit(item, kind)
			}
		case field.IsMap():
			for key, value := range field.Entries() {
				if key == "name" {
					visit(value, kind)
				} else {
					visit(value, referringKeys[key])
				}
			}
		case kind != "":
			used = append(used, c.byName[reference{kind, o.Namespace(), field.Text()}]...)
		}
	}
	visit(o.Get("spec"), "")
	return used
}
