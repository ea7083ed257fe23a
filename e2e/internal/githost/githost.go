// Package githost serves git repositories over HTTP on loopback, with git's own backend.
package githost

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// Host lets anyone read and write its repositories.
type Host struct {
	// URL is what the repositories' URLs start with.
	URL string

	dir string
}

// Start starts a host, and stops it when the test ends.
func Start(t testing.TB) *Host {
	t.Helper()
	git, err := exec.LookPath("git")
	assert.NilError(t, err)
	dir := t.TempDir()
	server := httptest.NewServer(whole(&cgi.Handler{
		Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test", "GIT_CONFIG_GLOBAL=" + os.DevNull},
	}))
	t.Cleanup(server.Close)
	return &Host{URL: server.URL, dir: dir}
}

// whole reads a chunked request to its end, since CGI needs to know its length.
func whole(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		next.ServeHTTP(w, r)
	}
}

// Create makes an empty repository, and returns its URL.
func (h *Host) Create(t testing.TB, name string) string {
	t.Helper()
	Git(t, h.dir, "init", "--bare", "--initial-branch=main", filepath.Join(h.dir, name+".git"))
	return h.URL + "/" + name + ".git"
}

// Git runs git in a folder, with none of the user's configuration. It must succeed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	git := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "git", "-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.org"}
	return strings.TrimSpace(product.Exec(t, "", "env", append(git, args...)...).Must(t))
}

// Push commits all that a folder holds to a repository's main branch, and returns the commit's hash.
func Push(t testing.TB, dir, url string) string {
	t.Helper()
	Git(t, dir, "init", "--initial-branch=main")
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--allow-empty", "--message=Change")
	Git(t, dir, "push", url, "main")
	return Git(t, dir, "rev-parse", "HEAD")
}
