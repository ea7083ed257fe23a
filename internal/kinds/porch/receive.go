package porch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// NamespacesKey lists, with commas, the Namespaces that the package makes for its cluster, since no blueprint there has them.
const NamespacesKey = "make-namespaces"

// namespacesFile holds those Namespaces and nothing else.
const namespacesFile = "specialize-namespaces.yaml"

// ContextKeys returns the keys of a package context that Porch sets, and that no variant may.
func ContextKeys() []string { return []string{"name", "package-path"} }

func contextValue(pkg *krm.Package, key string) string {
	if context := pkg.Context(); context != nil {
		return context.Get("data", key).Text()
	}
	return ""
}

// Namespaces returns the names in a value of NamespacesKey.
func Namespaces(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
}

// Receive does what the package's context asks for. The last step of ours in a pipeline calls it.
func Receive(pkg *krm.Package) error {
	if pkg.Kptfile == nil {
		return nil
	}
	checkDigest(pkg)
	if slices.Contains(pkg.Gates(), gate) {
		// Porch sorts these. Were it to do so after a quick approval, it would make a new draft for that alone.
		pkg.Kptfile.Get("info", "readinessGates").SortItems("conditionType", strings.Compare)
		pkg.Kptfile.Get("status", "conditions").SortItems("type", strings.Compare)
	}
	made := krm.Generated{Owns: isMade}
	for _, name := range Namespaces(contextValue(pkg, NamespacesKey)) {
		// The package has it itself if a patch that deleted it has gone, and the slice has come before the variant.
		if slices.ContainsFunc(pkg.Of(layout.NamespaceType()), func(o *krm.Object) bool { return o.Name() == name && !isMade(o) }) {
			continue
		}
		o := layout.InventedNamespace(name)
		o.Path = namespacesFile
		made.Want = append(made.Want, o)
	}
	_, err := pkg.Sync(made)
	return err
}

// Withdraw removes what Receive has added, so that the blueprint's own steps never meet it.
func Withdraw(pkg *krm.Package) {
	for _, o := range pkg.Of(layout.NamespaceType()) {
		if isMade(o) {
			o.Remove()
		}
	}
}

func isMade(o *krm.Object) bool {
	return o.Is(layout.NamespaceType()) && path.Base(o.Path) == namespacesFile
}

// IsBareClone reports whether Porch has only just cloned the package. It renders it once then, with a context that has lost
// the blueprint's keys and does not have the variant's yet.
func IsBareClone(pkg *krm.Package) bool {
	context, place := pkg.Context(), siteplan.Place(pkg)
	if context == nil || place == nil || nephio.IsInjected(place) {
		return false
	}
	return slices.Equal(slices.Sorted(maps.Keys(context.Get("data").StringMap())), ContextKeys())
}
