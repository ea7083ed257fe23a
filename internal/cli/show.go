package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/view/explain"
	"github.com/specialize/specialize/internal/view/overview"
	"github.com/specialize/specialize/internal/view/show"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func showCommand(functions []function.Function, streams Streams) *cobra.Command {
	formats := show.Formats()
	var names []string
	for _, f := range formats {
		names = append(names, f.Name)
	}
	var chosen, template, site string
	command := &cobra.Command{
		Use:     "show DIR [--format FORMAT | --template frr|netplan|FILE] [--site NAME]",
		Short:   "Print the sites, functions, addresses and VLANs of a fleet or a package",
		Example: "specialize show fleet --format html > fleet.html",
		Long: `Prints what a fleet or a single package holds: its sites and functions, their subnets, gateways, VLANs and addresses,
how full each network is, its HyperNodes, and why a function is not ready. Dumps under observed/ give the live states.

csv has a row for each address, pool and VLAN, to configure switches from. html is one page that loads nothing.
netbox is the prefixes for NetBox's bulk import, which takes netbox-addresses and netbox-vlans as files of their own.
--template runs a Go template in place of a format: frr for a site's router, netplan for its nodes, or a file of your own.
It changes no file, and exits 0 whatever is not ready: audit and status --require-ready are the gates.`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("show takes the one folder to read, as in: specialize show fleet")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) error {
			i := slices.Index(names, chosen)
			if i < 0 {
				return fmt.Errorf("--format is %q; use one of %s", chosen, strings.Join(names, ", "))
			}
			format := formats[i]
			if command.Flags().Changed("template") {
				var err error
				if format, err = readTemplate(template); err != nil {
					return failure{err}
				}
			}
			if err := showFleet(args[0], site, format, pipeline.NewRunner(functions), streams); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	command.Flags().StringVar(&chosen, "format", names[0], "one of "+strings.Join(names, ", "))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	command.Flags().StringVar(&template, "template", "", "a Go template's file, or one of "+strings.Join(show.BuiltInTemplates(), ", "))
	command.Flags().StringVar(&site, "site", "", "show only this site")
	command.MarkFlagsMutuallyExclusive("format", "template")
	return command
}

func readTemplate(name string) (show.Format, error) {
	read := os.ReadFile
	if slices.Contains(show.BuiltInTemplates(), name) {
		read = show.BuiltInTemplate
	}
	text, err := read(name)
	if err != nil {
		return show.Format{}, fmt.Errorf("--template: %w; name a file, or one of %s", err, strings.Join(show.BuiltInTemplates(), ", "))
	}
	return show.Template(name, krm.Text(text))
}

// keepSite drops all the sites but one.
func keepSite(view *overview.Overview, name string) error {
	i := slices.IndexFunc(view.Sites, func(s overview.Site) bool { return s.Name == name })
	if i < 0 {
		return fmt.Errorf("--site is %q, and the folder has no such site; `specialize show` lists its sites", name)
	}
	view.Sites = view.Sites[i : i+1]
	return nil
}

func showFleet(name, site string, format show.Format, runner pipeline.Runner, streams Streams) error {
	dir, err := folder(name)
	if err != nil {
		return err
	}
	files, err := tree.Read(dir, tree.Options{Attach: layout.Observed})
	if err != nil {
		return err
	}
	list, err := files.Parse()
	if err != nil {
		return err
	}
	view, err := overview.Take(list)
	if err != nil {
		return err
	}
	if len(view.Sites)+len(view.Networks)+len(view.Fabrics) == 0 {
		return fmt.Errorf("%s holds no sites, network functions, Networks or HyperNodes; name a fleet or a site's package", name)
	}
	if format.ShowsValues() {
		folder := explain.Folder{List: list, Driver: lendToRead(files)}
		explain.AddValues(folder, view)
		if hypernode, has := runner.Function("hypernode"); has && format.ShowsCaptures() {
			view.AddCaptures(list, folder.Driver.Folder, hypernode)
		}
	}
	if site != "" {
		if err := keepSite(view, site); err != nil {
			return err
		}
	}
	for _, link := range files.LinkedFolders {
		view.Warnings = append(view.Warnings, unreadLink(link).Error())
	}
	var warnings krm.Results
	for _, message := range view.Warnings {
		warnings.Add(krm.Warning, errors.New(message))
	}
	defer streams.report(warnings) // last, where a long table does not push them off the screen
	return format.Write(streams.Out, view)
}
