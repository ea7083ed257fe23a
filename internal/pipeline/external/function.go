package external

import (
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Function is a program that follows the KRM function specification: it reads a ResourceList, and writes one.
type Function struct {
	Step
	Memory *driver.Memory
	Start  func(input []byte) (driver.Output, error)
}

// Mutate makes the list hold what the function returns. config may be nil.
func (f Function) Mutate(list *krm.List, config *krm.Object) krm.Results {
	program, reply, results := f.call(list, config)
	if results.Failed() {
		return results
	}
	items, err := itemsOf(reply)
	if err == nil {
		err = program.CheckOnce()
	}
	if err == nil {
		err = Receive(list, items)
	}
	results.Add(krm.Error, err)
	return results
}

// Validate returns what the function says about the list.
func (f Function) Validate(list *krm.List, config *krm.Object) krm.Results {
	_, _, results := f.call(list, config)
	return results
}

// call runs the function. Its reply is nil if the output is no ResourceList.
func (f Function) call(list *krm.List, config *krm.Object) (program Program, reply *krm.Object, results krm.Results) {
	request := krm.Map().With("apiVersion", krm.Str("config.kubernetes.io/v1")).With("kind", krm.Str("ResourceList")).
		With("items", krm.SeqOf(slices.Collect(Send(list)), func(o *krm.Object) krm.Value { return o.Root().Copy() }))
	if config != nil {
		request.With("functionConfig", config.Root().Copy())
	}
	input, err := krm.NewFrom(request).YAML()
	if err != nil {
		results.Add(krm.Error, err)
		return program, nil, results
	}
	program = Program{
		Step: f.Step, Memory: f.Memory, Input: input,
		Start:   func() (driver.Output, error) { return f.Start(input) },
		Objects: func(output []byte) ([]*krm.Object, error) { return itemsOf(parseReply(output)) },
	}
	out, err := program.Run()
	reply = parseReply(out.Stdout)
	if reply != nil {
		results = resultsOf(reply, err != nil)
	}
	results.Add(krm.Error, err)
	if err == nil && out.Stderr != "" {
		results.Add(krm.Info, errors.New(strings.ReplaceAll(out.Stderr, "\n", "\n    ")))
	}
	return program, reply, results
}

func parseReply(output []byte) *krm.Object {
	reply, err := krm.ParseData(output)
	if err != nil || reply.Type().Kind != "ResourceList" && reply.Type().Kind != "List" {
		return nil
	}
	return reply
}

func itemsOf(reply *krm.Object) ([]*krm.Object, error) {
	if reply == nil || reply.Get("items").Exists() && !reply.Get("items").IsList() {
		return nil, errors.New("its output is not one ResourceList of at most 24 MiB; it must write that to standard output, and any messages to standard error")
	}
	var items []*krm.Object
	for _, item := range reply.Get("items").Items() {
		items = append(items, krm.NewFrom(item.Copy()))
	}
	return items, nil
}

// resultsOf returns the results in a reply. One without a severity takes it from the exit code.
func resultsOf(reply *krm.Object, failed bool) (results krm.Results) {
	listed := reply.Get("results")
	if listed.IsMap() { // the form before version 1 of the specification
		listed = listed.Get("items")
	}
	for _, item := range listed.Items() {
		severity := krm.Info
		switch given := krm.Severity(item.Get("severity").Text()); {
		case given == krm.Error || given == krm.Warning:
			severity = given
		case given == "" && failed:
			severity = krm.Error
		}
		ref := item.Get("resourceRef")
		problem := krm.Problem{
			Object: krm.ID{Type: krm.Type{Kind: ref.Get("kind").Text()}, Namespace: ref.Get("namespace").Text(), Name: ref.Get("name").Text()},
			Field:  item.Get("field", "path").Text(), Detail: item.Get("message").Text(),
		}
		results.Add(severity, errors.New(problem.Local()))
	}
	return results
}
