package krm

import (
	"bytes"
)

// piece is a part of a file that holds at most one document.
type piece struct {
	lead []byte // the marker line before it, if any
	text []byte
	line int // the number of lines before text
}

// splitDocuments cuts YAML at its document markers, which no scalar may hold at the start of a line. Directives and
// end markers become leads, so that the parser never sees them.
func splitDocuments(data []byte) []piece {
	var pieces []piece
	current, start, at, number, content := piece{}, 0, 0, 0, false
	for line := range bytes.Lines(data) {
		marker := isMarker(line, "---") || isMarker(line, "...") || line[0] == '%' && !content
		if marker {
			current.text = data[start:at]
			if len(current.lead)+len(current.text) > 0 {
				pieces = append(pieces, current)
			}
			current, start, content = piece{lead: line, line: number + 1}, at+len(line), false
			if line[0] == '-' && !isBlank(line[3:]) { // the document starts on the marker's line
				current, start = piece{line: number}, at
			}
		} else if !content {
			content = !isBlank(line)
		}
		at += len(line)
		number++
	}
	current.text = data[start:]
	return append(pieces, current)
}

func isMarker(line []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(marker))
	return ok && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n')
}

// isBlank reports whether a line holds nothing but space and a comment.
func isBlank(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	return len(line) == 0 || line[0] == '\n' || line[0] == '#'
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

// splitItems cuts a document's top-level `items` block into one text per item, and returns the document without them.
// The items can then be parsed side by side, freed one by one, and copied through. It goes by the look of the lines, so
// a part that does not parse means that the document must be parsed whole.
func splitItems(data []byte) (rest []byte, items [][]byte) {
	key := 0
	if !bytes.HasPrefix(data, []byte("items:")) {
		key = bytes.Index(data, []byte("\nitems:")) + 1
		if key == 0 {
			return nil, nil
		}
	}
	keyLine, _, _ := bytes.Cut(data[key:], []byte("\n"))
	if !isBlank(keyLine[len("items:"):]) {
		return nil, nil
	}
	start := min(key+len(keyLine)+1, len(data))
	at, end, dash := start, start, -1 // end is behind the last line that surely belongs to the current item
	for line := range bytes.Lines(data[start:]) {
		indent := indentOf(line)
		if !isBlank(line) && (dash < 0 || indent <= dash) {
			if !isMarker(line[indent:], "-") || dash >= 0 && indent != dash {
				break
			}
			if dash >= 0 {
				items, start = append(items, data[start:end]), end
			}
			dash = indent
		}
		at += len(line)
		if !isBlank(line) || indent > dash || len(line) == indent+1 && end == at-len(line) {
			end = at
		}
	}
	if dash < 0 {
		return nil, nil
	}
	return bytes.Join([][]byte{data[:key], data[end:]}, []byte("items: []\n")), append(items, data[start:end])
}

// outdentItem turns an item of a list, laid out as kubectl prints it, into a document. It returns nil for any other layout.
func outdentItem(item []byte) []byte {
	if len(item) < 3 || item[2] < 'a' || item[2] > 'z' || item[len(item)-1] != '\n' {
		return nil
	}
	text, lead := make([]byte, 0, len(item)), []byte("- ")
	for line := range bytes.Lines(item) {
		rest, indented := bytes.CutPrefix(line, lead)
		if !indented && line[0] != '\n' || bytes.IndexByte([]byte("%\t"), rest[0]) >= 0 || isMarker(rest, "---") || isMarker(rest, "...") {
			return nil
		}
		text, lead = append(text, rest...), []byte("  ")
	}
	return text
}
