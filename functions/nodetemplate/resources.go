package nodetemplate

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/specialize/specialize/lib/krm"
)

// readResources returns nil for an empty list.
func readResources(f krm.Field) corev1.ResourceList { return readAmounts(f.Entries()) }

func readAmounts(amounts iter.Seq2[string, krm.Field]) corev1.ResourceList {
	var list corev1.ResourceList
	for name, value := range amounts {
		amount, ok := parseQuantity(value.Text())
		if !ok && (value.IsMap() || value.IsList()) {
			continue // Text has said so
		} else if !ok {
			value.Failf("is %q, but must be a quantity of zero or more, such as 500m or 2Gi", value.Text())
			continue
		}
		if list == nil {
			list = corev1.ResourceList{}
		}
		list[corev1.ResourceName(name)] = amount
	}
	return list
}

func parseQuantity(text string) (resource.Quantity, bool) {
	text = strings.TrimSpace(text)
	// Arithmetic on 1e999999999 would never end.
	if at := strings.IndexAny(text, "eE"); len(text) > 64 || at >= 0 && len(text)-at > len("e+18") {
		return resource.Quantity{}, false
	}
	amount, err := resource.ParseQuantity(text)
	return amount, err == nil && amount.Sign() >= 0
}

func isBytes(name corev1.ResourceName) bool {
	return name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage || isHugePages(name)
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// amountText writes counts as plain integers, where a quantity would turn 1000 into 1k.
func amountText(name corev1.ResourceName, amount resource.Quantity) string {
	if count, whole := amount.AsInt64(); whole && name != corev1.ResourceCPU && !isBytes(name) {
		return strconv.FormatInt(count, 10)
	}
	return amount.String()
}

// offered returns the names of which there is more than none, sorted.
func offered(list corev1.ResourceList) []corev1.ResourceName {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(list)), func(name corev1.ResourceName) bool {
		amount := list[name]
		return amount.IsZero()
	})
}

// extendedResources returns those that device plugins and operators offer.
func extendedResources(list corev1.ResourceList) []corev1.ResourceName {
	return slices.DeleteFunc(offered(list), func(name corev1.ResourceName) bool { return !strings.Contains(string(name), "/") })
}

// alike reports whether two machines of one model may report these amounts. Their memory and disks differ a little,
// with the kernel and the firmware.
func alike(name corev1.ResourceName, a, b resource.Quantity) bool {
	if name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage {
		return a.Cmp(b) == 0
	}
	const tolerance = 0.015 // the autoscaler's own for memory, when it looks for similar groups
	x, y := a.AsApproximateFloat64(), b.AsApproximateFloat64()
	return math.Abs(x-y) <= tolerance*max(x, y)
}
