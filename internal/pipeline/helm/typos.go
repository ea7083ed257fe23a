package helm

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/santhosh-tekuri/jsonschema/v6"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/driver"
)

// keyTree holds keys of values, each with the keys below it.
type keyTree map[string]keyTree

func (t keyTree) at(keys ...string) keyTree {
	for _, key := range keys {
		if t[key] == nil {
			t[key] = keyTree{}
		}
		t = t[key]
	}
	return t
}

// knownKeys holds the keys that a chart knows.
type knownKeys struct {
	// placed has those whose place is certain: from the defaults, the schemas, and .Values in the templates.
	placed keyTree
	// mentioned has those that may be known anywhere: a field that a template reads inside `with`, or one in a comment of values.yaml.
	mentioned map[string]bool
}

var (
	valuesPath   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.Values((?:\.\w+)+)`) })
	relativePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[\s(){]|\$\w+)((?:\.[a-z]\w*)+)`) })
	commentedKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*#[#\s-]*([\w.-]+):`) })
)

func keysOf(c *chart.Chart) *knownKeys {
	known := &knownKeys{placed: keyTree{}, mentioned: map[string]bool{}}
	known.add(c, known.placed)
	return known
}

func (k *knownKeys) add(c *chart.Chart, tree keyTree) {
	tree["global"] = k.placed.at("global")
	addValues(tree, c.Values)
	schema, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(c.Schema))) // a render reports a damaged one
	addProperties(tree, schema)
	for _, file := range c.Templates {
		for _, match := range valuesPath().FindAllSubmatch(file.Data, -1) {
			tree.at(strings.Split(string(match[1][1:]), ".")...)
		}
		for _, match := range relativePath().FindAllSubmatch(file.Data, -1) {
			for key := range strings.SplitSeq(string(match[1]), ".") {
				k.mentioned[key] = true
			}
		}
	}
	for _, match := range commentedKey().FindAllSubmatch(valuesFileOf(c), -1) {
		k.mentioned[string(match[1])] = true
	}
	for _, sub := range c.Dependencies() {
		k.addSubchart(c, sub, tree)
	}
}

func (k *knownKeys) addSubchart(parent, sub *chart.Chart, tree keyTree) {
	if sub.Metadata.Type == "library" { // whose templates read the values of the chart that calls them
		k.add(sub, tree)
	}
	k.add(sub, tree.at(sub.Name()))
	for _, wanted := range parent.Metadata.Dependencies {
		if wanted.Name != sub.Name() {
			continue
		}
		if wanted.Alias != "" {
			k.add(sub, tree.at(wanted.Alias))
		}
		for condition := range strings.SplitSeq(wanted.Condition, ",") {
			tree.at(strings.Split(strings.TrimSpace(condition), ".")...)
		}
		for _, tag := range wanted.Tags {
			k.placed.at("tags", tag)
		}
	}
}

func addValues(tree keyTree, values Values) {
	for key, value := range values {
		below, _ := value.(Values)
		addValues(tree.at(key), below)
	}
}

func addProperties(tree keyTree, schema any) {
	node, _ := schema.(map[string]any)
	properties, _ := node["properties"].(map[string]any)
	for key, below := range properties {
		addProperties(tree.at(key), below)
	}
}

// Knows reports whether the chart has a value at a path.
func (c *Chart) Knows(path []string) bool {
	tree := c.keys().placed
	for _, key := range path {
		tree = tree[key]
	}
	return tree != nil
}

// typo is a key that the chart does not know, and the one that was probably meant.
type typo struct {
	path  []string
	meant string
}

func (k *knownKeys) typos(tree keyTree, values Values, at []string) []typo {
	var found []typo
	for key, value := range values {
		below, _ := value.(Values)
		if tree[key] != nil {
			found = append(found, k.typos(tree[key], below, append(slices.Clip(at), key))...)
			continue
		}
		meant := ""
		for other := range tree {
			if !k.mentioned[key] && isClose(key, other) && (meant == "" || other < meant) {
				meant = other
			}
		}
		if _, isMap := value.(Values); meant == "" && !isMap && !k.mentioned[key] {
			meant = tree.oneLevelDown(key)
		}
		if meant != "" {
			found = append(found, typo{append(slices.Clip(at), key), meant})
		}
	}
	return found
}

// oneLevelDown returns the paths at which the tree has a key below one of its own, such as controller.replicaCount, or "".
func (t keyTree) oneLevelDown(key string) string {
	var paths []string
	for _, parent := range slices.Sorted(maps.Keys(t)) {
		if t[parent][key] != nil && parent != "global" {
			paths = append(paths, parent+"."+key)
		}
	}
	return diag.Some(paths, " or ")
}

// isClose leaves out keys that differ only in a number, such as n3network and n4network, since charts share such values.
func isClose(typed, meant string) bool {
	const short, long = 3, 9
	without := func(drop func(rune) bool, key string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(key, drop), ""))
	}
	isSeparator := func(r rune) bool { return r == '-' || r == '_' }
	switch {
	case without(isSeparator, typed) == without(isSeparator, meant):
		return true
	case without(unicode.IsDigit, typed) == without(unicode.IsDigit, meant), len(meant) < short:
		return false
	}
	return diag.IsLikelyTypo(typed, meant) || len(meant) >= long && len(typed) <= len(meant)+2 && levenshtein.ComputeDistance(typed, meant) <= 2
}

// checkKeys refuses each key that the chart does not know, that is close to one that it knows, and that changes nothing.
// manifest is nil if the render has failed, which a mistyped key may well have caused.
func (c *Chart) checkKeys(d driver.Driver, r Release, manifest *Manifest) error {
	if len(r.Values) == 0 {
		return nil
	}
	typos := c.keys().typos(c.keys().placed, r.Values, nil)
	slices.SortFunc(typos, func(a, b typo) int { return slices.Compare(a.path, b.path) })
	var errs []error
	for _, t := range typos {
		if manifest == nil || c.givesSame(d, r, withoutKey(r.Values, t.path), manifest) {
			errs = append(errs, &ValueError{t.path, fmt.Sprintf("is unknown to the chart %s, and changes nothing; write %s, or take it out", c.Path, t.meant)})
		}
	}
	return errors.Join(errs...)
}

func (c *Chart) givesSame(d driver.Driver, r Release, values Values, manifest *Manifest) bool {
	r.Values = values
	other, err := c.renderOnce(d, r, &chance{})
	return err == nil && slices.EqualFunc(manifest.documents, other.documents, func(a, b *document) bool { return a.text == b.text })
}

func withoutKey(values Values, path []string) Values {
	values = maps.Clone(values)
	if below, ok := values[path[0]].(Values); ok && len(path) > 1 {
		values[path[0]] = withoutKey(below, path[1:])
	} else {
		delete(values, path[0])
	}
	return values
}
