// Package numberpool reads the NumberPool, a range that the ledger hands plain numbers out of.
package numberpool

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/origin"
	"github.com/specialize/specialize/functions/internal/parse"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Type returns the type of a NumberPool.
func Type() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "NumberPool"} }

// Read returns the plan root's pools by name. What is wrong with one becomes a fault of the object.
func Read(root *krm.Package) map[string]*ledger.Pool {
	pools := map[string]*ledger.Pool{}
	for _, o := range root.Of(Type()) {
		if first := pools[o.Name()]; first != nil {
			o.Get("metadata", "name").Failf("is also that of %s; rename or remove one", first.From)
		}
		pools[o.Name()] = read(o)
	}
	return pools
}

func read(o *krm.Object) *ledger.Pool {
	o.Root().Only("apiVersion", "kind", "metadata", "spec")
	spec := o.Get("spec")
	spec.Only("range", "uniqueWithin")
	pool := &ledger.Pool{
		Name: o.Name(), From: origin.Of(o),
		Range: parse.Field(spec.Get("range"), ledger.ParseRange), UniqueWithin: spec.Get("uniqueWithin").Text(),
	}
	if !parse.IsName(pool.Name) {
		o.Get("metadata", "name").Failf("%q %s", pool.Name, parse.NameRule)
	}
	if spec.Get("range").Text() == "" {
		spec.Get("range").Failf("is missing; write one such as 1-1007")
	}
	if pool.UniqueWithin != "" && len(content.IsLabelKey(pool.UniqueWithin)) > 0 {
		spec.Get("uniqueWithin").Failf("%q is not a label's key; write one key, such as region", pool.UniqueWithin)
	}
	return pool
}

// Resource describes the NumberPool to editors and validators.
func Resource() function.Resource {
	return function.Resource{
		Kind: Type().Kind, Plural: "numberpools", Spec: reflect.TypeFor[specSchema](), Local: true,
		Help: "A NumberPool is a range of plain numbers, such as cell ids or AS numbers. An Override's numbers gives each site or package one of them.",
	}
}

type specSchema struct {
	Range        string `json:"range" help:"The first and the last number, as in 1-1007"`
	UniqueWithin string `json:"uniqueWithin,omitempty" help:"A cluster label's key. Clusters that differ in it may have the same number"`
}
