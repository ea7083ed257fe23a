// Package qemu boots the lab's guest, and runs shell scripts in it. The guest has no network card, so no packet can
// leave it, and what it writes to its disk is thrown away.
package qemu

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// done starts the line that the guest prints after each script, with its exit code.
const done = "@done "

// The guest's first process is a shell that reads its serial port. cat keeps it from acting as on a terminal.
// With norandmaps a program lies at the same address each time, so the emulator translates it only once.
const kernelArguments = `root=/dev/nvme0n1 rw rootwait console=ttyS0 loglevel=1 panic=-1 mitigations=off ` +
	`norandmaps rcupdate.rcu_expedited=1 init=/bin/busybox -- ` +
	`sh -c "/bin/stty raw -echo; echo; echo ` + done + `0; /bin/cat | /bin/busybox sh"`

const setUp = `export PATH=/usr/sbin:/usr/bin:/sbin:/bin
mkdir -p /proc /sys /dev /run /tmp
busybox mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev; mount -t tmpfs run /run
ln -s /run /var/run; ln -s busybox /bin/sh
ip() { /bin/ip "$@"; } # the shell would take its own
`

// Guest is a running virtual machine.
type Guest struct {
	in  io.Writer
	out *bufio.Reader
}

// Boot starts a guest, which ends with the test. It is emulated, so that it runs alike on every machine.
func Boot(t *testing.T) *Guest {
	t.Helper()
	command := exec.CommandContext(t.Context(), "qemu-system-x86_64", "-accel", "tcg", "-m", "1024", "-nodefaults", "-nic", "none",
		"-display", "none", "-no-reboot", "-serial", "stdio", "-kernel", product.Tool(t, "lab-cni-*[0-9]/vmlinuz"), "-append", kernelArguments,
		"-drive", "if=none,id=disk,format=raw,snapshot=on,file="+product.Tool(t, "lab-cni-*[0-9]/disk.img"), "-device", "nvme,serial=disk,drive=disk")
	command.SysProcAttr = product.EndWithParent()
	in, err := command.StdinPipe()
	assert.NilError(t, err)
	out, err := command.StdoutPipe()
	assert.NilError(t, err)
	command.Stderr = command.Stdout
	assert.NilError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // the end of the test has killed it

	g := &Guest{in: in, out: bufio.NewReader(out)}
	g.await(t)
	g.send(t, setUp)
	return g
}

func (g *Guest) send(t *testing.T, text string) product.Result {
	t.Helper()
	_, err := fmt.Fprintf(g.in, "%s\nprintf '\\n%s%%d\\n' $?\n", text, done)
	assert.NilError(t, err)
	return g.await(t)
}

func (g *Guest) await(t *testing.T) product.Result {
	t.Helper()
	var output strings.Builder
	for {
		line, err := g.out.ReadString('\n')
		assert.NilError(t, err, "the guest has stopped:\n%s", output.String())
		var code int
		if _, err := fmt.Sscanf(line, done+"%d", &code); err == nil {
			return product.Result{Stdout: output.String(), Stderr: output.String(), Code: code}
		}
		output.WriteString(line)
	}
}

// Run runs a script until one of its commands fails. The result has all its output as both Stdout and Stderr.
func (g *Guest) Run(t *testing.T, format string, args ...any) product.Result {
	t.Helper()
	return g.send(t, "(set -e\n"+fmt.Sprintf(format, args...)+"\n) </dev/null")
}

// Write gives the guest a text file.
func (g *Guest) Write(t *testing.T, file, text string) {
	t.Helper()
	g.Run(t, "mkdir -p %s; cat >%s <<'END-OF-FILE'\n%s\nEND-OF-FILE", path.Dir(file), file, text).Must(t)
}
