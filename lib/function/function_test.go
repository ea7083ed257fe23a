package function_test

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

type settings struct {
	Mode  string   `key:"mode" enum:"a|b|c" default:"a" site:"true"`
	Count int      `key:"count" default:"3"`
	Names []string `key:"names"`
	Wipe  bool     `key:"wipe" once:"true"`
}

// echo reports its settings for the last package.
func echo() function.Function {
	return function.New(function.Info{Name: "say-so"}, func(c *function.Call[settings]) error {
		packages := c.List.Packages()
		s, err := c.SettingsFor(packages[len(packages)-1])
		if s.Count == 0 {
			panic("no count")
		}
		c.Notef("%v", s)
		return err
	})
}

func TestTheNearestSourceOfASettingWins(t *testing.T) {
	const context = "- {apiVersion: v1, kind: ConfigMap, metadata: {name: kptfile.kpt.dev}, data: {%s}}\n"
	const site = "- {apiVersion: infra.nephio.org/v1alpha1, kind: WorkloadCluster, metadata: {annotations: {say-so.specialize.krm/mode: c}}}\n"
	for _, c := range []struct{ items, config, arg, want string }{
		{want: "{a 3 [] false}"},
		{config: "{apiVersion: v1, kind: ConfigMap, data: {count: 5, names: 'x, y'}}", want: "{a 5 [x y] false}"},
		{config: "{apiVersion: specialize.krm/v1alpha1, kind: SaySo, metadata: {any: thing}, spec: {names: [x]}, mode: b}", arg: "count=7", want: "{b 7 [x] false}"},
		{items: site, want: "{c 3"},
		{items: site + fmt.Sprintf(context, "say-so.mode: b, other.mode: z"), want: "{b 3"},
		{items: site, arg: "mode=a", want: "{a 3"},
		{items: fmt.Sprintf(context, "say-so.mode: z"), want: `data[say-so.mode] is "z"; use one of a, b, c`},
		{items: fmt.Sprintf(context, "say-so.count: 1"), want: "is not a site setting of say-so; use one of mode"},
		{arg: "cuont=1", want: `say-so has no setting "cuont"; use one of mode, count, names, wipe`},
		{arg: "count=many", want: `the setting count is "many"; use a whole number`},
		{config: "{apiVersion: v1, kind: Secret}", want: "use a ConfigMap, or a SaySo"},
		{arg: "count=0", want: "internal error: no count"},
	} {
		var args []string
		if c.arg != "" {
			args = []string{c.arg}
		}
		_, results := krmtest.Filter(t, echo(), "kind: ResourceList\nfunctionConfig: "+c.config+"\nitems:\n"+c.items, args...)
		assert.Assert(t, len(results) > 0)
		krmtest.Has(t, results, results[len(results)-1].Severity, c.want)
	}
}

func TestARepairIsRefusedInAPipeline(t *testing.T) {
	in := krmtest.Args("wipe=true")
	assert.Assert(t, !echo().Run(krm.NewList(""), in).Failed())
	in.Host.Pipeline = true
	krmtest.Has(t, echo().Run(krm.NewList(""), in), krm.Error, "wipe is a one-off repair")
}
