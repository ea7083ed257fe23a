// Package cli is the command line: one subcommand for each function in the list that it is given.
package cli

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// The exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// version is set by the linker in a release.
var version string

// Streams is a process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// failure is an error of the run, where any other error is one of usage. With no cause, it has been reported already.
type failure struct{ cause error }

func (failure) Error() string { return "the run failed" }

// Commands returns the command line for a list of functions.
func Commands(functions []function.Function, streams Streams) *cobra.Command {
	root := &cobra.Command{
		Use: "specialize", Long: introduction, Example: "specialize example fleet --kind helm && specialize fleet fleet",
		Version: currentVersion(), SilenceErrors: true, SilenceUsage: true,
	}
	for _, f := range functions {
		root.AddCommand(functionCommand(f, streams))
	}
	for _, other := range otherCommands(functions, streams) {
		if !slices.ContainsFunc(functions, func(f function.Function) bool { return f.Name == other.Name() }) {
			root.AddCommand(other)
		}
	}
	root.SetOut(streams.Out)
	arrangeHelp(root)
	return root
}

// Run runs one command line, and returns its exit code.
func Run(functions []function.Function, args []string, streams Streams) int {
	log.SetOutput(io.Discard) // Helm logs remarks on a chart's values, which can show a password
	root := Commands(functions, streams)
	root.SetArgs(append([]string{}, args...))
	root.SetIn(streams.In)
	root.SetErr(streams.Err)

	command, err := root.ExecuteC()
	if failed, ok := errors.AsType[failure](err); ok {
		var results krm.Results
		results.Add(krm.Error, failed.cause)
		streams.report(results)
		return exitFailed
	} else if err != nil {
		streams.sayf("error: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitUsage
	}
	return exitDone
}

// otherCommands returns the subcommands that are not functions.
func otherCommands(functions []function.Function, streams Streams) []*cobra.Command {
	return []*cobra.Command{
		initCommand(functions, streams),
		addCommand(streams),
		showCommand(functions, streams),
		importCommand(functions, streams),
		diffCommand(functions, streams),
		explainCommand(functions, streams),
		fitCommand(functions, streams),
		exampleCommand(streams),
		crdsCommand(functions, streams),
	}
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// sayf writes to standard error, whose own failure has nowhere to be reported.
func (s Streams) sayf(format string, args ...any) { _, _ = fmt.Fprintf(s.Err, format, args...) }

// report prints results. Past a screenful or two of one severity, more of it would bury the rest.
func (s Streams) report(results krm.Results) {
	const most = 100
	count := map[krm.Severity]int{}
	for _, r := range results {
		count[r.Severity]++
		if count[r.Severity] <= most {
			s.sayf("%s\n", r)
		}
	}
	for _, severity := range []krm.Severity{krm.Info, krm.Warning, krm.Error} {
		if more := count[severity] - most; more > 0 {
			s.sayf("%s: and %d more\n", severity, more)
		}
	}
}

func isTerminal[T any](stream T) bool {
	f, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
