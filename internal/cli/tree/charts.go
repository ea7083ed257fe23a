package tree

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"

	gitignore "github.com/monochromegane/go-gitignore"

	"github.com/specialize/specialize/lib/krm"
)

// chartFile marks a folder as a Helm chart. Its templates are no objects, even where they happen to be valid YAML.
const chartFile = "Chart.yaml"

// isChart tells a chart's Chart.yaml from a Kubernetes object in a file of that name.
func (t *Tree) isChart(dir string) bool {
	data, err := ReadFile(t.abs(path.Join(dir, chartFile)))
	return err == nil && !regexp.MustCompile(`(?m)^kind:`).Match(krm.Text(data))
}

// chartFiles ignores the files of a chart. Where the chart is also a package, its Kptfile and its steps' configs stand
// beside Chart.yaml, so only the folders that Helm defines are ignored.
type chartFiles struct {
	dir       string
	isPackage bool
	listed    gitignore.IgnoreMatcher
}

func (c chartFiles) Match(name string, isDir bool) bool {
	isHelms := filepath.Dir(name) == c.dir && slices.Contains([]string{"templates", "crds", "charts", "ci", "files", "tests"}, filepath.Base(name))
	return !c.isPackage || isHelms || c.listed != nil && c.listed.Match(name, isDir)
}
