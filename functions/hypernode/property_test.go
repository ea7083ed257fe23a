package hypernode

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
)

func shuffled(r *rand.Rand, words []string) cables {
	r.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return cables(strings.Join(words, " "))
}

// Any wiring at all, however senseless, passes the checks, and gives the same bytes in any order and format.
func TestAnyWiringGivesOneForest(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		var words []string
		switches := 2 + r.IntN(14)
		for range 1 + r.IntN(14) {
			words = append(words, fmt.Sprintf("s%d:h%d", r.IntN(switches/2), r.IntN(20)))
		}
		for range r.IntN(20) {
			words = append(words, fmt.Sprintf("s%d>s%d", r.IntN(switches), r.IntN(switches)))
		}
		first, results := krmtest.Files{}.Run(t, Function(), fromIB(shuffled(r, words))...)
		assert.Assert(t, !results.Failed(), "%v: %s", words, results)
		second, again := krmtest.Files{}.Run(t, Function(), fromIB(shuffled(r, words))...)
		assert.DeepEqual(t, second, first)
		assert.DeepEqual(t, again, results)
		assert.DeepEqual(t, first.Must(t, Function(), fromIB(shuffled(r, words))...), first)
		assert.Equal(t, shape(t, generate(t, "source=ufm", "data="+shuffled(r, words).ufm())), shape(t, first), words)
		assert.Equal(t, shape(t, generate(t, "source=lldp", "switchDumps=^s", "data="+shuffled(r, words).lldp())), shape(t, first), words)
	}
}

func TestFatTreeOutlivesAnyOneCableOrSwitch(t *testing.T) {
	var words, switches []string
	for pod := range 2 {
		for spine := range 2 {
			words = append(words, fmt.Sprintf("core1>spine%d%d", pod, spine), fmt.Sprintf("core2>spine%d%d", pod, spine))
			switches = append(switches, fmt.Sprintf("spine%d%d", pod, spine))
		}
		for leaf := range 4 {
			name := fmt.Sprintf("leaf%d%d", pod, leaf)
			switches = append(switches, name)
			for i := range 2 {
				words = append(words, fmt.Sprintf("spine%d%d>%s", pod, i, name), fmt.Sprintf("%s:h%d%d%d", name, pod, leaf/2, i))
			}
		}
	}
	whole := generate(t, fromIB(cables(strings.Join(words, " ")))...)
	assert.Equal(t, len(whole), 4+2+1)
	without := func(part string) []string {
		return fromIB(cables(strings.Join(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.Contains(w, part) }), " ")))
	}
	for _, cable := range words {
		assert.Assert(t, maps.Equal(generate(t, without(cable)...), whole), "without %s", cable)
	}
	for _, name := range append(switches, "core1") {
		assert.Assert(t, maps.Equal(whole.Must(t, Function(), without(name)...), whole), "without %s", name)
	}
}
