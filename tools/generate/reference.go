package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/lib/function"
)

const overview = `[Commands](../commands.md) has the flags and exit codes that all functions share.

## Settings

The first of these that sets a key wins. An unknown key is an error.

1. A flag, or ` + "`key=value` after `--`. `key=@FILE`" + ` takes a file's text, and a list is comma-separated.
2. The functionConfig: a ConfigMap, or the function's own kind with the settings under ` + "`spec`" + ` or at the top level.
3. Without a functionConfig, for ` + "`fleet`, `bootstrap` and `status`" + `: the stored settings. These are the top package's object of the
   function's kind that is annotated ` + "`specialize.krm/default: \"true\"`" + `.
4. For a [site setting](../annotations.md#site-settings): the package's value, or its cluster's annotation.
5. The default.
`

func heading(title string) string { return fmt.Sprintf("<!-- %s -->\n\n# %s\n\n", notice, title) }

func index(list []function.Function) string {
	var b strings.Builder
	b.WriteString(heading("Functions") + "| Function | Job |\n|---|---|\n")
	for _, f := range list {
		fmt.Fprintf(&b, "| [`%[1]s`](%[1]s.md) | %s |\n", f.Name, cell(f.Summary))
	}
	return b.String() + "\n" + overview
}

func page(f function.Function, command *cobra.Command) string {
	var b strings.Builder
	b.WriteString(heading(f.Name) + f.Summary + ".\n\n" + exampleBlock(command.Example) + "\n")
	fmt.Fprintf(&b, "| Command | Image | Config kind |\n|---|---|---|\n| `specialize %s` | `<registry>/%s:<tag>` | `%s` of `%s` |\n\n",
		f.Name, f.Image(), f.Kind(), function.APIVersion)
	b.WriteString(strings.TrimSpace(f.Doc) + "\n\n")
	if flags := flagTable(command.Flags(), sharedFlags()); flags != "" {
		b.WriteString("## Flags\n\nIt also has [those of every function](../commands.md#flags-of-every-function).\n\n" + flags)
	}
	b.WriteString("## Settings\n\n")
	if f.AnyKey {
		return b.String() + "It takes `key=value` with any key, as the `data` of a ConfigMap.\n"
	}
	if len(f.Settings) == 0 {
		return b.String() + "It has no `key=value` settings.\n"
	}
	b.WriteString("| Key | Value | Default | Meaning |\n|---|---|---|---|\n")
	for _, s := range f.Settings {
		value, fallback, meaning := s.Type, "", cell(s.Help)
		if len(s.Enum) > 0 {
			value = "`" + strings.Join(s.Enum, "`, `") + "`"
		}
		if s.Default != "" {
			fallback = "`" + s.Default + "`"
		}
		if s.Site {
			meaning += " *(site)*"
		}
		if s.Once {
			meaning += " *(once)*"
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", s.Key, value, fallback, meaning)
	}
	if slices.ContainsFunc(f.Settings, func(s function.Setting) bool { return s.Site }) {
		fmt.Fprintf(&b, "\n*(site)*: a WorkloadCluster's annotation `%s.specialize.krm/<key>` sets it for that site, unless the function's own config does.\n", f.Name)
	}
	if slices.ContainsFunc(f.Settings, func(s function.Setting) bool { return s.Once }) {
		b.WriteString("\n*(once)*: also a flag. It is refused in a Kptfile, where it would apply again on every render.\n")
	}
	return b.String()
}

// cell keeps plain text from being read as Markdown or as a tag.
func cell(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "*", `\*`, "\n", " ").Replace(text)
}
