package kubeversion

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// convertDevices crosses the one change of form in dynamic resource allocation, which came after v1beta1.
func convertDevices(f *fitting, from, to api) {
	const oldest = "resource.k8s.io/v1beta1"
	up, down := from.version == oldest, to.version == oldest
	spec := f.object.Get("spec")
	switch f.id.Kind {
	case "ResourceSlice":
		for _, device := range spec.Get("devices").Items() {
			if up {
				device.Unnest("basic")
			} else if down {
				device.Nest("basic", keysExcept(device, "name")...)
				setDefault(device.Get("basic"), krm.Map())
			}
		}
	case "ResourceClaimTemplate":
		spec = spec.Get("spec")
		fallthrough
	case "ResourceClaim":
		for _, request := range spec.Get("devices", "requests").Items() {
			if up {
				if request.Get("deviceClassName").Text() == "" { // as a server prints it beside firstAvailable
					request.Delete("deviceClassName")
				}
				request.Nest("exactly", keysExcept(request, "name", "firstAvailable")...)
			} else if down {
				request.Unnest("exactly")
			}
		}
	}
}

func keysExcept(m krm.Field, others ...string) []string {
	var keys []string
	for key := range m.Entries() {
		if !slices.Contains(others, key) {
			keys = append(keys, key)
		}
	}
	return keys
}
