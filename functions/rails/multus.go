package rails

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// networkList is Multus's annotation, which is either names with commas between them or a JSON list.
type networkList struct {
	isJSON  bool
	entries []networkEntry
}

type networkEntry struct {
	// name is NAMESPACE/NAME where the entry gives both, and text is the entry as it was written.
	name, text string
}

type selection struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

func readNetworks(p workload.Pod) *networkList {
	field := p.Annotation(networksKey)
	l := &networkList{isJSON: strings.ContainsAny(field.Text(), `[{"`)} // which is how Multus tells
	if !l.isJSON {
		for text := range strings.FieldsFuncSeq(field.Text(), func(r rune) bool { return r == ',' }) {
			name, _, _ := strings.Cut(strings.TrimSpace(text), "@")
			l.entries = append(l.entries, networkEntry{name, text})
		}
		return l
	}
	var texts []json.RawMessage
	var selections []selection
	for _, into := range []any{&texts, &selections} {
		if err := json.Unmarshal([]byte(field.Text()), into); err != nil {
			field.Failf("is not a JSON list of networks (%v); correct it", err)
			return l
		}
	}
	for i, s := range selections {
		l.entries = append(l.entries, networkEntry{s.Namespace + "/" + s.Name, string(texts[i])})
	}
	return l
}

func (l *networkList) has(name string) bool {
	return slices.ContainsFunc(l.entries, func(e networkEntry) bool { return e.name == name })
}

func (l *networkList) add(name string) {
	text := name
	if l.isJSON {
		namespace, network, _ := strings.Cut(name, "/")
		encoded, _ := json.Marshal(selection{Name: network, Namespace: namespace}) // two strings always encode
		text = string(encoded)
	}
	l.entries = append(l.entries, networkEntry{name, text})
}

func (l *networkList) remove(name string) {
	l.entries = slices.DeleteFunc(l.entries, func(e networkEntry) bool { return e.name == name })
}

// value is absent for an empty list.
func (l *networkList) value() krm.Value {
	var texts []string
	for _, e := range l.entries {
		texts = append(texts, e.text)
	}
	text := strings.Join(texts, ",")
	if l.isJSON && text != "" {
		text = "[" + text + "]"
	}
	return krm.OptStr(text)
}
