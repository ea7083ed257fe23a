package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/specialize/specialize/lib/krm"
)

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
	result := o.Clone()
	if id.Kind == "RenderHelmChart" {
		if err := mergeReleases(result.Get("helmCharts"), patch); err != nil {
			return false, err
		}
	}
	schema := openapi.SchemaForResourceType(yaml.TypeMeta{APIVersion: id.APIVersion, Kind: id.Kind})
	if schema != nil {
		spellProtocolsBelow(result.Root(), schema, nil)
	}
	if err := fit(patch.Root(), result.Root(), schema); err != nil {
		return false, err
	}
	tidyStyle(patch.RNode().YNode())
	quoted := map[string]bool{}
	eachScalar(patch.RNode().YNode(), func(n *yaml.Node) { quoted[n.Value] = quoted[n.Value] || n.Style&quotes != 0 })

	changes := patch.Clone() // the merge takes its directives out of the patch
	merged, err := merge2.Merge(patch.RNode(), result.RNode(), yaml.MergeOptions{ListIncreaseDirection: yaml.MergeOptionsListPrepend})
	if err != nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return false, errors.New(firstLine)
	}
	if merged.IsNil() {
		return false, nil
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
	keepOrder(result.Root(), o.Root(), changes.Root(), schema)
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

// mergeReleases merges the items of a patch's helmCharts into the releases that they name, and takes them out of the
// patch. Otherwise the list would be replaced, and a release would lose its name and its other values.
func mergeReleases(releases krm.Field, patch *krm.Object) error {
	for _, item := range patch.Get("helmCharts").Items() {
		chart, name := item.Get("chartArgs", "name").Text(), item.Get("templateOptions", "releaseName").Text()
		named := slices.DeleteFunc(releases.Items(), func(release krm.Field) bool {
			return chart != "" && release.Get("chartArgs", "name").Text() != chart
		})
		if len(named) > 1 {
			named = slices.DeleteFunc(named, func(release krm.Field) bool { return release.Get("templateOptions", "releaseName").Text() != name })
		}
		if len(named) != 1 {
			return fmt.Errorf("its %s names %d of the releases in helmCharts, by chartArgs.name and releaseName, and it must name one", item.Path(), len(named))
		}
		named[0].Merge(item.Copy())
	}
	patch.Root().Delete("helmCharts")
	return nil
}
