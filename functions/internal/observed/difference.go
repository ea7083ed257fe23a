package observed

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/specialize/specialize/functions/internal/survey"
)

// difference says where a workload in a cluster first differs from its package's, or returns "".
func difference(want, have *workload) string {
	if want.isNF {
		return differ("spec", want.spec, have.spec)
	}
	for _, container := range slices.Sorted(maps.Keys(want.images)) {
		if d := differ("the image of container "+container, want.images[container], have.images[container]); d != "" {
			return d
		}
	}
	return ""
}

// differ compares JSON values. An operator that writes an object back may drop or add empty fields and respell quantities.
func differ(at string, want, have any) string {
	if isEmpty(want) && isEmpty(have) {
		return ""
	}
	switch want := want.(type) {
	case map[string]any:
		if have, ok := have.(map[string]any); ok {
			keys := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(have))
			slices.Sort(keys)
			for _, key := range slices.Compact(keys) {
				if d := differ(at+"."+key, want[key], have[key]); d != "" {
					return d
				}
			}
			return ""
		}
	case []any:
		if have, ok := have.([]any); ok && len(have) != len(want) {
			return fmt.Sprintf("%s has %d entries in the cluster, and %d in the package", at, len(have), len(want))
		} else if ok {
			for i := range want {
				if d := differ(fmt.Sprintf("%s[%d]", at, i), want[i], have[i]); d != "" {
					return d
				}
			}
			return ""
		}
	default:
		if text(want) == text(have) || strings.HasPrefix(at, "spec.capacity.") && sameQuantity(text(want), text(have)) {
			return ""
		}
	}
	return fmt.Sprintf("%s is %s in the cluster, and %s in the package", at, text(have), text(want))
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(v any) bool { return !isEmpty(v) })
	case []any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == "0" || value == 0.0 || value == false
}

func text(value any) string {
	switch value := value.(type) {
	case nil:
		return "absent"
	case string:
		if value == "" {
			return "absent"
		}
		return value
	case map[string]any, []any:
		return "set"
	}
	encoded, _ := json.Marshal(value) // a number or a boolean, which came from JSON
	return string(encoded)
}

func sameQuantity(a, b string) bool {
	x, errX := resource.ParseQuantity(a)
	y, errY := resource.ParseQuantity(b)
	return errX == nil && errY == nil && x.String() == y.String()
}

// lackedValue names the first address, pool or VLAN of a slice that an NFDeployment should have and has not, or returns "".
// A slice also holds the values of plain claims, so only those for a name or a network that the NFDeployment has count.
func lackedValue(slice []survey.Use, nf *workload) string {
	for _, u := range slice {
		requirement, _, _ := strings.Cut(u.Label, "/")
		concerned := slices.ContainsFunc(nf.uses, func(other survey.Use) bool {
			return u.VLAN == 0 && other.Label == requirement || u.VLAN != 0 && other.VLAN != 0 && other.Network == u.Network
		})
		if (concerned || nf.uses == nil) && !has(nf.uses, u) {
			return fmt.Sprintf("the plan gives %s %s, and the cluster does not have that", u.Label, u)
		}
	}
	return ""
}
