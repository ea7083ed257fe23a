package transcript

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// Result is what a command left. Output has both of its streams, as a terminal would show them.
type Result struct {
	Output string
	Code   int
}

// brokenPipe is the status of a program whose reader, such as head, had seen enough.
const brokenPipe = 141

// Run runs the commands in one shell, so that `cd` and variables last. The environment is this process's, with env over it.
func Run(t testing.TB, commands []Command, dir string, env ...string) []Result {
	t.Helper()
	records := t.TempDir()
	script := []string{"set -o pipefail"}
	for i, c := range commands {
		script = append(script, fmt.Sprintf("{ %s\n} >\"$1/%d\" 2>&1; printf %%d $? >\"$1/%[2]d.code\"", c.Text, i))
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", strings.Join(script, "\n"), "bash", records)
	shell.Dir = dir
	shell.Env = append(shell.Environ(), env...)
	complaint, _ := shell.CombinedOutput() // a shell that gave up leaves a record missing

	results := make([]Result, len(commands))
	for i, c := range commands {
		record := filepath.Join(records, strconv.Itoa(i))
		code, err := os.ReadFile(record + ".code")
		assert.NilError(t, err, "line %d: the shell did not get past\n$ %s\n%s", c.Line, c.Text, complaint)
		output, err := os.ReadFile(record)
		assert.NilError(t, err)
		results[i].Output = string(output)
		results[i].Code, err = strconv.Atoi(string(code))
		assert.NilError(t, err)
		if results[i].Code == brokenPipe {
			results[i].Code = 0
		}
	}
	return results
}
