// Package applysetters sets the fields that are marked with a kpt-set comment.
package applysetters

import (
	_ "embed"
	"maps"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/functions/internal/readable"
	"github.com/specialize/specialize/functions/internal/steps/internal/config"
	"github.com/specialize/specialize/functions/internal/steps/internal/scalar"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const (
	marker = "# kpt-set: "
	// overrideKeys is the key of the package context that lists which of its keys come from Overrides.
	overrideKeys = "override-keys"
)

// Function returns apply-setters.
func Function() function.Function {
	info := function.Info{
		Name: "apply-setters", Summary: "Set the fields that are marked with a kpt-set comment", Doc: doc,
		ReadsConfig: true, AnyKey: true, Stateless: true, Replaces: "apply-setters",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		given := map[string]string{}
		if c.Config != nil {
			if err := config.Check(c.Config, info, "ConfigMap"); err != nil {
				return err
			}
			maps.Copy(given, c.Config.Get("data").StringMap())
		}
		for _, pkg := range c.List.Packages() {
			values := maps.Clone(given)
			addOverrides(values, pkg)
			for _, o := range pkg.Items() {
				c.Fail(readable.Edit(o, func() { apply(o, values) }))
			}
		}
		return nil
	})
}

// addOverrides adds the values that Overrides gave to a package, or to one above it.
func addOverrides(values map[string]string, pkg *krm.Package) {
	if pkg.Parent != nil {
		addOverrides(values, pkg.Parent)
	}
	context := pkg.Context()
	if context == nil {
		return
	}
	for key := range strings.SplitSeq(context.Get("data", overrideKeys).Text(), ",") {
		if value := context.Get("data", key); value.Exists() {
			values[key] = value.Text()
		}
	}
}

func apply(o *krm.Object, values map[string]string) {
	scalar.Walk(o, func(p *scalar.Place) {
		comment := p.Node.LineComment
		if comment == "" && p.IsList() && p.Key != nil {
			comment = p.Key.LineComment
		}
		text, marked := strings.CutPrefix(comment, marker)
		if !marked || p.IsMap() {
			return
		}
		pattern := parsePattern(strings.TrimSpace(text))
		switch {
		case !pattern.usesAny(values):
		case p.IsList():
			setList(p, pattern, values, comment)
		default:
			filled, missing := pattern.fill(values, p.Node.Value)
			if missing != "" {
				p.Failf("needs the setter %s too, which cannot be told from its value %q; give it a value", missing, p.Node.Value)
				return
			}
			p.Put(filled)
		}
	})
}

func setList(p *scalar.Place, pattern pattern, values map[string]string, comment string) {
	if len(pattern.names) != 1 || strings.Join(pattern.between, "") != "" {
		p.Failf("is a list, so its comment must name one setter and nothing else; write it as %s${name}", marker)
		return
	}
	name := pattern.names[0]
	parsed, err := krm.ParseData([]byte(values[name]))
	if err != nil || parsed.Root().Exists() && !parsed.Root().IsList() {
		p.Failf("is a list, and the setter %s is %q; give it a list, such as [a, b]", name, values[name])
		return
	}
	list := krm.SeqOf(parsed.Root().Items(), krm.Field.Copy)
	if p.Equal(list) {
		return
	}
	// The comment stands behind an empty list, and otherwise behind the key, where the next run finds it.
	p.Node.Content, p.Node.LineComment = nil, ""
	p.Set(list)
	if p.Key != nil {
		p.Key.LineComment = ""
	}
	if p.Len() == 0 || p.Key == nil {
		p.Node.Style = yaml.FlowStyle
	}
	p.SetComment(comment)
}
