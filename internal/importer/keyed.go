package importer

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/lib/krm"
)

// keyedHeading matches label.<key> and value.<key>, also as "Label region" or "value: tac".
var keyedHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\s*(label|value)[.:_ ]\s*(\S+)\s*$`) })

func isKeyed(heading string) bool { return keyedHeading().MatchString(heading) }

// keyedColumn is a column that holds one label or one value.
type keyedColumn struct {
	index int
	key   string
}

func (s *sites) keyedColumns(t *table) (labels, values []keyedColumn) {
	seen := map[string]bool{}
	for i, heading := range t.Header.Cells() {
		match := keyedHeading().FindStringSubmatch(heading.Text())
		if match == nil {
			continue
		}
		kind, key := strings.ToLower(match[1]), match[2]
		// Keys tell upper from lower case. But where the whole heading is capitalised, the key's case says nothing.
		if kind != match[1] && unicode.IsUpper(rune(key[0])) {
			key = s.spelling(key)
		}
		switch {
		case seen[kind+"."+key]:
			heading.Failf("is there twice; keep one")
		case kind == "label" && len(content.IsLabelKey(key)) > 0:
			heading.Failf("%q cannot be a label's key; write one such as region or example.com/rack", key)
		case kind == "label":
			labels = append(labels, keyedColumn{i, key})
		case override.KeyFault(key) != "":
			heading.Failf("%s %s", key, override.KeyFault(key))
		default:
			values = append(values, keyedColumn{i, key})
		}
		seen[kind+"."+key] = true
	}
	return labels, values
}

// spelling returns a key as the fleet's labels, Overrides or package contexts spell it, and otherwise in lower case.
func (s *sites) spelling(key string) string {
	for _, pkg := range s.packages {
		for _, o := range pkg.Items() {
			keys := o.Get("metadata", "labels")
			if o.Is(override.Type()) {
				keys = o.Get("spec", "values")
			} else if o.Name() == krm.ContextName {
				keys = o.Get("data")
			}
			for spelled := range keys.Entries() {
				if sheet.Key(spelled) == sheet.Key(key) {
					return spelled
				}
			}
		}
	}
	return strings.ToLower(key)
}
