package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/fleet"
	"github.com/specialize/specialize/internal/importer"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func importCommand(functions []function.Function, streams Streams) *cobra.Command {
	run := &invocation{Streams: streams}
	options := importer.Options{NamesFile: func(key string) bool { return namesFile(functions, key) }}
	var renamed, skipped []string
	command := &cobra.Command{
		Use:     "import DIR FILE... [--column HEADING=NAME] [--skip HEADING] [--replace] [--diff | --check]",
		Short:   "Bring sites, addresses and VLANs into a fleet from CSV files or NetBox's exports",
		Example: "specialize import fleet sites.csv --diff",
		Long: `Reads CSV files, and edits the fleet's inputs and plans. The header tells what a file holds:

  sites         site, master_interface, cnis, label.<key>, value.<key>, and columns such as
                "n3 ip", "n3 gateway", "n3 vlan" or "upf/ue pool"
  allocations   the columns of specialize show --format csv
  NetBox        its exports of sites, prefixes, IP ranges, IP addresses, VLAN groups and VLANs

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
			options.Columns = map[string]string{}
			for _, pair := range renamed {
				heading, name, _ := strings.Cut(pair, "=")
				if name == "" {
					return fmt.Errorf("--column is %q; write HEADING=NAME, as in --column 'Town=label.town'", pair)
				}
				options.Columns[heading] = name
			}
			for _, heading := range skipped {
				options.Columns[heading] = ""
			}
			if err := run.steps.check(); err != nil {
				return err
			}
			err := run.importFiles(args[1:], options, pipeline.NewRunner(functions))
			if err == nil || errors.Is(err, failure{}) {
				return err
			}
			return failure{err}
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&renamed, "column", nil, "read the column `HEADING=NAME` as if it were headed NAME")
	flags.StringArrayVar(&skipped, "skip", nil, "leave out the column `HEADING`")
	flags.BoolVar(&options.Replace, "replace", false, "let a row change an address, a gateway, a VLAN or a number that a plan has")
	flags.BoolVar(&run.diff, "diff", false, "print the change, and write nothing")
	flags.BoolVar(&run.check, "check", false, "exit 1 if there is a change, and write nothing")
	run.steps.register(command)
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

func (r *invocation) importFiles(names []string, options importer.Options, runner pipeline.Runner) error {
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

	stored, err := tree.Read(dir, tree.Options{Generated: true})
	if err != nil {
		return err
	}
	list, err := stored.Parse()
	if err != nil {
		return err
	}
	host := function.Host{Directory: true, Driver: r.steps.lend(dir, tree.NewFolder(stored, stored))}
	options.Requests = func(list *krm.List) (ledger.Input, krm.Results) { return fleet.Requests(list, host, runner) }
	results := importer.Run(list, files, options)
	r.report(results)
	if results.Failed() {
		return failure{}
	}
	changes, err := tree.Changes(stored.Files, nil, list)
	if err != nil {
		return err
	}
	if !writes {
		return r.review(changes, nil)
	}
	err = stored.Write(changes)
	if err == nil {
		r.sayf("%s\n", summary(changes))
	}
	return err
}
