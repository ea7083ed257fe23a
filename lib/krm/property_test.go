package krm_test

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func awkwardText() *rapid.Generator[string] {
	return rapid.OneOf(
		rapid.SampledFrom([]string{"", "on", "N", "null", "~", "010", "1e3", "0x1f", "1_000", "1:30", "2024-01-02", "172::", "<<", "=", ".inf", "1.2.3"}),
		rapid.StringOfN(rapid.SampledFrom([]rune("a1 \t\n:#-'\"|>{[&*!%\r\u0085\u2028é")), 0, 8, -1),
	)
}

// TestTextStaysText reads what was written with Kubernetes' own YAML reader.
func TestTextStaysText(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		data := rapid.MapOfN(awkwardText(), awkwardText(), 1, 20).Draw(t, "data")
		for _, input := range []string{"apiVersion: v1\nkind: X\n", "apiVersion: v1\nkind: X\ndata: {old: x}\n", "kind: ResourceList\nitems:\n- {apiVersion: v1, kind: X}\n"} {
			out := edit(t, input, func(l *krm.List) { l.Items()[0].Get("data").Set(krm.StrMap(data)) })
			encoded, err := kubeyaml.YAMLToJSON([]byte(out))
			assert.NilError(t, err, out)
			var read struct {
				Data  map[string]string
				Items []struct{ Data map[string]string }
			}
			assert.NilError(t, json.Unmarshal(encoded, &read), out)
			if read.Items != nil {
				read.Data = read.Items[0].Data
			}
			assert.DeepEqual(t, read.Data, data)
		}
	})
}

func randomValue(t *rapid.T, depth int) krm.Value {
	switch kind := rapid.IntRange(0, min(depth, 1)*2+1).Draw(t, "kind"); kind {
	case 0:
		return krm.Int(rapid.IntRange(0, 9).Draw(t, "number"))
	case 1:
		return krm.Str(awkwardText().Draw(t, "text"))
	case 2:
		return krm.SeqOf(make([]int, rapid.IntRange(0, 3).Draw(t, "length")), func(int) krm.Value { return randomValue(t, depth-1) })
	}
	m := krm.Map()
	for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"name", "a", "b", "c"}), rapid.ID).Draw(t, "keys") {
		m.With(key, randomValue(t, depth-1))
	}
	return m
}

// TestEditsSurviveTheirText applies one random value over another, through the text each time.
func TestEditsSurviveTheirText(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		text := "# head\napiVersion: v1\nkind: X\n\nspec: {} # line\nlast: kept # too\n"
		for range 6 {
			want := krm.NewFrom(krm.Map().With("spec", randomValue(t, 4))).Get("spec")
			text = edit(t, text, func(l *krm.List) {
				o := l.Items()[0]
				o.Get("spec").Set(want.Copy())
				if rapid.Bool().Draw(t, "shrink") {
					o.Pack()
				}
				if rapid.Bool().Draw(t, "release") {
					assert.NilError(t, krm.Release(o))
				}
			})
			o := krmtest.Objects(t, text)[0]
			assert.Assert(t, o.Get("spec").Equal(want.Copy()), "%s\nis not %s", text, want.JSON())
			assert.Equal(t, text[:len("# head\n")]+text[len(text)-len("last: kept # too\n"):], "# head\nlast: kept # too\n")
		}
	})
}
