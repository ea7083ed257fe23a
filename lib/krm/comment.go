package krm

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// SetComment puts a comment at the end of the line on which the field starts. Unlike the comments that come with a
// [Value], it counts as a change. Line breaks in the text become spaces.
func (f Field) SetComment(text string) {
	if !f.Present() || !f.current() {
		return
	}
	comment := strings.Join(strings.FieldsFunc(text, isLineBreak), " ")
	if !strings.HasPrefix(comment, "#") {
		comment = "# " + comment
	}
	holder := f.node
	if len(holder.Content) > 0 && holder.Style != yaml.FlowStyle {
		m, i := keyOf(f.root, f.node)
		if m == nil {
			return
		}
		holder = ownKey(m, i)
	}
	if holder.LineComment != comment {
		f.edit()
		holder.LineComment = comment
		f.object.source.commented = true
	}
}

func isLineBreak(r rune) bool {
	return r < ' ' && r != '\t' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// keyOf returns the map that holds a value, and the place of its key there. The map is nil if the value is in none.
func keyOf(tree, value *yaml.Node) (m *yaml.Node, place int) {
	for i, c := range tree.Content {
		if c == value && tree.Kind == yaml.MappingNode && i%2 == 1 {
			return tree, i - 1
		}
		if m, place := keyOf(c, value); m != nil {
			return m, place
		}
	}
	return nil, 0
}

func sameLineComments(a, b *yaml.Node) bool {
	return a.LineComment == b.LineComment && slices.EqualFunc(a.Content, b.Content, sameLineComments)
}
