package tree

import (
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const generatedKptfile = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: web\n  annotations:\n    specialize.krm/generated: \"true\"\n"

func TestAGeneratedPackageIsComparedAsBytesAndNeverParsed(t *testing.T) {
	dir, large := t.TempDir(), strings.Repeat("apiVersion: v1\nkind: X\n---\n", 1000)
	krmtest.Files{
		"Kptfile": strings.ReplaceAll(generatedKptfile, "\n", "\r\n"), "broken.yaml": "apiVersion: [\nkind: X", "large.yaml": large, "values.yaml": "own: file",
	}.Save(t, filepath.Join(dir, "sites/lab/web"))
	read, err := Read(dir, Options{Generated: true})
	assert.NilError(t, err)
	assert.Equal(t, len(read.Files), 0)

	folder := NewFolder(read, read)
	changed, err := folder.Replace("sites/lab/web", []krm.File{
		{Path: "sites/lab/web/Kptfile", Data: []byte(generatedKptfile)}, {Path: "sites/lab/web/large.yaml", Data: []byte(large + "# more\n")},
	})
	assert.NilError(t, err)
	assert.Assert(t, changed)
	assert.NilError(t, read.Write(folder.With(nil)))
	assert.DeepEqual(t, krmtest.Load(t, filepath.Join(dir, "sites/lab/web")), krmtest.Files{
		"Kptfile": strings.ReplaceAll(generatedKptfile, "\n", "\r\n"), "large.yaml": large + "# more\n", "values.yaml": "own: file",
	})
}
