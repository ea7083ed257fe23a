package krm

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestNodeNameLeavesAReleasedObjectUnparsed(t *testing.T) {
	objects, err := Parse("", []byte("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {nodeName: a}\n"))
	assert.NilError(t, err)
	pod := objects[0]
	assert.Equal(t, pod.NodeName(), "a")

	pod.Get("spec", "nodeName").Set(Str("b"))
	assert.NilError(t, Release(pod))
	assert.Equal(t, pod.NodeName(), "b")
	assert.Equal(t, pod.Clone().NodeName(), "b")
	assert.Assert(t, pod.tree == nil)
}
