package programs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/specialize/specialize/lib/driver"
)

const (
	maxStdout = 128 << 20
	maxStderr = 4 << 10
	// grace is how long the end of a program may take, such as when a child of it still holds its output open.
	grace = 5 * time.Second
)

var errInterrupted = errors.New("the run was interrupted")

// process is one start of a program.
type process struct {
	words []string
	dir   string
	env   []string
	input []byte
	// end holds the commands that stop what killing the process would leave running.
	end [][]string
}

func (r *Runner) run(p process) (driver.Output, error) {
	if r.interrupted.Load() {
		return driver.Output{}, errInterrupted
	}
	// The process has a group of its own, so Ctrl-C reaches only us.
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	limited, cancel := context.WithTimeoutCause(signalled, r.Limit,
		fmt.Errorf("%w of %s; if it needs longer, raise --step-timeout", driver.ErrTimeLimit, r.Limit))
	defer cancel()
	ctx, abort := context.WithCancelCause(limited)
	defer abort(nil)

	stdout, stderr := &boundedOutput{abort: abort}, &tail{}
	command := exec.CommandContext(ctx, p.words[0], p.words[1:]...)
	command.Dir, command.Env, command.WaitDelay = p.dir, p.env, grace
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(p.input), stdout, stderr
	endWithChildren(command)
	err := command.Run()
	if ctx.Err() != nil {
		for _, words := range p.end {
			ending, cancel := context.WithTimeout(context.Background(), grace)
			_ = exec.CommandContext(ending, words[0], words[1:]...).Run() // which fails if nothing is left to stop
			cancel()
		}
	}

	out := driver.Output{Stdout: stdout.data, Stderr: strings.TrimSpace(strings.ToValidUTF8(string(stderr.data), ""))}
	switch {
	case signalled.Err() != nil:
		r.interrupted.Store(true)
		return out, errInterrupted
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		out.Stdout = nil
		return out, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return out, fmt.Errorf("%s is not on PATH; install it", p.words[0])
	case errors.Is(err, fs.ErrNotExist):
		return out, fmt.Errorf("there is no program %s, or the interpreter on its first line is missing; correct the path, which starts at the package", p.words[0])
	case errors.Is(err, fs.ErrPermission):
		return out, fmt.Errorf("%s may not be run; make it executable", p.words[0])
	}
	return out, err
}

// boundedOutput ends a program that writes without end.
type boundedOutput struct {
	data  []byte
	abort func(error)
}

func (b *boundedOutput) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > maxStdout {
		err := fmt.Errorf("it wrote more than the limit of %d MiB; look for an endless loop", maxStdout>>20)
		b.abort(err)
		return 0, err
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// tail keeps the end of what is written, where a program says why it failed.
type tail struct{ data []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	if excess := len(t.data) - maxStderr; excess > 0 {
		t.data = append(t.data[:0], t.data[excess:]...)
	}
	return len(data), nil
}
