package specialize_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

const module = "github.com/specialize/specialize/"

// sources calls visit for each product file below the given folders.
func sources(t *testing.T, visit func(name string, file *ast.File, imports []string), tops ...string) {
	seen := 0
	for _, top := range tops {
		assert.NilError(t, fs.WalkDir(os.DirFS("."), top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			assert.NilError(t, err)
			var imports []string
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				imports = append(imports, imported)
			}
			seen++
			visit(name, file, imports)
			return nil
		}))
	}
	assert.Assert(t, seen > 0)
}

// layers lists the folders from the top down. A package imports only those in its own row or below it.
var layers = [][]string{
	{"cmd", "tools"},
	{"functions"},
	{"internal/cli"},
	{"internal/view", "internal/importer"},
	{"internal/fleet"},
	{"internal/pipeline"},
	{"internal/alloc"},
	{"internal/kinds"},
	{"internal/ledger"},
	{"internal/diag", "internal/layout"},
	{"lib"},
}

// testSupport has the folders that only tests use.
var testSupport = []string{"internal/krmtest", "internal/history"}

func isWithin(dir string, tops ...string) bool {
	return slices.ContainsFunc(tops, func(top string) bool { return dir == top || strings.HasPrefix(dir, top+"/") })
}

// layerOf returns a folder's row in layers, or -1.
func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(row []string) bool { return isWithin(dir, row...) })
}

func TestImportsRunDownTheLayers(t *testing.T) {
	sources(t, func(name string, _ *ast.File, imports []string) {
		dir := path.Dir(name)
		if isWithin(dir, testSupport...) {
			return
		}
		assert.Check(t, layerOf(dir) >= 0, "%s is in no layer", name)
		for _, imported := range imports {
			// The examples are embedded files.
			if own, ours := strings.CutPrefix(imported, module); ours && own != "examples" {
				assert.Check(t, layerOf(own) >= layerOf(dir), "%s imports %s, which is not below it", name, own)
			}
		}
	}, "cmd", "tools", "functions", "internal", "lib")
}

func TestOnlyTheListsAndAllImportFunctions(t *testing.T) {
	sources(t, func(name string, _ *ast.File, imports []string) {
		dir := path.Dir(name)
		if slices.Contains([]string{"functions", "functions/catalog", "functions/all"}, dir) {
			return
		}
		for _, imported := range imports {
			own := strings.TrimPrefix(imported, module)
			assert.Check(t, !isWithin(own, "functions") || strings.Contains(own, "/internal/"), "%s imports the function %s", name, own)
		}
	}, "functions")
}

func TestTheLedgerKnowsNoYAML(t *testing.T) {
	sources(t, func(name string, _ *ast.File, imports []string) {
		for _, imported := range imports {
			assert.Check(t, imported != module+"lib/krm" && !strings.Contains(imported, "yaml"), "%s imports %s", name, imported)
		}
	}, "internal/ledger")
}

func TestAListingShowsAtMostSixteenPackages(t *testing.T) {
	below := map[string]map[string]bool{}
	sources(t, func(name string, _ *ast.File, _ []string) {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			parent := path.Dir(dir)
			if below[parent] == nil {
				below[parent] = map[string]bool{}
			}
			below[parent][dir] = true
		}
	}, "cmd", "tools", "functions", "internal", "lib", "e2e")
	for dir, packages := range below {
		assert.Check(t, dir == "functions" || len(packages) <= 16, "%s holds %d packages", dir, len(packages))
	}
}

func TestAllButTheCommandLineIsPure(t *testing.T) {
	impure := []string{"os", "net", "syscall", "log", "math/rand", "crypto/rand", "io/ioutil", "hash/maphash", "unsafe", "plugin"}
	onlyParses := []string{"net/netip", "net/url"}
	calls := []string{"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.NewTimer", "fmt.Print", "fmt.Printf", "fmt.Println"}
	sources(t, func(name string, file *ast.File, imports []string) {
		if isWithin(path.Dir(name), "internal/cli") || isWithin(path.Dir(name), testSupport...) {
			return
		}
		for _, imported := range imports {
			forbidden := slices.ContainsFunc(impure, func(p string) bool { return imported == p || strings.HasPrefix(imported, p+"/") })
			assert.Check(t, !forbidden || slices.Contains(onlyParses, imported), "%s imports %s", name, imported)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok {
					assert.Check(t, !slices.Contains(calls, pkg.Name+"."+selector.Sel.Name), "%s uses %s.%s", name, pkg.Name, selector.Sel.Name)
				}
			}
			return true
		})
	}, "lib", "functions", "internal")
}
