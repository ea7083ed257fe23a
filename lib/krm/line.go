package krm

import "slices"

// Line returns the line of a field's key in the file that the list read it from, or 0 if it was not read from a file.
// It searches the list, so keep it for messages.
func (l *List) Line(f Field) int {
	if l.whole != nil {
		return l.whole.Line(f)
	}
	for _, file := range l.files {
		for _, s := range file.segments {
			if file.Path == f.object.Path && slices.Contains(s.objects, f.object) {
				return s.line + f.lineInObject()
			}
		}
	}
	return 0
}

func (f Field) lineInObject() int {
	if m, i := keyOf(f.root, f.node); m != nil {
		return m.Content[i].Line
	}
	return f.node.Line
}
