package functions_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func TestAProgramsOwnFunctionWinsOverABuiltInOne(t *testing.T) {
	own := function.New(function.Info{Name: "set-image"}, func(c *function.Call[struct{}]) error {
		c.Notef("the program's own")
		return nil
	})
	byName := map[string]function.Function{}
	for _, f := range functions.List(functions.Extras{Functions: []function.Function{own}}) {
		assert.Equal(t, byName[f.Name].Name, "", "it is listed twice")
		byName[f.Name] = f
	}
	in := files{"Kptfile": "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}, pipeline: {mutators: [{image: gcr.io/kpt-fn/set-image:v0.1}]}}"}
	_, results := in.Run(t, byName["render"])
	krmtest.Has(t, results, krm.Info, "the program's own")
}
