package delivery

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/githost"
	"github.com/specialize/specialize/e2e/internal/product"
)

// fleet is a copy of a folder of testdata, with a repository of its own. Its one cluster is edge01.
type fleet struct {
	t        *testing.T
	dir, url string
}

func newFleet(t *testing.T, name string) fleet {
	f := fleet{t, t.TempDir(), githost.Start(t).Create(t, "fleet")}
	assert.NilError(t, os.CopyFS(f.dir, os.DirFS(filepath.Join("testdata", name))))
	return f
}

func (f fleet) path(name string) string { return filepath.Join(f.dir, name) }

func (f fleet) write(name, text string) {
	f.t.Helper()
	assert.NilError(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	assert.NilError(f.t, os.WriteFile(f.path(name), []byte(text), 0o666))
}

func (f fleet) edit(name, old, replacement string) {
	f.t.Helper()
	text, err := os.ReadFile(f.path(name))
	assert.NilError(f.t, err)
	assert.Assert(f.t, strings.Contains(string(text), old), "%s has no %q", name, old)
	f.write(name, strings.Replace(string(text), old, replacement, 1))
}

func (f fleet) try(command string, flags ...string) product.Result {
	f.t.Helper()
	return product.Run(f.t, "", append([]string{command, f.dir}, flags...)...)
}

// push runs fleet, and returns the commit of its result.
func (f fleet) push(flags ...string) string {
	f.t.Helper()
	f.try("fleet", flags...).Must(f.t)
	return githost.Push(f.t, f.dir, f.url)
}
