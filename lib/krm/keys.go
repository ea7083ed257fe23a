package krm

import (
	"hash/fnv"
	"sync/atomic"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Half of the nodes that functions make are keys, and nearly all of those are the same few words. So [Value.With] takes
// them from a table, and many trees hold the same node. Such a node must never be edited: code in this package edits a
// key only through ownKey, and a tree that other code can reach through [Object.RNode] has no shared key.
var sharedKeys [2048]atomic.Pointer[yaml.Node]

func sharedKey(key string) *yaml.Node {
	hash := fnv.New32a()
	hash.Write([]byte(key))
	slot := &sharedKeys[hash.Sum32()%uint32(len(sharedKeys))]
	n := slot.Load()
	if n == nil || n.Value != key {
		n = Str(key).node
		slot.Store(n)
	}
	return n
}

// ownKey returns the key at a place in a map's content, ready to be edited.
func ownKey(m *yaml.Node, i int) *yaml.Node {
	if m.Content[i].Line == 0 { // one that was parsed is never shared
		own := *m.Content[i]
		m.Content[i] = &own
	}
	return m.Content[i]
}

// ownKeys makes every key of a tree ready to be edited.
func ownKeys(n *yaml.Node) {
	for i, c := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			ownKey(n, i)
		} else {
			ownKeys(c)
		}
	}
}

// admit returns the node of a value that is about to go into the object.
func (o *Object) admit(v Value) *yaml.Node {
	if o.exposed {
		ownKeys(v.node)
	}
	return v.node
}
