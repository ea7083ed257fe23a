package ledger_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/ledger"
)

func TestRenamesApplyInOrderToClustersAndPackages(t *testing.T) {
	var renames ledger.Renames
	assert.NilError(t, renames.UnmarshalText([]byte("a/upf:gw, a:b,smf:cp")))
	for _, c := range [][4]string{{"a", "upf", "b", "gw"}, {"c", "upf", "c", "upf"}, {"c", "smf", "c", "cp"}} {
		cluster, pkg := renames.Successor(c[0], c[1])
		assert.Equal(t, cluster+"/"+pkg, c[2]+"/"+c[3])
	}
}

func TestARenameNeedsTwoDifferentNames(t *testing.T) {
	for _, text := range []string{"a", "a:", ":b", "a:a", "a:b:c", "a:b/c", "a/b/c:d"} {
		assert.ErrorContains(t, new(ledger.Renames).UnmarshalText([]byte(text)), "write <old>:<new>", text)
	}
}
