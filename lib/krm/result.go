package krm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Problem is an error that knows where it is. [Object.Errorf] and [Field.Errorf] make them.
type Problem struct {
	Object ID
	File   string
	Field  string
	Detail string
}

func newProblem(id ID, file, field, format string, args []any) *Problem {
	return &Problem{Object: id, File: file, Field: field, Detail: fmt.Sprintf(format, args...)}
}

// Error gives the file, the object, the field and the detail.
func (p *Problem) Error() string {
	if p.File == "" {
		return p.Local()
	}
	return p.File + ": " + p.Local()
}

// Local is Error without the file, for text that must be the same wherever the package lies.
func (p *Problem) Local() string {
	message := strings.TrimSpace(p.Field + " " + p.Detail)
	if object := p.Object.String(); object != "" {
		return object + ": " + message
	}
	return message
}

// Severity is how much a result matters.
type Severity string

// An Error fails the run; the others do not.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Result is one thing that a run has to say. Message is complete by itself, since some hosts show nothing else.
type Result struct {
	Severity Severity
	Message  string
	Object   ID
	File     string
	Field    string
}

// String gives the line that the command line prints.
func (r Result) String() string { return string(r.Severity) + ": " + r.Message }

// Results is what a run has to say, in order.
type Results []Result

// Add appends a result for err, or one for each error joined in it. A nil err adds nothing.
func (rs *Results) Add(severity Severity, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			rs.Add(severity, each)
		}
		return
	}
	if err == nil {
		return
	}
	result := Result{Severity: severity, Message: err.Error()}
	if problem, ok := errors.AsType[*Problem](err); ok {
		result.Object, result.File, result.Field = problem.Object, problem.File, problem.Field
	}
	*rs = append(*rs, result)
}

// Failed reports whether any result is an error.
func (rs Results) Failed() bool {
	return slices.ContainsFunc(rs, func(r Result) bool { return r.Severity == Error })
}

// Unique returns the results without repeats.
func (rs Results) Unique() Results {
	if len(rs) < 2 {
		return rs
	}
	seen := make(map[Result]bool, len(rs))
	return slices.DeleteFunc(slices.Clone(rs), func(r Result) bool {
		repeat := seen[r]
		seen[r] = true
		return repeat
	})
}

// String gives one line per result.
func (rs Results) String() string {
	var lines strings.Builder
	for _, r := range rs {
		lines.WriteString(r.String() + "\n")
	}
	return lines.String()
}

func (r Result) value() Value {
	ref := Map().With("apiVersion", OptStr(r.Object.APIVersion)).With("kind", OptStr(r.Object.Kind)).
		With("name", OptStr(r.Object.Name)).With("namespace", OptStr(r.Object.Namespace))
	return Map().With("message", Str(r.Message)).With("severity", Str(string(r.Severity))).
		With("resourceRef", ref.OrAbsent()).
		With("field", Map().With("path", OptStr(r.Field)).OrAbsent()).
		With("file", Map().With("path", OptStr(r.File)).OrAbsent())
}
