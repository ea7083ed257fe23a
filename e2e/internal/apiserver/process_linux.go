package apiserver

import "syscall"

// endWithParent keeps a test that is killed or times out from leaving servers behind.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
