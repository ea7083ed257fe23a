package krm_test

import (
	"testing"

	"gotest.tools/v3/assert"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/krm"
)

func TestEditingAKeyLeavesOtherObjectsAlone(t *testing.T) {
	inner := func() krm.Value { return krm.Map().With("size", krm.Int(1)) }
	made := func() *krm.Object {
		o := krm.New(krm.ConfigMap(), "a")
		o.Get("spec").Set(krm.Map().With("outer", inner()).With("list", krm.Seq(inner())))
		return o
	}
	var commentKeys func(n *yaml.Node)
	commentKeys = func(n *yaml.Node) {
		for i, c := range n.Content {
			if n.Kind == yaml.MappingNode && i%2 == 0 {
				c.HeadComment = "# edited"
			}
			commentKeys(c)
		}
	}
	// The tree is handed out first, so the keys come into it while kyaml has it.
	throughKyamlAfter := func(add func(spec krm.Field)) func(*krm.Object) {
		return func(o *krm.Object) {
			tree := o.RNode()
			add(o.Get("spec"))
			commentKeys(tree.YNode())
		}
	}
	text := func(o *krm.Object) string {
		data, err := krm.NewFrom(o.Root().Copy()).YAML() // a clone would give the text that it came from
		assert.NilError(t, err)
		return string(data)
	}
	want := text(made())
	for name, edit := range map[string]func(*krm.Object){
		"Rename":     func(o *krm.Object) { o.Get("spec").Rename("outer", "other") },
		"SetComment": func(o *krm.Object) { o.Get("spec", "outer").SetComment("edited") },
		"Unnest": func(o *krm.Object) {
			o.Get("spec", "outer").SetComment("edited")
			o.Get("spec").Unnest("outer")
		},
		"CopyEntry":             func(o *krm.Object) { o.Get("spec").CopyEntry("outer", o.Get("spec"), "other") },
		"kyaml after CopyEntry": throughKyamlAfter(func(spec krm.Field) { spec.CopyEntry("outer", spec, "other") }),
		"kyaml":                 func(o *krm.Object) { commentKeys(o.RNode().YNode()) },
		"kyaml after Release": func(o *krm.Object) {
			o.RNode()
			assert.NilError(t, krm.Release(o))
			commentKeys(o.RNode().YNode())
		},
		"kyaml after Set":      throughKyamlAfter(func(spec krm.Field) { spec.Get("new").Set(inner()) }),
		"kyaml after Merge":    throughKyamlAfter(func(spec krm.Field) { spec.Merge(inner()) }),
		"kyaml after SetAfter": throughKyamlAfter(func(spec krm.Field) { spec.SetAfter("outer", "new", inner()) }),
		"kyaml after Append":   throughKyamlAfter(func(spec krm.Field) { spec.Get("list").Append(inner()) }),
	} {
		t.Run(name, func(t *testing.T) {
			template, err := krm.NewTemplate(made())
			assert.NilError(t, err)
			for _, another := range []func() *krm.Object{made, made().Clone, template.Clone} {
				edited := another()
				edit(edited)
				assert.Assert(t, text(edited) != want)
				assert.Equal(t, text(another()), want)
			}
		})
	}
}
