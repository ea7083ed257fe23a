// Package flux runs Flux's source-controller and kustomize-controller.
package flux

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// Flux is the two controllers on one cluster.
type Flux struct{ *apiserver.Server }

// Start installs Flux on a cluster, until the test ends.
func Start(t testing.TB, server *apiserver.Server) Flux {
	t.Helper()
	source, kustomize := product.Tool(t, "flux-*[0-9]/bin/source-controller"), product.Tool(t, "flux-*[0-9]/bin/kustomize-controller")
	server.Kubectl(t, "", "create", "-f", filepath.Join(filepath.Dir(source), "..", "crds")).Must(t)
	server.AwaitCRDs(t)
	storage := "127.0.0.1:" + apiserver.FreePorts(t, 1)[0]
	server.Run(t, source, "--metrics-addr=0", "--health-addr=0", "--storage-path="+t.TempDir(), "--storage-addr="+storage, "--storage-adv-addr="+storage)
	server.Run(t, kustomize, "--metrics-addr=0", "--health-addr=0", "--no-remote-bases", "--requeue-dependency=1s")
	return Flux{server}
}

// Sync has Flux look at git now, and waits until a Kustomization in the default namespace has applied a commit.
func (f Flux) Sync(t testing.TB, kustomization, commit string) {
	t.Helper()
	f.Kubectl(t, "", "annotate", "gitrepositories,kustomizations", "--all", "--overwrite", "reconcile.fluxcd.io/requestedAt="+kustomization+commit).Must(t)
	apiserver.Await(t, func() error {
		status := objects.Parse(t, f.Kubectl(t, "", "get", "kustomization", kustomization, "-o", "yaml").Must(t))[0].Map("status")
		if status.Text("lastAppliedRevision") != "main@sha1:"+commit {
			return fmt.Errorf("the Kustomization %s has not applied %s: %v", kustomization, commit, status["conditions"])
		}
		return nil
	})
}

// Fetch has Flux look at git now, rather than at its next interval.
func (f Flux) Fetch(t testing.TB, commit string) {
	t.Helper()
	f.Kubectl(t, "", "annotate", "gitrepositories", "--all", "-A", "--overwrite", "reconcile.fluxcd.io/requestedAt="+commit).Must(t)
}

// Synced returns an error until each Kustomization is ready, with its present spec and at a commit.
func (f Flux) Synced(t testing.TB, commit string) error {
	t.Helper()
	var errs []error
	for _, o := range objects.Parse(t, f.Kubectl(t, "", "get", "kustomizations", "-A", "-o", "yaml").Must(t))[0].List("items") {
		conditions := o.List("status", "conditions")
		isReady := slices.ContainsFunc(conditions, func(c objects.Object) bool { return c.Text("type") == "Ready" && c.Text("status") == "True" })
		isCurrent := o.Get("status", "observedGeneration") == o.Get("metadata", "generation")
		if !isReady || !isCurrent || o.Text("status", "lastAppliedRevision") != "main@sha1:"+commit {
			errs = append(errs, fmt.Errorf("the Kustomization %s is not ready at %s: %v", o.Name(), commit, conditions))
		}
	}
	return errors.Join(errs...)
}
