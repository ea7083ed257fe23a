package reference

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func FuzzATextKeepsAllButItsReferences(f *testing.F) {
	for _, seed := range []string{
		"${interfaces.n3.ip}/24", "$${cluster.name} ${HOSTNAME:-${USER}}", `${{"a": "}"}.merge(cluster.labels)}`,
		"${peers.upf.map(p, p.cluster.name).join(',')}", "${interface.n3.ip}", "${values.n", "${n3.ip}", "${ peers.upf }",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		text, err := ParseText(source)
		if text == nil || err != nil {
			return
		}
		var written strings.Builder
		for _, p := range text.parts {
			written.WriteString(p.literal)
			if p.expression != nil {
				written.WriteString("${" + p.expression.source + "}")
			}
		}
		// Only the $ of an escape may go, and the space around an expression.
		bare := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "$", " ")), "") }
		assert.Equal(t, bare(written.String()), bare(source))

		first, firstErr := text.String(site)
		second, secondErr := text.String(site)
		assert.Equal(t, first, second)
		assert.Equal(t, firstErr == nil, secondErr == nil)
	})
}
