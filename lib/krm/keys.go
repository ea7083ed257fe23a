package krm

import (
	"hash/fnv"
	"sync/atomic"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Half of a tree's nodes are keys, and nearly all of those are the same few words. So many trees may hold the same key
// node, and a copy of a tree does not copy it. Such a node must never be edited. Code in this package edits a key only
// through ownKey, and a tree that other code can reach through [Object.RNode] has no shared key.

// sharedMark is the Alias of a shared key. A scalar has no other use for that field.
var sharedMark yaml.Node

func isShared(n *yaml.Node) bool { return n.Alias == &sharedMark }

// sharedKeys holds keys that were made lately, by their hash.
var sharedKeys [2048]atomic.Pointer[yaml.Node]

func sharedKey(key string) *yaml.Node {
	hash := fnv.New32a()
	hash.Write([]byte(key))
	slot := &sharedKeys[hash.Sum32()%uint32(len(sharedKeys))]
	n := slot.Load()
	if n == nil || n.Value != key {
		n = Str(key).node
		n.Alias = &sharedMark
		slot.Store(n)
	}
	return n
}

// shareKeys lets the copies of a tree share its keys, except those with comments, which an edit may move.
func shareKeys(n *yaml.Node) {
	for i, c := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if isKey && !isShared(c) && c.Kind == yaml.ScalarNode && c.HeadComment+c.LineComment+c.FootComment == "" {
			c.Alias = &sharedMark
		}
		shareKeys(c)
	}
}

// ownKey returns the key at a place in a map's content, ready to be edited.
func ownKey(m *yaml.Node, i int) *yaml.Node {
	if isShared(m.Content[i]) {
		own := *m.Content[i]
		own.Alias = nil
		m.Content[i] = &own
	}
	return m.Content[i]
}

// ownKeys makes every key of a tree ready to be edited.
func ownKeys(n *yaml.Node) {
	for i, c := range n.Content {
		ownKeys(c)
		ownKey(n, i)
	}
}

// admit returns the node of a value that is about to go into the object.
func (o *Object) admit(v Value) *yaml.Node {
	if o.exposed {
		ownKeys(v.node)
	}
	return v.node
}

// newKey returns a key for one of the object's maps.
func (o *Object) newKey(key string) *yaml.Node {
	if o.exposed {
		return Str(key).node
	}
	return sharedKey(key)
}
