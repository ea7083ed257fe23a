//go:build linux

package faults

import (
	"os/exec"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

func TestRunsAtOnceTakeTurns(t *testing.T) {
	before := example(t).withEdges(1, 40)
	dir := before.write(t, t.TempDir())
	runs, logs := make([]*exec.Cmd, 4), make([]strings.Builder, 4)
	for i := range runs {
		runs[i] = exec.Command(product.Binary(t), fleetArgs(dir)...)
		runs[i].Stderr = &logs[i]
		assert.NilError(t, runs[i].Start())
	}
	var all string
	for i, run := range runs {
		assert.NilError(t, run.Wait(), &logs[i])
		all += logs[i].String()
	}
	assert.Assert(t, strings.Contains(all, "waiting for another run"), "the runs never met")
	assert.Equal(t, strings.Count(all, "no file changed"), len(runs)-1)
	assert.DeepEqual(t, read(t, dir), before.after(t))
}
