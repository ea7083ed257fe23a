package layout

import (
	"net/netip"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// The annotations on the Kptfile of a site package that fleet has generated.
const (
	ProvidesKey = "specialize.krm/provides"
	// PeersKey lists, with commas, the <cluster>/<package> of each peer that an App has read.
	PeersKey = "specialize.krm/peers"
	// AttachmentsKey holds, as JSON, what an App's interfaces need on the nodes. A chart's NADs do not show all of that.
	AttachmentsKey = "specialize.krm/attachments"
	// UnplannedKey lists, with commas, the prefixes in which an App may have addresses of its own choice.
	UnplannedKey = "specialize.krm/unplanned"
	// GrantedKey holds the package's slice as JSON, if it has values that no NFDeployment shows.
	GrantedKey = "specialize.krm/granted"
)

// IsGenerated reports whether fleet wrote the package. It is finished, and has no requirements left to work from.
func IsGenerated(pkg *krm.Package) bool {
	return pkg.Kptfile != nil && pkg.Kptfile.Annotation(GeneratedKey) == "true"
}

// NamespaceType returns the type of the objects that fleet gathers for a whole cluster.
func NamespaceType() krm.Type { return krm.Type{APIVersion: "v1", Kind: "Namespace"} }

// KustomizationType returns the type of the lists by which a cluster's folder says what is deployed.
func KustomizationType() krm.Type {
	return krm.Type{APIVersion: "kustomize.config.k8s.io/v1beta1", Kind: "Kustomization"}
}

// CRDType returns the type of the objects whose removal deletes all objects of another kind.
func CRDType() krm.Type {
	return krm.Type{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}
}

// InventedNamespace returns a Namespace that a cluster's objects are in, and that none of its blueprints declares.
// No GitOps tool prunes it, since that would delete all that anybody has put into it.
func InventedNamespace(name string) *krm.Object {
	return krm.New(NamespaceType(), name).
		SetAnnotation("argocd.argoproj.io/sync-options", "Prune=false,Delete=false").
		SetAnnotation("client.lifecycle.config.k8s.io/deletion", "detach").
		SetAnnotation("kustomize.toolkit.fluxcd.io/prune", "disabled")
}

// SetUnplanned records some prefixes in a Kptfile, under UnplannedKey.
func SetUnplanned(kptfile *krm.Object, prefixes []netip.Prefix) {
	texts := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		texts[i] = prefix.String()
	}
	kptfile.SetAnnotation(UnplannedKey, strings.Join(texts, ","))
}
