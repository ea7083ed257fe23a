package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
)

// repairFlags turns the settings that are given for one run only, such as prune, into flags.
type repairFlags struct {
	flags *pflag.FlagSet
	given []repair
}

// repair is one use of such a flag.
type repair struct {
	setting function.Setting
	value   string
	// next is the number of arguments that came before the flag.
	next int
}

// bare is the value of a flag that was given without one. Help prints it too.
const bare = "true"

func (r *repairFlags) register(command *cobra.Command, f function.Function) {
	r.flags = command.Flags()
	for _, s := range f.Settings {
		if !s.Once {
			continue
		}
		flag := r.flags.VarPF(repairValue{r, s}, s.Flag(), "", s.Help)
		if s.Type == "boolean" || s.Type == "names" {
			flag.NoOptDefVal = bare
		}
		_ = command.RegisterFlagCompletionFunc(s.Flag(), completeSites) // the flag exists
	}
}

// asSettings returns the arguments with the flags added as key=value, and the number of arguments before those. The word
// after a flag such as --prune is its value, unless it is a folder.
func (r *repairFlags) asSettings(args []string, dash int) ([]string, int) {
	if dash < 0 {
		dash = len(args)
	}
	args = slices.Clone(args)
	var settings []string
	end := dash // of the arguments between a flag and the next one
	for _, given := range slices.Backward(r.given) {
		if given.setting.Type == "names" && given.value == bare && given.next < end && !isFolder(args[given.next]) {
			given.value = args[given.next]
			args = slices.Delete(args, given.next, given.next+1)
			dash--
		}
		end = given.next
		settings = append(settings, given.setting.Key+"="+given.value)
	}
	slices.Reverse(settings)
	return append(args, settings...), dash
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && info.IsDir()
}

// repairValue is the value of one flag.
type repairValue struct {
	all     *repairFlags
	setting function.Setting
}

func (v repairValue) Set(value string) error {
	v.all.given = append(v.all.given, repair{v.setting, value, v.all.flags.NArg()})
	return nil
}

func (v repairValue) String() string { return "" }

func (v repairValue) Type() string {
	if v.setting.Type == "boolean" {
		return "bool"
	}
	return v.setting.Type
}

// completeSites offers the clusters and the packages of the fleet that the command names.
func completeSites(_ *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	sites, pattern := os.DirFS(filepath.Join(args[0], layout.Sites)), "*"
	if strings.Contains(word, "/") {
		pattern = "*/*"
	}
	names, _ := fs.Glob(sites, pattern) // the pattern is valid
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, word) || !isFolder(filepath.Join(args[0], layout.Sites, name))
	})
	return names, cobra.ShellCompDirectiveNoFileComp
}
