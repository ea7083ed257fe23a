package helm

import (
	"io/fs"
	"os"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
)

// BenchmarkASiteWithItsOwnValues measures what each further site costs.
func BenchmarkASiteWithItsOwnValues(b *testing.B) {
	for _, name := range []string{"free5gc-upf", "metallb", "ingress-nginx"} {
		b.Run(name, func(b *testing.B) {
			disk, files := folder{files: map[string]string{}}, os.DirFS(krmtest.Corpus(b, "charts", name))
			assert.NilError(b, fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := fs.ReadFile(files, file)
				disk.files["c/"+file] = string(data)
				return err
			}))
			d := driver.Driver{Memory: &driver.Memory{}}
			chart, err := Load(d.Memory, source.Package{Disk: disk, Dir: "c"}, ".")
			assert.NilError(b, err)
			for site := 0; b.Loop(); site++ {
				_, err := chart.Render(d, Release{Name: "r", Values: Values{"global": Values{"site": site}}})
				assert.NilError(b, err)
			}
		})
	}
}
