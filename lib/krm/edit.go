package krm

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Set gives the field exactly v's content, creating the maps above it. The comments, key order and style of whatever
// stays are kept. An absent v deletes the field's key.
func (f Field) Set(v Value) {
	if v.node == nil {
		f.remove()
	} else if n := f.create(); n != nil {
		assign(n, f.object.admit(v), true)
	}
}

// Merge is Set, except that maps keep the keys that v does not have, and an absent v changes nothing.
func (f Field) Merge(v Value) {
	if v.node == nil {
		return
	}
	if n := f.create(); n != nil {
		assign(n, f.object.admit(v), false)
	}
}

// SetAfter sets a map's key. A new key goes behind the key after, or last if the map has no such key.
func (f Field) SetAfter(after, key string, v Value) {
	m := f.expect(yaml.MappingNode)
	if i := keyIndex(m, after); i >= 0 && keyIndex(m, key) < 0 && v.node != nil {
		f.edit()
		m.Content = slices.Insert(m.Content, i+2, f.object.newKey(key), f.object.admit(v))
		return
	}
	f.Get(key).Set(v)
}

// Append adds an item to a list, creating the list if need be.
func (f Field) Append(v Value) {
	if n := f.create(); n != nil && v.node != nil && f.become(n, yaml.SequenceNode) {
		n.Content = append(n.Content, f.object.admit(v))
	}
}

// Delete removes a map's key, and reports whether it was there.
func (f Field) Delete(key string) bool {
	deleted := deleteKey(f.expect(yaml.MappingNode), key)
	if deleted {
		f.edit()
	}
	return deleted
}

// DeleteItems removes the items of a list for which drop is true.
func (f Field) DeleteItems(drop func(Field) bool) {
	n := f.expect(yaml.SequenceNode)
	if n == nil {
		return
	}
	before := len(n.Content)
	n.Content = slices.DeleteFunc(n.Content, func(item *yaml.Node) bool { return drop(f.at(item)) })
	if len(n.Content) < before {
		f.edit()
	}
}

// Rename changes a map's key and keeps its place and comments. An entry that has the new key already is dropped.
func (f Field) Rename(from, to string) {
	m := f.expect(yaml.MappingNode)
	if keyIndex(m, from) >= 0 && from != to {
		f.edit()
		deleteKey(m, to)
		assign(ownKey(m, keyIndex(m, from)), Str(to).node, true)
	}
}

// SortEntries puts a map's keys in the given order.
func (f Field) SortEntries(compare func(a, b string) int) {
	f.reorder(yaml.MappingNode, 2, text, compare)
}

// SortItems puts a list of maps in the order of the text that each has under key.
func (f Field) SortItems(key string, compare func(a, b string) int) {
	f.reorder(yaml.SequenceNode, 1, func(item *yaml.Node) string { return text(child(item, key)) }, compare)
}

func (f Field) reorder(kind yaml.Kind, width int, by func(*yaml.Node) string, compare func(a, b string) int) {
	if n := f.expect(kind); n != nil {
		f.edit()
		groups := slices.Collect(slices.Chunk(n.Content, width))
		slices.SortStableFunc(groups, func(a, b []*yaml.Node) int { return compare(by(a[0]), by(b[0])) })
		n.Content = slices.Concat(groups...)
	}
}

// create returns the field's node, which is null if it is new. It returns nil if something above it is not a map.
func (f Field) create() *yaml.Node {
	if !f.current() {
		return nil
	}
	f.edit()
	n := f.node
	for _, key := range f.rest.keys() {
		if !f.become(n, yaml.MappingNode) {
			return nil
		}
		next := child(n, key)
		if next == nil {
			next = &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull}
			n.Content = append(n.Content, f.object.newKey(key), next)
		}
		n = next
	}
	return n
}

// become readies n to take content of the given kind.
func (f Field) become(n *yaml.Node, kind yaml.Kind) bool {
	if isNull(n) {
		n.Kind, n.Tag, n.Value = kind, "", ""
	}
	if f.at(n).expect(kind) == nil {
		return false
	}
	if len(n.Content) == 0 {
		n.Style = 0 // {} and [] are no choice of style
		moveLineComment(n)
	}
	return true
}

// moveLineComment keeps the comment of a node that turns into a block, where the encoder has no place for it.
func moveLineComment(n *yaml.Node) {
	if n.LineComment != "" && n.HeadComment == "" {
		n.HeadComment, n.LineComment = n.LineComment, ""
	}
}

func (f Field) remove() {
	if !f.current() {
		return
	}
	f.edit()
	n, keys := f.node, f.rest.keys()
	for i, key := range keys { // the field may have been created since it was looked up
		if i == len(keys)-1 {
			deleteKey(n, key)
		}
		n = child(n, key)
	}
	if f.rest == nil {
		removeValue(f.root, n)
	}
}

func removeValue(from, value *yaml.Node) bool {
	if i := slices.Index(from.Content, value); i >= 0 {
		if from.Kind == yaml.MappingNode {
			from.Content = slices.Delete(from.Content, i-1, i+1)
		} else {
			from.Content = slices.Delete(from.Content, i, i+1)
		}
		return true
	}
	return slices.ContainsFunc(from.Content, func(c *yaml.Node) bool { return removeValue(c, value) })
}

// assign makes to hold from's content. With exact false, maps keep their other keys; list items are always exact.
func assign(to, from *yaml.Node, exact bool) {
	switch {
	case to.Kind == yaml.ScalarNode && equal(to, from):
	case to.Kind != from.Kind || len(to.Content) == 0:
		if to.Kind == yaml.ScalarNode && from.Kind == yaml.ScalarNode && from.Style == 0 &&
			from.Tag == yaml.NodeTagString && scalarTag(to) == yaml.NodeTagString && !forcesQuotes(to.Value) {
			from.Style = to.Style & (yaml.DoubleQuotedStyle | yaml.SingleQuotedStyle)
		}
		to.Kind, to.Tag, to.Value, to.Style, to.Content = from.Kind, from.Tag, from.Value, from.Style, from.Content
		if len(to.Content) > 0 && to.Style != yaml.FlowStyle {
			moveLineComment(to)
		}
	case to.Kind == yaml.SequenceNode:
		assignItems(to, from)
	default:
		assignEntries(to, from, exact)
	}
}

func assignEntries(to, from *yaml.Node, exact bool) {
	if exact {
		wanted, kept := keyFinder(from), to.Content[:0]
		for entry := range slices.Chunk(to.Content, 2) {
			if wanted(entry[0].Value) >= 0 {
				kept = append(kept, entry[0], entry[1])
			}
		}
		to.Content = kept
	}
	before := *to // The keys that are appended below need not be searched.
	find := keyFinder(&before)
	for entry := range slices.Chunk(from.Content, 2) {
		if i := find(entry[0].Value); i >= 0 {
			assign(to.Content[i+1], entry[1], exact)
		} else {
			to.Content = append(to.Content, entry...)
		}
	}
}
