package crd

import (
	"bytes"
	"slices"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// PorchNamespace is where Porch's own manifests put its controllers.
const PorchNamespace = "porch-system"

// All returns the YAML of every definition.
func All(functions []function.Function) ([]byte, error) {
	return documents(append(resources(functions), configs(functions)...))
}

// ForPorch returns the YAML that the cluster of a Porch in the given namespace needs.
func ForPorch(functions []function.Function, namespace string) ([]byte, error) {
	functions = slices.Clone(functions)
	for i, f := range functions {
		functions[i].Resources = slices.DeleteFunc(slices.Clone(f.Resources), func(r function.Resource) bool { return r.Local })
	}
	return documents(append(resources(functions), porchAccess(functions, namespace)...))
}

func documents(objects []*krm.Object) ([]byte, error) {
	texts := make([][]byte, len(objects))
	for i, o := range objects {
		var err error
		if texts[i], err = o.YAML(); err != nil {
			return nil, err
		}
	}
	return bytes.Join(texts, []byte("---\n")), nil
}
