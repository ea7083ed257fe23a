package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

// What hypernode writes must pass Volcano's and Kueue's own CRDs, with no field dropped.
func TestTheAPIServerAcceptsHyperNodes(t *testing.T) {
	t.Parallel()
	corpus := product.Corpus(t, "volcano")
	server := apiserver.Start(t, "1.34")
	install := func(t *testing.T, crd string) {
		server.Kubectl(t, "", "create", "-f", filepath.Join(corpus, "crds", crd)).Must(t)
		server.AwaitCRDs(t)
	}
	written := func(t *testing.T, settings ...string) string {
		dir := t.TempDir()
		product.Run(t, "", append([]string{"hypernode", dir, "--"}, settings...)...).Must(t)
		files, err := os.ReadDir(dir)
		assert.NilError(t, err)
		assert.Assert(t, len(files) > 1)
		var documents []string
		for _, file := range files {
			documents = append(documents, readFile(t, dir, file.Name()))
		}
		return strings.Join(documents, "---\n")
	}
	fourRails := []string{"source=ibnetdiscover", "hosts=dgx", "data=@" + filepath.Join(corpus, "ibnetdiscover", "four-rail.out")}

	t.Run("Volcano 1.13", func(t *testing.T) {
		install(t, "hypernodes-v1.13.3.yaml")
		defer func() { server.Kubectl(t, "", "delete", "crd", "--all").Must(t) }()
		refused := server.Kubectl(t, written(t, fourRails...), "create", "--validate=true", "-f", "-")
		assert.Assert(t, refused.Code != 0 && strings.Contains(refused.Stderr, "tierName"), refused.Stderr)
		assertStoredWhole(t, server, written(t, append(fourRails, "volcanoVersion=v1.13")...))
	})
	t.Run("later Volcano, and Kueue", func(t *testing.T) {
		install(t, "hypernodes-current.yaml")
		install(t, "kueue-topologies.yaml")
		assertStoredWhole(t, server, written(t, fourRails...))
		assertStoredWhole(t, server, written(t, "source=slurm", "data=@"+filepath.Join(corpus, "slurm", "block.conf")))
		assertStoredWhole(t, server, written(t, "preset=aws", "kueue=default", "data=@"+product.Path("examples", "hypernode", "nodes.yaml")))
	})
}
