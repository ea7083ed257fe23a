// Package starlark runs a Starlark script on a package's objects.
package starlark

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"github.com/specialize/specialize/functions/internal/exchange"
	"github.com/specialize/specialize/functions/internal/steps/internal/config"
	"github.com/specialize/specialize/internal/driver"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const (
	// A script may take this many steps, which is about a second's work, and some more for each object.
	baseSteps, stepsPerObject = 30_000_000, 10_000
	maxPrinted                = 100
)

// Function returns starlark.
func Function() function.Function {
	info := function.Info{
		Name: "starlark", Summary: "Edit or check objects with a Starlark script", Doc: doc,
		ReadsConfig: true, AnyKey: true, Stateless: true, Replaces: "starlark",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		if err := config.Check(c.Config, info, "ConfigMap", "StarlarkRun"); err != nil {
			return err
		}
		source := config.Settings(c.Config).Get("source")
		if source.Text() == "" {
			return source.Errorf("is missing; put the script there")
		}
		input := resourceList(c.List, c.Config)
		if err := execute(c.Context, source, input); err != nil {
			return source.Errorf("%s", explain(err))
		}
		output, err := itemsOf(input)
		if err == nil {
			err = exchange.Receive(c.List, output)
		}
		if err != nil {
			return source.Errorf("gives a result that cannot be used: %v", err)
		}
		return nil
	})
}

func resourceList(list *krm.List, config *krm.Object) *starlark.Dict {
	var items []starlark.Value
	for _, o := range exchange.Send(list) {
		items = append(items, fromField(o.Root()))
	}
	dict := starlark.NewDict(4)
	put(dict, "apiVersion", starlark.String("config.kubernetes.io/v1"))
	put(dict, "kind", starlark.String("ResourceList"))
	put(dict, "items", starlark.NewList(items))
	put(dict, "functionConfig", fromField(config.Root()))
	return dict
}

func execute(c *function.Context, source krm.Field, input *starlark.Dict) error {
	fuse := driver.FuseFor(c.Host.Driver.Memory, source.Text())
	if err := fuse.Err(); err != nil {
		return err
	}
	printed := 0
	thread := &starlark.Thread{Load: load, Print: func(_ *starlark.Thread, line string) {
		printed++
		if printed <= maxPrinted {
			c.Note(source.Errorf("prints: %s", line))
		}
	}}
	thread.SetMaxExecutionSteps(uint64(baseSteps + stepsPerObject*len(c.List.Items())))
	var endless atomic.Bool
	cancel := func(reason string) {
		endless.Store(true)
		thread.Cancel(reason)
	}
	thread.OnMaxSteps = func(*starlark.Thread) {
		cancel(fmt.Sprintf("it is past the limit of %d million steps; look for an endless loop", baseSteps/1_000_000))
	}
	if watch := c.Host.Driver.Watch; watch != nil {
		defer watch(cancel)()
	}
	ctx := starlarkstruct.FromStringDict(starlarkstruct.Default, starlark.StringDict{
		"resource_list": input, "environment": starlark.NewDict(0), "open_api": &openAPI{},
	})
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	_, program, err := starlark.SourceProgramOptions(options, "source", source.Text(), func(name string) bool { return name == "ctx" })
	if err != nil {
		return err
	}
	_, err = program.Init(thread, starlark.StringDict{"ctx": ctx})
	if err != nil && endless.Load() {
		return fuse.Blow(err)
	}
	return err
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

func itemsOf(resourceList *starlark.Dict) ([]*krm.Object, error) {
	value, _, _ := resourceList.Get(starlark.String("items")) // a string is always a valid key
	list, err := toValue(value)
	if err != nil {
		return nil, err
	}
	items := krm.NewFrom(krm.Map().With("items", list)).Get("items")
	if !items.IsList() {
		return nil, errors.New(`ctx.resource_list["items"] must stay a list`)
	}
	var objects []*krm.Object
	for _, item := range items.Items() {
		objects = append(objects, krm.NewFrom(item.Copy()))
	}
	return objects, nil
}
