package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/fleet/clone"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// invocation is one function with what the command line says about its run.
type invocation struct {
	Streams
	function function.Function

	dir, output, configFile   string
	injectFiles               []string
	diff, check, requireReady bool
	steps                     stepFlags
	repairs                   repairFlags

	input   function.Input
	sources []*krm.Object
	// inspect, if set, gets the changes of a run on a folder, which then writes and prints nothing itself.
	inspect func(*workspace, []tree.Change) error
}

func functionCommand(f function.Function, streams Streams) *cobra.Command {
	run := &invocation{Streams: streams, function: f}
	command := &cobra.Command{
		Use: f.Name + " [DIR] [flags] [-- key=value ...]", Short: f.Summary, GroupID: functionGroup, DisableFlagsInUseLine: true,
		Example: cmp.Or(f.Example, "specialize "+f.Name+" DIR"),
		ValidArgsFunction: func(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
			return completeSetting(f, word)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := run.parse(args, command.ArgsLenAtDash()); err != nil {
				return err
			}
			if run.dir == "" && isTerminal(streams.In) {
				return command.Help()
			}
			err := run.load()
			if err == nil && run.dir != "" {
				err = run.directory()
			} else if err == nil {
				err = run.filter()
			}
			return asFailure(err)
		},
	}
	if f.Replaces != "" {
		command.GroupID = stepGroup
	}
	command.SetHelpFunc(func(command *cobra.Command, _ []string) {
		command.Print(functionHelp(f), usageOf(command))
	})
	flags := command.Flags()
	flags.StringVarP(&run.output, "output", "o", "", "write a clone of DIR to the folder `OUT`, named after it, and leave DIR alone")
	flags.BoolVar(&run.diff, "diff", false, "print the change, and write nothing")
	flags.BoolVar(&run.check, "check", false, "exit 1 if there is a change, and write nothing")
	flags.StringArrayVar(&run.injectFiles, "inject", nil, "fill injection points and replace Networks from the objects in `FILE`")
	flags.BoolVar(&run.requireReady, "require-ready", false, "exit 1, and write nothing, if a package or an observed function is not ready")
	flags.StringVar(&run.configFile, "fn-config", "", "read the functionConfig from `FILE`")
	run.repairs.register(command, f)
	if f.RunsSteps {
		run.steps.register(command)
	}
	return command
}

func completeSetting(f function.Function, word string) ([]string, cobra.ShellCompDirective) {
	var words []string
	for _, s := range f.Settings {
		values := s.Enum
		if s.Type == "boolean" || s.Type == "names" {
			values = []string{"true", "false"}
		}
		if !strings.Contains(word, "=") {
			values = []string{""}
		}
		for _, value := range values {
			if candidate := s.Key + "=" + value; word != "" && strings.HasPrefix(candidate, word) {
				words = append(words, cobra.CompletionWithDesc(candidate, s.Help))
			}
		}
	}
	if len(words) == 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return words, cobra.ShellCompDirectiveNoSpace
}

// parse checks the usage. dash is the number of arguments before --, or -1.
func (r *invocation) parse(args []string, dash int) error {
	args, dash = r.repairs.asSettings(args, dash)
	for i, arg := range args[:dash] {
		key, value, isPair := strings.Cut(arg, "=")
		if s, known := r.function.Setting(key); isPair && s.Once {
			return fmt.Errorf("write %s as a flag: --%s=%s", key, s.Flag(), value)
		} else if isPair && known {
			return fmt.Errorf("settings go after --, as in: specialize %s -- %s", r.function.Name, arg)
		}
		r.dir = arg
		if i > 0 || arg == "" {
			return fmt.Errorf("%s takes one folder, and was given %q", r.function.Name, args[:dash])
		}
	}
	if r.dir == "-" {
		r.dir = ""
	}
	if r.dir == "" && r.output != "" {
		return errors.New("-o writes a clone of a folder; name the folder, or redirect the output")
	}
	r.input.Args = map[string]string{}
	for _, arg := range args[dash:] {
		key, value, isPair := strings.Cut(arg, "=")
		if !isPair || key == "" {
			return fmt.Errorf("%q is not a setting; write key=value, and put flags before --", arg)
		}
		if earlier, twice := r.input.Args[key]; twice && earlier != value {
			if s, _ := r.function.Setting(key); s.Type != "list" && s.Type != "names" {
				return fmt.Errorf("the setting %s is given twice; give it once", key)
			}
			value = earlier + "," + value
		}
		r.input.Args[key] = value
	}
	return r.steps.check()
}

// load reads the files that flags and settings name.
func (r *invocation) load() error {
	for key, value := range r.input.Args {
		if name, isFile := strings.CutPrefix(value, "@"); isFile {
			data, err := tree.ReadFile(name)
			if err != nil {
				return fmt.Errorf("the setting %s: %w", key, err)
			}
			r.input.Args[key] = string(krm.Text(data))
		}
	}
	if r.configFile != "" {
		objects, err := readObjects("--fn-config", r.configFile)
		if err != nil {
			return err
		}
		r.input.Config = objects[0]
		if len(objects) > 1 {
			r.input.Config = r.listIn(r.configFile)
		}
		if r.input.Config == nil {
			return fmt.Errorf("--fn-config: %s holds %d objects; leave one", r.configFile, len(objects))
		}
	}
	for _, name := range r.injectFiles {
		objects, err := readObjects("--inject", name)
		if err != nil {
			return err
		}
		r.sources = append(r.sources, objects...)
	}
	return nil
}

// listIn returns the List that a file holds, if the function can take a config of any kind. Otherwise it returns nil.
func (r *invocation) listIn(name string) *krm.Object {
	data, err := tree.ReadFile(name)
	if err != nil || !r.function.ReadsConfig {
		return nil
	}
	list, err := krm.ParseData(data)
	if err != nil || list.Type().Kind != "List" {
		return nil
	}
	list.Path = name
	return list
}

func readObjects(flag, name string) ([]*krm.Object, error) {
	data, err := tree.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	objects, err := krm.Parse(name, data)
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("%s: %s holds no objects; name a file that does", flag, name)
	}
	return objects, err
}

// apply injects, runs the function and checks readiness.
func (r *invocation) apply(list *krm.List) krm.Results {
	var results krm.Results
	if r.sources != nil {
		results = clone.Inject(list, r.sources)
		if results.Failed() {
			return results
		}
	}
	if isTerminal(r.Err) {
		bar := newProgressBar(r.Err)
		defer bar.close()
		r.input.Host.Progress = bar.update
	}
	r.input.Host.RequireReady = r.requireReady
	inputs := list.Items()
	encrypted := encryptedIn(inputs)
	results = append(results, r.function.Run(list, r.input)...)
	results.Add(krm.Error, checkUnchanged(encrypted))
	if r.requireReady && !results.Failed() {
		results = append(results, notReady(list, krm.Error)...)
	}
	return withoutSecrets(results, inputs, r.input.Host.Driver.Folder)
}

// notReady gives the causes for each package that is not ready. A blueprint never is, and is left out.
func notReady(list *krm.List, severity krm.Severity) krm.Results {
	var results krm.Results
	for _, pkg := range list.Packages() {
		if strings.HasPrefix(pkg.Dir+"/", function.BlueprintsDir+"/") || pkg.Kptfile == nil {
			continue
		}
		for _, cause := range pkg.NotReady() {
			results.Add(severity, fmt.Errorf("package %s is not ready: %s", cmp.Or(pkg.Dir, pkg.Name()), cause))
		}
	}
	return results
}
