//go:build linux

package delivery

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/argocd"
	"github.com/specialize/specialize/e2e/internal/flux"
	"github.com/specialize/specialize/e2e/internal/loopback"
)

func TestArgoCDTakesASiteThroughItsCommitsInOrder(t *testing.T) {
	t.Parallel()
	loopback.Only(t, func() {
		server := apiserver.Start(t, "1.34")
		tool := argocd.Start(t, server)
		takeThroughCommits(t, server, "argo", func(string) {}, func(commit string) error { return tool.Synced(t, "edge01", commit) })
	})
}

func TestFluxTakesASiteThroughItsCommitsInOrder(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t, "1.34")
	tool := flux.Start(t, server)
	server.Kubectl(t, "", "create", "namespace", "flux-system").Must(t)
	takeThroughCommits(t, server, "flux", func(commit string) { tool.Fetch(t, commit) }, func(commit string) error { return tool.Synced(t, commit) })
}

// takeThroughCommits applies bootstrap's file once. From then on the site gets nothing but commits.
func takeThroughCommits(t *testing.T, server *apiserver.Server, tool string, fetch func(commit string), synced func(commit string) error) {
	server.RunControllers(t)
	f, nodes := newFleet(t, "site"), newKubelet(t, server)
	f.edit("blueprints/operator/operator.yaml", "LONG", strings.Repeat("x", 300<<10))
	f.write("settings.yaml", fmt.Sprintf(`{apiVersion: specialize.krm/v1alpha1, kind: Bootstrap,
  metadata: {name: settings, annotations: {specialize.krm/default: "true"}},
  spec: {gitops: %s, gitURL: %q, public: true, standalone: true}}`, tool, f.url))
	// expect waits until the site is in sync, and has the objects.
	expect := func(commit, log string, names ...string) {
		t.Helper()
		fetch(commit)
		nodes.log = nil
		apiserver.Await(t, func() error { return errors.Join(synced(commit), nodes.step(), has(t, server, names)) })
		assert.Equal(t, strings.Join(nodes.log, ", "), log)
	}
	const inOrder = "apply operator, end operator, apply widget, apply migrate, end migrate, apply shop, end shop, apply notify, end notify"
	kept := []string{"CustomResourceDefinition widgets.example.com", "PersistentVolumeClaim data"}
	whole := append([]string{"Deployment operator", "Deployment shop", "Job migrate", "Job notify", "ServiceAccount hooks"}, kept...)

	t.Log("the first install")
	f.try("fleet").Must(t)
	f.try("bootstrap").Must(t)
	first := f.push()
	server.Kubectl(t, "", "apply", "--validate=strict", "-f", f.path("bootstrap/edge01.yaml")).Must(t)
	expect(first, inOrder, whole...)

	t.Log("an upgrade of every package")
	f.edit("blueprints/operator/operator.yaml", "operator:v1", "operator:v2")
	f.edit("blueprints/operator/operator.yaml", "{version: {type: string}}", "{version: {type: string}, size: {type: integer}}")
	f.edit("apps/gadgets.yaml", "version: v1", "version: v2, size: 2")
	f.edit("apps/shop.yaml", "tag: v1", "tag: v2")
	expect(f.push(), inOrder, whole...)
	assertReady(t, f, server)

	t.Log("a commit that changes nothing of the site")
	f.write("README.md", "Our fleet.\n")
	expect(f.push(), "", whole...)

	t.Log("a package added before all others, and a change of the chart that leaves its hooks alone")
	f.write("apps/base.yaml", `{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: base},
  spec: {namespace: base, objects: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: base}}]}}`)
	f.edit("apps/operator.yaml", "spec:", "spec:\n  after: [base]")
	f.edit("apps/shop.yaml", "tag: v2", "tag: v2, replicas: 2")
	expect(f.push(), "apply shop, end shop", append(whole, "ServiceAccount base")...)

	t.Log("packages removed")
	for _, name := range []string{"operator", "gadgets", "shop"} {
		assert.NilError(t, os.Remove(f.path("apps/"+name+".yaml")))
	}
	expect(f.push("--prune=edge01/operator,edge01/gadgets,edge01/shop"), "", append(kept, "ServiceAccount base")...)
	assert.Check(t, is.Len(list(t, server, "widgets"), 0))
	assert.Check(t, is.Equal(server.Kubectl(t, "", "get", "namespace", "shop", "-o", "jsonpath={.status.phase}").Must(t), "Active"))
}

// has returns an error unless a cluster's objects from the site are just the named ones, and none is being deleted.
func has(t *testing.T, server *apiserver.Server, want []string) error {
	var have []string
	for _, o := range list(t, server, "deployments,jobs,serviceaccounts,persistentvolumeclaims") {
		have = append(have, o.Kind()+" "+digest.ReplaceAllString(o.Name(), "")+o.Text("metadata", "deletionTimestamp"))
	}
	crd := server.Kubectl(t, "", "get", "crd", "widgets.example.com", "-o", "jsonpath={.kind} {.metadata.name}{.metadata.deletionTimestamp}")
	have = append(have, crd.Stdout)
	slices.Sort(have)
	if !slices.Equal(have, slices.Sorted(slices.Values(want))) {
		return fmt.Errorf("the cluster has %q, and should have %q", have, want)
	}
	return nil
}

// assertReady dumps the cluster with the command that status prints, and runs the gate.
func assertReady(t *testing.T, f fleet, server *apiserver.Server) {
	t.Helper()
	printed := f.try("status", "--", "commands=true").Stderr
	command := regexp.MustCompile(`kubectl --context edge01 (.*) > (.*)`).FindStringSubmatch(printed)
	assert.Assert(t, command != nil, printed)
	f.write(command[2], server.Kubectl(t, "", strings.Fields(command[1])...).Must(t))
	f.try("status", "--require-ready").Must(t)
	assert.NilError(t, os.Remove(f.path(command[2])))
}
