package networks

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// NumberPoolType returns the type of a NumberPool.
func NumberPoolType() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "NumberPool"} }

// ReadNumberPools returns the plan root's pools by name. What is wrong with one becomes a fault of the object.
func ReadNumberPools(root *krm.Package) map[string]*ledger.Pool {
	pools := map[string]*ledger.Pool{}
	for _, o := range root.Of(NumberPoolType()) {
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
		Name: o.Name(), From: diag.OriginOf(o),
		Range: parse.Field(spec.Get("range"), ledger.ParseNumbers), UniqueWithin: spec.Get("uniqueWithin").Text(),
	}
	if !layout.IsName(pool.Name) {
		o.Get("metadata", "name").Failf("%q %s", pool.Name, layout.NameRule)
	}
	if spec.Get("range").Text() == "" {
		spec.Get("range").Failf("is missing; write one such as 1-1007")
	}
	if pool.UniqueWithin != "" && len(content.IsLabelKey(pool.UniqueWithin)) > 0 {
		spec.Get("uniqueWithin").Failf("%q is not a label's key; write one key, such as region", pool.UniqueWithin)
	}
	return pool
}

// NumberPoolResource describes the NumberPool to editors and validators.
func NumberPoolResource() function.Resource {
	return function.Resource{
		Kind: NumberPoolType().Kind, Plural: "numberpools", Spec: reflect.TypeFor[specSchema](), Local: true,
		Help: "A NumberPool is a range of plain numbers, such as cell ids or AS numbers. An Override's numbers gives each site or package one of them.",
	}
}

type specSchema struct {
	Range        string `json:"range" help:"The first and the last number, as in 1-1007"`
	UniqueWithin string `json:"uniqueWithin,omitempty" help:"A cluster label's key. Clusters that differ in it may have the same number"`
}
