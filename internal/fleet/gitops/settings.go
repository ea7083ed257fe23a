package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// placeholder stands for a cluster's name in a setting.
const placeholder = "{cluster}"

const exampleURL = "https://git.example.org/net/fleet.git"

// Tool is a GitOps tool. It is empty for a fleet that does not say which one applies its sites.
type Tool string

// The GitOps tools.
const (
	ConfigSync Tool = "configsync"
	Flux       Tool = "flux"
	Argo       Tool = "argo"
)

// Units says what Flux has a Kustomization for.
type Units string

// The units.
const (
	PerSite    Units = "site"
	PerPackage Units = "package"
)

// Settings holds the settings of bootstrap. fleet reads those that are stored.
type Settings struct {
	GitURL           string `key:"gitURL" help:"The repository. With {cluster} in it each cluster has its own; without, each follows its folder under sites/"`
	Branch           string `key:"branch" default:"main" help:"The branch to follow, which may hold {cluster}"`
	Dir              string `key:"dir" help:"With one repository, the fleet's folder in it, if that is not the top"`
	GitOps           Tool   `key:"gitops" enum:"configsync|flux|argo" help:"The GitOps tool; by default that of the earlier run, or else configsync"`
	Units            Units  `key:"units" enum:"site|package" help:"What Flux has a Kustomization for; by default as in the earlier run, or else package if these settings are stored"`
	Prune            bool   `key:"prune" default:"true" help:"With false, fleet marks every object so that Flux does not prune it, as the first commit of a move needs"`
	SOPS             bool   `key:"sops" help:"The sites get SOPS files later on, so Flux's Kustomization for a whole site decrypts from the start; or Argo CD has a plugin for them"`
	SOPSSecret       string `key:"sopsSecret" default:"sops-age" help:"The Secret that holds Flux's SOPS key; empty for a cloud's key service"`
	Standalone       *bool  `key:"standalone" help:"Flux or Argo CD runs on each cluster itself, and not on a management cluster"`
	Public           bool   `key:"public" help:"The GitOps tool reads the repository without a Secret"`
	GitSecret        string `key:"gitSecret" help:"The Secret that Config Sync or Flux reads git with; by default git-credentials, or Nephio's name for a cluster's own repository"`
	PorchSecret      string `key:"porchSecret" default:"{cluster}-access-token-porch" help:"The Secret that Porch writes to git with"`
	KubeconfigSecret string `key:"kubeconfigSecret" default:"{cluster}-kubeconfig" help:"The Secret by which Flux reaches a cluster from the management cluster"`
	Namespace        string `key:"namespace" help:"Where the repository objects and Flux's go; by default the WorkloadCluster's, or flux-system for a standalone Flux"`
	Porch            *bool  `key:"porch" help:"Register each cluster's repository with Porch; by default true if gitURL has {cluster}"`
	Gitea            *bool  `key:"gitea" help:"Have Nephio create each repository and its tokens; by default true if gitURL ends in {cluster}.git, on port 3000 or a host named gitea"`
	DeletionPolicy   string `key:"deletionPolicy" enum:"orphan|delete" default:"orphan" help:"What becomes of a Gitea repository when its object is deleted"`
}

// Setup holds the settings, with all that follows from them.
type Setup struct {
	Settings
	// PerCluster is true if each cluster has a repository of its own, and OnCluster if the tool runs on each cluster itself.
	PerCluster, OnCluster         bool
	UsesSSH, UsesPorch, UsesGitea bool

	namesTool bool
}

// resolve fills in what the settings leave open: from the earlier run's objects, or else with defaults.
func (s Settings) resolve(earlier bootstrapped, isStored bool) (Setup, error) {
	r := Setup{Settings: s, PerCluster: strings.Contains(s.GitURL, placeholder), namesTool: s.GitOps != ""}
	r.GitOps = cmp.Or(s.GitOps, earlier.tool, ConfigSync)
	r.OnCluster = valueOr(s.Standalone, s.GitOps == "" && earlier.onCluster)
	u := &url.URL{}
	if s.GitURL != "" { // only bootstrap needs one
		var err error
		if u, err = r.parseURL(); err != nil {
			return r, fmt.Errorf("the setting gitURL %w", err)
		}
	}
	r.UsesSSH, r.UsesPorch = u.Scheme == "ssh", valueOr(s.Porch, r.PerCluster)
	r.UsesGitea = valueOr(s.Gitea, s.isNamedAfterCluster() && !r.UsesSSH && (u.Port() == "3000" || strings.Contains(u.Hostname(), "gitea")))
	r.Dir = path.Clean(cmp.Or(strings.Trim(s.Dir, "/"), "."))
	switch {
	case !r.PerCluster:
		r.GitSecret = cmp.Or(s.GitSecret, "git-credentials")
	case r.GitOps == ConfigSync:
		r.GitSecret = cmp.Or(s.GitSecret, placeholder+"-access-token-configsync")
	default:
		r.GitSecret = cmp.Or(s.GitSecret, s.PorchSecret)
	}
	if r.GitOps == Flux && !r.UsesPorch {
		r.Units = cmp.Or(s.Units, earlier.units)
		if r.Units == "" && isStored {
			r.Units = PerPackage
		}
	}
	r.Units = cmp.Or(r.Units, PerSite)
	return r, r.check(s)
}

func valueOr(setting *bool, otherwise bool) bool {
	if setting == nil {
		return otherwise
	}
	return *setting
}

func (s Settings) isNamedAfterCluster() bool {
	return strings.TrimSuffix(path.Base(s.GitURL), ".git") == placeholder
}

// check takes the settings as they were given.
func (r Setup) check(s Settings) error {
	var errs []error
	refuse := func(wrong bool, format string, args ...any) {
		if wrong {
			errs = append(errs, fmt.Errorf("the setting "+format, args...))
		}
	}
	refuse(r.UsesPorch && !r.PerCluster, "porch=true needs a repository for each cluster; put %s into gitURL", placeholder)
	refuse(r.UsesPorch && r.UsesSSH, "gitURL is for SSH, and Porch takes no SSH key; give an HTTP one, or set porch=false and register the repositories yourself")
	refuse(r.UsesGitea && (!s.isNamedAfterCluster() || r.UsesSSH), "gitea=true has Nephio name each repository after its cluster, and mint tokens for HTTP; "+
		"give a gitURL such as https://HOST/OWNER/%s.git", placeholder)
	refuse(r.Dir != "." && r.PerCluster, "dir is for one repository, and gitURL gives each cluster its own; take one of dir and %s out", placeholder)
	refuse(!fs.ValidPath(r.Dir) || strings.ContainsAny(r.Dir, "\\{}\n"), "dir is %q; give a folder within the repository, with slashes", s.Dir)
	refuse(!isBranch(Fill(s.Branch, "c")), "branch is %q, which git would refuse or is no branch; give a name such as main", s.Branch)
	refuse(s.Namespace != "" && len(content.IsDNS1123Label(s.Namespace)) > 0, "namespace is %q; use at most 63 lower-case letters, digits and hyphens", s.Namespace)
	refuse(s.GitSecret != "" && r.GitOps == Argo, "gitSecret is of no use to Argo CD, which finds a repository's Secret by its URL; take it out")
	refuse(s.Public && (s.GitSecret != "" || r.UsesSSH), "public=true reads git without a Secret; take it out, or give an HTTP gitURL and no gitSecret")
	refuse(r.OnCluster && r.GitOps == ConfigSync, "standalone is for Flux and Argo CD, since Config Sync always runs on the cluster itself; take it out, or set gitops")
	refuse(r.UsesGitea && r.GitOps == ConfigSync && !s.Public && r.GitSecret == s.PorchSecret, "gitSecret and porchSecret name the same Token; make them differ")
	refuse(!strings.Contains(s.KubeconfigSecret, placeholder), "kubeconfigSecret would send every site to one cluster; put %s into it", placeholder)
	forFlux := r.GitOps == Flux && !r.UsesPorch
	refuse(!forFlux && s.Units == PerPackage, "units=package is for Flux, on the folders under sites/; take it out")
	refuse(!forFlux && !s.Prune, "prune=false is for Flux, on the folders under sites/; take it out")
	refuse(s.SOPS && r.GitOps == ConfigSync, "sops=true is of no use to Config Sync, which cannot decrypt; take it out")
	refuse(s.SOPSSecret != "" && len(content.IsDNS1123Subdomain(Fill(s.SOPSSecret, "c"))) > 0,
		"sopsSecret cannot name a Secret; use lower-case letters, digits, hyphens, dots and %s", placeholder)
	for _, secret := range [][2]string{{"gitSecret", r.GitSecret}, {"porchSecret", s.PorchSecret}, {"kubeconfigSecret", s.KubeconfigSecret}} {
		// The value is not repeated, in case it is the secret itself.
		refuse(len(content.IsDNS1123Subdomain(Fill(secret[1], "c"))) > 0, "%s cannot name a Secret; use lower-case letters, digits, hyphens, dots and %s", secret[0], placeholder)
		refuse(r.UsesGitea && !strings.Contains(secret[1], placeholder), "%s names a Token for each cluster; put %s into it, or set gitea=false", secret[0], placeholder)
	}
	return errors.Join(errs...)
}

// parseURL's errors never repeat the URL, which may hold a password.
func (r Setup) parseURL() (*url.URL, error) {
	text := Fill(r.GitURL, "c")
	scp := regexp.MustCompile(`^(\w[\w.-]*@[\w.-]+):([^@]+)$`).FindStringSubmatch(text)
	if scp != nil {
		text = "ssh://" + scp[1] + "/" + scp[2]
	}
	u, err := url.Parse(text)
	switch {
	case strings.ContainsAny(text, "{}"):
		return nil, fmt.Errorf("has a placeholder other than %s; use that one", placeholder)
	case err != nil || !slices.Contains([]string{"http", "https", "ssh"}, u.Scheme) || u.Host == "" || strings.ContainsAny(text, " \t?#"):
		return nil, fmt.Errorf("is not a repository's URL; write one such as %s, or with ssh://", exampleURL)
	case scp != nil && r.GitOps == Flux:
		return nil, errors.New("is in the short form user@host:path, which Flux refuses; write ssh://user@host/path")
	}
	if _, hasPassword := u.User.Password(); hasPassword || u.User != nil && u.Scheme != "ssh" {
		return nil, errors.New("holds credentials, which would be committed; take them out, and keep them in the Secret that gitSecret names")
	}
	return u, nil
}

// isBranch follows git-check-ref-format(1).
func isBranch(name string) bool {
	forbidden := regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\{}]|\.\.|//|^[-/.]|/\.|[/.]$|\.lock(/|$)|^(@|HEAD|)$`)
	return !forbidden.MatchString(name)
}

// Fill puts a cluster's name into a setting.
func Fill(pattern, cluster string) string { return strings.ReplaceAll(pattern, placeholder, cluster) }
