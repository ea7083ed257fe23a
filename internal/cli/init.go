package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/crd"
	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/lib/function"
)

func initCommand(functions []function.Function, streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:     "init DIR",
		Short:   "Start an empty fleet",
		Example: "specialize init fleet",
		Long: `Starts an empty fleet in DIR, with its Kptfile, .gitignore and .gitattributes, and a schema for editors under .vscode/.
DIR may hold other files already, and none of them is changed. Then bring in your clusters with import, and your charts with add.`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("init takes the one folder to start, as in: specialize init fleet")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := startFleet(args[0], functions, streams); err != nil {
				return failure{err}
			}
			streams.sayf("started a fleet; next, run: specialize import %s sites.csv, and: specialize add %[1]s CHART\n", args[0])
			return nil
		},
	}
}

// fleetFiles returns the files that every fleet has, but for its Kptfile.
func fleetFiles() []tree.Change {
	return []tree.Change{
		{Path: ".gitignore", New: []byte("# Dumps of clusters can hold Secrets.\n/observed/\n")},
		{Path: ".gitattributes", New: []byte(`# Reviews fold the generated files. The plans stay open, since they say who has which address.
/sites/** linguist-generated
# These are compared and deployed byte for byte, so git must leave their line ends alone.
/sites/** -text
/files/** -text
/blueprints/** -text
`)},
	}
}

const fleetKptfile = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: fleet
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/plan-root: "true"
`

// schemaFile lies in a hidden folder, which no run reads.
const schemaFile = ".vscode/specialize.schema.json"

// editorSettings is for the YAML language server in VS Code. In other editors it follows the comment that add writes.
const editorSettings = `{
  "yaml.schemas": {
    "./` + schemaFile + `": ["/*.yaml", "/apps/**/*.yaml", "/overrides/**/*.yaml", "/plans/*.yaml"]
  }
}
`

func startFleet(name string, functions []function.Function, streams Streams) error {
	dir, err := resolve(name)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, "Kptfile")); err == nil {
		return fmt.Errorf("%s has a Kptfile, so it is a fleet or a package already, and nothing was written; name another folder", name)
	}
	if above, err := rootAbove(dir); err != nil || above != "" {
		return cmp.Or(err, fmt.Errorf("%s lies in the fleet %s, and nothing was written; name a folder outside it", name, above))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	schema, err := crd.ForEditors(functions)
	if err != nil {
		return err
	}
	changes := []tree.Change{{Path: "Kptfile", New: []byte(fleetKptfile)}}
	forEditors := []tree.Change{{Path: schemaFile, New: schema}, {Path: ".vscode/settings.json", New: []byte(editorSettings)}}
	for _, file := range append(fleetFiles(), forEditors...) {
		if _, err := os.Lstat(filepath.Join(dir, file.Path)); errors.Is(err, fs.ErrNotExist) {
			changes = append(changes, file)
		} else if file.Path != schemaFile {
			streams.sayf("%s is there already; add these lines to it:\n%s", file.Path, file.New)
		}
	}
	return (&tree.Tree{Dir: dir}).Write(changes)
}
