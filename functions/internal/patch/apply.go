package patch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/lib/krm"
)

// application holds the patches of one stage on their way into a package.
type application struct {
	// objects holds the objects that can still be patched.
	objects []*krm.Object
	// originals has a copy of each patched object, as it was before its first patch.
	originals map[*krm.Object]*krm.Object
	deleted   []*krm.Object
	matched   []string
}

func newApplication(list *krm.List) *application {
	return &application{objects: slices.DeleteFunc(slices.Clone(list.Items()), isMachinery), originals: map[*krm.Object]*krm.Object{}}
}

// isMachinery reports whether an object steers the render, and so must not change under it.
func isMachinery(o *krm.Object) bool {
	return o.Is(krm.Kptfile()) || o.Is(siteplan.Type()) || o.Is(listType()) || o.Is(recordType()) || o.Is(krm.ConfigMap()) && o.Name() == krm.ContextName
}

func (a *application) apply(p Patch) error {
	documents, err := p.Documents()
	if err != nil {
		return fmt.Errorf("%s.patch %w", p.Name, err)
	}
	matched := false
	for _, document := range documents {
		target := p.Target
		if target == nil {
			target = targetOf(document)
		}
		matches, err := target.matcher()
		if err != nil {
			return fmt.Errorf("%s.%w", p.Name, err)
		}
		for _, o := range slices.Clone(a.objects) {
			if !matches(o) {
				continue
			}
			matched = true
			if err := a.applyTo(o, document); err != nil {
				return o.Errorf("cannot take the patch of %s: %v; correct the patch or its target", p.Name, err)
			}
		}
	}
	if matched {
		a.matched = append(a.matched, p.Name)
	} else if !p.Optional {
		return fmt.Errorf("%s matches no object; %s", p.Name, p.Advice())
	}
	return nil
}

// Advice is the way out for a patch that matches nothing.
func (p Patch) Advice() string {
	if p.Stage == Before {
		return "correct its target, give it stage: after if the pipeline makes or renames the object, or give it optional: true"
	}
	return "correct its target, or give it optional: true"
}

func (a *application) applyTo(o *krm.Object, document krm.Field) error {
	if a.originals[o] == nil {
		a.originals[o] = o.Clone()
	}
	if document.IsList() {
		return applyOperations(o, document)
	}
	kept, err := merge(o, document)
	if err == nil && !kept {
		o.Remove()
		a.objects = slices.DeleteFunc(a.objects, func(other *krm.Object) bool { return other == o })
		a.deleted = append(a.deleted, a.originals[o])
	}
	return err
}

func applyOperations(o *krm.Object, document krm.Field) error {
	operations, err := jsonpatch.DecodePatch(document.JSON())
	if err != nil {
		return err
	}
	patched, err := operations.Apply(o.Root().JSON())
	if err != nil {
		return err
	}
	value, err := krm.ValueOf(json.RawMessage(patched))
	if err != nil {
		return err
	}
	named := o.Name() != ""
	o.Root().Set(value) // which keeps the comments and the order of what stays
	if t := o.Type(); t.APIVersion == "" || t.Kind == "" || named && o.Name() == "" {
		return errors.New("it would be left without an apiVersion, a kind or a name")
	}
	return nil
}

// merge applies a strategic merge patch, and reports whether the object is still there. As in kustomize, the patch's own
// type and name do not change the object's.
func merge(o *krm.Object, document krm.Field) (kept bool, err error) {
	if document.Get("$patch").Text() == "delete" {
		return false, nil
	}
	id, patch := o.ID(), krm.NewFrom(document.Copy())
	patch.Get("apiVersion").Set(krm.Str(id.APIVersion))
	patch.Get("kind").Set(krm.Str(id.Kind))
	patch.Get("metadata", "name").Set(krm.OptStr(id.Name))
	patch.SetNamespace(id.Namespace)
	if problem, ok := errors.AsType[*krm.Problem](patch.Err()); ok {
		return false, fmt.Errorf("its %s %s", problem.Field, problem.Detail)
	}
	tidyStyle(patch.RNode().YNode())
	quoted := map[string]bool{}
	eachScalar(patch.RNode().YNode(), func(n *yaml.Node) { quoted[n.Value] = quoted[n.Value] || n.Style&quotes != 0 })

	result := o.Clone()
	merged, err := merge2.Merge(patch.RNode(), result.RNode(), yaml.MergeOptions{ListIncreaseDirection: yaml.MergeOptionsListPrepend})
	if err != nil || merged.IsNil() {
		return false, err
	}
	result.RNode().SetYNode(merged.YNode())
	// The merge gives a new value the quotes of the old one, which must not decide its type.
	eachScalar(result.RNode().YNode(), func(n *yaml.Node) {
		switch isString := n.ShortTag() == yaml.NodeTagString; {
		case !isString:
			n.Style &^= quotes
		case n.Style == 0 && quoted[n.Value] && yaml.IsValueNonString(n.Value):
			n.Style = yaml.DoubleQuotedStyle
		}
	})
	o.Root().Set(result.Root().Copy()) // which keeps the comments, such as those for setters
	return true, nil
}

var quotes = yaml.DoubleQuotedStyle | yaml.SingleQuotedStyle

func eachScalar(n *yaml.Node, visit func(*yaml.Node)) {
	if n.Kind == yaml.ScalarNode {
		visit(n)
	}
	for _, child := range n.Content {
		eachScalar(child, visit)
	}
}
