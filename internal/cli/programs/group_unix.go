//go:build unix

package programs

import (
	"os/exec"
	"syscall"
)

// endWithChildren gives a command a process group, so that ending it also ends what a script has started.
func endWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
