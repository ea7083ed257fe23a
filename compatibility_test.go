package specialize_test

import (
	"bytes"
	"os"
	"path"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
	"github.com/specialize/specialize/internal/krmtest"
)

// The folders under testdata/released were written by the release that they are named after. Never write them again.
func TestWhatAReleaseStoredOpensWithEveryValueKept(t *testing.T) {
	for name, command := range map[string][]string{
		"cc47ba5/fleet":    {"fleet"},
		"cc47ba5/variants": {"fleet", "--", "output=variants"},
		"cc47ba5/package":  {"render"},
		"06f4396/fleet":    {"fleet"},
		"06f4396/gpu":      {"fleet"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			assert.NilError(t, os.CopyFS(dir, os.DirFS(path.Join("testdata/released", name))))
			stored := krmtest.Load(t, dir)
			run := func(command string, rest ...string) string {
				var out, log bytes.Buffer
				code := cli.Run(functions.List(functions.Extras{}), append([]string{command, dir}, rest...), cli.Streams{Out: &out, Err: &log})
				assert.Equal(t, code, 0, log.String())
				return out.String()
			}
			allocations := run("show", "--format", "csv")
			assert.Assert(t, strings.Count(allocations, "\n") > 3)

			run(command[0], command[1:]...)
			run("audit")
			assert.Equal(t, run("show", "--format", "csv"), allocations)
			opened := krmtest.Load(t, dir)
			for file, text := range stored {
				_, kept := opened[file]
				assert.Check(t, kept, "%s is gone", file)
				if strings.HasPrefix(file, "plans/") || strings.Contains(text, "\nkind: NFDeployment\n") || strings.Contains(file, "networkattachmentdefinition_") {
					assert.Check(t, opened[file] == text, "%s has changed", file)
				}
			}
		})
	}
}
