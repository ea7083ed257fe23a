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
		holder = keyOf(f.root, f.node)
	}
	if holder != nil && holder.LineComment != comment {
		f.edit()
		holder.LineComment = comment
		f.object.source.commented = true
	}
}

func isLineBreak(r rune) bool {
	return r < ' ' && r != '\t' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// keyOf returns the key under which a value stands in a tree, or nil if it is not the value of a map's entry.
func keyOf(tree, value *yaml.Node) *yaml.Node {
	for i, c := range tree.Content {
		if c == value && tree.Kind == yaml.MappingNode && i%2 == 1 {
			return tree.Content[i-1]
		}
		if key := keyOf(c, value); key != nil {
			return key
		}
	}
	return nil
}

func sameLineComments(a, b *yaml.Node) bool {
	return a.LineComment == b.LineComment && slices.EqualFunc(a.Content, b.Content, sameLineComments)
}
