package krm

import (
	"cmp"
	"slices"
)

// Line returns the line of a field's key in the file that the list read it from, or 0 if it was not read from a file.
// It searches the list, so keep it for messages.
func (l *List) Line(f Field) int {
	for _, file := range l.files {
		for _, s := range file.segments {
			if file.Path == f.object.Path && slices.Contains(s.objects, f.object) {
				return s.line + cmp.Or(keyOf(f.root, f.node), f.node).Line
			}
		}
	}
	return 0
}
