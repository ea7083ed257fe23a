package krm

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The limits on input. Each is far above what real packages and cluster dumps need.
const (
	// MaxInput is the most bytes that one run reads.
	MaxInput = 512 << 20
	// maxParsed is the most bytes that are parsed as one piece: an object, or a list that cannot be split into items.
	maxParsed = 24 << 20
	// maxValues is the most lines and commas in such a piece. They bound its values, which take 160 bytes each.
	maxValues = 700_000
	// maxEdited is the most keys and values in an object that is written anew, which takes some three times their memory.
	maxEdited = 500_000
	// maxDepth is the deepest nesting. The largest CRDs need about 60.
	maxDepth = 200
	// aliasAllowance is how many nodes aliases may add to one input, beyond one for every four of its bytes.
	aliasAllowance = 500_000
)

// budget is what is left of an input's allowance for aliases.
type budget struct{ nodes atomic.Int64 }

func newBudget(inputSize int) *budget {
	b := &budget{}
	b.nodes.Store(int64(aliasAllowance + inputSize/4))
	return b
}

// tidier turns a parsed tree into one that is safe to work on: no aliases, merge keys or repeated keys.
type tidier struct {
	budget *budget
	open   []*yaml.Node // the anchored nodes that are being tidied
}

func (t *tidier) tidy(n *yaml.Node, depth int) error {
	if depth > maxDepth {
		return errTooDeep(n.Line)
	}
	if n.Kind == yaml.AliasNode {
		return t.expand(n, depth)
	}
	if n.Anchor != "" {
		n.Anchor = ""
		t.open = append(t.open, n)
		defer func() { t.open = t.open[:len(t.open)-1] }()
	}
	if n.Style == yaml.FoldedStyle && (strings.Contains("\n"+n.Value, "\n ") || strings.Contains("\n"+n.Value, "\n\t")) {
		n.Style = yaml.LiteralStyle // the encoder would change such a folded value
	}
	for _, c := range n.Content {
		if err := t.tidy(c, depth+1); err != nil {
			return err
		}
	}
	if n.Kind == yaml.MappingNode {
		return tidyKeys(n)
	}
	return nil
}

// parserDepthMessage is how the YAML and JSON parsers refuse nesting past their own, far higher, limit.
const parserDepthMessage = "exceeded max depth"

func errTooDeep(line int) error {
	return &syntaxError{line, fmt.Sprintf("the nesting is deeper than the limit of %d levels; flatten it", maxDepth)}
}

// expand replaces an alias by a copy of its anchor's value, which comes earlier and so is tidy already.
func (t *tidier) expand(n *yaml.Node, depth int) error {
	if slices.Contains(t.open, n.Alias) {
		return &syntaxError{n.Line, fmt.Sprintf("the alias *%s is inside its own anchor; write the value out", n.Value)}
	}
	cost, height := measure(n.Alias)
	if t.budget != nil && t.budget.nodes.Add(-int64(cost)) < 0 {
		return &syntaxError{n.Line, fmt.Sprintf("the alias *%s takes the input past the limit of %d values added by aliases; "+
			"use fewer nested aliases", n.Value, aliasAllowance)}
	}
	if depth+height > maxDepth {
		return errTooDeep(n.Line)
	}
	expanded := copyNode(n.Alias)
	expanded.HeadComment, expanded.LineComment, expanded.FootComment = n.HeadComment, n.LineComment, n.FootComment
	if len(expanded.Content) > 0 && expanded.Style != yaml.FlowStyle {
		moveLineComment(expanded)
	}
	*n = *expanded
	return nil
}

func measure(n *yaml.Node) (cost, height int) {
	const bytesPerNode = 128
	cost = 1 + len(n.Value)/bytesPerNode
	for _, c := range n.Content {
		subCost, subHeight := measure(c)
		cost, height = cost+subCost, max(height, subHeight+1)
	}
	return cost, height
}

// tidyKeys drops keys that repeat with the same value, refuses those with another, and resolves merge keys.
func tidyKeys(m *yaml.Node) error {
	find, plain := keyFinder(m), true
	for i := 0; i < len(m.Content); i += 2 {
		key := m.Content[i]
		if key.Kind != yaml.ScalarNode {
			return &syntaxError{key.Line, "a key is a map or a list, as an unfilled {{ template }} is; fill it in or quote it"}
		}
		first := find(key.Value)
		if first != i && key.Tag != yaml.MergeTag && !equivalent(m.Content[first+1], m.Content[i+1]) {
			return &syntaxError{key.Line, fmt.Sprintf("the key %q is there twice, as %s and as %s; keep one",
				clip(key.Value), brief(m.Content[first+1]), brief(m.Content[i+1]))}
		}
		plain = plain && first == i && key.Tag != yaml.MergeTag
	}
	if plain {
		return nil
	}
	var entries []*yaml.Node
	seen := map[string]bool{}
	for entry := range slices.Chunk(m.Content, 2) {
		merge, from := entry[0].Tag == yaml.MergeTag, entry
		if merge {
			var err error
			if from, err = merged(entry[1]); err != nil {
				return &syntaxError{entry[0].Line, err.Error()}
			}
		}
		for each := range slices.Chunk(from, 2) {
			if key := each[0].Value; !seen[key] && (!merge || find(key) < 0) {
				seen[key] = true
				entries = append(entries, each...)
			}
		}
	}
	m.Content = entries
	return nil
}

func brief(n *yaml.Node) string {
	return clip(string(appendJSON(nil, n)))
}

// merged returns the entries that the value of a merge key brings, those that win first.
func merged(value *yaml.Node) ([]*yaml.Node, error) {
	sources := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	var entries []*yaml.Node
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return nil, errors.New("<< merges something that is not a map; point it at a map")
		}
		entries = append(entries, source.Content...)
	}
	return entries, nil
}
