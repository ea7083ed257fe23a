package workload

import (
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/specialize/specialize/lib/krm"
)

// Resources holds an amount of each resource, by its name.
type Resources map[string]resource.Quantity

// Add adds other amounts, so many times.
func (r Resources) Add(other Resources, times int) {
	for name, amount := range other {
		sum := amount.DeepCopy()
		sum.Mul(int64(times))
		sum.Add(r[name])
		r[name] = sum
	}
}

// raise makes each amount at least the other's.
func (r Resources) raise(other Resources) {
	for name, amount := range other {
		if amount.Cmp(r[name]) > 0 {
			r[name] = amount
		}
	}
}

// Requests returns what the scheduler reserves for one of these pods. It leaves out amounts of zero.
func (p Pod) Requests() Resources {
	running, peak := Resources{}, Resources{}
	for _, c := range p.Containers() {
		withContainer := c.requests()
		withContainer.Add(running, 1)
		peak.raise(withContainer)
		if !c.Ends {
			running = withContainer
		}
	}
	peak.raise(Container{Field: p.Spec}.requests()) // a pod can also ask as a whole
	return peak
}

// requests takes a limit where there is no request, as an API server does.
func (c Container) requests() Resources {
	fields := maps.Collect(c.Amounts("limits"))
	maps.Insert(fields, c.Amounts("requests"))
	requests := Resources{}
	for name, field := range fields {
		requests[name] = Quantity(field)
	}
	return requests
}

// Quantity reads an amount of a resource. An absent one is zero, and a malformed one is a fault of the object.
func Quantity(field krm.Field) resource.Quantity {
	if !field.Exists() {
		return resource.Quantity{}
	}
	text := strings.TrimSpace(field.Text())
	if !field.IsString() {
		text = string(field.JSON()) // YAML has more ways to write a number
	}
	// ParseQuantity takes time that grows with the value of an exponent.
	const longestExponent = len("e-100")
	if i := strings.IndexAny(text, "eE"); i < 0 || len(text)-i <= longestExponent {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return quantity
		}
	}
	field.Failf("is %.40q, which is not a quantity; use a number, such as 8 or 64Gi", text)
	return resource.Quantity{}
}
