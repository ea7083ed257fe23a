package kubeversion

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// The fields of the built-in types are kept as text, since k8s.io/api's own types would add megabytes to the program.
var (
	//go:embed typetable.txt
	upstreamTypes string
	//go:embed typetable-extra.txt
	extraTypes string
)

// apiType is a built-in type. That of a whole object is named by its apiVersion, a dot and its kind.
type apiType struct {
	fields map[string]apiField
	// required is the dotted paths without which a server refuses the object.
	required []string
}

type apiField struct {
	// of is the name of the type of the field's parts, and is empty for a plain value.
	of            string
	isList, isMap bool
	// gone is the first release without the field.
	gone release
}

var apiTypes = sync.OnceValue(func() map[string]*apiType {
	types := map[string]*apiType{}
	for _, table := range []string{upstreamTypes, extraTypes} {
		for line := range strings.Lines(table) {
			words := strings.Fields(line)
			if len(words) == 0 || words[0] == "#" {
				continue
			}
			if types[words[0]] == nil {
				types[words[0]] = &apiType{fields: make(map[string]apiField, len(words))}
			}
			for _, word := range words[1:] {
				name, field := parseField(word)
				types[words[0]].fields[name] = field
			}
		}
	}
	for version, rows := range requiredFields() {
		for names, paths := range rows {
			for name := range strings.FieldsSeq(names) {
				t := types[version+"."+name]
				t.required = append(t.required, strings.Fields(paths)...)
			}
		}
	}
	return types
})

func parseField(word string) (string, apiField) {
	field := apiField{gone: never}
	word, gone, removed := strings.Cut(word, "<")
	if removed {
		minor, _ := strconv.Atoi(gone) // the tests read every row
		field.gone = release(minor)
	}
	name, of, _ := strings.Cut(word, ":")
	of, field.isList = strings.CutPrefix(of, eachItem)
	field.of, field.isMap = strings.CutPrefix(of, eachValue)
	return name, field
}
