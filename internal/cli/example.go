package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/examples"
	"github.com/specialize/specialize/internal/cli/tree"
)

func exampleCommand(streams Streams) *cobra.Command {
	var kind string
	command := &cobra.Command{
		Use:     "example DIR",
		Short:   "Write an example fleet to a new or empty folder",
		Example: "specialize example fleet --kind helm",
		Long: `Writes an example fleet. The kind helm has two Helm charts, and the Apps that give them addresses and peers on five clusters.
The kind 5g has a 5G core as Nephio's packages and an NFTopology. The kind gpu has training and inference on four GPU clusters, with the facts about each.
DIR must be new or empty, though it may hold .git. Then run: specialize fleet DIR`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("example takes the one folder to write, as in: specialize example fleet")
			}
			if exampleKinds[kind] == nil {
				return fmt.Errorf("--kind is %q; use helm, 5g or gpu", kind)
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			changes, err := exampleFiles(kind)
			if err == nil {
				err = writeNew(args[0], changes)
			}
			if err != nil {
				return failure{err}
			}
			streams.sayf("wrote the example fleet; next, run: specialize fleet %s\n", args[0])
			return nil
		},
	}
	command.Flags().StringVar(&kind, "kind", "5g", "which example to write: helm, 5g or gpu")
	return command
}

var exampleKinds = map[string]func() (fs.FS, error){"helm": examples.Helm, "5g": examples.Fleet, "gpu": examples.GPU}

func exampleFiles(kind string) ([]tree.Change, error) {
	fleet, err := exampleKinds[kind]()
	if err != nil {
		return nil, err
	}
	changes := slices.DeleteFunc(fleetFiles(), func(c tree.Change) bool {
		_, err := fs.Stat(fleet, c.Path)
		return err == nil
	})
	err = fs.WalkDir(fleet, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fleet, name)
		changes = append(changes, tree.Change{Path: name, New: data})
		return err
	})
	return changes, err
}

// writeNew writes files to a folder that holds nothing yet. Mixed with other files they would be another fleet.
func writeNew(dir string, changes []tree.Change) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a new or empty folder", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" }); i >= 0 {
		return fmt.Errorf("%s already holds %s, and nothing was written; name a new or empty folder", dir, entries[i].Name())
	}
	return (&tree.Tree{Dir: dir}).Write(changes)
}
