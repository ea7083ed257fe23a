// Package applysetters sets the fields that are marked with a kpt-set comment.
package applysetters

import (
	_ "embed"
	"maps"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const (
	// Name is the name of the function, and of the catalog's image.
	Name   = "apply-setters"
	marker = "# kpt-set: "
)

// Function returns apply-setters.
func Function() function.Function {
	info := function.Info{
		Name: Name, Summary: "Set the fields that are marked with a kpt-set comment", Doc: doc,
		ReadsConfig: true, AnyKey: true, Stateless: true, Replaces: Name, ValueKeys: setterNames,
		Example: "specialize apply-setters dns -- upstream=192.0.2.53",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		given := map[string]string{}
		if c.Config != nil {
			if err := edit.CheckConfig(c.Config, info, "ConfigMap"); err != nil {
				return err
			}
			maps.Copy(given, c.Config.Get("data").StringMap())
		}
		for _, pkg := range c.List.Packages() {
			values := maps.Clone(given)
			maps.Copy(values, function.OverriddenValues(pkg))
			for _, o := range pkg.Items() {
				c.Fail(krm.EditChecked(o, func() { apply(o, values) }))
			}
		}
		return nil
	})
}

// setterNames returns the names of the setters in a package's tree.
func setterNames(pkg *krm.Package) []string {
	var names []string
	for _, o := range pkg.Tree() {
		eachMarked(o, func(_ *edit.Scalar, pattern pattern, _ string) { names = append(names, pattern.names...) })
	}
	return names
}

// eachMarked calls visit for each single value and each list that has a kpt-set comment.
func eachMarked(o *krm.Object, visit func(p *edit.Scalar, pattern pattern, comment string)) {
	edit.WalkScalars(o, func(p *edit.Scalar) {
		comment := p.Node.LineComment
		if comment == "" && p.IsList() && p.Key != nil {
			comment = p.Key.LineComment
		}
		if text, marked := strings.CutPrefix(comment, marker); marked && !p.IsMap() {
			visit(p, parsePattern(strings.TrimSpace(text)), comment)
		}
	})
}

func apply(o *krm.Object, values map[string]string) {
	eachMarked(o, func(p *edit.Scalar, pattern pattern, comment string) {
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

func setList(p *edit.Scalar, pattern pattern, values map[string]string, comment string) {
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
