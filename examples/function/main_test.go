package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"specialize": main}) }

func TestScripts(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }

func TestTheGuideShowsThisCode(t *testing.T) {
	guide, err := os.ReadFile("../../docs/contributing/adding-a-function.md")
	assert.NilError(t, err)
	for _, name := range []string{"capreplicas.go", "main.go"} {
		source, err := os.ReadFile(name)
		assert.NilError(t, err)
		_, afterImports, _ := strings.Cut(string(source), "\n)\n\n")
		assert.Check(t, cmp.Contains(string(guide), "```go\n"+afterImports+"```\n"), name)
	}
}
