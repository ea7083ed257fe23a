//go:build linux

package faults

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// snapshot is a folder's files by path.
type snapshot map[string]string

func read(t *testing.T, dir string) snapshot {
	t.Helper()
	s := snapshot{}
	assert.NilError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		s[name] = string(data)
		return err
	}))
	return s
}

func (s snapshot) write(t *testing.T, dir string) string {
	t.Helper()
	for name, text := range s {
		assert.NilError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

// after returns the folder as an undisturbed fleet run leaves it.
func (s snapshot) after(t *testing.T, settings ...string) snapshot {
	t.Helper()
	dir := s.write(t, t.TempDir())
	fleet(t, dir, settings...).Must(t)
	return read(t, dir)
}

func fleet(t *testing.T, dir string, settings ...string) product.Result {
	t.Helper()
	return product.Run(t, "", fleetArgs(dir, settings...)...)
}

func fleetArgs(dir string, settings ...string) []string {
	return append([]string{"fleet", dir, "--"}, settings...)
}

// withEdges gives the fleet the clusters site<first> to site<last>, in place of any that it had from an earlier call.
func (s snapshot) withEdges(first, last int) snapshot {
	var clusters strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&clusters, `---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata: {name: site%d, labels: {tier: edge}}
spec: {clusterName: site%[1]d, cnis: [macvlan], masterInterface: eth1}
`, i)
	}
	return s.with("sites.yaml", clusters.String())
}

func (s snapshot) with(name, text string) snapshot {
	out := snapshot{name: text}
	for other, text := range s {
		if other != name {
			out[other] = text
		}
	}
	return out
}

func example(t *testing.T) snapshot { return read(t, product.Path("examples", "fleet")) }
