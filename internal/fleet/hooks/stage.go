package hooks

import (
	"cmp"
	"strconv"
	"strings"
)

// Phase says whether a stage comes before or after the package's ordinary objects.
type Phase int

// The phases.
const (
	Pre Phase = iota - 1
	Main
	Post
)

// Stage is a part of a package that is applied at once, and is healthy before the next one starts. The zero value is the
// package's ordinary objects.
type Stage struct {
	Phase Phase
	// Step counts the stages of one phase, from 0.
	Step int
}

var phaseNames = map[Phase]string{Pre: "pre", Post: "post"}

// Name is such as "pre" or "post-2", and empty for the ordinary objects.
func (s Stage) Name() string {
	if s.Step == 0 {
		return phaseNames[s.Phase]
	}
	return phaseNames[s.Phase] + "-" + strconv.Itoa(s.Step+1)
}

// Dir is the stage's folder within its package.
func (s Stage) Dir() string {
	if s.Phase == Main {
		return ""
	}
	return "_" + s.Name()
}

// Compare puts stages in the order in which they run.
func (s Stage) Compare(other Stage) int {
	return cmp.Or(cmp.Compare(s.Phase, other.Phase), cmp.Compare(s.Step, other.Step))
}

// StageOf returns the stage of a file, whose path is relative to its package.
func StageOf(file string) Stage {
	dir, _, inFolder := strings.Cut(file, "/")
	if !inFolder || !strings.HasPrefix(dir, "_") {
		return Stage{}
	}
	_, suffix, _ := strings.Cut(dir, "-")
	number, _ := strconv.Atoi(suffix) // the first step has none
	for phase := range phaseNames {
		if s := (Stage{phase, max(number-1, 0)}); s.Dir() == dir {
			return s
		}
	}
	return Stage{}
}
