package functions_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// TestSizeChangesNoResult pads an input past each size from which objects are held packed, or as text.
func TestSizeChangesNoResult(t *testing.T) {
	sites := files{"Kptfile": kptfile("root")}
	for i := range 120 {
		name := fmt.Sprint("site", i)
		sites = sites.With(name, labIn(name).Replace(t, "networks.yaml", "100.64.0.0/10", "100.0.0.0/8"))
	}
	for name, in := range map[string]files{"all": sites, "fleet": exampleFleet(t)} {
		want := settle(t, in, name)
		for _, size := range []struct{ objects, bytes int }{{8000, 1}, {5, 1 << 20}, {17, 1 << 20}} {
			filler := "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: filler}\ndata: {text: " + strings.Repeat("x", size.bytes) + "}\n"
			padding := files{"padding.yaml": strings.Repeat(filler, size.objects)}
			assert.Equal(t, diff(want.With("", padding), in.With("", padding).Must(t, named(name))), "", "%s with %v", name, size)
		}
	}
}
