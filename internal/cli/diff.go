package cli

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/view/diff"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/parallel"
)

// diffRun is one run of `specialize diff`.
type diffRun struct {
	// fleet is the run that `diff DIR` makes without writing.
	fleet  *invocation
	format string
	failOn []string
}

func diffCommand(functions []function.Function, streams Streams) *cobra.Command {
	formats, words := diff.Formats(), diff.FailWords()
	d := &diffRun{fleet: &invocation{Streams: streams, diff: true}}
	if i := slices.IndexFunc(functions, func(f function.Function) bool { return f.Generates }); i >= 0 {
		d.fleet.function = functions[i]
	}
	command := &cobra.Command{
		Use:     "diff OLD NEW | diff DIR [flags] [-- key=value ...]",
		Short:   "Say what a change does to the sites, the dangerous first",
		Example: "specialize diff main pull-request --format markdown\nspecialize diff fleet",
		Long: `Compares two folders that fleet has written, such as two checkouts of one repository. With one folder, says what
specialize fleet DIR would change; that writes nothing, and needs no --prune or --recreate.

The dangerous comes first: data deleted, immutable fields changed, packages removed, objects recreated, values moved, and
values freed without being retired. No secret is printed.
Then each distinct edit stands once, with the sites that get it. It exits 1 if it finds what --fail-on names.`,
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(formats, d.format) {
				return fmt.Errorf("--format is %q; use one of %s", d.format, strings.Join(formats, ", "))
			}
			if i := slices.IndexFunc(d.failOn, func(word string) bool { return !slices.Contains(words, word) }); i >= 0 {
				return fmt.Errorf("--fail-on has %q; use some of %s", d.failOn[i], strings.Join(words, ","))
			}
			dash := command.ArgsLenAtDash()
			if len(args) == 2 && dash < 0 && len(d.fleet.repairs.given) == 0 && !strings.Contains(args[1], "=") {
				return asFailure(d.twoFolders(args[0], args[1]))
			}
			if err := d.fleet.parse(args, dash); err != nil {
				return err
			}
			if d.fleet.dir == "" {
				return errors.New("diff takes two folders, or one, as in: specialize diff main pull-request")
			}
			return asFailure(d.oneFolder())
		},
	}
	command.Flags().StringVar(&d.format, "format", formats[0], "one of "+strings.Join(formats, ", "))
	command.Flags().StringSliceVar(&d.failOn, "fail-on", nil, "exit 1 on these sorts of change: some of "+strings.Join(words, ","))
	command.Flags().StringVar(&d.fleet.configFile, "fn-config", "", "with one folder, read fleet's functionConfig from `FILE`")
	d.fleet.steps.register(command)
	d.fleet.repairs.register(command, d.fleet.function)
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}

func (d *diffRun) twoFolders(oldDir, newDir string) error {
	old, err := readFolder(oldDir, tree.Options{Generated: true})
	if err != nil {
		return err
	}
	now, err := readFolder(newDir, tree.Options{Generated: true})
	if err != nil {
		return err
	}
	paths := slices.Concat(old.ResourcePaths(), now.ResourcePaths())
	if len(paths) == 0 {
		return fmt.Errorf("neither %s nor %s holds any YAML; name two folders of a fleet", oldDir, newDir)
	}
	return d.print(paths, now, nil, func(visit func(file string, old, now []byte)) error { return tree.EachDifference(old, now, visit) })
}

func (d *diffRun) oneFolder() error {
	if !d.fleet.function.Generates {
		return errors.New("this program has no fleet function to run; name two folders")
	}
	if _, given := d.fleet.input.Args["prune"]; !given {
		d.fleet.input.Args["prune"] = "true"
	}
	if err := d.fleet.load(); err != nil {
		return err
	}
	d.fleet.inspect = func(w *workspace, changes []tree.Change) error {
		paths := w.source.ResourcePaths()
		for _, c := range changes {
			paths = append(paths, c.Path)
		}
		return d.print(paths, w.source, changes, func(visit func(file string, old, now []byte)) error {
			return parallel.Each(len(changes), func(i int) error {
				visit(changes[i].Path, changes[i].Old, changes[i].NewText())
				return nil
			})
		})
	}
	return d.fleet.directory()
}

// print compares and prints. The newer side is the tree with the changes made to it, and paths has the files of both sides.
func (d *diffRun) print(paths []string, newer *tree.Tree, changes []tree.Change, each func(func(file string, old, now []byte)) error) error {
	folders := diff.Folders{Packages: map[string]bool{}, Site: newer.SiteFiles(changes), Inputs: newer.Inputs()}
	for _, file := range paths {
		if path.Base(file) == "Kptfile" {
			folders.Packages[path.Dir(file)] = true
		}
		top, _, _ := strings.Cut(file, "/")
		folders.IsFleet = folders.IsFleet || top == layout.Sites || top == layout.Variants || top == layout.Blueprints
	}
	found, err := diff.Run(d.fleet.Out, folders, each, d.format, d.failOn)
	if err == nil && len(found) > 0 {
		err = fmt.Errorf("the change has what --fail-on names: %s; see above", strings.Join(found, ", "))
	}
	return err
}
