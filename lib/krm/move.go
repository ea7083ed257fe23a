package krm

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Nest moves those of the given keys that a map has, with their comments, into a new map under the key into, which
// takes the place of the first of them. An entry that has that key already is dropped, unless it is among those moved.
func (f Field) Nest(into string, keys ...string) {
	m := f.expect(yaml.MappingNode)
	if !slices.ContainsFunc(keys, func(key string) bool { return keyIndex(m, key) >= 0 }) {
		return
	}
	f.edit()
	nested := Map().node
	var kept []*yaml.Node
	for entry := range slices.Chunk(m.Content, 2) {
		if slices.Contains(keys, entry[0].Value) {
			if len(nested.Content) == 0 {
				kept = append(kept, Str(into).node, nested)
			}
			nested.Content = append(nested.Content, entry...)
		} else if entry[0].Value != into {
			kept = append(kept, entry...)
		}
	}
	m.Content = kept
}

// Unnest is the reverse of Nest: the entries of the map under key take its place, and the first takes its comments.
// Other entries that have their keys already are dropped.
func (f Field) Unnest(key string) {
	m, nested := f.expect(yaml.MappingNode), f.Get(key).expect(yaml.MappingNode)
	if nested == nil || len(nested.Content) == 0 {
		f.Delete(key)
		return
	}
	f.edit()
	var kept []*yaml.Node
	find := keyFinder(nested)
	for entry := range slices.Chunk(m.Content, 2) {
		if entry[0].Value == key {
			first := ownKey(nested, 0)
			comments := []string{entry[0].HeadComment, entry[0].LineComment, nested.HeadComment, nested.LineComment, first.HeadComment}
			first.HeadComment = strings.Join(slices.DeleteFunc(comments, func(c string) bool { return c == "" }), "\n")
			kept = append(kept, nested.Content...)
		} else if find(entry[0].Value) < 0 {
			kept = append(kept, entry...)
		}
	}
	m.Content = kept
}

// CopyEntry copies a map's entry, with the comments of its key too, to the end of another map, under the key as.
func (f Field) CopyEntry(key string, to Field, as string) {
	k, v := pair(f.expect(yaml.MappingNode), key)
	if k == nil {
		return
	}
	if m := to.create(); m != nil && to.become(m, yaml.MappingNode) {
		copied := Value{copyNode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{k, v}})}
		assign(ownKey(copied.node, 0), Str(as).node, true)
		deleteKey(m, as)
		m.Content = append(m.Content, to.object.admit(copied).Content...)
	}
}
