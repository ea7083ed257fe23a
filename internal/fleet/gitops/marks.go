package gitops

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/hooks"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

const (
	fluxPruneKey   = "kustomize.toolkit.fluxcd.io/prune"
	syncOptionsKey = "argocd.argoproj.io/sync-options"
	compareKey     = "argocd.argoproj.io/compare-options"
	waveKey        = "argocd.argoproj.io/sync-wave"
	// stageKey tells the site's kustomization which wave an object belongs in.
	stageKey = "specialize.krm/stage"
)

type annotation struct{ key, value string }

// keepMarks has what makes each tool leave an object in the cluster when it leaves git. Without IgnoreExtraneous, Argo CD
// would call the site out of sync from then on.
var keepMarks = map[Tool][]annotation{
	Flux:       {{fluxPruneKey, "disabled"}},
	Argo:       {{syncOptionsKey, "Prune=false"}, {syncOptionsKey, "Delete=false"}, {compareKey, "IgnoreExtraneous"}},
	ConfigSync: {{"client.lifecycle.config.k8s.io/deletion", "detach"}},
}

// isKept reports whether Helm would never delete an object.
func isKept(o *krm.Object) bool {
	return o.Is(layout.CRDType()) || strings.EqualFold(strings.TrimSpace(o.Annotation("helm.sh/resource-policy")), "keep")
}

// additions returns the annotations that give an object the marks. What the object says by itself stays.
func additions(o *krm.Object, marks []annotation) []annotation {
	var added []annotation
	for _, mark := range marks {
		i := slices.IndexFunc(added, func(a annotation) bool { return a.key == mark.key })
		if i < 0 {
			i, added = len(added), append(added, annotation{mark.key, o.Annotation(mark.key)})
		}
		option, _, _ := strings.Cut(mark.value, "=")
		isList := mark.key == syncOptionsKey || mark.key == compareKey
		switch have := added[i].value; {
		case have == "":
			added[i].value = mark.value
		case isList && !strings.Contains(","+strings.ReplaceAll(have, " ", ""), ","+option):
			added[i].value += "," + mark.value
		}
	}
	return slices.DeleteFunc(added, func(a annotation) bool { return a.value == o.Annotation(a.key) })
}

func setMarks(o *krm.Object, marks []annotation) {
	for _, a := range additions(o, marks) {
		o.SetAnnotation(a.key, a.value)
	}
}

// annotating returns a kustomize patch that sets an annotation. commonAnnotations would reach the pod templates too, and
// so restart pods, and a merge patch can lose list items that share a key.
func annotating(target krm.Value, a annotation) krm.Value {
	value, _ := json.Marshal(a.value) // a string always can be
	operation := `[{"op": "add", "path": "/metadata/annotations/` + strings.ReplaceAll(a.key, "/", "~1") + `", "value": ` + string(value) + "}]"
	return krm.Map().With("target", target.Flow()).With("patch", krm.Str(operation))
}

func having(selector string) krm.Value {
	return krm.Map().With("annotationSelector", krm.Str(selector))
}

// only returns the target of one object. kustomize reads its fields as regular expressions.
func only(o *krm.Object) krm.Value {
	return krm.Map().With("kind", krm.Str(o.Type().Kind)).With("name", krm.Str(regexp.QuoteMeta(o.Name()))).With("namespace", krm.OptStr(o.Namespace()))
}

// keepAll returns the patch that stops Flux from pruning any object.
func keepAll() krm.Value {
	return annotating(krm.Map().With("name", krm.Str(".*")), keepMarks[Flux][0])
}

// shortened returns a name that fits in a label's value.
func shortened(name string) string {
	if len(name) <= hooks.LongestName {
		return name
	}
	return hooks.WithDigest(name, []byte(name))
}
