// Package genconfigmap writes a ConfigMap from literals and templates.
package genconfigmap

import (
	"cmp"
	_ "embed"
	"errors"
	"path"
	"strings"
	"text/template"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns gen-configmap.
func Function() function.Function {
	info := function.Info{
		Name: "gen-configmap", Summary: "Write a ConfigMap from literals and templates", Doc: doc,
		ReadsConfig: true, Stateless: true, Replaces: "gen-configmap-fn",
		Example: "specialize gen-configmap shop --fn-config database.yaml",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		if err := edit.CheckConfig(c.Config, info, "GenConfigMap"); err != nil {
			return err
		}
		given := edit.Settings(c.Config)
		metadata := given.Get("configMapMetadata")
		name := cmp.Or(metadata.Get("name").Text(), c.Config.Name())
		want := krm.New(krm.ConfigMap(), name)
		want.Get("metadata").Merge(metadata.Copy())
		want.Get("metadata", "name").Set(krm.Str(name))
		if flaw := krm.Flaw(want); flaw != "" {
			return metadata.Errorf("cannot be used, because the ConfigMap's %s; correct it", flaw)
		}
		want.Get("data").Set(krm.StrMap(generate(c.Context, given)).OrAbsent())
		want.Path = "_gen_configmap_" + krm.FileName(name) + ".yaml"
		put(c.List, want)
		return nil
	})
}

// put adds the ConfigMap, or replaces an earlier one. That one is known by its file too, since a later step may have
// moved it to another namespace.
func put(list *krm.List, want *krm.Object) {
	for _, o := range list.Of(krm.ConfigMap()) {
		if o.ID() == want.ID() || o.Path == path.Join(list.Dir, want.Path) {
			o.Root().Set(want.Root().Copy())
			return
		}
	}
	list.Packages()[0].Add(want)
}

func generate(c *function.Context, given krm.Field) map[string]string {
	params, data := given.Get("params").StringMap(), map[string]string{}
	for _, entry := range given.Get("data").Items() {
		entry.Only("type", "key", "value")
		key, value := entry.Get("key").Text(), entry.Get("value").Text()
		if key == "" {
			entry.Get("key").Failf("is missing; name the entry")
		}
		switch kind := entry.Get("type"); kind.Text() {
		case "gotmpl":
			filled, err := fill(key, value, params)
			if err != nil {
				entry.Get("value").Failf("cannot be filled in: %v; correct it", err)
			}
			value = filled
		case "literal", "":
		default:
			if strings.Contains(value, "{{") { // any other text is the same under both
				c.Fail(kind.Errorf("is %q, so the template would not be filled in; use gotmpl, or literal", kind.Text()))
			}
		}
		data[key] = value
	}
	return data
}

func fill(name, text string, params map[string]string) (string, error) {
	parsed, err := template.New(name).Parse(text)
	if err != nil {
		return "", err
	}
	var out limitedText
	if err := parsed.Execute(&out, params); err != nil {
		return "", err
	}
	// A template may test for a param that is absent, but must not print it.
	if strings.Count(out.text.String(), "<no value>") > strings.Count(text, "<no value>") {
		err = parsed.Option("missingkey=error").Execute(&limitedText{}, params)
	}
	return out.text.String(), err
}

// limitedText takes as much text as a ConfigMap can hold.
type limitedText struct{ text strings.Builder }

func (t *limitedText) Write(data []byte) (int, error) {
	if t.text.Len()+len(data) > 1<<20 {
		return 0, errors.New("the text is longer than the 1 MiB that a ConfigMap holds")
	}
	return t.text.Write(data)
}
