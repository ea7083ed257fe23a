package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/importer"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func importCommand(functions []function.Function, streams Streams) *cobra.Command {
	run := &invocation{Streams: streams}
	options := importer.Options{NamesFile: func(key string) bool { return namesFile(functions, key) }}
	command := &cobra.Command{
		Use:   "import DIR FILE... [--replace] [--diff | --check]",
		Short: "Bring sites, addresses and VLANs into a fleet from CSV files or NetBox's exports",
		Long: `Reads CSV files, and edits the fleet's inputs and plans. The header tells what a file holds:

  sites         site, master_interface, cnis, label.<key>, value.<key>
  allocations   the columns of specialize show --format csv
  NetBox        its export of prefixes, IP addresses or VLANs

It keeps comments and removes nothing. If one row is wrong, nothing changes. Give related files in one run, in any order,
and then run specialize fleet.`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 || slices.Contains(args, "") {
				return errors.New("import takes the fleet's folder and one or more files, as in: specialize import fleet sites.csv")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			run.dir = args[0]
			err := run.importFiles(args[1:], options)
			if err == nil || errors.Is(err, failure{}) {
				return err
			}
			return failure{err}
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.Replace, "replace", false, "let a row change an address, a gateway, a VLAN or a number that a plan has")
	flags.BoolVar(&run.diff, "diff", false, "print the change, and write nothing")
	flags.BoolVar(&run.check, "check", false, "exit 1 if there is a change, and write nothing")
	return command
}

// namesFile reports whether a key is <function>.<setting> for a setting that takes a file.
func namesFile(functions []function.Function, key string) bool {
	name, key, _ := strings.Cut(key, ".")
	return slices.ContainsFunc(functions, func(f function.Function) bool {
		setting, _ := f.Setting(key)
		return f.Name == name && setting.File
	})
}

func (r *invocation) importFiles(names []string, options importer.Options) error {
	dir, err := folder(r.dir)
	if err != nil {
		return err
	}
	files := make([]krm.File, len(names))
	for i, name := range names {
		files[i].Path = name
		files[i].Data, err = tree.ReadFile(name)
		if err != nil {
			return err
		}
	}
	above, err := rootAbove(dir)
	if err != nil {
		return err
	}
	if above != "" {
		return fmt.Errorf("%s lies in the plan root %s, which knows the other sites; import into that folder", r.dir, above)
	}
	writes := !r.diff && !r.check
	if writes {
		unlock, err := r.lock(dir)
		if err != nil {
			return err
		}
		defer unlock(false)
	}

	fleet, err := tree.Read(dir, tree.Options{Generated: true})
	if err != nil {
		return err
	}
	list, err := fleet.Parse()
	if err != nil {
		return err
	}
	results := importer.Run(list, files, options)
	r.report(results)
	if results.Failed() {
		return failure{}
	}
	changes, err := tree.Changes(fleet.Files, nil, list)
	if err != nil {
		return err
	}
	if !writes {
		return r.review(changes, nil)
	}
	err = fleet.Write(changes)
	if err == nil {
		r.sayf("%s\n", summary(changes))
	}
	return err
}
