package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/view/explain"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/function"
)

func explainCommand(functions []function.Function, streams Streams) *cobra.Command {
	return &cobra.Command{
		Use:     "explain DIR ADDRESS|PREFIX|CLUSTER/PACKAGE",
		Short:   "Say who holds an address, or what a site's package is made from",
		Example: "specialize explain fleet 10.3.0.2\nspecialize explain fleet edge01/upf",
		Long: `For an address or a prefix, says who holds it or which subnet or pool it lies in, with the plan's file and line.
For CLUSTER/PACKAGE, gives its blueprint, its revision, its Overrides in order, its values and chart values with the
file that gave each, its leases, its peers and its place in the site's order. It changes no file.`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[0] == "" {
				return errors.New("explain takes a folder and one question, as in: specialize explain fleet 10.3.0.2")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			lines, err := explain.Query(args[1], func(whole bool) (explain.Folder, error) {
				files, err := readFolder(args[0], tree.Options{Generated: !whole})
				if err != nil {
					return explain.Folder{}, err
				}
				list, err := files.Parse()
				return explain.Folder{List: list, Driver: lendToRead(files), Runner: pipeline.NewRunner(functions)}, err
			})
			if err == nil {
				_, err = fmt.Fprintln(streams.Out, strings.Join(lines, "\n"))
			}
			return asFailure(err)
		},
	}
}

// lendToRead returns a driver that reads a tree's files, and starts no program.
func lendToRead(files *tree.Tree) driver.Driver {
	return new(stepFlags).lend(files.Dir, tree.NewFolder(files, files))
}

func readFolder(name string, options tree.Options) (*tree.Tree, error) {
	dir, err := folder(name)
	if err != nil {
		return nil, err
	}
	return tree.Read(dir, options)
}

// asFailure marks an error as one of the run, and not of usage.
func asFailure(err error) error {
	if err == nil || errors.Is(err, failure{}) {
		return err
	}
	return failure{err}
}
