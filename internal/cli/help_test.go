package cli_test

import (
	"strings"
	"testing"

	"github.com/google/shlex"
	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
	"github.com/specialize/specialize/lib/function"
)

func helpOf(t *testing.T, args ...string) []string {
	var out strings.Builder
	assert.Equal(t, cli.Run(functions.List(functions.Extras{}), append(args, "--help"), cli.Streams{Out: &out, Err: &out}), 0)
	return strings.Split(strings.TrimSpace(out.String()), "\n")
}

func TestTheFirstScreenOfTheHelpHasTheEverydayCommands(t *testing.T) {
	screen := strings.Join(helpOf(t)[:20], "\n")
	for _, name := range []string{"init", "add", "import", "fleet", "diff", "show", "explain", "bootstrap", "status", "fit"} {
		assert.Check(t, strings.Contains(screen, "\n  "+name+" "), name)
	}
}

func TestEachHelpEndsWithAnExampleThatTheCommandTakes(t *testing.T) {
	list := functions.List(functions.Extras{})
	byName := map[string]function.Function{}
	for _, f := range list {
		byName[f.Name] = f
	}
	for _, command := range cli.Commands(list, cli.Streams{}).Commands() {
		help := helpOf(t, command.Name())
		_, example, found := strings.Cut(help[len(help)-1], "specialize "+command.Name())
		assert.Assert(t, found, "the help of %s ends with %q", command.Name(), help[len(help)-1])
		words, err := shlex.Split(example)
		assert.NilError(t, err)
		for i, word := range words {
			if word == "|" || word == "<" || word == ">" {
				words = words[:i]
				break
			}
		}
		assert.NilError(t, command.ParseFlags(words), command.Name())
		if dash := command.ArgsLenAtDash(); dash >= 0 {
			args := map[string]string{}
			for _, pair := range command.Flags().Args()[dash:] {
				key, value, _ := strings.Cut(pair, "=")
				args[key] = value
			}
			_, err := byName[command.Name()].Given(function.Input{Args: args})
			assert.Check(t, err)
		}
	}
}
