package helm

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/parallel"
)

const (
	// maxOutput is the most bytes that a render gives, and that one text in a template may have.
	maxOutput = 24 << 20
	// maxCount is the most numbers that until and seq give.
	maxCount = 1_000_000
	// maxGrowth is how much memory may be added while one chart is rendered.
	maxGrowth = 256 << 20
)

// stopFunction fails once a render is past a limit. Go's templates cannot be interrupted in any other way.
const stopFunction = "specializeStop"

// withStops puts a call of stopFunction at the start of each loop and each named template. The lines keep their numbers.
func withStops(text []byte) []byte {
	top := parse.New("")
	top.Mode = parse.SkipFuncCheck
	trees := map[string]*parse.Tree{}
	if _, err := top.Parse(string(text), "", "", trees); err != nil {
		return text // Helm reports it
	}
	var places []parse.Pos
	for _, tree := range trees {
		// Go lets an empty template give way to another of the same name, so it must stay empty.
		if tree != top && !parse.IsEmptyTree(tree.Root) {
			places = append(places, tree.Root.Pos)
		}
		places = appendLoops(places, tree.Root)
	}
	slices.Sort(places)
	var out []byte
	done := parse.Pos(0)
	for _, place := range places {
		out = append(out, text[done:place]...)
		out = append(out, "{{- "+stopFunction+"}}"...)
		done = place
	}
	return append(out, text[done:]...)
}

// appendLoops adds the place at which the body of each loop starts.
func appendLoops(places []parse.Pos, list *parse.ListNode) []parse.Pos {
	if list == nil {
		return places
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
			places = append(places, node.List.Pos)
		}
		places = appendLoops(appendLoops(places, branch.List), branch.ElseList)
	}
	return places
}

// withinLimits calls render with the functions that hold a chart to the limits. It does not wait for a render that is past
// one, since the text that tpl runs has no stops.
func withinLimits[T any](d driver.Driver, render func(template.FuncMap) (T, error)) (result T, err error) {
	var reason atomic.Pointer[limitError]
	cancelled, cancel := make(chan struct{}), sync.Once{}
	if d.Watch != nil {
		defer d.Watch(maxGrowth, func(why string) {
			reason.Store(&limitError{why})
			cancel.Do(func() { close(cancelled) })
		})()
	}
	functions := maps.Clone(sizedFunctions())
	functions[stopFunction] = func() (string, error) {
		if reason.Load() != nil {
			return "", reason.Load()
		}
		return "", nil
	}
	var rendered T
	ended := make(chan error, 1)
	go func() {
		ended <- parallel.Guard(func() (err error) {
			rendered, err = render(functions)
			return err
		})
	}()
	select {
	case err := <-ended:
		if reason.Load() == nil {
			return rendered, err
		}
	case <-cancelled:
	}
	return result, reason.Load()
}

// limitError says that a render was ended at the limit of time or memory.
type limitError struct{ reason string }

func (e *limitError) Error() string { return e.reason }

var (
	errLongText = fmt.Errorf("a text would be larger than the limit of %d MiB; look for an endless loop", maxOutput>>20)
	errLongList = errors.New("a list would have more than the limit of a million numbers; look for an endless loop")
)

// sprigFunctions holds most of the functions that Helm gives a template.
var sprigFunctions = sync.OnceValue(sprig.TxtFuncMap)

// sizedFunctions takes the place of the functions that could fill the memory in one call. A template takes their panic for an error.
var sizedFunctions = sync.OnceValue(func() template.FuncMap {
	original := sprigFunctions()
	indent := original["indent"].(func(int, string) string)
	untilStep := original["untilStep"].(func(int, int, int) []int)
	checkedIndent := func(spaces int, text string) string {
		checkSize(spaces, strings.Count(text, "\n")+1)
		return indent(spaces, text)
	}
	return template.FuncMap{
		"print": func(args ...any) string {
			checkTexts(args)
			return fmt.Sprint(args...)
		},
		"printf": func(format string, args ...any) string {
			checkTexts(args)
			return fmt.Sprintf(format, args...)
		},
		"cat": func(args ...any) string {
			checkTexts(args)
			return original["cat"].(func(...any) string)(args...)
		},
		"indent":  checkedIndent,
		"nindent": func(spaces int, text string) string { return "\n" + checkedIndent(spaces, text) },
		"repeat": func(count int, text string) string {
			checkSize(count, len(text))
			return strings.Repeat(text, count)
		},
		"replace": func(old, replacement, text string) string {
			checkSize(strings.Count(text, old), len(replacement))
			return strings.ReplaceAll(text, old, replacement)
		},
		"until": func(count int) []int {
			checkCount(0, count, 1)
			return original["until"].(func(int) []int)(count)
		},
		"untilStep": func(start, stop, step int) []int {
			checkCount(start, stop, step)
			return untilStep(start, stop, step)
		},
		"seq": func(args ...int) string {
			switch len(args) {
			case 1:
				checkCount(1, args[0], 1)
			case 2:
				checkCount(args[0], args[1], 1)
			case 3:
				checkCount(args[0], args[2], args[1])
			}
			return original["seq"].(func(...int) string)(args...)
		},
	}
})

func checkSize(count, each int) {
	if float64(count)*float64(each) > maxOutput {
		panic(errLongText)
	}
}

func checkTexts(args []any) {
	size := 0
	for _, arg := range args {
		text, _ := arg.(string)
		size += len(text)
	}
	checkSize(1, size)
}

func checkCount(start, stop, step int) {
	count := (float64(stop) - float64(start)) / float64(step)
	if step != 0 && max(count, -count) > maxCount {
		panic(errLongList)
	}
}
