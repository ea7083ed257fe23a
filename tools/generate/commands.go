package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/specialize/specialize/internal/cli"
	"github.com/specialize/specialize/lib/function"
)

const commandsIntro = `A run reads the Kptfiles, YAML and JSON below ` + "`DIR`" + `, except hidden folders and what ` + "`.krmignore`" + ` lists. It writes only the
files that change, and nothing if it fails. A second run on the same folder waits for the first.

| Exit code | Meaning |
|---|---|
| 0 | done |
| 1 | an error, or ` + "`--check`" + ` found a change |
| 2 | wrong usage |

## Flags of every function

[A function](functions/README.md) edits the folder ` + "`DIR`" + ` in place. Without one it filters standard input. Its page lists its settings and its other flags.

`

// commandsPage describes the commands that are not functions, and the flags that all functions have.
func commandsPage(list []function.Function, root *cobra.Command) string {
	var b strings.Builder
	b.WriteString(heading("Commands") + commandsIntro + flagTable(sharedFlags(), nil))
	isFunction := map[string]bool{}
	for _, f := range list {
		isFunction[f.Name] = true
	}
	for _, command := range root.Commands() {
		if isFunction[command.Name()] {
			continue
		}
		fmt.Fprintf(&b, "\n## %s\n\n%s.\n\n```\n%s\n\n%s\n```\n\n", command.Name(), cell(command.Short), command.UseLine(), command.Long)
		b.WriteString(flagTable(command.Flags(), nil) + exampleBlock(command.Example))
	}
	return b.String()
}

// sharedFlags returns the flags of a function that declares nothing.
func sharedFlags() *pflag.FlagSet {
	plain := function.New(function.Info{Name: "plain"}, func(*function.Call[struct{}]) error { return nil })
	return commandOf(cli.Commands([]function.Function{plain}, cli.Streams{}), plain.Name).Flags()
}

func commandOf(root *cobra.Command, name string) *cobra.Command {
	command, _, _ := root.Find([]string{name}) // each function has one
	return command
}

// flagTable lists the flags that are not among those to leave out, which may be nil. It returns "" if there are none.
func flagTable(flags, leftOut *pflag.FlagSet) string {
	var rows strings.Builder
	flags.VisitAll(func(flag *pflag.Flag) {
		if leftOut != nil && leftOut.Lookup(flag.Name) != nil {
			return
		}
		value, meaning := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if flag.DefValue != "" && flag.DefValue != "false" && flag.DefValue != "[]" {
			meaning += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(&rows, "| `%s` | %s |\n", name, cell(meaning))
	})
	if rows.Len() == 0 {
		return ""
	}
	return "| Flag | Meaning |\n|---|---|\n" + rows.String() + "\n"
}

func exampleBlock(example string) string {
	return "```sh\n" + example + "\n```\n"
}
