package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/function"
)

const overview = `Settings come from the functionConfig, or from ` + "`key=value` after `--`" + `, which wins. The functionConfig is a ConfigMap,
or the function's own kind with the settings under ` + "`spec`" + ` or at the top level. A list is comma-separated, or a YAML list.
[Plain pipes and folders](../../guides/pipes.md) has the flags and exit codes that all functions share.
`

func index(list []function.Function) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<!-- %s -->\n\n# Functions\n\n| Function | Job |\n|---|---|\n", notice)
	for _, f := range list {
		fmt.Fprintf(&b, "| [`%[1]s`](%[1]s.md) | %s |\n", f.Name, cell(f.Summary))
	}
	return b.String() + "\n" + overview
}

func page(f function.Function) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<!-- %s -->\n\n# %s\n\n%s.\n\n", notice, f.Name, f.Summary)
	fmt.Fprintf(&b, "| Command | Image | Config kind |\n|---|---|---|\n| `specialize %s` | `<registry>/%s:<tag>` | `%s` of `%s` |\n\n",
		f.Name, f.Image(), f.Kind(), function.APIVersion)
	fmt.Fprintf(&b, "%s\n\n## Settings\n\n", strings.TrimSpace(f.Doc))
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
		b.WriteString("\n*(once)*: refused in a Kptfile, where it would apply again on every render.\n")
	}
	return b.String()
}

// cell keeps plain text from being read as Markdown or as a tag.
func cell(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "*", `\*`, "\n", " ").Replace(text)
}
