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

func TestImportsRunOneWay(t *testing.T) {
	layers := []string{"lib", "functions", "internal", "cmd"}
	sources(t, func(name string, _ *ast.File, imports []string) {
		from := strings.Split(path.Dir(name), "/")
		for _, imported := range imports {
			own, ours := strings.CutPrefix(imported, module)
			to := strings.Split(own, "/")
			// These two only declare names that every layer shares.
			if !ours || own == "internal/folders" || own == "internal/driver" {
				continue
			}
			assert.Check(t, slices.Index(layers, to[0]) <= slices.Index(layers, from[0]), "%s imports %s", name, own)
			// Only the list and the chain `all` import functions; the other chains are handed theirs.
			if from[0] == "functions" && to[0] == "functions" && len(from) > 1 && from[1] != "all" {
				assert.Check(t, len(to) > 1 && (to[1] == "internal" || to[1] == from[1]), "%s imports the function %s", name, own)
			}
		}
	}, layers...)
}

func TestFunctionsArePure(t *testing.T) {
	impure := []string{"os", "net", "syscall", "log", "math/rand", "crypto/rand", "io/ioutil", "hash/maphash", "unsafe", "plugin"}
	calls := []string{"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.NewTimer", "fmt.Print", "fmt.Printf", "fmt.Println"}
	sources(t, func(name string, file *ast.File, imports []string) {
		for _, imported := range imports {
			forbidden := slices.ContainsFunc(impure, func(p string) bool { return imported == p || strings.HasPrefix(imported, p+"/") })
			assert.Check(t, !forbidden || imported == "net/netip" || imported == "net/url", "%s imports %s", name, imported)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok {
					assert.Check(t, !slices.Contains(calls, pkg.Name+"."+selector.Sel.Name), "%s uses %s.%s", name, pkg.Name, selector.Sel.Name)
				}
			}
			return true
		})
	}, "lib", "functions", "internal/folders", "internal/driver")
}
