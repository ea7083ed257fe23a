package siteplan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

// A field that the reader knows and the schema lacks would be pruned from a slice on its way through Porch's cluster.
func TestTheSchemaHasTheFieldsThatAreRead(t *testing.T) {
	for spec, schema := range map[string]reflect.Type{
		`typo: 1`:                  reflect.TypeFor[specSchema](),
		`vlans: {"2": {typo: 1}}`:  reflect.TypeFor[vlanSchema](),
		`networks: {a: {typo: 1}}`: reflect.TypeFor[networkSchema](),
		`networks: {a: {subnets: {10.0.0.0/24: {typo: 1}}}}`:                       reflect.TypeFor[subnetSchema](),
		`networks: {a: {pools: {10.0.0.0/24: {typo: 1}}}}`:                         reflect.TypeFor[poolSchema](),
		`networks: {a: {loopbacks: {10.0.0.1: {typo: 1}}}}`:                        reflect.TypeFor[poolSchema](),
		`networks: {a: {aggregates: {10.0.0.0/8: {typo: 1}}}}`:                     reflect.TypeFor[blockSchema](),
		`networks: {a: {subnets: {10.0.0.0/24: {leases: {10.0.0.2: {typo: 1}}}}}}`: reflect.TypeFor[holdSchema](),
	} {
		t.Run(spec, func(t *testing.T) {
			const slice = "apiVersion: %s\nkind: SitePlan\nmetadata: {name: c-p}\nspec: {cluster: c, package: p, %s}\n"
			objects, err := krm.Parse("", fmt.Appendf(nil, slice, Type().APIVersion, spec))
			assert.NilError(t, err)
			Read(objects[0])
			const refusal = "typo is not a known field; use one of "
			assert.ErrorContains(t, objects[0].Err(), refusal)
			_, read, _ := strings.Cut(objects[0].Err().Error(), refusal)
			read, _, _ = strings.Cut(read, "\n")

			var declared []string
			for _, field := range reflect.VisibleFields(schema) {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
					declared = append(declared, name)
				}
			}
			assert.DeepEqual(t, slices.Sorted(strings.SplitSeq(read, ", ")), slices.Sorted(slices.Values(declared)))
		})
	}
}
