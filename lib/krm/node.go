package krm

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// pair returns the key and the value of a map's entry. Like the other tree helpers, it accepts nil and any node kind.
func pair(m *yaml.Node, key string) (k, v *yaml.Node) {
	if i := keyIndex(m, key); i >= 0 {
		return m.Content[i], m.Content[i+1]
	}
	return nil, nil
}

func keyIndex(m *yaml.Node, key string) int {
	if m == nil || m.Kind != yaml.MappingNode {
		return -1
	}
	for i := 0; i+1 < len(m.Content); i += 2 {
		if m.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// keyFinder returns keyIndex for one map, backed by an index where the map is wide. It does not see later edits.
func keyFinder(m *yaml.Node) func(key string) int {
	const wide = 64
	if len(m.Content) < wide {
		return func(key string) int { return keyIndex(m, key) }
	}
	index := make(map[string]int, len(m.Content)/2)
	for i := len(m.Content) - 2; i >= 0; i -= 2 {
		index[m.Content[i].Value] = i + 1
	}
	return func(key string) int { return index[key] - 1 }
}

func child(m *yaml.Node, key string) *yaml.Node {
	_, v := pair(m, key)
	return v
}

func deleteKey(m *yaml.Node, key string) bool {
	i := keyIndex(m, key)
	if i >= 0 {
		m.Content = slices.Delete(m.Content, i, i+2)
	}
	return i >= 0
}

func isNull(n *yaml.Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.Tag == yaml.NodeTagNull
}

func text(n *yaml.Node) string {
	if isNull(n) || n.Kind != yaml.ScalarNode {
		return ""
	}
	return n.Value
}

func countNodes(n *yaml.Node) int {
	count := 1
	for _, c := range n.Content {
		count += countNodes(c)
	}
	return count
}

// copyNode copies a tree in two allocations, since a fleet run copies every blueprint for every site.
func copyNode(root *yaml.Node) *yaml.Node {
	a := newArena(sizeOfCopy(root))
	return a.copy(root)
}

// sizeOfCopy counts the nodes of a tree that are not shared, and the links to all of them.
func sizeOfCopy(n *yaml.Node) (nodes, links int) {
	nodes, links = 1, len(n.Content)
	for _, c := range n.Content {
		if !isShared(c) {
			nodesBelow, linksBelow := sizeOfCopy(c)
			nodes += nodesBelow
			links += linksBelow
		}
	}
	return nodes, links
}

// arena is the memory for one tree of a known size.
type arena struct {
	nodes []yaml.Node
	links []*yaml.Node
}

func newArena(nodes, links int) arena {
	return arena{nodes: make([]yaml.Node, nodes), links: make([]*yaml.Node, links)}
}

func (a *arena) newNode() *yaml.Node {
	n := &a.nodes[0]
	a.nodes = a.nodes[1:]
	return n
}

func (a *arena) newLinks(n int) (links []*yaml.Node) {
	links, a.links = a.links[:n:n], a.links[n:]
	return links
}

func (a *arena) copy(from *yaml.Node) *yaml.Node {
	to := a.newNode()
	*to = *from
	to.Content = a.newLinks(len(from.Content))
	for i, sub := range from.Content {
		if !isShared(sub) {
			sub = a.copy(sub)
		}
		to.Content[i] = sub
	}
	return to
}

// equal compares content and order, and ignores comments and style.
func equal(a, b *yaml.Node) bool {
	if a.Kind != b.Kind {
		return false
	}
	if a.Kind == yaml.ScalarNode {
		return scalarTag(a) == scalarTag(b) && text(a) == text(b)
	}
	return slices.EqualFunc(a.Content, b.Content, equal)
}

// fingerprint hashes what equal compares, with FNV-1a. It is never 0.
func fingerprint(n *yaml.Node) uint64 { return hashNode(14695981039346656037, n) | 1 }

func hashNode(h uint64, n *yaml.Node) uint64 {
	const prime = 1099511628211
	h = (h ^ uint64(n.Kind)<<40 ^ uint64(len(n.Content))) * prime
	if n.Kind == yaml.ScalarNode {
		for _, s := range [...]string{scalarTag(n), text(n)} {
			for i := range len(s) {
				h = (h ^ uint64(s[i])) * prime
			}
			h = (h ^ h>>32 ^ 0x100) * prime
		}
	}
	for _, c := range n.Content {
		h = hashNode(h, c)
	}
	return h
}
