package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// applyToKey is the label that says which cluster an object is for.
const applyToKey = "specialize.krm/apply-to"

const (
	management = "management"
	workload   = "workload"
)

const configSyncNamespace = "config-management-system"

// ownedFields lists what one choice of settings writes and another does not. People's other fields stay.
func ownedFields() []string {
	return []string{"spec.git.secretRef", "spec.git.dir", "spec.secretRef", "spec.kubeConfig", "spec.source.plugin", "spec.destination"}
}

// site is one cluster under the settings.
type site struct {
	setup
	name, namespace string
	// packages is what the folder's PackageVariants have Porch put into the cluster's repository, sorted.
	packages []string
}

func (s site) check() error {
	const longestRootSync = 38 // Config Sync makes a label value of a prefix and the name
	if s.GitOps == configSync && len(s.name) > longestRootSync {
		return fmt.Errorf("has more than the %d characters that Config Sync allows a RootSync; shorten it, or use another tool", longestRootSync)
	}
	if s.porch && strings.Contains(s.name, ".") {
		return errors.New("has a dot, which Porch does not allow in a Repository's name; take it out, or set porch=false")
	}
	for _, pkg := range s.packages {
		if id := topology.ID(pkg, s.name); s.GitOps == flux && !layout.IsName(id) {
			return fmt.Errorf("gives package %s the Flux Kustomization %q, which %s", pkg, id, layout.NameRule)
		}
	}
	return nil
}

func (s site) objects() []*krm.Object {
	var objects []*krm.Object
	if s.gitea {
		objects = s.giteaObjects()
	}
	if s.porch {
		objects = append(objects, s.porchRepository())
	}
	switch s.GitOps {
	case flux:
		return append(objects, s.fluxObjects()...)
	case argo:
		return append(objects, s.application())
	}
	return append(objects, s.rootSync())
}

func object(apiVersion, kind, namespace, name, applyTo string, spec krm.Value) *krm.Object {
	o := krm.New(krm.Type{APIVersion: apiVersion, Kind: kind}, name).SetNamespace(namespace)
	o.Get("metadata", "labels", applyToKey).Set(krm.Str(applyTo))
	o.Get("metadata", "annotations").Set(krm.Map()) // keeps its place before spec
	o.Get("spec").Set(spec)
	return o
}

func (s site) text(pattern string) krm.Value { return krm.Str(fill(pattern, s.name)) }

func (s site) ref(pattern string) krm.Value { return krm.Map().With("name", s.text(pattern)) }

func (s site) gitSecretRef() krm.Value {
	if s.Public {
		return krm.Value{}
	}
	return s.ref(s.GitSecret)
}

// folder is what the cluster follows within its repository, or "" for all of it.
func (s site) folder() string {
	if s.perCluster {
		return ""
	}
	return path.Join(s.Dir, layout.Sites, s.name)
}

// giteaObjects has Nephio's controllers create the repository, and a Secret for each Token.
func (s site) giteaObjects() []*krm.Object {
	const apiVersion = "infra.nephio.org/v1alpha1"
	token := func(pattern string) *krm.Object {
		return object(apiVersion, "Token", s.namespace, fill(pattern, s.name), management, krm.Map())
	}
	objects := []*krm.Object{object(apiVersion, "Repository", s.namespace, s.name, management, krm.Map().
		With("description", krm.Str(s.name+" repository")).With("defaultBranch", s.text(s.Branch)).
		With("lifecycle", krm.Map().With("deletionPolicy", krm.Str(s.DeletionPolicy))))}
	if s.porch {
		objects = append(objects, token(s.PorchSecret))
	}
	switch {
	case s.Public || s.GitOps == argo || s.porch && s.GitSecret == s.PorchSecret:
	case s.GitOps == flux:
		objects = append(objects, token(s.GitSecret))
	default:
		// Nephio copies the Secret to the cluster that these annotations name.
		objects = append(objects, token(s.GitSecret).SetAnnotation("nephio.org/gitops", configSync).SetAnnotation("nephio.org/app", "tobeinstalledonremotecluster").
			SetAnnotation("nephio.org/remote-namespace", configSyncNamespace).SetAnnotation(nephio.ClusterNameKey, s.name))
	}
	return objects
}

func (s site) porchRepository() *krm.Object {
	git := krm.Map().With("repo", s.text(s.GitURL)).With("branch", s.text(s.Branch)).With("directory", krm.Str("/")).With("secretRef", s.ref(s.PorchSecret))
	return object("config.porch.kpt.dev/v1alpha1", "Repository", s.namespace, s.name, management,
		krm.Map().With("type", krm.Str("git")).With("content", krm.Str("Package")).With("deployment", krm.Bool(true)).With("git", git))
}

func (s site) rootSync() *krm.Object {
	auth := "token"
	if s.Public {
		auth = "none"
	} else if s.ssh {
		auth = "ssh"
	}
	git := krm.Map().With("repo", s.text(s.GitURL)).With("branch", s.text(s.Branch)).With("dir", krm.OptStr(s.folder())).
		With("auth", krm.Str(auth)).With("secretRef", s.gitSecretRef()).With("period", krm.Str("15s"))
	return object("configsync.gke.io/v1beta1", "RootSync", configSyncNamespace, s.name, workload,
		krm.Map().With("sourceFormat", krm.Str("unstructured")).With("git", git))
}

func (s site) fluxObjects() []*krm.Object {
	namespace, applyTo, kubeConfig := s.namespace, management, krm.Map().With("secretRef", s.ref(s.KubeconfigSecret))
	if s.Standalone {
		namespace, applyTo, kubeConfig = cmp.Or(s.Namespace, "flux-system"), workload, krm.Value{}
	}
	objects := []*krm.Object{
		object("source.toolkit.fluxcd.io/v1", "GitRepository", namespace, s.name, applyTo, krm.Map().
			With("interval", krm.Str("2m")).With("timeout", krm.Str("60s")).With("url", s.text(s.GitURL)).
			With("ref", krm.Map().With("branch", s.text(s.Branch))).With("secretRef", s.gitSecretRef())),
	}
	add := func(name, folder string, patches krm.Value) {
		objects = append(objects, object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", namespace, name, applyTo, krm.Map().
			With("interval", krm.Str("60s")).With("path", krm.Str("./"+folder)).With("prune", krm.Bool(true)).
			With("sourceRef", krm.Map().With("kind", krm.Str("GitRepository")).With("name", krm.Str(s.name))).
			With("kubeConfig", kubeConfig).With("patches", patches)))
	}
	if len(s.packages) == 0 {
		add(s.name, s.folder(), krm.Value{})
	}
	// kustomize refuses to build two of Porch's packages together, since they have local-config objects in common.
	for _, pkg := range s.packages {
		add(topology.ID(pkg, s.name), pkg, krm.Seq(krm.Map().With("target", krm.Map().With("kind", krm.Str("Namespace"))).With("patch", krm.Str(keepNamespace))))
	}
	return objects
}

// keepNamespace stops a package that goes from taking a Namespace along, which others may be in.
const keepNamespace = `apiVersion: v1
kind: Namespace
metadata:
  name: any
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
`

func (s site) application() *krm.Object {
	source := krm.Map().With("repoURL", s.text(s.GitURL)).With("targetRevision", s.text(s.Branch)).With("path", krm.Str(cmp.Or(s.folder(), ".")))
	if s.porch {
		// Argo CD would apply the local-config objects of Porch's packages. Nephio's plugin leaves them out.
		source = source.With("plugin", krm.Map().With("name", krm.Str("kpt-repo")).
			With("env", krm.Seq(krm.Map().With("name", krm.Str("DESTINATION_NAME")).With("value", krm.Str(s.name)))))
	}
	applyTo, destination := management, krm.Map().With("name", krm.Str(s.name))
	if s.Standalone {
		applyTo, destination = workload, krm.Map().With("name", krm.Str("in-cluster"))
	}
	return object("argoproj.io/v1alpha1", "Application", "argocd", s.name, applyTo, krm.Map().
		With("project", krm.Str("default")).With("source", source).With("destination", destination.With("namespace", krm.Str("default"))).
		With("syncPolicy", krm.Map().With("automated", krm.Map().With("prune", krm.Bool(true)).With("selfHeal", krm.Bool(true)).
			With("allowEmpty", krm.Bool(true))))) // or a cluster would keep its last package
}
