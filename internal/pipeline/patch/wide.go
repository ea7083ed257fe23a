package patch

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/krm"
)

// The libraries that apply a patch copy the whole object, and search a map once for each of its keys. So the entries of
// a wide map that a patch does not name are set aside while it is applied.

// wide is the number of entries above which that is worth doing.
const wide = 32

// reach is the part of a map that a patch can read or change: the keys that it names, or all of it.
type reach struct {
	all  bool
	keys map[string]*reach
}

func (r *reach) below(key string) *reach {
	if r.keys == nil {
		r.keys = map[string]*reach{}
	}
	if r.keys[key] == nil {
		r.keys[key] = &reach{}
	}
	return r.keys[key]
}

// reachOf reads a strategic merge patch, or a list of operations.
func reachOf(document krm.Field) *reach {
	root := &reach{}
	for _, key := range []string{"apiVersion", "kind"} {
		root.below(key).all = true
	}
	for _, key := range []string{"name", "namespace"} {
		root.below("metadata").below(key).all = true
	}
	if !document.IsList() {
		root.addMerge(document)
		return root
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for _, operation := range document.Items() {
		for _, pointer := range []krm.Field{operation.Get("path"), operation.Get("from")} {
			at := root
			for _, key := range strings.Split(pointer.Text(), "/")[1:] {
				at = at.below(unescape.Replace(key))
			}
			at.all = at.all || pointer.Exists()
		}
	}
	return root
}

func (r *reach) addMerge(patch krm.Field) {
	if !patch.IsMap() {
		r.all = true
		return
	}
	for key, value := range patch.Entries() {
		r.all = r.all || strings.HasPrefix(key, "$") // a directive
		r.below(key).addMerge(value)
	}
}

// setAside takes the entries that a patch cannot reach out of an object's wide maps. It returns what puts them back.
func setAside(o *krm.Object, document krm.Field) (putBack func()) {
	type narrowed struct {
		path    []string
		entries []*yaml.Node
		reach   *reach
	}
	var maps []narrowed
	var visit func(n *yaml.Node, r *reach, path []string)
	visit = func(n *yaml.Node, r *reach, path []string) {
		if n.Kind != yaml.MappingNode || r.all {
			return
		}
		if len(n.Content) > 2*wide {
			r.addOneMore(n.Content)
			maps = append(maps, narrowed{slices.Clone(path), n.Content, r})
			n.Content = r.entriesIn(n.Content)
		}
		for entry := range slices.Chunk(n.Content, 2) {
			below := r.keys[entry[0].Value]
			if below == nil {
				below = &reach{}
			}
			visit(entry[1], below, append(path, entry[0].Value))
		}
	}
	visit(o.RNode().YNode(), reachOf(document), nil)
	return func() {
		for _, m := range maps {
			if n := nodeAt(o.RNode().YNode(), m.path); n != nil {
				n.Content = m.reach.rejoin(m.entries, n.Content)
			}
		}
	}
}

// addOneMore adds a key that the patch does not name, so that the map cannot seem empty.
func (r *reach) addOneMore(entries []*yaml.Node) {
	for entry := range slices.Chunk(entries, 2) {
		if r.keys[entry[0].Value] == nil && entry[1].ShortTag() != yaml.NodeTagNull {
			r.below(entry[0].Value)
			return
		}
	}
}

// entriesIn returns those of a map's keys and values that are within reach.
func (r *reach) entriesIn(entries []*yaml.Node) (within []*yaml.Node) {
	for entry := range slices.Chunk(entries, 2) {
		if r.keys[entry[0].Value] != nil {
			within = append(within, entry...)
		}
	}
	return within
}

// rejoin returns a map's entries in their old order, with the patched ones in their places, and then the new ones.
func (r *reach) rejoin(old, patched []*yaml.Node) []*yaml.Node {
	joined := make([]*yaml.Node, 0, len(old)+len(patched))
	for entry := range slices.Chunk(old, 2) {
		if r.keys[entry[0].Value] == nil {
			joined = append(joined, entry...)
		} else if i := indexOf(patched, entry[0].Value); i >= 0 {
			joined = append(joined, patched[i:i+2]...)
			patched = slices.Delete(patched, i, i+2)
		}
	}
	return append(joined, patched...)
}

func nodeAt(n *yaml.Node, path []string) *yaml.Node {
	for _, key := range path {
		i := indexOf(n.Content, key)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
	}
	return n
}

func indexOf(entries []*yaml.Node, key string) int {
	for i := 0; i < len(entries); i += 2 {
		if entries[i].Value == key {
			return i
		}
	}
	return -1
}
