package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// goldenCase is a folder testdata/<function>/<case>/ of the product's own golden tests.
type goldenCase struct {
	function, name string
	// dir is a copy of the input files.
	dir string
	// config is the functionConfig, with the case's arguments as its data. It may be an empty ConfigMap.
	config objects.Object
}

// functionSummaries returns the summary of each function by its name, as the binary's help lists them.
func functionSummaries(t *testing.T) map[string]string {
	help := product.Run(t, "", "--help").Must(t)
	summaries := map[string]string{}
	for line := range strings.Lines(help) {
		command, summary, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, err := os.Stat(product.Path("docs", "reference", "functions", command+".md")); err == nil {
			summaries[command] = strings.TrimSpace(summary)
		}
	}
	assert.Assert(t, summaries["all"] != "" && summaries["fleet"] != "", help)
	return summaries
}

// eachFunction runs a test on the golden cases of every function that the binary lists, so that a new function joins by
// itself, and fails until it has a case.
func eachFunction(t *testing.T, test func(t *testing.T, function string, cases []goldenCase)) {
	for _, function := range slices.Sorted(maps.Keys(functionSummaries(t))) {
		t.Run(function, func(t *testing.T) { test(t, function, goldenCases(t, function)) })
	}
}

func goldenCases(t *testing.T, function string) (cases []goldenCase) {
	dirs, err := filepath.Glob(product.Path("testdata", function, "*"))
	assert.NilError(t, err)
	assert.Assert(t, len(dirs) > 0, "%s has no golden case", function)
	for _, dir := range dirs {
		c := goldenCase{function: function, name: filepath.Base(dir), dir: copyOf(t, dir), config: caseConfig(t, dir)}
		notInput, err := filepath.Glob(filepath.Join(c.dir, "_*"))
		assert.NilError(t, err)
		for _, file := range notInput {
			assert.NilError(t, os.Remove(file))
		}
		cases = append(cases, c)
	}
	return cases
}

func caseConfig(t *testing.T, dir string) objects.Object {
	args, _ := os.ReadFile(filepath.Join(dir, "_args")) // both files are optional
	if config, err := os.ReadFile(filepath.Join(dir, "_config.yaml")); err == nil {
		assert.Assert(t, len(args) == 0, "%s has both _args and _config.yaml, and a host can give only one", dir)
		return objects.Parse(t, string(config))[0]
	}
	data := map[string]any{}
	for line := range strings.Lines(string(args)) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if file, isFile := strings.CutPrefix(value, "@"); isFile {
			value = readFile(t, dir, file)
		}
		data[key] = value
	}
	return objects.Object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "settings"}, "data": data}
}

func (c goldenCase) configFile(t *testing.T) string {
	dir := t.TempDir()
	writeFile(t, dir, "config.yaml", objects.YAML(t, c.config))
	return filepath.Join(dir, "config.yaml")
}

// direct runs the function in directory mode on a copy of dir, and returns what that then holds.
func (c goldenCase) direct(t *testing.T, dir string) (objects.Tree, product.Result) {
	dir = copyOf(t, dir)
	result := product.Run(t, "", c.function, dir, "--fn-config", c.configFile(t))
	assert.Assert(t, result.Code < 2, result.Stderr)
	return objects.Read(t, dir), result
}
