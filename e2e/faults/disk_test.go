//go:build linux

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

// withOwnMounts runs the test again in a mount namespace of its own, and reports whether this is that run.
func withOwnMounts(t *testing.T) bool {
	const inside = "FAULTS_OWN_MOUNTS"
	if os.Getenv(inside) != "" {
		return true
	}
	again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), inside+"=1")
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := again.CombinedOutput()
	if again.ProcessState == nil {
		t.Skipf("skipped: this system allows no user namespace: %v", err)
	}
	assert.NilError(t, err, "%s", out)
	return false
}

func mount(t *testing.T, source, dir, kind string, flags uintptr) {
	assert.NilError(t, syscall.Mount(source, dir, kind, flags, ""))
	t.Cleanup(func() { assert.Check(t, syscall.Unmount(dir, 0)) })
}

// TestAFullDisk gives the run a little more room each time, until it has enough.
func TestAFullDisk(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	before := example(t).withEdges(1, 4).after(t).withEdges(3, 6)
	dir := t.TempDir()
	mount(t, "tmpfs", dir, "tmpfs", 0)
	before.write(t, dir)
	var disk syscall.Statfs_t
	assert.NilError(t, syscall.Statfs(dir, &disk))
	refusals := 0
	for blocks := disk.Blocks - disk.Bfree; ; blocks += 3 {
		assert.NilError(t, syscall.Mount("", dir, "", syscall.MS_REMOUNT, fmt.Sprint("nr_blocks=", blocks)))
		run := fleet(t, dir, "prune=true")
		if run.Code == 0 {
			break
		}
		refusals++
		assert.Assert(t, is.Contains(run.Stderr, "nothing was changed"))
		assert.Assert(t, is.Contains(run.Stderr, "no space left"))
		assert.DeepEqual(t, read(t, dir), before)
	}
	assert.Assert(t, refusals > 5)
	assert.DeepEqual(t, read(t, dir), before.after(t, "prune=true"))
}

func TestAReadOnlyFolder(t *testing.T) {
	if !withOwnMounts(t) {
		return
	}
	before := example(t).withEdges(1, 2).after(t).withEdges(2, 3)
	for _, folder := range []string{".", "plans", "sites", "sites/regional/smf", "sites/site1/upf"} {
		dir := before.write(t, t.TempDir())
		t.Run(folder, func(t *testing.T) {
			locked := filepath.Join(dir, folder)
			mount(t, locked, locked, "", syscall.MS_BIND)
			assert.NilError(t, syscall.Mount("", locked, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY|syscall.MS_NOSUID|syscall.MS_NODEV, ""))
			run := fleet(t, dir, "prune=true")
			assert.Equal(t, run.Code, 1)
			assert.Assert(t, is.Contains(run.Stderr, "nothing was changed"))
			assert.DeepEqual(t, read(t, dir), before)
		})
		fleet(t, dir, "prune=true").Must(t)
		assert.DeepEqual(t, read(t, dir), before.after(t, "prune=true"))
	}
}
