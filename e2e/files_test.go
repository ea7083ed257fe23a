package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func readFile(t *testing.T, steps ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(steps...))
	assert.NilError(t, err)
	return string(data)
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	assert.NilError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	assert.NilError(t, os.WriteFile(path, []byte(text), 0o666))
}

// editFile replaces the first occurrence of a text, which must be there.
func editFile(t *testing.T, dir, name, old, replacement string) {
	t.Helper()
	text := readFile(t, dir, name)
	assert.Assert(t, strings.Contains(text, old), "%s has no %q:\n%s", name, old, text)
	writeFile(t, dir, name, strings.Replace(text, old, replacement, 1))
}

// copyOf returns a new folder with the same name and files.
func copyOf(t *testing.T, dir string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), filepath.Base(dir))
	assert.NilError(t, os.CopyFS(out, os.DirFS(dir)))
	return out
}
