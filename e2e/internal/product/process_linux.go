package product

import "syscall"

// EndWithParent keeps a test that is killed or times out from leaving servers behind.
func EndWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
