package output

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/lib/krm"
)

// context returns a generated variant's package context: the keys that it sets, and those that it removes.
func (e *Entry) context() (data map[string]string, remove []string) {
	data = blueprintContext(e.Placement)
	maps.Copy(data, e.Context)
	for key, value := range map[string]string{porch.DigestKey: e.draft.digest, porch.NamespacesKey: strings.Join(e.draft.makes, ",")} {
		if value != "" {
			data[key] = value
		}
	}
	// Porch keeps a key that a variant has stopped setting. Nothing here tells when Porch has removed it, so it stays listed.
	remove = slices.Clone(e.RemoveKeys)
	old := e.draft.oldContext()
	for _, key := range slices.AppendSeq(old.Get("removeKeys").Strings(), maps.Keys(old.Get("data").StringMap())) {
		if _, isSet := data[key]; !isSet && !slices.Contains(porch.ContextKeys(), key) {
			remove = append(remove, key)
		}
	}
	slices.Sort(remove)
	return data, slices.Compact(remove)
}

// oldContext returns the package context of the variant that an earlier run wrote, which need not exist.
func (d *draft) oldContext() krm.Field {
	if d.before.Variant == nil {
		return krm.Field{}
	}
	return d.before.Variant.Get("spec", "packageContext")
}

// blueprintContext returns the keys of the blueprint's own that the package should have. Porch drops them when it clones.
func blueprintContext(p *place.Placement) map[string]string {
	data := map[string]string{}
	if context := p.Blueprint.Context(); context != nil {
		maps.Copy(data, context.Clone().Get("data").StringMap())
	}
	for _, key := range slices.Concat(porch.ContextKeys(), p.RemoveKeys) {
		delete(data, key)
	}
	return data
}

// shareNamespaces has one package of each cluster make each Namespace that no blueprint there declares. Only one may, since
// Config Sync refuses an object that is in a repository twice.
func (out Variants) shareNamespaces(entries []*Entry) {
	unmade := map[string][]string{}
	for _, cluster := range byCluster(entries) {
		namespaces := namespacesOf(cluster)
		for _, name := range slices.Sorted(maps.Keys(namespaces)) {
			if namespaces[name] != nil {
				continue
			}
			if maker := makerOf(cluster, name); maker != nil {
				maker.makes = append(maker.makes, name)
			} else {
				unmade[name] = append(unmade[name], cluster[0].Cluster)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unmade)) {
		out.results.Warnf("under Porch nothing makes the Namespace %s on %s; run `specialize adopt` on a blueprint that uses it, and give a hand-written variant "+
			"%s: %[1]s in its package context", name, diag.Some(unmade[name], ", "), porch.NamespacesKey)
	}
}

// makerOf returns the package that has made a Namespace so far, or else the first that uses it and can make it, or nil.
func makerOf(cluster []*Entry, namespace string) *draft {
	var first *draft
	for _, e := range cluster {
		uses := slices.ContainsFunc(e.draft.deploys.objects, func(o state.Object) bool { return o.Namespace() == namespace })
		if !uses || !e.IsGenerated() || !e.draft.receives {
			continue
		}
		if slices.Contains(porch.Namespaces(e.draft.oldContext().Get("data", porch.NamespacesKey).Text()), namespace) {
			return e.draft
		}
		if first == nil {
			first = e.draft
		}
	}
	return first
}
