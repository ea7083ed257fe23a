// Package podman gives a test a container engine with a store of its own, so that the user's images stay as they are.
package podman

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// crun fails on a host with hybrid cgroups, and the stock limits cannot be raised to in a sandbox.
const engineConfig = `[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
lock_type = "file"
tmp_dir = "%s/tmp"
`

// vfs works on any file system, and leaves nothing mounted.
const storeConfig = `[storage]
driver = "vfs"
graphroot = "%[1]s/root"
rootless_storage_path = "%[1]s/root"
runroot = "%[1]s/run"
`

// Engine is podman with an empty store, and logged in nowhere.
type Engine struct{ env []string }

// New returns an engine whose store goes when the test ends.
func New(t testing.TB) Engine {
	t.Helper()
	_, err := exec.LookPath("podman")
	assert.NilError(t, err, "run `make e2e-tools`")
	dir, err := os.MkdirTemp("", "podman") // t.TempDir is longer than podman allows
	assert.NilError(t, err)
	t.Cleanup(func() { assert.Check(t, os.RemoveAll(dir)) })
	write := func(name, text string) string {
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	return Engine{env: []string{
		"CONTAINERS_CONF=" + write("containers.conf", fmt.Sprintf(engineConfig, dir)),
		"CONTAINERS_STORAGE_CONF=" + write("storage.conf", fmt.Sprintf(storeConfig, dir)),
		"REGISTRY_AUTH_FILE=" + write("config.json", "{}"), "DOCKER_CONFIG=" + dir,
		"KRM_FN_RUNTIME=podman", "KPT_FN_RUNTIME=podman", // kpt has read each in its time
	}}
}

// Exec runs podman, or a program such as kpt that runs it.
func (e Engine) Exec(t testing.TB, stdin string, command ...string) product.Result {
	t.Helper()
	return product.Exec(t, stdin, "env", slices.Concat(e.env, command)...)
}
