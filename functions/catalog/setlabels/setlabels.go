// Package setlabels adds labels to objects, and keeps their selectors in step.
package setlabels

import (
	_ "embed"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns set-labels.
func Function() function.Function {
	info := function.Info{
		Name: "set-labels", Summary: "Add labels to objects, and keep their selectors in step", Doc: doc,
		ReadsConfig: true, AnyKey: true, Stateless: true, Replaces: "set-labels",
		Example: "specialize set-labels shop -- tier=edge",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		if err := edit.CheckConfig(c.Config, info, "ConfigMap", "SetLabels", "SetLabelConfig"); err != nil {
			return err
		}
		given := edit.Pairs(c.Config, "labels")
		for key, value := range given.Entries() {
			if faults := append(content.IsLabelKey(key), content.IsLabelValue(value.Text())...); len(faults) > 0 {
				return value.Errorf("cannot be a label: %s; correct it", faults[0])
			}
		}
		labels := given.StringMap()
		if len(labels) == 0 && c.Config.Is(krm.ConfigMap()) {
			return given.Errorf("is empty; list the labels to set")
		}
		if len(labels) == 0 {
			c.Warn(given.Errorf("is empty, so no label is set; list the labels"))
			return nil
		}
		additional := edit.ReadFieldSpecs(c.Config.Root(), "additionalLabelFields", "fieldSpecs")
		for _, o := range c.List.Items() {
			if !o.IsLocalConfig() && !o.Is(krm.Kptfile()) {
				c.Fail(krm.EditChecked(o, func() { apply(o, labels, additional) }))
			}
		}
		return nil
	})
}

func apply(o *krm.Object, labels map[string]string, additional []edit.FieldSpec) {
	for _, spec := range places() {
		for _, field := range spec.Find(o) {
			if spec.Create {
				edit.Put(field, labels)
			} else {
				update(field, labels)
			}
		}
	}
	for _, spec := range additional {
		for _, field := range spec.Find(o) {
			edit.Put(field, labels)
		}
	}
}

// update changes the labels that a selector has. It adds none, since the selector may be meant for other pods.
func update(selector krm.Field, labels map[string]string) {
	for key, field := range selector.Entries() {
		if value, given := labels[key]; given {
			field.Set(krm.Str(value))
		}
	}
}
