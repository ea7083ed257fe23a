package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/driver"
)

func saved(t *testing.T, fleet string) *File {
	f := Open(fleet)
	f.Put(driver.Digest{1}, []byte("one"))
	f.Save()
	assert.Equal(t, string(Open(fleet).Get(driver.Digest{1})), "one")
	return f
}

func TestAFileWithAnyByteChangedIsEmpty(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	name := saved(t, "fleet").name
	whole, err := os.ReadFile(name)
	assert.NilError(t, err)
	for i := range whole {
		whole[i] ^= 1
		assert.NilError(t, os.WriteFile(name, whole, 0o600))
		assert.Assert(t, Open("fleet").Get(driver.Digest{1}) == nil, "byte %d", i)
		whole[i] ^= 1
	}
}

func TestAnotherBuildOfTheProgramDoesNotReadTheFile(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	other := saved(t, "fleet")
	other.program = []byte("another build")
	other.Save()
	assert.Assert(t, Open("fleet").Get(driver.Digest{1}) == nil)
}

func TestOldFilesAreTrimmedAndOtherPeoplesStay(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(Variable, dir)
	old, notes := saved(t, "old").name, filepath.Join(dir, "notes.txt")
	assert.NilError(t, os.WriteFile(notes, nil, 0o600))
	for _, name := range []string{old, notes} {
		assert.NilError(t, os.Chtimes(name, time.Time{}, time.Now().Add(-2*maxAge)))
	}
	saved(t, "new")
	assert.Assert(t, Open("old").Get(driver.Digest{1}) == nil)
	for i := range maxFiles + 5 {
		f := Open(fmt.Sprint(i))
		f.Put(driver.Digest{}, nil)
		f.Save()
	}
	entries, err := os.ReadDir(dir)
	assert.NilError(t, err)
	assert.Equal(t, len(entries), maxFiles+1)
	_, err = os.Stat(notes)
	assert.NilError(t, err)
}

func TestOffMeansNoCache(t *testing.T) {
	t.Setenv(Variable, "off")
	assert.Assert(t, Open("fleet") == nil)
}
