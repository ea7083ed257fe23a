// Package sdk offers a function to programs that are built on kpt's function SDK.
package sdk

import (
	"bytes"

	"github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Processor adapts a function. The list goes through text both ways, since the SDK cannot see fields that kyaml's
// setters add. A failed run adds its results and leaves the items as they were.
func Processor(f function.Function) fn.ResourceListProcessor {
	return fn.ResourceListProcessorFunc(func(rl *fn.ResourceList) (bool, error) {
		in, err := rl.ToYAML()
		if err != nil {
			return false, err
		}
		list, err := krm.ReadStream(in)
		if err != nil {
			return false, err
		}
		results := f.Run(list, function.Input{Config: list.FunctionConfig(), Host: function.Host{Pipeline: list.FromPipeline()}})
		for _, r := range results {
			rl.Results = append(rl.Results, convert(r))
		}
		if results.Failed() {
			return false, nil
		}
		var out bytes.Buffer
		if err := list.WriteStream(&out, nil); err != nil {
			return false, err
		}
		edited, err := fn.ParseResourceList(out.Bytes())
		if err != nil {
			return false, err
		}
		rl.Items = edited.Items
		return true, nil
	})
}

func convert(r krm.Result) *fn.Result {
	result := &fn.Result{Message: r.Message(), Severity: fn.Severity(r.Severity)}
	if id := r.Object; id != (krm.ID{}) {
		result.ResourceRef = &fn.ResourceRef{APIVersion: id.APIVersion, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}
	}
	if r.Field != "" {
		result.Field = &fn.Field{Path: r.Field}
	}
	if r.File != "" {
		result.File = &fn.File{Path: r.File}
	}
	return result
}
