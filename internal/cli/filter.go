package cli

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/lib/krm"
)

// filter runs the function from standard input to standard output.
func (r *invocation) filter() error {
	data, err := tree.ReadAll(r.In)
	if err != nil {
		return err
	}
	list, err := krm.ReadStream(data)
	if err != nil {
		return err
	}
	if r.input.Config == nil {
		r.input.Config = list.FunctionConfig()
	}
	r.input.Host.Driver = r.steps.lend("", nil)
	r.input.Host.Pipeline = list.FromPipeline()
	results := r.apply(list)

	switch {
	case results.Failed():
		// kustomize and Porch's binary executor show nothing but standard error.
		r.report(results)
		if list.IsResourceList() && !r.diff && !r.check {
			if err := echo(r.Out, data, results); err != nil {
				return err
			}
		}
		return failure{}
	case r.diff || r.check:
		r.report(results)
		var before, after bytes.Buffer
		if err := errors.Join(echo(&before, data, nil), list.WriteStream(&after, nil)); err != nil {
			return err
		}
		changes := []tree.Change{{Path: "input", Old: before.Bytes(), New: after.Bytes()}}
		return r.review(slices.DeleteFunc(changes, func(c tree.Change) bool { return bytes.Equal(c.Old, c.New) }), list.Items())
	case !list.IsResourceList():
		r.report(results)
	}
	return list.WriteStream(r.Out, results)
}

// echo writes the input's objects as they came.
func echo(w io.Writer, input []byte, results krm.Results) error {
	list, err := krm.ReadStream(input)
	if err != nil {
		return err
	}
	return list.WriteStream(w, results)
}

// review is --diff and --check. The diff shows no secret of the objects or of the changes.
func (r *invocation) review(changes []tree.Change, objects []*krm.Object) error {
	var results krm.Results
	var secrets *secret.Values
	if r.diff {
		secrets = secret.ValuesOf(objects)
		for _, change := range changes {
			secrets.AddFile(change.Path, change.Old)
			secrets.AddFile(change.Path, change.NewText())
		}
	}
	for _, change := range changes {
		if r.diff {
			if _, err := io.WriteString(r.Out, change.Diff(secrets)); err != nil {
				return err
			}
		}
		if r.check {
			results.Add(krm.Error, errors.New(change.Path+" would change; run without --check to write it"))
		}
	}
	r.report(results)
	if results.Failed() {
		return failure{}
	}
	return nil
}
