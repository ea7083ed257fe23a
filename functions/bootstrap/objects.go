package bootstrap

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// ownedFields lists what one choice of settings writes and another does not. People's other fields stay.
func ownedFields(s gitops.Setup) []string {
	fields := []string{"spec.git.secretRef", "spec.git.dir", "spec.secretRef", "spec.kubeConfig", "spec.source.plugin", "spec.destination"}
	if s.Units == gitops.PerPackage {
		// The packages wait for the root, so it cannot wait for them.
		return append(fields, "spec.wait", "spec.healthChecks")
	}
	return fields
}

// site is one cluster under the settings.
type site struct {
	gitops.Setup
	// namespace is its WorkloadCluster's.
	name, namespace string
	// isEncrypted is true if its folder has a SOPS file.
	isEncrypted bool
	// packages is what the folder's PackageVariants have Porch put into the cluster's repository, sorted.
	packages []string
}

func (s site) check() error {
	const longestRootSync = 38 // Config Sync makes a label value of a prefix and the name
	if s.GitOps == gitops.ConfigSync && len(s.name) > longestRootSync {
		return fmt.Errorf("has more than the %d characters that Config Sync allows a RootSync; shorten it, or use another tool", longestRootSync)
	}
	if s.UsesPorch && strings.Contains(s.name, ".") {
		return errors.New("has a dot, which Porch does not allow in a Repository's name; take it out, or set porch=false")
	}
	for _, pkg := range s.packages {
		if id := topology.ID(pkg, s.name); s.GitOps == gitops.Flux && !layout.IsName(id) {
			return fmt.Errorf("gives package %s the Flux Kustomization %q, which %s", pkg, id, layout.NameRule)
		}
	}
	return nil
}

func (s site) objects() []*krm.Object {
	var objects []*krm.Object
	if s.UsesGitea {
		objects = s.giteaObjects()
	}
	if s.UsesPorch {
		objects = append(objects, s.porchRepository())
	}
	switch s.GitOps {
	case gitops.Flux:
		return append(objects, s.fluxObjects()...)
	case gitops.Argo:
		return append(objects, s.application())
	}
	return append(objects, s.rootSync())
}

func object(apiVersion, kind, namespace, name, applyTo string, spec krm.Value) *krm.Object {
	o := krm.New(krm.Type{APIVersion: apiVersion, Kind: kind}, name).SetNamespace(namespace)
	o.Get("metadata", "labels", gitops.ApplyToKey).Set(krm.Str(applyTo))
	o.Get("metadata", "annotations").Set(krm.Map()) // keeps its place before spec
	o.Get("spec").Set(spec)
	return o
}

func (s site) text(pattern string) krm.Value { return krm.Str(gitops.Fill(pattern, s.name)) }

func (s site) ref(pattern string) krm.Value { return krm.Map().With("name", s.text(pattern)) }

func (s site) gitSecretRef() krm.Value {
	if s.Public {
		return krm.Value{}
	}
	return s.ref(s.GitSecret)
}

// giteaObjects has Nephio's controllers create the repository, and a Secret for each Token.
func (s site) giteaObjects() []*krm.Object {
	const apiVersion = "infra.nephio.org/v1alpha1"
	token := func(pattern string) *krm.Object {
		return object(apiVersion, "Token", s.ManagementNamespace(s.namespace), gitops.Fill(pattern, s.name), gitops.Management, krm.Map())
	}
	objects := []*krm.Object{object(apiVersion, "Repository", s.ManagementNamespace(s.namespace), s.name, gitops.Management, krm.Map().
		With("description", krm.Str(s.name+" repository")).With("defaultBranch", s.text(s.Branch)).
		With("lifecycle", krm.Map().With("deletionPolicy", krm.Str(s.DeletionPolicy))))}
	if s.UsesPorch {
		objects = append(objects, token(s.PorchSecret))
	}
	switch {
	case s.Public || s.GitOps == gitops.Argo || s.UsesPorch && s.GitSecret == s.PorchSecret:
	case s.GitOps == gitops.Flux:
		objects = append(objects, token(s.GitSecret))
	default:
		// Nephio copies the Secret to the cluster that these annotations name.
		objects = append(objects, token(s.GitSecret).SetAnnotation("nephio.org/gitops", string(gitops.ConfigSync)).SetAnnotation("nephio.org/app", "tobeinstalledonremotecluster").
			SetAnnotation("nephio.org/remote-namespace", gitops.ConfigSyncNamespace).SetAnnotation(nephio.ClusterNameKey, s.name))
	}
	return objects
}

func (s site) porchRepository() *krm.Object {
	git := krm.Map().With("repo", s.text(s.GitURL)).With("branch", s.text(s.Branch)).With("directory", krm.Str("/")).With("secretRef", s.ref(s.PorchSecret))
	return object("config.porch.kpt.dev/v1alpha1", "Repository", s.ManagementNamespace(s.namespace), s.name, gitops.Management,
		krm.Map().With("type", krm.Str("git")).With("content", krm.Str("Package")).With("deployment", krm.Bool(true)).With("git", git))
}

func (s site) rootSync() *krm.Object {
	auth := "token"
	if s.Public {
		auth = "none"
	} else if s.UsesSSH {
		auth = "ssh"
	}
	git := krm.Map().With("repo", s.text(s.GitURL)).With("branch", s.text(s.Branch)).With("dir", krm.OptStr(s.Folder(s.name))).
		With("auth", krm.Str(auth)).With("secretRef", s.gitSecretRef()).With("period", krm.Str("15s"))
	return object(gitops.RootSyncType().APIVersion, gitops.RootSyncType().Kind, gitops.ConfigSyncNamespace, s.name, gitops.Workload,
		krm.Map().With("sourceFormat", krm.Str("unstructured")).With("git", git))
}

func (s site) fluxObjects() []*krm.Object {
	namespace, applyTo := s.FluxNamespace(s.namespace), gitops.Management
	if s.OnCluster {
		applyTo = gitops.Workload
	}
	objects := []*krm.Object{
		object("source.toolkit.fluxcd.io/v1", "GitRepository", namespace, s.name, applyTo, krm.Map().
			With("interval", krm.Str("2m")).With("timeout", krm.Str("60s")).With("url", s.text(s.GitURL)).
			With("ref", krm.Map().With("branch", s.text(s.Branch))).With("secretRef", s.gitSecretRef())),
	}
	add := func(name string, spec krm.Value) {
		if s.Units == gitops.PerSite && (s.SOPS || s.isEncrypted) {
			spec = spec.With("decryption", s.Decryption(s.name))
		}
		objects = append(objects, object(gitops.FluxType().APIVersion, gitops.FluxType().Kind, namespace, name, applyTo, spec))
	}
	if len(s.packages) == 0 {
		add(s.name, s.WorkloadSpec(s.name, path.Join(s.Folder(s.name), rootDir(s.Setup))))
	}
	if s.Units == gitops.PerPackage && !s.OnCluster {
		add(gitops.PackagesName(s.name), gitops.FluxSpec(s.name, path.Join(s.Folder(s.name), gitops.PackagesDir)))
	}
	// kustomize refuses to build two of Porch's packages together, since they have local-config objects in common.
	for _, pkg := range s.packages {
		patch := krm.Map().With("target", krm.Map().With("kind", krm.Str("Namespace"))).With("patch", krm.Str(keepNamespace))
		add(topology.ID(pkg, s.name), s.WorkloadSpec(s.name, pkg).With("patches", krm.Seq(patch)))
	}
	return objects
}

// rootDir returns what a cluster follows within its own folder.
func rootDir(s gitops.Setup) string {
	if s.Units == gitops.PerPackage {
		return layout.Flux
	}
	return ""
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
	source := krm.Map().With("repoURL", s.text(s.GitURL)).With("targetRevision", s.text(s.Branch)).With("path", krm.Str(cmp.Or(s.Folder(s.name), ".")))
	if s.UsesPorch {
		// Argo CD would apply the local-config objects of Porch's packages. Nephio's plugin leaves them out.
		source = source.With("plugin", krm.Map().With("name", krm.Str("kpt-repo")).
			With("env", krm.Seq(krm.Map().With("name", krm.Str("DESTINATION_NAME")).With("value", krm.Str(s.name)))))
	}
	applyTo, destination := gitops.Management, krm.Map().With("name", krm.Str(s.name))
	if s.OnCluster {
		applyTo, destination = gitops.Workload, krm.Map().With("name", krm.Str("in-cluster"))
	}
	// Without allowEmpty a cluster would keep its last package.
	automated := krm.Map().With("prune", krm.Bool(true)).With("selfHeal", krm.Bool(true)).With("allowEmpty", krm.Bool(true))
	// By default Argo CD gives a commit up after five tries, and retries do not see the commit that mends it.
	retry := krm.Map().With("limit", krm.Int(-1)).With("refresh", krm.Bool(true))
	// An operator of an earlier wave may install its CRDs itself.
	options := krm.Seq(krm.Str("SkipDryRunOnMissingResource=true"))
	return object(gitops.ApplicationType().APIVersion, gitops.ApplicationType().Kind, "argocd", s.name, applyTo, krm.Map().
		With("project", krm.Str("default")).With("source", source).With("destination", destination.With("namespace", krm.Str("default"))).
		With("syncPolicy", krm.Map().With("automated", automated).With("retry", retry).With("syncOptions", options)))
}
