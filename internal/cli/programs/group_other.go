//go:build !unix

package programs

import "os/exec"

// endWithChildren does nothing where there are no process groups. Only the command itself is ended there.
func endWithChildren(*exec.Cmd) {}
