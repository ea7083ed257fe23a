// Package argocd runs Argo CD's application controller and repo server, with their Redis. The controller's metrics listen
// on every interface, so a test must have a network of its own.
package argocd

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// ArgoCD is the programs on one cluster.
type ArgoCD struct{ *apiserver.Server }

const installation = `
{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`

// Start installs Argo CD on a cluster, until the test ends.
func Start(t testing.TB, server *apiserver.Server) ArgoCD {
	t.Helper()
	program, dir := product.Tool(t, "argocd-*[0-9]/bin/argocd"), t.TempDir()
	server.Kubectl(t, "", "create", "-f", filepath.Join(filepath.Dir(program), "..", "crds")).Must(t)
	server.AwaitCRDs(t)
	server.Kubectl(t, "# Argo CD's own objects"+installation, "create", "-f", "-").Must(t)
	kubeconfig := filepath.Join(dir, "kubeconfig")
	assert.NilError(t, os.WriteFile(kubeconfig, []byte(server.Context(t, "argocd")), 0o600))

	ports := apiserver.FreePorts(t, 4)
	redis, repoServer := "--redis=127.0.0.1:"+ports[0], "--repo-server=127.0.0.1:"+ports[1]
	server.Run(t, product.Tool(t, "redis-*/bin/redis-server"), "--bind", "127.0.0.1", "--port", ports[0], "--save", "")
	path := filepath.Dir(product.Tool(t, "kustomize-*/bin/kustomize")) + string(os.PathListSeparator) + os.Getenv("PATH")
	server.Run(t, "env", "PATH="+path, "TMPDIR="+dir, "ARGOCD_GPG_ENABLED=false", "ARGOCD_ASK_PASS_SOCK=askpass.sock", "ARGOCD_PLUGINSOCKFILEPATH="+t.TempDir(),
		program, "argocd-repo-server", "--address=127.0.0.1", "--port="+ports[1], "--metrics-address=127.0.0.1", "--metrics-port="+ports[2],
		redis, "--revision-cache-expiration=3s", "--loglevel=warn")
	server.Run(t, "env", "ARGOCD_FAKE_IN_CLUSTER=true", "KUBECONFIG="+kubeconfig,
		program, "argocd-application-controller", "--namespace=argocd", "--metrics-port="+ports[3], repoServer, redis,
		"--app-resync=5", "--app-resync-jitter=0", "--loglevel=warn")
	return ArgoCD{server}
}

// Synced returns an error until an Application is synced to a commit, healthy, and idle.
func (a ArgoCD) Synced(t testing.TB, name, commit string) error {
	t.Helper()
	application := objects.Parse(t, a.Kubectl(t, "", "get", "application", "-n", "argocd", name, "-o", "yaml").Must(t))[0]
	status := application.Map("status")
	state := fmt.Sprintln(status.Text("sync", "revision"), status.Text("sync", "status"), status.Text("health", "status"), status.Text("operationState", "phase"))
	if state != commit+" Synced Healthy Succeeded\n" || application["operation"] != nil {
		return fmt.Errorf("the Application %s is at %s%s %v", name, state, status.Text("operationState", "message"), status["conditions"])
	}
	return nil
}
