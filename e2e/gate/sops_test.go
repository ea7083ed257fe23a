package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/product"
)

const twoSecrets = `# The database's.
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
stringData: {password: madeUpWord42}
---
apiVersion: v1
kind: Secret
metadata: {name: mail, namespace: shop}
stringData: {user: shop, password: madeUpWord43}
`

func TestSopsDecryptsWhatHasBeenThroughAFleet(t *testing.T) {
	sops, keygen := product.Tool(t, "sops-*/bin/sops"), product.Tool(t, "sops-*/bin/age-keygen")
	key := filepath.Join(t.TempDir(), "key")
	product.Exec(t, "", keygen, "-o", key).Must(t)
	t.Setenv("SOPS_AGE_KEY_FILE", key)
	recipient := strings.TrimSpace(product.Exec(t, "", keygen, "-y", key).Must(t))
	encrypted := product.Exec(t, twoSecrets, sops, "encrypt", "--age", recipient, "--encrypted-regex", "^(data|stringData)$", "--filename-override", "a.yaml").Must(t)

	const steps = `
apiVersion: kpt.dev/v1
kind: Kptfile
metadata: {name: app}
pipeline:
  mutators:
  - {image: ghcr.io/kptdev/krm-functions-catalog/set-labels:v0.2, configMap: {team: store}}
  - {image: ghcr.io/kptdev/krm-functions-catalog/set-namespace:v0.4, configMap: {namespace: shop}}
`
	for name, c := range map[string]struct {
		file  string
		other map[string]string
	}{
		"a plain blueprint": {"blueprints/app/secrets.yaml", nil},
		"steps":             {"blueprints/app/secrets.yaml", map[string]string{"blueprints/app/Kptfile": steps}},
		"a kustomization": {"blueprints/app/secrets.yaml", map[string]string{
			"blueprints/app/kustomization.yaml": "resources: [secrets.yaml, account.yaml]\ncommonAnnotations: {team: store}\n",
		}},
		"one site's files": {"files/edge01/app/secrets.yaml", map[string]string{"blueprints/app/Kptfile": steps}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, fleetFiles("app"))
			write(t, dir, map[string]string{c.file: encrypted, "blueprints/app/account.yaml": "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: shop}}\n"})
			write(t, dir, c.other)
			product.Run(t, "", "fleet", dir).Must(t)

			deployed := filepath.Join(dir, "sites", "edge01", "app", "secrets.yaml")
			text, err := os.ReadFile(deployed)
			assert.NilError(t, err)
			assert.Equal(t, string(text), encrypted)
			assert.Assert(t, is.Contains(product.Exec(t, "", sops, "decrypt", deployed).Must(t), "madeUpWord43"))
		})
	}
}
