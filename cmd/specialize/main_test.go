package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specialize/specialize/internal/krmtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"specialize": main}) }

// TestScripts runs the transcripts in testdata. Beside testscript's own commands they have `copy FROM TO` for folders,
// `replace FILE OLD NEW` and `exits CODE PROGRAM ARGS`, the variables $EXAMPLES and $CORPUS, and the condition [corpus].
func TestScripts(t *testing.T) {
	corpus := filepath.Join(krmtest.Root(), "..", "shared", "corpus")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", filepath.Join(krmtest.Root(), "examples"))
			env.Setenv("CORPUS", corpus)
			env.Setenv("SPECIALIZE_CACHE", "off") // so that a second run does its work again
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := os.Stat(corpus)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"copy": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
			},
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				text, lines := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n")
				edited := strings.ReplaceAll(text, lines.Replace(args[1]), lines.Replace(args[2]))
				if edited == text {
					ts.Fatalf("%s does not hold %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited), 0o666))
			},
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
					code = exit.ExitCode()
				}
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("the exit code is %d, not %s", code, args[0])
				}
			},
		},
	})
}
