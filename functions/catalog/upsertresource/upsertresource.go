// Package upsertresource adds an object to a package, or replaces the one of its name.
package upsertresource

import (
	_ "embed"
	"errors"
	"path"

	"github.com/specialize/specialize/internal/pipeline/external"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const (
	targetPath = "config.kubernetes.io/target-path"
	// functionKey and its older form make an object the config of a function that kustomize runs.
	functionKey    = "config.kubernetes.io/function"
	oldFunctionKey = "config.k8s.io/function"
)

// Function returns upsert-resource.
func Function() function.Function {
	info := function.Info{
		Name: "upsert-resource", Summary: "Add an object to a package, or replace the one of its name", Doc: doc,
		ReadsConfig: true, Stateless: true, Replaces: "upsert-resource",
		Example: "specialize upsert-resource shop --fn-config quota.yaml",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		if c.Config == nil {
			return errors.New("upsert-resource needs a functionConfig, which is the object to add or a List of them; give one with configPath or --fn-config")
		}
		given := []krm.Field{c.Config.Root()}
		if c.Config.Type().Kind == "List" {
			given = c.Config.Get("items").Items()
		}
		for _, item := range given {
			c.Fail(upsert(c.List, item))
		}
		return nil
	})
}

func upsert(list *krm.List, item krm.Field) error {
	want := krm.NewFrom(item.Copy())
	if flaw := krm.Flaw(want); flaw != "" {
		return item.Errorf("cannot be added, because its %s; correct it", flaw)
	}
	file := want.Annotation(targetPath)
	if file != "" && !krm.IsStepPath(file) {
		return item.Get("metadata", "annotations", targetPath).Errorf("is %q; name a YAML or JSON file within the package", file)
	}
	external.Unmark(want)
	want.SetAnnotation(targetPath, "").SetAnnotation(functionKey, "").SetAnnotation(oldFunctionKey, "")

	replaced := false
	for _, o := range list.Of(want.Type()) {
		isFunction := o.Annotation(functionKey)+o.Annotation(oldFunctionKey) != ""
		isInFile := file == "" || o.Path == "" || o.Path == path.Join(list.Dir, file)
		if o.Name() == want.Name() && o.Namespace() == want.Namespace() && isInFile && !isFunction {
			o.Root().Set(want.Root().Copy())
			replaced = true
		}
	}
	if !replaced {
		want.Path = file
		list.Packages()[0].Add(want)
	}
	return nil
}
