package krm

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// Severity is how much a result matters.
type Severity string

// An Error fails the run; the others do not.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Result is one thing that a run has to say.
type Result struct {
	Severity Severity
	Problem
}

// Message is complete by itself, since some hosts show nothing else.
func (r Result) Message() string { return r.Error() }

// String gives the line that the command line prints.
func (r Result) String() string { return string(r.Severity) + ": " + r.Message() }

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
	result := Result{severity, Problem{Detail: err.Error()}}
	if problem, ok := errors.AsType[*Problem](err); ok && err == error(problem) { //nolint:errorlint // a wrapped one has more text
		result.Problem = *problem
	} else if ok {
		result.Object, result.File, result.Field, result.Placed = problem.Object, problem.File, problem.Field, true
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
	seen := make(map[[2]string]bool, len(rs))
	return slices.DeleteFunc(slices.Clone(rs), func(r Result) bool {
		key := [2]string{r.String(), r.File}
		repeat := seen[key]
		seen[key] = true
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
	file := r.File
	if file == "" && r.Package != "" {
		file = path.Join(r.Package, "Kptfile")
	}
	ref := Map().With("apiVersion", OptStr(r.Object.APIVersion)).With("kind", OptStr(r.Object.Kind)).
		With("name", OptStr(r.Object.Name)).With("namespace", OptStr(r.Object.Namespace))
	return Map().With("message", Str(r.Message())).With("severity", Str(string(r.Severity))).
		With("resourceRef", ref.OrAbsent()).
		With("field", Map().With("path", OptStr(r.Field)).OrAbsent()).
		With("file", Map().With("path", OptStr(file)).OrAbsent())
}
