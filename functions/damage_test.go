package functions_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// TestDamagedObjectsCauseNoPanic runs every function on its golden cases, before and after a first run, with some fields nulled,
// removed, aliased or given another type. It may refuse them, but must not panic, and what it writes must read back.
// A hang ends in the test's time-out.
func TestDamagedObjectsCauseNoPanic(t *testing.T) {
	for _, f := range functions.List(functions.Extras{}) {
		t.Run(f.Name, func(t *testing.T) {
			dirs, err := filepath.Glob(filepath.Join(krmtest.Root(), "testdata", f.Name, "*"))
			assert.NilError(t, err)
			var inputs []files
			for _, dir := range dirs {
				before := krmtest.Load(t, dir)
				after := before
				if list := before.List(t); !f.Run(list, caseInput(t, f, dir, true)).Failed() {
					after = krmtest.FilesOf(t, list)
				}
				inputs = append(inputs, before, after)
			}
			krmtest.Property(t, 300, func(t *rapid.T) {
				i := rapid.IntRange(0, len(inputs)-1).Draw(t, "case")
				list, err := krm.ReadFiles(damaged(t, inputs[i]))
				if err != nil {
					return
				}
				list.Attachments = inputs[i].List(t).Attachments
				in := caseInput(t, f, dirs[i/2], false)
				if in.Config != nil && rapid.Bool().Draw(t, "the config too") {
					damage(t, in.Config.RNode().YNode(), false)
				}
				results := f.Run(list, in)
				assert.Assert(t, !strings.Contains(results.String(), "internal error"), "%s", results)
				if !results.Failed() {
					if written, err := list.Files(); err == nil {
						_, err = krm.ReadFiles(written)
						assert.NilError(t, err)
					}
				}
			})
		})
	}
}

func damaged(t *rapid.T, in files) []krm.File {
	list := in.List(t)
	texts := map[string][]string{}
	for range min(len(list.Items()), rapid.IntRange(1, 3).Draw(t, "damages")) {
		damage(t, rapid.SampledFrom(list.Items()).Draw(t, "object").RNode().YNode(), true)
	}
	for _, o := range list.Items() {
		if text, err := o.RNode().String(); err == nil {
			texts[o.Path] = append(texts[o.Path], text)
		}
	}
	var out []krm.File
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		out = append(out, krm.File{Path: name, Data: []byte(docs(texts[name]...))})
	}
	return out
}

func damage(t *rapid.T, root *yaml.Node, aliases bool) {
	type place struct {
		parent *yaml.Node
		index  int
	}
	var places []place
	var walk func(*yaml.Node)
	walk = func(n *yaml.Node) {
		for i, c := range n.Content {
			if n.Kind == yaml.SequenceNode || i%2 == 1 {
				places = append(places, place{n, i})
				walk(c)
			}
		}
	}
	walk(root)
	if len(places) == 0 {
		return
	}
	// rapid favours small numbers, which would spend most of the damage on apiVersion and kind.
	at := int(rapid.Uint32().Draw(t, "place")*2654435761>>8) % len(places)
	p := places[at]
	switch how := rapid.SampledFrom([]string{
		"remove", "alias", "null", "[]", "{}", "[null]", "[[]]", "{a: null}", `""`, "-1", "0", "99999999999999999999", "1.5", "true",
		"x", "../..", "0.0.0.0/0", `"::/0"`, "255.255.255.255/32", "10.1.0.1/31", "1e999999999",
	}).Draw(t, "how"); how {
	case "remove":
		first := p.index
		if p.parent.Kind == yaml.MappingNode {
			first--
		}
		p.parent.Content = slices.Delete(p.parent.Content, first, p.index+1)
	case "alias":
		if earlier := places[rapid.IntRange(0, at).Draw(t, "anchor")]; aliases {
			target := earlier.parent.Content[earlier.index]
			target.Anchor = "a"
			p.parent.Content[p.index] = &yaml.Node{Kind: yaml.AliasNode, Value: "a", Alias: target}
		}
	default:
		var document yaml.Node
		assert.NilError(t, yaml.Unmarshal([]byte(how), &document))
		p.parent.Content[p.index] = document.Content[0]
	}
}
