// Package setannotations adds annotations to objects, and to the templates of their pods.
package setannotations

import (
	_ "embed"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const inTemplate = "spec/template/metadata/annotations"

var places = [...]edit.FieldSpec{
	{Path: "metadata/annotations", Create: true},
	{Version: "v1", Kind: "ReplicationController", Path: inTemplate, Create: true},
	{Kind: "Deployment", Path: inTemplate, Create: true},
	{Kind: "ReplicaSet", Path: inTemplate, Create: true},
	{Kind: "DaemonSet", Path: inTemplate, Create: true},
	{Kind: "StatefulSet", Path: inTemplate, Create: true},
	{Group: "batch", Kind: "Job", Path: inTemplate, Create: true},
	{Group: "batch", Kind: "CronJob", Path: "spec/jobTemplate/metadata/annotations", Create: true},
	{Group: "batch", Kind: "CronJob", Path: "spec/jobTemplate/" + inTemplate, Create: true},
}

// Function returns set-annotations.
func Function() function.Function {
	info := function.Info{
		Name: "set-annotations", Summary: "Add annotations to objects, and to the templates of their pods", Doc: doc,
		ReadsConfig: true, AnyKey: true, Stateless: true, Replaces: "set-annotations",
		Example: "specialize set-annotations shop -- owner=platform",
	}
	return function.New(info, func(c *function.Call[struct{}]) error {
		if err := edit.CheckConfig(c.Config, info, "ConfigMap", "SetAnnotations", "SetAnnotationConfig"); err != nil {
			return err
		}
		given := edit.Pairs(c.Config, "annotations")
		for key, value := range given.Entries() {
			if faults := content.IsLabelKey(strings.ToLower(key)); len(faults) > 0 {
				return value.Errorf("cannot be an annotation's key: %s; correct it", faults[0])
			}
		}
		annotations := given.StringMap()
		if len(annotations) == 0 {
			return given.Errorf("is empty; list the annotations to set")
		}
		specs := slices.Concat(places[:], edit.ReadFieldSpecs(c.Config.Root(), "additionalAnnotationFields", "fieldSpecs"))
		for _, o := range c.List.Items() {
			c.Fail(krm.EditChecked(o, func() {
				for _, spec := range specs {
					for _, field := range spec.Find(o) {
						edit.Put(field, annotations)
					}
				}
			}))
		}
		return nil
	})
}
