package krm

import (
	"bytes"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// splice writes an edited tree into the text that it was read from. Entries and items that did not change keep their
// lines, blank ones and anchors included, which no encoder would. The outcome is parsed again and compared with the
// tree; if it differs, as when an anchored value was edited, splice returns nil and the tree must be encoded whole.
func splice(src source, edited *yaml.Node) []byte {
	original := src.parsed
	if original == nil {
		var err error
		original, err = src.parse(nil)
		if err != nil || original == nil {
			return nil
		}
	}
	s := splicer{lines: slices.Collect(bytes.Lines(src.text)), wide: src.wide, comments: src.commented}
	if last := len(s.lines) - 1; !bytes.HasSuffix(s.lines[last], []byte("\n")) {
		s.lines[last] = append(slices.Clone(s.lines[last]), '\n')
	}
	out, ok := s.block(original, edited, 0, len(s.lines))
	if !ok {
		return nil
	}
	result := source{text: bytes.Join(out, nil)}
	if check, err := result.parse(nil); err != nil || check == nil || !equal(check, edited) {
		return nil
	}
	return result.text
}

type splicer struct {
	lines    [][]byte
	wide     bool
	comments bool // line comments count as content
}

// part holds the lines of one map entry or list item: comments from head, the thing itself from first, and whatever
// blank lines and comments follow it from tail to end.
type part struct {
	nodes                  []*yaml.Node // the key and the value, or the item
	head, first, tail, end int
}

// block rewrites the lines from..to, which hold the block map or list old, so that they hold edited.
func (s *splicer) block(old, edited *yaml.Node, from, to int) ([][]byte, bool) {
	if old.Kind != edited.Kind || old.Style&yaml.FlowStyle != 0 || len(old.Content) == 0 || len(edited.Content) == 0 {
		return nil, false
	}
	parts, column := s.parts(old, from, to)
	if parts == nil {
		return nil, false
	}
	// The first entry of a map in a list shares its line with the dash, which must stay in front.
	opening := s.lines[parts[0].first]
	dash := slices.Clone(opening[:column])
	s.lines[parts[0].first] = append(bytes.Repeat([]byte(" "), column), opening[column:]...)
	defer func() { s.lines[parts[0].first] = opening }()

	out := slices.Clone(s.lines[from:parts[0].head])
	// The comment above a nested map's first key goes where that key goes, as those of the other keys do.
	if key := parts[0].nodes[0]; from > 0 && old.Kind == yaml.MappingNode && key.HeadComment != "" && (keyIndex(edited, key.Value) < 0 || isRenamed(key, edited)) {
		for len(bytes.TrimSpace(dash)) == 0 && len(out) > 0 && bytes.Contains([]byte(key.HeadComment), bytes.TrimSpace(out[len(out)-1])) {
			out = out[:len(out)-1]
		}
	}
	start, match := len(out), matcher(old, parts)
	last := parts[len(parts)-1]
	for nodes := range slices.Chunk(edited.Content, len(parts[0].nodes)) {
		p := match(nodes[0])
		if p != nil && len(nodes) == 2 && nodes[0].Line != p.nodes[0].Line && isRenamed(p.nodes[0], edited) {
			p = nil // a new key that took over the name
		}
		if p == nil && len(nodes) == 2 && nodes[0].Line == last.nodes[0].Line && nodes[0].FootComment != "" {
			renamed := *nodes[0] // the comment below the last key stays as lines
			renamed.FootComment = ""
			nodes = []*yaml.Node{&renamed, nodes[1]}
		}
		lines, ok := s.part(p, nodes, column)
		if !ok {
			return nil, false
		}
		out = append(out, lines...)
		if p != nil && p.end != last.end {
			out = append(out, s.lines[p.tail:p.end]...)
		}
	}
	if len(bytes.TrimSpace(dash)) > 0 {
		i := start + slices.IndexFunc(out[start:], func(line []byte) bool { return !isBlank(line) })
		out[i] = append(dash, out[i][column:]...)
	}
	return append(out, s.lines[last.tail:to]...), true
}

// isRenamed reports whether a key with a comment stands in the edited map under another name.
func isRenamed(key, edited *yaml.Node) bool {
	return key.HeadComment != "" && slices.ContainsFunc(edited.Content, func(n *yaml.Node) bool {
		return n.Line == key.Line && n.HeadComment == key.HeadComment && n.Value != key.Value
	})
}

// parts finds the lines of each entry or item. It returns nil if they do not stand one below the other.
func (s *splicer) parts(n *yaml.Node, from, to int) (parts []part, column int) {
	width := 1
	if n.Kind == yaml.MappingNode {
		width = 2
	}
	floor := from
	for nodes := range slices.Chunk(n.Content, width) {
		first, at := nodes[0].Line-1, nodes[0].Column-1
		if first < floor || first >= to {
			return nil, 0
		}
		if n.Kind == yaml.SequenceNode {
			for first > floor && !isMarker(s.lines[first][indentOf(s.lines[first]):], "-") {
				first--
			}
			at = indentOf(s.lines[first])
		}
		if parts != nil && at != column || at >= len(s.lines[first]) {
			return nil, 0
		}
		head := first
		for parts != nil && head > floor && indentOf(s.lines[head-1]) <= at && bytes.HasPrefix(bytes.TrimSpace(s.lines[head-1]), []byte("#")) {
			head--
		}
		parts, column, floor = append(parts, part{nodes: nodes, head: head, first: first}), at, first+1
	}
	for i := range parts {
		p := &parts[i]
		p.end = to
		if i+1 < len(parts) {
			p.end = parts[i+1].head
		}
		for p.tail = p.end; p.tail > p.first+1 && isBlank(s.lines[p.tail-1]); {
			if line := s.lines[p.tail-1]; indentOf(line) > column && len(bytes.TrimSpace(line)) > 0 {
				break // it may be the end of a block scalar
			}
			p.tail--
		}
	}
	return parts, column
}

// matcher finds the part that an edited key or item was read from, if any.
func matcher(old *yaml.Node, parts []part) func(*yaml.Node) *part {
	if old.Kind == yaml.MappingNode {
		find := keyFinder(old)
		return func(key *yaml.Node) *part {
			if i := find(key.Value); i >= 0 {
				return &parts[i/2]
			}
			return nil
		}
	}
	return func(item *yaml.Node) *part {
		i, found := slices.BinarySearchFunc(parts, item.Line, func(p part, line int) int { return p.nodes[0].Line - line })
		if !found || parts[i].nodes[0].Column != item.Column {
			return nil
		}
		return &parts[i]
	}
}

// part returns the lines of an edited entry or item, from its comments to its last line.
func (s *splicer) part(p *part, nodes []*yaml.Node, column int) ([][]byte, bool) {
	if p == nil {
		return s.encode(nodes, column)
	}
	old, edited := p.nodes[len(nodes)-1], nodes[len(nodes)-1]
	if equal(old, edited) && (!s.comments || slices.EqualFunc(p.nodes, nodes, sameLineComments)) {
		return s.lines[p.head:p.tail:p.tail], true
	}
	if !s.comments || p.nodes[0].LineComment == nodes[0].LineComment {
		if lines, ok := s.block(old, edited, p.head, p.tail); ok {
			return lines, true
		}
	}
	// The comments around it stay as lines, so the encoder must not write them again.
	bare := make([]*yaml.Node, len(nodes))
	for i, n := range nodes {
		clone := *n
		clone.FootComment = ""
		if i == 0 {
			clone.HeadComment = ""
		}
		bare[i] = &clone
	}
	lines, ok := s.encode(bare, column)
	return slices.Concat(s.lines[p.head:p.first], lines), ok
}

func (s *splicer) encode(nodes []*yaml.Node, column int) ([][]byte, bool) {
	parent := &yaml.Node{Kind: yaml.SequenceNode, Content: nodes}
	if len(nodes) == 2 {
		parent.Kind = yaml.MappingNode
	}
	encoded, err := encode(parent, s.wide)
	var lines [][]byte
	for line := range bytes.Lines(encoded) {
		if len(line) > 1 {
			line = append(bytes.Repeat([]byte(" "), column), line...)
		}
		lines = append(lines, line)
	}
	return lines, err == nil
}
