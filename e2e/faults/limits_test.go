//go:build linux

package faults

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/product"
)

// TestInputPastALimit runs with 1 GiB of memory and a few seconds of CPU, so that a slow refusal is a failure.
func TestInputPastALimit(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: big}\n"
	bomb := head + "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for _, c := range []struct{ name, command, stdin, message string }{
		{"an endless stream", `yes '# more' | "$0" all`, "", "limit of 512 MiB"},
		{"a huge file", `truncate -s 8G "$1/big.yaml" && "$0" all "$1"`, "", "limit of 512 MiB"},
		{"a huge setting", `"$0" hypernode "$1" -- source=slurm data=@/dev/zero`, "", "limit of 512 MiB"},
		{"a huge object", `"$0" all`, head + "data: [" + strings.Repeat("x,", 16<<20) + "]\n", "this object is larger than the limit"},
		{"an object of too many values", `"$0" all`, head + "data: [" + strings.Repeat("x,", 8<<20) + "]\n", "more lines and commas than the limit"},
		{"an edit of too many values", `"$0" set-namespace -- namespace=a`, head + "data:\n" + strings.Repeat("- x\n", 650_000), "for an object that is written anew"},
		{"an alias bomb", `"$0" all`, bomb, "use fewer nested aliases"},
		{"deep YAML", `"$0" all`, head + "data: " + strings.Repeat("[", 1<<20), "limit of 200 levels"},
		{"deep JSON", `"$0" all`, strings.Repeat(`{"a":`, 1<<20) + "1" + strings.Repeat("}", 1<<20), "limit of 200 levels"},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := product.Exec(t, c.stdin, "sh", "-c", "ulimit -d 1048576; ulimit -t 10; "+c.command, product.Binary(t), t.TempDir())
			assert.Check(t, is.Contains(run.Stderr[:min(len(run.Stderr), 1000)], c.message))
			assert.Equal(t, run.Code, 1)
		})
	}
}

func TestAnObjectAtTheLimitIsEditedInAGibibyte(t *testing.T) {
	var object strings.Builder
	object.WriteString("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: big\ndata:\n")
	for i := range 249_000 {
		fmt.Fprintf(&object, "  k%07d: v\n", i)
	}
	run := product.Exec(t, object.String(), "sh", "-c", `ulimit -d 1048576; "$0" set-namespace -- namespace=edge`, product.Binary(t))
	assert.Equal(t, run.Code, 0, run.Stderr[:min(len(run.Stderr), 1000)])
	assert.Assert(t, run.Stdout == strings.Replace(object.String(), "name: big\n", "name: big\n  namespace: edge\n", 1))
}

// Go's runtime reserves most of a gibibyte of address space, so a large block taken at the start would end every run.
func TestASmallRunFitsAGibibyteOfAddressSpace(t *testing.T) {
	run := product.Exec(t, "", "sh", "-c", `ulimit -v 1048576; "$0" example "$1" && "$0" fleet "$1"`, product.Binary(t), t.TempDir())
	assert.Equal(t, run.Code, 0, run.Stderr[:min(len(run.Stderr), 1000)])
}
