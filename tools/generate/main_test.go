package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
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
	for _, dir := range []string{deployDir, functionsDir} {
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
	f := function.New(function.Info{Name: "my-step"}, func(*function.Call[settings]) error { return nil })
	text := page(f, commandOf(cli.Commands([]function.Function{f}, cli.Streams{}), f.Name))
	for _, line := range []string{
		"| `mode` | `a`, `b` | `a` | Either a\\|b *(site)* |",
		"| `rename` | list |  | As \\<old>:\\<new> *(once)* |",
		"`my-step.specialize.krm/<key>`", "/specialize-my-step:", "`MyStep`",
	} {
		assert.Check(t, strings.Contains(text, line), "the page lacks %s:\n%s", line, text)
	}
}

func TestTheReferenceHasEveryAnnotationAndKindOfTheSource(t *testing.T) {
	pages, err := generate(functions.List(functions.Extras{}))
	assert.NilError(t, err)
	marks := regexp.MustCompile(`"(specialize\.krm/[\w-]+)"`)
	kinds := regexp.MustCompile(`APIVersion: (?:function\.)?APIVersion, Kind: "(\w+)"`)
	found := map[string]bool{}
	root := os.DirFS(krmtest.Root())
	for _, top := range []string{"functions", "internal", "lib"} {
		assert.NilError(t, fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, match := range marks.FindAllStringSubmatch(string(source), -1) {
				found[match[1]] = true
				isListed := match[1] == function.APIVersion || strings.Contains(pages[referenceDir+"/annotations.md"], "`"+match[1]+"`")
				assert.Check(t, isListed, "%s has %s; add it to annotations.go", name, match[1])
			}
			for _, match := range kinds.FindAllStringSubmatch(string(source), -1) {
				isListed := regexp.MustCompile(`(?m)^(## |\| )` + match[1] + `\b`).MatchString(pages[referenceDir+"/kinds.md"])
				isConfig := strings.Contains(pages[functionsDir+"/"+strings.ToLower(match[1])+".md"], "`"+match[1]+"` of")
				assert.Check(t, isListed || isConfig, "%s has the kind %s; add it to kinds.go", name, match[1])
			}
			return err
		}))
	}
	for _, m := range slices.Concat(writtenByPeople, writtenByRuns) {
		assert.Check(t, found["specialize.krm/"+m.name], "the source has no %s any more", m.name)
	}
}

func TestEveryRowOfTheReferenceSaysWhatItMeans(t *testing.T) {
	pages, err := generate(functions.List(functions.Extras{}))
	assert.NilError(t, err)
	for name, text := range pages {
		for line := range strings.Lines(text) {
			assert.Check(t, !strings.HasSuffix(line, " |  |\n"), "%s: %s", name, line)
		}
	}
}
