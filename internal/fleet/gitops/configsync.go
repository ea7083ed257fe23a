package gitops

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Config Sync refuses a whole commit for any of the faults in this file. They are read from its source, under pkg/validate.

// ConfigSyncNamespace holds Config Sync's RootSyncs.
const ConfigSyncNamespace = "config-management-system"

var (
	configSyncNamespaces = []string{ConfigSyncNamespace, "config-management-monitoring", "resource-group-system"}
	// serverFields are those of metadata that an API server writes.
	serverFields = []string{"uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "deletionTimestamp", "deletionGracePeriodSeconds"}
	// sourceAnnotations are the ones with Config Sync's own prefixes that people may write.
	sourceAnnotations = []string{
		"configmanagement.gke.io/managed", "configmanagement.gke.io/cluster-selector", "configmanagement.gke.io/namespace-selector",
		"configsync.gke.io/cluster-name-selector", "configsync.gke.io/deletion-propagation-policy",
	}
)

// Owns reports whether a Namespace is the tool's own, which no site may deploy.
func (t Tool) Owns(namespace string) bool {
	return t == ConfigSync && slices.Contains(configSyncNamespaces, namespace)
}

// fitToConfigSync takes out the fields that an API server would ignore, and refuses the other faults of an object.
func fitToConfigSync(o *krm.Object, isFixed bool, definitions []kubeapi.Definition) error {
	var errs []error
	refuse := func(field krm.Field, way string) {
		errs = append(errs, field.Errorf("would make Config Sync refuse the whole site; %s", way))
	}
	drop := func(parent krm.Field, key string) {
		if !isFixed {
			parent.Delete(key)
		} else if parent.Get(key).Exists() {
			refuse(parent.Get(key), "take it out")
		}
	}
	metadata := o.Get("metadata")
	drop(o.Root(), "status")
	for _, key := range serverFields {
		drop(metadata, key)
	}
	if kubeapi.ScopeOf(o.Type(), definitions...) == kubeapi.ClusterWide {
		drop(metadata, "namespace")
	}
	if owners := metadata.Get("ownerReferences"); owners.Len() > 0 {
		refuse(owners, "take it out")
	}
	for key, value := range metadata.Get("annotations").Entries() {
		isReserved := strings.HasPrefix(key, "configmanagement.gke.io/") || strings.HasPrefix(key, "configsync.gke.io/")
		if isReserved && !slices.Contains(sourceAnnotations, key) || key == sourceAnnotations[0] && value.Text() != "disabled" {
			refuse(value, "take it out")
		}
	}
	if o.Is(layout.NamespaceType()) && ConfigSync.Owns(o.Name()) {
		refuse(metadata.Get("name"), "take this Namespace out, since Config Sync makes it")
	}
	return errors.Join(errs...)
}

// checkForConfigSync refuses the faults that show only in a whole site.
func checkForConfigSync(site Site) error {
	var crds []*krm.Object
	for _, p := range site.Packages {
		for _, o := range p.Objects() {
			if o.Is(layout.CRDType()) {
				crds = append(crds, o.Object)
			}
		}
	}
	definitions := kubeapi.Definitions(crds)
	var errs []error
	inDefault := map[krm.ID]string{}
	for _, p := range site.Packages {
		for _, o := range p.Objects() {
			from := diag.Origin{ID: o.ID(), File: path.Join(layout.Sites, site.Cluster, p.Name, o.File)}
			switch {
			case o.Is(RootSyncType()) && o.Name() == site.Cluster && o.Namespace() == ConfigSyncNamespace:
				errs = append(errs, from.Errorf("", "is the RootSync that applies the site, and Config Sync would refuse the whole site; take it out, or rename it"))
			case o.Namespace() != "" && kubeapi.ScopeOf(o.Type(), definitions...) == kubeapi.ClusterWide:
				errs = append(errs, from.Errorf("metadata.namespace", "is set on a kind that has none, and Config Sync would refuse the whole site; take it out"))
			case o.Namespace() == "" || o.Namespace() == "default":
				id := krm.ID{Type: krm.Type{APIVersion: o.Type().Group(), Kind: o.Type().Kind}, Name: o.Name()}
				if other, twice := inDefault[id]; twice {
					errs = append(errs, from.Errorf("", "is also deployed by %s, and Config Sync would refuse the whole site; deploy it once", other))
				}
				inDefault[id] = from.File
			}
		}
	}
	return errors.Join(errs...)
}
