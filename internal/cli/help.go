package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/lib/function"
)

const introduction = `specialize gives each of your Kubernetes clusters its own packages, values and addresses, from one git repository.
Start with: specialize init DIR, or specialize example DIR --kind helm`

// The groups of the help.
const (
	everydayGroup = "everyday"
	functionGroup = "functions"
	stepGroup     = "steps"
)

// everyday names the commands that the help starts with, in the order in which people meet them.
var everyday = []string{"init", "add", "import", "fleet", "diff", "show", "explain", "bootstrap", "status", "fit", "example"}

// arrangeHelp sorts the commands into groups.
func arrangeHelp(root *cobra.Command) {
	root.AddGroup(
		&cobra.Group{ID: everydayGroup, Title: "Everyday commands:"},
		&cobra.Group{ID: functionGroup, Title: "Single functions. Each edits the folder DIR, or without one filters standard input:"},
		&cobra.Group{ID: stepGroup, Title: "Steps that kpt packages use:"},
	)
	root.InitDefaultCompletionCmd("completion")
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Example = "specialize completion bash > ~/.local/share/bash-completion/completions/specialize"
		}
		if slices.Contains(everyday, command.Name()) {
			command.GroupID = everydayGroup
		}
	}
	root.SetUsageFunc(func(command *cobra.Command) error {
		command.Print(usageOf(command))
		return nil
	})
}

// usageOf ends with the example, which is then what stays on the screen.
func usageOf(command *cobra.Command) string {
	var b strings.Builder
	if command.HasAvailableSubCommands() {
		b.WriteString(commandList(command))
	} else {
		fmt.Fprintf(&b, "Usage:\n  %s\n\n", command.UseLine())
	}
	const width = 120
	fmt.Fprintf(&b, "Flags:\n%s", command.LocalFlags().FlagUsagesWrapped(width))
	if command.HasExample() {
		fmt.Fprintf(&b, "\nExample:\n  %s\n", strings.ReplaceAll(command.Example, "\n", "\n  "))
	}
	return b.String()
}

func commandList(parent *cobra.Command) string {
	commands := slices.Clone(parent.Commands())
	slices.SortStableFunc(commands, func(a, b *cobra.Command) int {
		return cmp.Compare(slices.Index(everyday, a.Name()), slices.Index(everyday, b.Name()))
	})
	var b strings.Builder
	rest := &cobra.Group{Title: "Commands:"}
	if len(parent.Groups()) > 0 {
		rest.Title = "Other commands:"
	}
	for _, group := range append(slices.Clone(parent.Groups()), rest) {
		b.WriteString(group.Title + "\n")
		for _, command := range commands {
			if command.GroupID == group.ID && command.IsAvailableCommand() {
				fmt.Fprintf(&b, "  %-19s%s\n", command.Name(), command.Short)
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

// functionHelp is what a function's help says before its usage.
func functionHelp(f function.Function) string {
	help := f.Summary + ".\n\n" + strings.TrimSpace(f.Doc) + "\n\n"
	settings := slices.DeleteFunc(slices.Clone(f.Settings), func(s function.Setting) bool { return s.Once }) // those are flags
	if len(settings) == 0 {
		return help
	}
	help += "Settings (key=value after --, or key=@FILE for a file's text):\n"
	for _, s := range settings {
		help += fmt.Sprintf("  %s=%s\n      %s", s.Key, cmp.Or(strings.Join(s.Enum, "|"), s.Type), s.Help)
		if s.Default != "" {
			help += " (default " + s.Default + ")"
		}
		if s.Site {
			help += " (also a site setting)"
		}
		help += "\n"
	}
	return help + "\n"
}
