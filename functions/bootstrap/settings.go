package bootstrap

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

// The GitOps tools.
const (
	configSync = "configsync"
	flux       = "flux"
	argo       = "argo"
)

type settings struct {
	GitURL           string `key:"gitURL" help:"The repository. With {cluster} in it each cluster has its own; without, each follows its folder under sites/"`
	Branch           string `key:"branch" default:"main" help:"The branch to follow, which may hold {cluster}"`
	Dir              string `key:"dir" help:"With one repository, the fleet's folder in it, if that is not the top"`
	GitOps           string `key:"gitops" enum:"configsync|flux|argo" default:"configsync" help:"The GitOps tool"`
	Standalone       bool   `key:"standalone" help:"Flux or Argo CD runs on each cluster itself, and not on a management cluster"`
	Public           bool   `key:"public" help:"The GitOps tool reads the repository without a Secret"`
	GitSecret        string `key:"gitSecret" help:"The Secret that Config Sync or Flux reads git with; by default git-credentials, or Nephio's name for a cluster's own repository"`
	PorchSecret      string `key:"porchSecret" default:"{cluster}-access-token-porch" help:"The Secret that Porch writes to git with"`
	KubeconfigSecret string `key:"kubeconfigSecret" default:"{cluster}-kubeconfig" help:"The Secret by which Flux reaches a cluster from the management cluster"`
	Namespace        string `key:"namespace" help:"Where the repository objects and Flux's go; by default the WorkloadCluster's, or flux-system for a standalone Flux"`
	Porch            *bool  `key:"porch" help:"Register each cluster's repository with Porch; by default true if gitURL has {cluster}"`
	Gitea            *bool  `key:"gitea" help:"Have Nephio create each repository and its tokens; by default true if gitURL ends in {cluster}.git, on port 3000 or a host named gitea"`
	DeletionPolicy   string `key:"deletionPolicy" enum:"orphan|delete" default:"orphan" help:"What becomes of a Gitea repository when its object is deleted"`
}

// setup holds the settings, checked and with all that follows from them.
type setup struct {
	settings
	perCluster, ssh, porch, gitea bool
}

func (s settings) resolve() (setup, error) {
	r := setup{settings: s, perCluster: strings.Contains(s.GitURL, placeholder)}
	u, err := r.parseURL()
	if err != nil {
		return r, fmt.Errorf("the setting gitURL %w", err)
	}
	namedAfterCluster := strings.TrimSuffix(path.Base(s.GitURL), ".git") == placeholder
	r.ssh, r.porch = u.Scheme == "ssh", r.perCluster
	r.gitea = namedAfterCluster && !r.ssh && (u.Port() == "3000" || strings.Contains(u.Hostname(), "gitea"))
	if s.Porch != nil {
		r.porch = *s.Porch
	}
	if s.Gitea != nil {
		r.gitea = *s.Gitea
	}
	r.Dir = path.Clean(cmp.Or(strings.Trim(s.Dir, "/"), "."))
	switch {
	case !r.perCluster:
		r.GitSecret = cmp.Or(s.GitSecret, "git-credentials")
	case s.GitOps == configSync:
		r.GitSecret = cmp.Or(s.GitSecret, placeholder+"-access-token-configsync")
	default:
		r.GitSecret = cmp.Or(s.GitSecret, s.PorchSecret)
	}

	var errs []error
	refuse := func(wrong bool, format string, args ...any) {
		if wrong {
			errs = append(errs, fmt.Errorf("the setting "+format, args...))
		}
	}
	refuse(r.porch && !r.perCluster, "porch=true needs a repository for each cluster; put %s into gitURL", placeholder)
	refuse(r.porch && r.ssh, "gitURL is for SSH, and Porch takes no SSH key; give an HTTP one, or set porch=false and register the repositories yourself")
	refuse(r.gitea && (!namedAfterCluster || r.ssh), "gitea=true has Nephio name each repository after its cluster, and mint tokens for HTTP; "+
		"give a gitURL such as https://HOST/OWNER/%s.git", placeholder)
	refuse(r.Dir != "." && r.perCluster, "dir is for one repository, and gitURL gives each cluster its own; take one of dir and %s out", placeholder)
	refuse(!fs.ValidPath(r.Dir) || strings.ContainsAny(r.Dir, "\\{}\n"), "dir is %q; give a folder within the repository, with slashes", s.Dir)
	refuse(!isBranch(fill(s.Branch, "c")), "branch is %q, which git would refuse or is no branch; give a name such as main", s.Branch)
	refuse(s.Namespace != "" && len(content.IsDNS1123Label(s.Namespace)) > 0, "namespace is %q; use at most 63 lower-case letters, digits and hyphens", s.Namespace)
	refuse(s.GitSecret != "" && s.GitOps == argo, "gitSecret is of no use to Argo CD, which finds a repository's Secret by its URL; take it out")
	refuse(s.Public && (s.GitSecret != "" || r.ssh), "public=true reads git without a Secret; take it out, or give an HTTP gitURL and no gitSecret")
	refuse(s.Standalone && s.GitOps == configSync, "standalone is for Flux and Argo CD, since Config Sync always runs on the cluster itself; take it out, or set gitops")
	refuse(r.gitea && s.GitOps == configSync && !s.Public && r.GitSecret == s.PorchSecret, "gitSecret and porchSecret name the same Token; make them differ")
	refuse(!strings.Contains(s.KubeconfigSecret, placeholder), "kubeconfigSecret would send every site to one cluster; put %s into it", placeholder)
	for _, secret := range [][2]string{{"gitSecret", r.GitSecret}, {"porchSecret", s.PorchSecret}, {"kubeconfigSecret", s.KubeconfigSecret}} {
		// The value is not repeated, in case it is the secret itself.
		refuse(len(content.IsDNS1123Subdomain(fill(secret[1], "c"))) > 0, "%s cannot name a Secret; use lower-case letters, digits, hyphens, dots and %s", secret[0], placeholder)
		refuse(r.gitea && !strings.Contains(secret[1], placeholder), "%s names a Token for each cluster; put %s into it, or set gitea=false", secret[0], placeholder)
	}
	return r, errors.Join(errs...)
}

// parseURL's errors never repeat the URL, which may hold a password.
func (r setup) parseURL() (*url.URL, error) {
	const example = "https://git.example.org/net/fleet.git"
	text := fill(r.GitURL, "c")
	scp := regexp.MustCompile(`^(\w[\w.-]*@[\w.-]+):([^@]+)$`).FindStringSubmatch(text)
	if scp != nil {
		text = "ssh://" + scp[1] + "/" + scp[2]
	}
	u, err := url.Parse(text)
	switch {
	case text == "":
		return nil, fmt.Errorf("is missing; give the repository, such as %s, with %s in it if each cluster has its own", example, placeholder)
	case strings.ContainsAny(text, "{}"):
		return nil, fmt.Errorf("has a placeholder other than %s; use that one", placeholder)
	case err != nil || !slices.Contains([]string{"http", "https", "ssh"}, u.Scheme) || u.Host == "" || strings.ContainsAny(text, " \t?#"):
		return nil, fmt.Errorf("is not a repository's URL; write one such as %s, or with ssh://", example)
	case scp != nil && r.GitOps == flux:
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

func fill(pattern, cluster string) string { return strings.ReplaceAll(pattern, placeholder, cluster) }
