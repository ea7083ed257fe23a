package starlark

import (
	"cmp"
	"regexp"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
)

// regexpCall holds the arguments of one of the functions of re.star. They have the names of Python's, but scripts rely on
// the results that the catalog's function gives: so flags and count have no effect.
type regexpCall struct {
	text, replacement      string
	maxSplit, count, flags int
}

// regexpFunction is a function of re.star, which a compiled expression has as a method.
type regexpFunction struct {
	parameters func(*regexpCall) []any
	run        func(*regexp.Regexp, regexpCall) starlark.Value
}

func regexpFunctions() map[string]regexpFunction {
	onText := func(c *regexpCall) []any { return []any{"string", &c.text, "flags?", &c.flags} }
	return map[string]regexpFunction{
		"search": {onText, func(re *regexp.Regexp, c regexpCall) starlark.Value {
			at := re.FindStringIndex(c.text)
			if at == nil {
				return starlark.None
			}
			return starlark.NewList([]starlark.Value{starlark.MakeInt(at[0]), starlark.MakeInt(at[1])})
		}},
		"match": {onText, func(re *regexp.Regexp, c regexpCall) starlark.Value {
			var matches []starlark.Value
			for _, groups := range re.FindAllStringSubmatch(c.text, -1) {
				matches = append(matches, tupleOf(groups))
			}
			return starlark.NewList(matches)
		}},
		"findall": {onText, func(re *regexp.Regexp, c regexpCall) starlark.Value { return tupleOf(re.FindAllString(c.text, -1)) }},
		"split": {
			func(c *regexpCall) []any {
				return []any{"string", &c.text, "maxsplit?", &c.maxSplit, "flags?", &c.flags}
			},
			func(re *regexp.Regexp, c regexpCall) starlark.Value {
				return tupleOf(re.Split(c.text, cmp.Or(c.maxSplit, -1)))
			},
		},
		"sub": {
			func(c *regexpCall) []any {
				return []any{"repl", &c.replacement, "string", &c.text, "count?", &c.count, "flags?", &c.flags}
			},
			func(re *regexp.Regexp, c regexpCall) starlark.Value {
				return starlark.String(re.ReplaceAllString(c.text, c.replacement))
			},
		},
	}
}

func regexpModule() *starlarkstruct.Module {
	functions := members{"compile": compileRegexp}
	for name, f := range regexpFunctions() {
		functions[name] = func(a arguments) (starlark.Value, error) {
			var pattern string
			var call regexpCall
			if err := a.unpack(slices.Concat([]any{"pattern", &pattern}, f.parameters(&call))...); err != nil {
				return nil, err
			}
			re, err := regexp.Compile(pattern)
			if err != nil {
				return nil, err
			}
			return f.run(re, call), nil
		}
	}
	return newModule("re", functions)
}

func compileRegexp(a arguments) (starlark.Value, error) {
	var pattern string
	if err := a.unpack("pattern", &pattern, "flags?", new(int)); err != nil {
		return nil, err
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	methods := members{}
	for name, f := range regexpFunctions() {
		methods[name] = func(a arguments) (starlark.Value, error) {
			var call regexpCall
			if err := a.unpack(f.parameters(&call)...); err != nil {
				return nil, err
			}
			return f.run(re, call), nil
		}
	}
	return newModule("regexp", methods), nil
}

func tupleOf(texts []string) starlark.Tuple {
	tuple := make(starlark.Tuple, len(texts))
	for i, text := range texts {
		tuple[i] = starlark.String(text)
	}
	return tuple
}
