package starlark

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/parallel"
)

const (
	// A script may take this many steps, which is about a second's work, and some more for each object.
	baseSteps, stepsPerObject = 30_000_000, 10_000
	maxPrinted                = 100
	// patience is how often the driver cancels a script before we stop waiting for it.
	patience = int64(500 * time.Millisecond / driver.WatchInterval)
)

// execute runs a script on a ResourceList with the given number of objects, and returns the lines that it has printed.
func execute(d driver.Driver, source string, input *starlark.Dict, objects int) (printed []string, err error) {
	timeout := driver.FirstTimeoutOf(d.Memory, source)
	if err := timeout.Err(); err != nil {
		return nil, err
	}
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	file, err := options.Parse("source", source, 0)
	if err != nil {
		return nil, err
	}
	limitRepetitions(file)
	names := limitedNames()
	names["ctx"] = starlarkstruct.FromStringDict(starlarkstruct.Default, starlark.StringDict{
		"resource_list": input, "environment": starlark.NewDict(0), "open_api": &openAPI{},
	})
	program, err := starlark.FileProgram(file, names.Has)
	if err != nil {
		return nil, err
	}

	lines, ended := make(chan string, maxPrinted), make(chan error, 2)
	thread := &starlark.Thread{Load: load, Print: func(_ *starlark.Thread, line string) {
		if len(lines) < maxPrinted {
			lines <- line
		}
	}}
	// A script notices that it is cancelled only between its steps, and one call such as max(range(1 << 50)) can take for
	// ever. So it has a goroutine of its own, which is then left behind until the failed run ends.
	var cancelled atomic.Int64
	cancel := func(reason string) {
		thread.Cancel(reason)
		if cancelled.Add(1) == patience {
			ended <- errors.New(reason)
		}
	}
	thread.SetMaxExecutionSteps(uint64(baseSteps + stepsPerObject*objects))
	thread.OnMaxSteps = func(*starlark.Thread) {
		cancel(fmt.Sprintf("it is past the limit of %d million steps; look for an endless loop", baseSteps/1_000_000))
	}
	if d.Watch != nil {
		defer d.Watch(maxGrowth, cancel)()
	}
	go func() {
		ended <- parallel.Guard(func() error {
			_, err := program.Init(thread, names)
			return err
		})
	}()

	err = <-ended
	if err != nil && cancelled.Load() > 0 {
		err = timeout.Keep(err)
	}
	for range len(lines) {
		printed = append(printed, <-lines)
	}
	return printed, err
}

// explain says at which line of the script an error arose.
func explain(err error) string {
	if mistake, ok := errors.AsType[syntax.Error](err); ok {
		return fmt.Sprintf("cannot be read at line %d: %s; correct it", mistake.Pos.Line, mistake.Msg)
	}
	if mistakes, ok := errors.AsType[resolve.ErrorList](err); ok {
		return fmt.Sprintf("cannot be read at line %d: %s; correct it", mistakes[0].Pos.Line, mistakes[0].Msg)
	}
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for _, frame := range slices.Backward(failure.CallStack) {
			if frame.Pos.Line > 0 {
				return fmt.Sprintf("fails at line %d: %s", frame.Pos.Line, strings.TrimPrefix(failure.Msg, "Starlark computation cancelled: "))
			}
		}
	}
	return "fails: " + err.Error()
}
