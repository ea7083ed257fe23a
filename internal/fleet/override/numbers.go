package override

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// Number is a value that comes from a NumberPool.
type Number struct {
	Name, Pool string
	// Holder is <package>/<name>, or the name alone if the whole site shares the number.
	Holder string
	From   diag.Origin
}

// readNumbers reads spec.numbers. Each is a value like any other, which gets its content from SetNumber.
func (o *Override) readNumbers(numbers krm.Field) {
	for name, pool := range numbers.Entries() {
		switch {
		case len(validation.IsConfigMapKey(name)) > 0:
			pool.Failf("cannot be a number's name; use letters, digits, hyphens, underscores and dots")
		case isReserved(name):
			pool.Failf("is a key that kpt or specialize sets; give the number another name")
		case pool.Text() == "":
			pool.Failf("is empty; name a NumberPool")
		default:
			o.addValue(&Value{Key: name, Pool: pool.Text(), path: []string{name}, Source: "NumberPool " + pool.Text() + ", by " + o.From.String()}, pool)
		}
	}
}

// Pools returns the names of the NumberPools that the Override takes numbers from.
func (o *Override) Pools() []string {
	var pools []string
	for _, v := range o.values {
		if v.Pool != "" {
			pools = append(pools, v.Pool)
		}
	}
	return pools
}

// Numbers returns the values that come from NumberPools, sorted by name.
func (vs *Values) Numbers() []Number {
	var numbers []Number
	for _, v := range vs.byKey {
		if v.Pool == "" {
			continue
		}
		n := Number{Name: v.Key, Pool: v.Pool, Holder: v.Key, From: v.From.From}
		if v.From.Packages != nil {
			n.Holder = vs.in.Package + "/" + v.Key
		}
		numbers = append(numbers, n)
	}
	slices.SortFunc(numbers, func(a, b Number) int { return strings.Compare(a.Name, b.Name) })
	return numbers
}

// Number returns the content of one of Numbers.
func (vs *Values) Number(name string) int64 { return vs.numbers[name] }

// SetNumber gives one of Numbers its content. Ask for Context and Patches again afterwards.
func (vs *Values) SetNumber(name string, number int64) {
	if vs.numbers == nil {
		vs.numbers = map[string]int64{}
	}
	vs.numbers[name] = number
	vs.forget()
}
