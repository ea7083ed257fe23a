// Package kpt runs the real kpt, with the built specialize on its PATH for `exec:` steps.
package kpt

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/specialize/specialize/e2e/internal/product"
)

// Path returns the kpt that the Makefile pins.
func Path(t testing.TB) string {
	t.Helper()
	return product.Tool(t, "kpt-*/bin/kpt")
}

// Run runs kpt. It gets a cache of its own, so that it neither reads nor fills the user's.
func Run(t testing.TB, stdin string, args ...string) product.Result {
	t.Helper()
	return runIn(t, ".", stdin, args...)
}

func runIn(t testing.TB, dir, stdin string, args ...string) product.Result {
	t.Helper()
	path := filepath.Dir(product.Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	command := []string{"-C", dir, "PATH=" + path, "KPT_CACHE_DIR=" + t.TempDir(), Path(t)}
	return product.Exec(t, stdin, "env", append(command, args...)...)
}

// Render renders a package in place, which must succeed.
func Render(t testing.TB, dir string) {
	t.Helper()
	Run(t, "", "fn", "render", "--allow-exec", "--truncate-output=false", dir).Must(t)
}

// Pipe is `kpt fn source DIR | specialize ARGS | kpt fn sink OUT`, and returns OUT, which has DIR's name.
func Pipe(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), filepath.Base(dir))
	source := Run(t, "", "fn", "source", dir).Must(t)
	Run(t, product.Run(t, source, args...).Must(t), "fn", "sink", out).Must(t)
	return out
}
