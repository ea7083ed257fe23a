// Package cycle finds the cycles in a graph of names.
package cycle

import (
	"maps"
	"slices"
	"strings"
)

// Cycle is names of which each is the parent of the next, and the last is the parent of the first.
type Cycle []string

// String gives "a > b > a", without the middle of a long cycle.
func (c Cycle) String() string {
	const shown = 10
	steps := []string(c)
	if len(c) > shown {
		steps = slices.Concat(steps[:shown-1], []string{"…"}, steps[len(c)-1:])
	}
	return strings.Join(steps, " > ") + " > " + c[0]
}

// Find returns cycles that share no name, and none only if the graph has none. The order of children plays no part.
func Find(children map[string][]string) []Cycle {
	var cycles []Cycle
	var path []string
	position, done := map[string]int{}, map[string]bool{}
	taken := 0 // the names on the path before this position may be part of a cycle that was found
	var visit func(name string)
	visit = func(name string) {
		if at, onPath := position[name]; onPath && at >= taken {
			cycles, taken = append(cycles, slices.Clone(path[at:])), len(path)
		} else if !onPath && !done[name] {
			position[name], path = len(path), append(path, name)
			for _, child := range slices.Sorted(slices.Values(children[name])) {
				visit(child)
			}
			delete(position, name)
			path, done[name] = path[:len(path)-1], true
			taken = min(taken, len(path))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(children)) {
		visit(name)
	}
	return cycles
}
