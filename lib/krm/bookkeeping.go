package krm

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The annotations by which kpt and kustomize keep track of items.
const (
	internalPrefix  = "internal.config.kubernetes.io/"
	pathMark        = internalPrefix + "path"
	indexMark       = internalPrefix + "index"
	packagePathMark = internalPrefix + "package-path"
	legacyPathMark  = "config.kubernetes.io/path"
	legacyIndexMark = "config.kubernetes.io/index"
)

func isMark(key string) bool {
	switch key {
	case legacyPathMark, legacyIndexMark, "config.k8s.io/id", "kustomize.config.k8s.io/id":
		return true
	}
	return strings.HasPrefix(key, internalPrefix)
}

// bookkeeping is the host's annotations, taken off an object.
type bookkeeping struct {
	marks []mark
	path  string // the Path that the marks stand for
}

type mark struct {
	key, value string
	style      yaml.Style
	place      int // among the annotations
}

func (b *bookkeeping) get(keys ...string) string {
	for _, key := range keys {
		if b == nil {
			break
		}
		if i := slices.IndexFunc(b.marks, func(m mark) bool { return m.key == key }); i >= 0 {
			return b.marks[i].value
		}
	}
	return ""
}

func (b *bookkeeping) set(key, value string) {
	const last = 1 << 30
	b.marks = slices.DeleteFunc(b.marks, func(m mark) bool { return m.key == key })
	if value != "" {
		b.marks = append(b.marks, mark{key: key, value: value, style: yaml.SingleQuotedStyle, place: last})
	}
}

// takeMarks removes the bookkeeping from a tree. It returns nil if there was none.
func takeMarks(tree *yaml.Node) *bookkeeping {
	metadata := child(tree, "metadata")
	annotations := child(metadata, "annotations")
	if annotations == nil || annotations.Kind != yaml.MappingNode {
		return nil
	}
	var marks []mark
	kept := annotations.Content[:0]
	for i := 0; i < len(annotations.Content); i += 2 {
		key, value := annotations.Content[i], annotations.Content[i+1]
		if isMark(key.Value) {
			marks = append(marks, mark{key: key.Value, value: text(value), style: value.Style, place: i / 2})
		} else {
			kept = append(kept, key, value)
		}
	}
	if marks == nil {
		return nil
	}
	clear(annotations.Content[len(kept):])
	annotations.Content = kept
	if len(kept) == 0 {
		deleteKey(metadata, "annotations")
	}
	return &bookkeeping{marks: marks}
}

// withMarks returns the tree with the bookkeeping in it. The tree itself stays as it is.
func withMarks(tree *yaml.Node, b *bookkeeping) *yaml.Node {
	if b == nil || len(b.marks) == 0 {
		return tree
	}
	top := *tree
	top.Content = slices.Clone(tree.Content)
	annotations := shallowChild(shallowChild(&top, "metadata"), "annotations")
	for _, m := range b.marks {
		value := Str(m.value).node
		if m.style != 0 {
			value.Style = m.style
		}
		annotations.Content = slices.Insert(annotations.Content, min(2*m.place, len(annotations.Content)), Str(m.key).node, value)
	}
	return &top
}

// shallowChild replaces a map below m by a copy that can be added to, and returns the copy.
func shallowChild(m *yaml.Node, key string) *yaml.Node {
	fresh := Map().node
	i := keyIndex(m, key)
	if i < 0 {
		m.Content = append(m.Content, Str(key).node, fresh)
		return fresh
	}
	if old := m.Content[i+1]; old.Kind == yaml.MappingNode && len(old.Content) > 0 {
		*fresh = *old
		fresh.Content = slices.Clone(old.Content)
	}
	m.Content[i+1] = fresh
	return fresh
}
