// Package generated recognises the site packages that fleet has generated.
package generated

import (
	"github.com/specialize/specialize/internal/folders"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations on the Kptfile of a site package that fleet has generated.
const (
	Key         = folders.GeneratedKey
	ProvidesKey = "specialize.krm/provides"
	// GrantedKey holds the package's slice as JSON, if it has values that no NFDeployment shows.
	GrantedKey = "specialize.krm/granted"
)

// Is reports whether fleet wrote the package. It is finished, and has no requirements left to work from.
func Is(pkg *krm.Package) bool {
	return pkg.Kptfile != nil && pkg.Kptfile.Annotation(Key) == "true"
}

// Namespace returns the type of the objects that fleet gathers for a whole cluster.
func Namespace() krm.Type { return krm.Type{APIVersion: "v1", Kind: "Namespace"} }

// Kustomization returns the type of the lists by which a cluster's folder says what is deployed.
func Kustomization() krm.Type {
	return krm.Type{APIVersion: "kustomize.config.k8s.io/v1beta1", Kind: "Kustomization"}
}

// Definition returns the type of the objects whose removal deletes all objects of another kind.
func Definition() krm.Type {
	return krm.Type{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}
}

// InventedNamespace returns a Namespace that a cluster's objects are in, and that none of its blueprints declares.
// No GitOps tool prunes it, since that would delete all that anybody has put into it.
func InventedNamespace(name string) *krm.Object {
	return krm.New(Namespace(), name).
		SetAnnotation("argocd.argoproj.io/sync-options", "Prune=false,Delete=false").
		SetAnnotation("client.lifecycle.config.k8s.io/deletion", "detach").
		SetAnnotation("kustomize.toolkit.fluxcd.io/prune", "disabled")
}
