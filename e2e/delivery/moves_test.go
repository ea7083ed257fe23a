package delivery

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/flux"
	"github.com/specialize/specialize/e2e/internal/githost"
	"github.com/specialize/specialize/e2e/internal/product"
)

// testdata/released is a fleet as the release 06f4396 wrote it. Flux runs on a management cluster.
func TestAReleasedFluxSiteMovesToUnitsOfPackagesAndKeepsItsObjects(t *testing.T) {
	t.Parallel()
	f, management, edge := newFleet(t, "released"), flux.Start(t, apiserver.Start(t, "1.34")), apiserver.Start(t, "1.34")
	management.Kubectl(t, "", "create", "secret", "generic", "edge01-kubeconfig", "--from-literal=value="+edge.Context(t, "edge01")).Must(t)
	for _, name := range []string{"settings.yaml", "bootstrap/edge01.yaml"} {
		f.edit(name, "https://git.example.org/fleet.git", f.url)
	}
	sync := func(commit string) {
		t.Helper()
		management.Fetch(t, commit)
		apiserver.Await(t, func() error { return management.Synced(t, commit) })
	}
	apply := func() {
		management.Kubectl(t, "", "apply", "--validate=strict", "-f", f.path("bootstrap/edge01.yaml")).Must(t)
	}
	each := func(fields string) string {
		return edge.Kubectl(t, "", "get", "-n", "shop", "namespace/shop", "configmap/db", "configmap/web", "serviceaccount/shared",
			"-o", "jsonpath={range .items[*]}"+fields+" {end}").Must(t)
	}
	const identity, owner = "{.metadata.uid}{.metadata.deletionTimestamp}", `{.metadata.labels.kustomize\.toolkit\.fluxcd\.io/name}`
	refused := func(command, says string) {
		t.Helper()
		result := f.try(command)
		assert.Assert(t, result.Code == 1 && strings.Contains(result.Stderr, says), result.Stderr)
	}

	t.Log("this release changes nothing")
	commit := githost.Push(t, f.dir, f.url)
	apply()
	sync(commit)
	uids := each(identity)
	f.try("fleet", "--check").Must(t)
	f.try("bootstrap", "--check").Must(t)

	t.Log("to units: package")
	f.edit("settings.yaml", "public: true", "public: true\n  units: package")
	refused("fleet", "prune: false")
	refused("bootstrap", "two commits")
	f.edit("settings.yaml", "units: package", "prune: false")
	sync(f.push())
	f.edit("settings.yaml", "prune: false", "units: package")
	f.try("fleet").Must(t)
	f.try("bootstrap").Must(t)
	commit = f.push()
	sync(commit) // the old root takes the second commit first, which is the harder order
	apply()
	sync(commit)
	assert.Equal(t, each(identity), uids)
	assert.Equal(t, each(owner), "edge01 db--edge01 web--edge01 web--edge01 ")

	t.Log("an object moves to a package that waits for its old one, so the old one prunes first")
	move := func(from, to string) {
		assert.NilError(t, os.Rename(f.path("blueprints/"+from+"/account.yaml"), f.path("blueprints/"+to+"/account.yaml")))
	}
	f.write("blueprints/audit/config.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: audit, namespace: shop}}")
	f.write("audit.yaml", "{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: audit}, spec: {after: [web]}}")
	move("web", "audit")
	refused("fleet", "would move from the Flux Kustomization web--edge01 to audit--edge01")
	move("audit", "web")
	f.edit("settings.yaml", "units: package", "prune: false")
	sync(f.push())
	move("web", "audit")
	f.edit("settings.yaml", "prune: false", "units: package")
	sync(f.push())
	assert.Equal(t, each(identity), uids)
	assert.Equal(t, each(owner), "edge01 db--edge01 web--edge01 audit--edge01 ")

	t.Log("a SOPS Secret comes, and pruning works again")
	key, encrypted := encrypt(t, "apiVersion: v1\nkind: Secret\nmetadata: {name: db, namespace: shop}\nstringData: {password: swordfish}\n")
	management.Kubectl(t, "", "create", "secret", "generic", "sops-age", "--from-file=age.agekey="+key).Must(t)
	f.write("files/edge01/db/secret.yaml", encrypted)
	assert.NilError(t, os.Remove(f.path("blueprints/audit/account.yaml")))
	sync(f.push())
	password := edge.Kubectl(t, "", "get", "secret", "-n", "shop", "db", "-o", "jsonpath={.data.password}").Must(t)
	assert.Check(t, is.Equal(password, base64.StdEncoding.EncodeToString([]byte("swordfish"))))
	assert.Check(t, is.Contains(edge.Kubectl(t, "", "get", "serviceaccount", "-n", "shop", "shared").Stderr, "NotFound"))
}

// encrypt returns the file of a new key, and a document that sops has encrypted for it.
func encrypt(t *testing.T, document string) (key, encrypted string) {
	sops, keygen := product.Tool(t, "sops-*/bin/sops"), product.Tool(t, "sops-*/bin/age-keygen")
	key = filepath.Join(t.TempDir(), "key")
	product.Exec(t, "", keygen, "-o", key).Must(t)
	recipient := strings.TrimSpace(product.Exec(t, "", keygen, "-y", key).Must(t))
	return key, product.Exec(t, document, sops, "encrypt", "--age", recipient, "--encrypted-regex", "^(data|stringData)$", "--filename-override", "secret.yaml").Must(t)
}
