package krm

import (
	"encoding/binary"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// packed is a tree in a tenth of its memory. Unlike its YAML it holds every detail of the nodes, and unpacks about as
// fast as a tree is copied. It never leaves the process.
type packed struct {
	nodes int
	data  string
}

func pack(root *yaml.Node) packed {
	var scratch [4096]byte // on the stack, and enough for most objects
	return packed{countNodes(root), string(appendNode(scratch[:0], root))}
}

func textsOf(n *yaml.Node) [6]*string {
	return [...]*string{&n.Tag, &n.Value, &n.Anchor, &n.HeadComment, &n.LineComment, &n.FootComment}
}

func appendNode(out []byte, n *yaml.Node) []byte {
	for _, number := range [...]int{int(n.Kind), int(n.Style), n.Line, n.Column, len(n.Content)} {
		out = binary.AppendUvarint(out, uint64(number))
	}
	for _, s := range textsOf(n) {
		out = append(binary.AppendUvarint(out, uint64(len(*s))), *s...)
	}
	for _, c := range n.Content {
		out = appendNode(out, c)
	}
	return out
}

func (p packed) unpack() *yaml.Node {
	u := unpacker{arena: newArena(p.nodes, p.nodes-1), data: p.data}
	return u.node()
}

type unpacker struct {
	arena
	data string
}

func (u *unpacker) number() int {
	value, size := uint64(u.data[0]), 1
	if value >= 0x80 {
		value, size = binary.Uvarint([]byte(u.data[:min(len(u.data), binary.MaxVarintLen64)]))
	}
	u.data = u.data[size:]
	return int(value)
}

func (u *unpacker) node() *yaml.Node {
	n := u.newNode()
	n.Kind, n.Style, n.Line, n.Column = yaml.Kind(u.number()), yaml.Style(u.number()), u.number(), u.number()
	n.Content = u.newLinks(u.number())
	for _, s := range textsOf(n) {
		size := u.number()
		*s, u.data = u.data[:size], u.data[size:]
	}
	for i := range n.Content {
		n.Content[i] = u.node()
	}
	return n
}
