//go:build linux

// Package loopback gives a test a network of its own, for programs that listen on fixed ports and on every interface.
package loopback

import (
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
	"gotest.tools/v3/assert"
)

const marker = "TEST_IN_OWN_NETWORK"

// Only runs the body of a top-level test in a new process, whose network has no interface but loopback.
func Only(t *testing.T, body func()) {
	t.Helper()
	if os.Getenv(marker) == t.Name() {
		bringUp(t)
		body()
		return
	}
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+regexp.QuoteMeta(t.Name())+"$")
	command.Env = append(os.Environ(), marker+"="+t.Name())
	command.Stdout, command.Stderr = t.Output(), t.Output()
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	assert.NilError(t, command.Run())
}

func bringUp(t *testing.T) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	assert.NilError(t, err)
	request, err := unix.NewIfreq("lo")
	assert.NilError(t, err)
	request.SetUint16(unix.IFF_UP)
	assert.NilError(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
	assert.NilError(t, unix.Close(socket))
}
