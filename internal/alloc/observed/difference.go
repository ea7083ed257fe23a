package observed

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// difference says where an object in a cluster first differs from its package's, or returns "".
func difference(want, have *object, autoscaled bool) string {
	wanted, found, t := want.content(), have.content(), want.id().Type
	if want.isNF() {
		return comparison{exact: true}.differ("spec", wanted["spec"], found["spec"])
	}
	if spec, isMap := wanted["spec"].(map[string]any); isMap && autoscaled {
		delete(spec, "replicas")
	}
	c := comparison{
		exact:     t.Is(nephio.Config.Type()) || t.Is(nephio.NAD.Type()) || t.Is(krm.ConfigMap()),
		listsGrow: t.Group() == "" && (t.Kind == "Pod" || t.Kind == "ServiceAccount"),
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		// A package may hold an empty ConfigMap for a controller to fill.
		if slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key) || isEmpty(wanted[key]) && t.Is(krm.ConfigMap()) {
			continue
		}
		if d := c.differ(key, wanted[key], found[key]); d != "" {
			return d
		}
	}
	for _, key := range []string{"labels", "annotations"} {
		entries, _ := at(wanted, "metadata", key).(map[string]any)
		maps.DeleteFunc(entries, func(key string, _ any) bool { return isBookkeeping(key) })
		if d := (comparison{}).differ("metadata."+key, entries, at(found, "metadata", key)); d != "" {
			return d
		}
	}
	return droppedField(wanted, found)
}

// isBookkeeping reports whether a label or an annotation is one that tools add, change or take off on the way to a cluster.
func isBookkeeping(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.ContainsFunc([]string{
		"config.kubernetes.io", "config.k8s.io", "kpt.dev", "kubectl.kubernetes.io", "deployment.kubernetes.io", "specializer.nephio.org",
	}, func(tool string) bool { return domain == tool || strings.HasSuffix(domain, "."+tool) }) ||
		key == "argocd.argoproj.io/sync-wave" || // the site's kustomization numbers these anew
		key == "app.kubernetes.io/managed-by" || key == "app.kubernetes.io/instance" // Config Sync and Argo CD overwrite these
}

// droppedField names a field that the package no longer has. Only the record that kubectl and Argo CD leave of what they
// applied tells such a field from a default.
func droppedField(wanted, found map[string]any) string {
	record, _ := at(found, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration").(string)
	var applied map[string]any
	if json.Unmarshal([]byte(record), &applied) != nil {
		return ""
	}
	delete(applied, "metadata")
	delete(applied, "status")
	return dropped("", wanted, applied, found)
}

func dropped(path string, want, applied, have any) string {
	if isEmpty(applied) || isEmpty(have) || strings.HasSuffix(path, ".metadata") {
		return ""
	}
	if want == nil {
		return describe(path[1:], want, have)
	}
	switch applied := applied.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(applied)) {
			if d := dropped(path+"."+key, at(want, key), applied[key], at(have, key)); d != "" {
				return d
			}
		}
	case []any:
		wanted, _ := want.([]any)
		found, _ := have.([]any)
		for i := range min(len(applied), len(wanted), len(found)) {
			if d := dropped(fmt.Sprintf("%s[%d]", path, i), wanted[i], applied[i], found[i]); d != "" {
				return d
			}
		}
	}
	return ""
}

// at returns the JSON value below some keys, or nil.
func at(value any, keys ...string) any {
	for _, key := range keys {
		entries, _ := value.(map[string]any)
		value = entries[key]
	}
	return value
}

// comparison compares JSON values. An API server, or an operator that writes an object back, may drop or add empty
// fields, and respell quantities and durations.
type comparison struct {
	// exact is for a kind that gets no defaults, so that a field which only the cluster has is a difference too.
	exact bool
	// listsGrow is for a kind whose lists the cluster adds to.
	listsGrow bool
}

func (c comparison) differ(path string, want, have any) string {
	leftOpen := !c.exact && isUnset(want)
	if leftOpen || isEmpty(want) && isEmpty(have) || strings.HasSuffix(path, ".caBundle") { // a controller fills a CA in
		return ""
	}
	switch want := want.(type) {
	case map[string]any:
		if have, isMap := have.(map[string]any); isMap || isUnset(have) {
			return c.differInMap(path, want, have)
		}
	case []any:
		if have, isList := have.([]any); isList {
			return c.differInList(path, want, have)
		}
	default:
		return c.differInText(path, want, have)
	}
	return describe(path, want, have)
}

func (c comparison) differInMap(path string, want, have map[string]any) string {
	keys := slices.Collect(maps.Keys(want))
	if c.exact {
		keys = slices.AppendSeq(keys, maps.Keys(have))
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if d := c.differ(path+"."+key, want[key], have[key]); d != "" {
			return d
		}
	}
	return ""
}

func (c comparison) differInList(path string, want, have []any) string {
	if len(have) < len(want) || len(have) > len(want) && !c.listsGrow {
		return fmt.Sprintf("%s has %d entries in the cluster, and %d in the package", path, len(have), len(want))
	}
	for i := range want {
		item := fmt.Sprintf("%s[%d]", path, i)
		if c.listsGrow && slices.ContainsFunc(have, func(other any) bool { return c.differ(item, want[i], other) == "" }) {
			continue
		}
		if d := c.differ(item, want[i], have[i]); d != "" {
			return d
		}
	}
	return ""
}

func (c comparison) differInText(path string, want, have any) string {
	wanted, found := text(want), text(have)
	if wanted == found || sameQuantity(path, wanted, found) || !c.exact && sameDuration(wanted, found) {
		return ""
	}
	// A NAD's config is JSON in a string, where the field says more than the whole.
	var wantedJSON, foundJSON map[string]any
	if json.Unmarshal([]byte(wanted), &wantedJSON) == nil && json.Unmarshal([]byte(found), &foundJSON) == nil {
		return comparison{exact: true}.differ(path, wantedJSON, foundJSON)
	}
	return describe(path, want, have)
}

// describe quotes neither a long text nor one of several lines, such as a whole file.
func describe(path string, want, have any) string {
	const longest = 200
	wanted, found := text(want), text(have)
	if len(wanted)+len(found) > longest || strings.Contains(wanted+found, "\n") {
		return path + " is not the same in the cluster as in the package"
	}
	return fmt.Sprintf("%s is %s in the cluster, and %s in the package", path, found, wanted)
}

// isUnset reports whether a value leaves its field to the cluster's default.
func isUnset(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, entry := range value {
			if !isEmpty(entry) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return isUnset(value) || value == "0" || value == int64(0) || value == 0.0 || value == false
}

func text(value any) string {
	if value == nil || value == "" {
		return "absent"
	}
	switch value := value.(type) {
	case string:
		return value
	case map[string]any, []any:
		return "set"
	}
	encoded, _ := json.Marshal(value) // a number or a boolean, which came from JSON
	return string(encoded)
}

// quantityPath matches the fields that hold a quantity. Elsewhere 1.10 and 1.1 are different texts.
var quantityPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.(capacity|limits|requests|hard|max|min|default|defaultRequest|podFixed|maxAllowed|minAllowed)\.|` +
		`\.(sizeLimit|divisor|averageValue|target\.value|nominalQuota)$`)
})

func sameQuantity(path, a, b string) bool {
	if !quantityPath().MatchString(path) {
		return false
	}
	x, errX := resource.ParseQuantity(a)
	y, errY := resource.ParseQuantity(b)
	return errX == nil && errY == nil && x.String() == y.String()
}

// sameDuration reports whether the cluster has a duration as Go writes it, such as 1h0m0s for 1h.
func sameDuration(want, have string) bool {
	duration, err := time.ParseDuration(want)
	return err == nil && duration.String() == have
}
