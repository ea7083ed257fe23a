package e2e

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// foldersWith returns the folders below a folder that hold an entry of the given name.
func foldersWith(t *testing.T, top, name string) (folders []string) {
	assert.NilError(t, fs.WalkDir(os.DirFS(top), ".", func(file string, _ fs.DirEntry, err error) error {
		if path.Base(file) == name {
			folders = append(folders, path.Dir(file))
		}
		return err
	}))
	return folders
}

var caseOfOurStep = regexp.MustCompile(`^(examples|tests)/(apply-replacements|apply-setters|search-replace|set-annotations|set-image|set-labels|starlark|upsert-resource)`)

// scripted holds our command for each of the catalog's cases that has a shell script in place of a config.
var scripted = map[string][]string{
	"examples/search-replace-create-setters": {
		"search-replace", "--", "by-path=data.**", "by-value-regex=(.*)nginx.com(.*)", "put-comment=kpt-set: ${1}${host}${2}",
	},
	"examples/starlark-configmap-as-functionconfig": {"starlark", "--", "source=@set-replicas.star", "replicas=5"},
	"tests/search-replace/file-path-match": {
		"search-replace", "--", "by-value=project-id", "by-file-path=**/setters.yaml", "put-value=new-project",
	},
	"tests/starlark/eval-fn-config":          {"starlark", "--fn-config", "fn-config.yaml"},
	"tests/starlark/openapi":                 {"starlark", "--fn-config", "fn-config.yaml"},
	"tests/starlark/preserve-id-annotations": {"starlark", "--fn-config", "fn-config.yaml"},
}

// refused holds the cases that the catalog runs and we do not, with our error.
var refused = map[string]string{"tests/starlark/load-library": "cannot load bsoup.star"}

func TestTheKptCatalogsCasesGiveItsObjects(t *testing.T) {
	t.Parallel()
	catalog := product.Upstream(t, "krm-functions-catalog")
	cases := slices.DeleteFunc(foldersWith(t, catalog, ".expected"), func(name string) bool { return !caseOfOurStep.MatchString(name) })
	assert.Assert(t, cmp.Len(cases, 49))
	for _, name := range cases {
		t.Run(name, func(t *testing.T) {
			got, want := copyOf(t, filepath.Join(catalog, name)), copyOf(t, filepath.Join(catalog, name))
			config := objects.Object{}
			if text, err := os.ReadFile(filepath.Join(got, ".expected", "config.yaml")); err == nil && len(text) > 0 {
				config = objects.Parse(t, string(text))[0]
			}
			if name == "examples/upsert-resource-multiple" {
				// To us the items of a List are objects of the package, so the config must lie outside it.
				assert.NilError(t, os.Rename(filepath.Join(got, "fn-config.yaml"), filepath.Join(got, "..", "fn-config.yaml")))
				assert.NilError(t, os.Remove(filepath.Join(want, "fn-config.yaml")))
				config["fnConfig"] = "../../fn-config.yaml"
			}
			command := catalogCommand(name, config)
			result := product.Exec(t, "", "env", append([]string{"-C", got, product.Binary(t), command[0], "."}, command[1:]...)...)
			if cause := refused[name]; cause != "" {
				assert.Assert(t, cmp.Contains(result.Stderr, cause))
				return
			}
			code, _ := config["exitCode"].(float64)
			assert.Equal(t, result.Code, int(code), result.Stderr)
			assert.Assert(t, cmp.Contains(result.Stderr, config.Text("stdErr")))

			if _, err := os.Stat(filepath.Join(want, ".expected", "diff.patch")); err == nil {
				product.Exec(t, "", "git", "-C", want, "apply", ".expected/diff.patch").Must(t)
			}
			expected := objects.Read(t, want)
			for _, o := range expected.All() {
				o.DeleteAnnotations("internal.config.kubernetes.io/id") // which `kpt fn sink` leaves behind in one case
			}
			objects.AssertSame(t, objects.Read(t, got), expected)
			assert.DeepEqual(t, setterComments(t, got), setterComments(t, want))
		})
	}
}

func catalogCommand(name string, config objects.Object) []string {
	if command := scripted[name]; command != nil {
		return command
	}
	if config.Text("testType") != "eval" {
		return []string{"render"}
	}
	function, _, _ := strings.Cut(path.Base(config.Text("image")), ":")
	if file := config.Text("fnConfig"); file != "" {
		return []string{function, "--fn-config", path.Join(".expected", file)}
	}
	command := []string{function, "--"}
	for key := range config.Map("args") {
		command = append(command, key+"="+config.Text("args", key))
	}
	return command
}

var setterLine = regexp.MustCompile(`\S.*# kpt-set: .*`)

// setterComments returns the lines of each file that have a setter's comment, which objects do not show.
func setterComments(t *testing.T, dir string) map[string][]string {
	lines := map[string][]string{}
	for file := range objects.Read(t, dir) {
		lines[file] = setterLine.FindAllString(readFile(t, dir, file), -1)
	}
	return lines
}

func TestRenderRunsNephiosCatalog(t *testing.T) {
	t.Parallel()
	catalog := product.Upstream(t, "catalog")
	packages := foldersWith(t, catalog, "Kptfile")
	assert.Assert(t, cmp.Len(packages, 85))
	for _, name := range packages {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, filepath.Join(catalog, name))
			result := product.Run(t, "", "render", dir)
			if name == "workloads/tools/ueransim" {
				assert.Equal(t, result.Code, 1)
				assert.Assert(t, cmp.Contains(result.Stderr, "docker.io/nephio/ueransim-deploy-fn"))
				assert.Assert(t, cmp.Contains(result.Stderr, "--allow-containers"))
				return
			}
			result.Must(t)
			again := product.Run(t, "", "render", dir, "--check", "--diff")
			assert.Equal(t, again.Code, 0, again.Stdout+again.Stderr)
		})
	}
}
