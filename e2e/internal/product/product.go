// Package product builds the specialize binary, runs it, and finds the files and tools that lie around it.
package product

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
)

// Path returns a path below the project's top folder.
func Path(steps ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, steps...)...)
}

// Corpus returns a path in the corpus of real files beside the project, and skips the test if that is absent.
func Corpus(t testing.TB, steps ...string) string {
	t.Helper()
	corpus := Path("..", "shared", "corpus")
	if _, err := os.Stat(corpus); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("the corpus is not at ../shared/corpus, and CI must not pass without it: %v", err)
		}
		t.Skip("skipped: the corpus is not at ../shared/corpus")
	}
	return filepath.Join(append([]string{corpus}, steps...)...)
}

// HasUpstream says whether the tests were given checkouts of upstream projects.
func HasUpstream() bool {
	return os.Getenv("UPSTREAM") != ""
}

// Upstream returns a path in the checkouts that hold the real files which the corpus lacks, and skips the test without them.
func Upstream(t testing.TB, steps ...string) string {
	t.Helper()
	if !HasUpstream() {
		t.Skip("skipped: it needs checkouts of upstream projects; run `make e2e UPSTREAM=<folder>`, as docs/contributing/testing.md describes")
	}
	return filepath.Join(append([]string{os.Getenv("UPSTREAM")}, steps...)...)
}

// Tool returns the path of a program that the Makefile installs. The pattern is a glob below .tools, so that the
// Makefile alone pins the version; of several matches, the one installed last wins.
func Tool(t testing.TB, pattern string) string {
	t.Helper()
	matches, err := filepath.Glob(Path(".tools", pattern))
	assert.NilError(t, err)
	var path string
	var latest os.FileInfo
	for _, match := range matches {
		info, err := os.Stat(filepath.Dir(match))
		assert.NilError(t, err)
		if latest == nil || info.ModTime().After(latest.ModTime()) {
			path, latest = match, info
		}
	}
	if path == "" {
		t.Fatalf("there is no .tools/%s; run `make e2e-tools`", pattern)
	}
	return path
}

// build links under a name of its own and then renames, since the tests of another package may be running the binary.
var build = sync.OnceValues(func() (string, error) {
	binary := Path("bin", "e2e", "specialize")
	own := fmt.Sprintf("%s.%d", binary, os.Getpid())
	command := exec.Command("go", "build", "-o", own, "./cmd/specialize")
	command.Dir = Path()
	if out, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return binary, os.Rename(own, binary)
})

// Binary returns the path of specialize, which is built on the first call. Its folder holds nothing else, and so can
// go on a PATH.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	assert.NilError(t, err)
	return binary
}

// Result is what a finished process left.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Exec runs any program to its end, with the given standard input.
func Exec(t testing.TB, stdin, program string, args ...string) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		assert.NilError(t, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: command.ProcessState.ExitCode()}
}

// Run runs specialize.
func Run(t testing.TB, stdin string, args ...string) Result {
	t.Helper()
	return Exec(t, stdin, Binary(t), args...)
}

// Must returns the standard output of a process that had to succeed.
func (r Result) Must(t testing.TB) string {
	t.Helper()
	if r.Code != 0 {
		t.Fatalf("the exit code is %d:\n%s", r.Code, r.Stderr)
	}
	return r.Stdout
}

// The program runs with its cache, as it does for users, and leaves theirs alone.
//
//nolint:gochecknoinits // every test that starts the program needs it
func init() { _ = os.Setenv("SPECIALIZE_CACHE", Path("bin", "e2e-cache")) } // the name is valid
