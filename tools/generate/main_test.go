package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
)

func TestTheCheckedInFilesAreCurrent(t *testing.T) {
	want, err := generate(functions.List(functions.Extras{}))
	assert.NilError(t, err)
	root := os.DirFS(krmtest.Root())
	for name, text := range want {
		have, _ := fs.ReadFile(root, name) // a missing file differs too
		assert.Check(t, cmp.Equal(string(have), text), "%s is behind; run `make generate`", name)
	}
	for _, dir := range []string{deployDir, referenceDir} {
		names, err := fs.Glob(root, dir+"/*")
		assert.NilError(t, err)
		for _, name := range names {
			assert.Check(t, want[name] != "", "%s is left over; run `make generate`", name)
		}
	}
}

func TestAPageShowsEachSettingAsText(t *testing.T) {
	type settings struct {
		Mode   string   `key:"mode" enum:"a|b" default:"a" site:"true" help:"Either a|b"`
		Rename []string `key:"rename" once:"true" help:"As <old>:<new>"`
	}
	text := page(function.New(function.Info{Name: "my-step"}, func(*function.Call[settings]) error { return nil }))
	for _, line := range []string{
		"| `mode` | `a`, `b` | `a` | Either a\\|b *(site)* |",
		"| `rename` | list |  | As \\<old>:\\<new> *(once)* |",
		"`my-step.specialize.krm/<key>`", "/specialize-my-step:", "`MyStep`",
	} {
		assert.Check(t, strings.Contains(text, line), "the page lacks %s:\n%s", line, text)
	}
}
