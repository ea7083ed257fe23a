//go:build !linux

package product

import "syscall"

// EndWithParent does nothing here, since only Linux can end a process with its parent.
func EndWithParent() *syscall.SysProcAttr { return nil }
