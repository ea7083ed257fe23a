package krmtest

import (
	"flag"
	"os"
	"strconv"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"
)

// Soak returns how many times longer than usual the randomised tests are to run: the variable SOAK, or 1.
func Soak() int {
	factor, _ := strconv.Atoi(os.Getenv("SOAK"))
	return max(factor, 1)
}

// Property checks a property some number of times, with a fixed seed so that CI is repeatable. -rapid.seed sets another.
func Property(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		assert.NilError(t, flag.Set("rapid.seed", "1"))
	}
	assert.NilError(t, flag.Set("rapid.checks", strconv.Itoa(checks*Soak())))
	assert.NilError(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, property)
}
