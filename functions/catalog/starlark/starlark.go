// Package starlark runs a Starlark script on a package's objects.
package starlark

import (
	_ "embed"
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/internal/pipeline/external"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns starlark.
func Function() function.Function {
	info := function.Info{
		Name: "starlark", Summary: "Edit or check objects with a Starlark script", Doc: doc,
		ReadsConfig: true, AnyKey: true, Stateless: true, RunsOnce: true, Replaces: "starlark",
		Example: "specialize starlark shop -- source=@script.star",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		if err := edit.CheckConfig(c.Config, info, "ConfigMap", "StarlarkRun"); err != nil {
			return err
		}
		source := edit.Settings(c.Config).Get("source")
		if source.Text() == "" {
			return source.Errorf("is missing; put the script there")
		}
		input := resourceList(c.List, c.Config)
		printed, err := execute(c.Host.Driver, source.Text(), input, len(c.List.Items()))
		for _, line := range printed {
			c.Note(source.Errorf("prints: %s", line))
		}
		if err != nil {
			return source.Errorf("%s", explain(err))
		}
		output, err := itemsOf(input)
		if err == nil {
			err = external.Receive(c.List, output)
		}
		if err != nil {
			return source.Errorf("gives a result that cannot be used: %v", err)
		}
		return nil
	})
}

func resourceList(list *krm.List, config *krm.Object) *starlark.Dict {
	var items []starlark.Value
	for o := range external.Send(list) {
		items = append(items, fromField(o.Root()))
	}
	dict := starlark.NewDict(4)
	put(dict, "apiVersion", starlark.String("config.kubernetes.io/v1"))
	put(dict, "kind", starlark.String("ResourceList"))
	put(dict, "items", starlark.NewList(items))
	put(dict, "functionConfig", fromField(config.Root()))
	return dict
}

// itemsOf takes the items out of a ResourceList. It lets go of each once it is converted, since they can be many.
func itemsOf(resourceList *starlark.Dict) ([]*krm.Object, error) {
	value, _, _ := resourceList.Delete(starlark.String("items")) // a string is always a valid key
	var items []starlark.Value
	switch list := value.(type) {
	case *starlark.List:
		items = slices.Collect(list.Elements())
	case starlark.Tuple:
		items = slices.Clone(list)
	default:
		return nil, errors.New(`ctx.resource_list["items"] must stay a list`)
	}
	var c converter
	objects := make([]*krm.Object, len(items))
	for i := range items {
		converted, err := c.convert(items[i], 0)
		if err != nil {
			return nil, err
		}
		objects[i], items[i] = krm.NewFrom(converted), nil
	}
	return objects, nil
}
