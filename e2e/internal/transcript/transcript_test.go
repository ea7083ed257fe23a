package transcript

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestAPagePassesOnlyIfItIsTrue(t *testing.T) {
	for name, c := range map[string]struct{ session, fault string }{
		"no output shown":      {"$ echo hi", ""},
		"both streams":         {"$ echo a; echo b >&2\na\nb", ""},
		"other output":         {"$ echo hi\nho", "but printed"},
		"a line too few":       {"$ seq 3\n1\n2", "but printed"},
		"a line too many":      {"$ seq 1\n1\n2", "but printed"},
		"part of a line":       {"$ echo high\nhi", "but printed"},
		"any lines":            {"$ seq 9\n...\n1\n...\n5\n  ...", ""},
		"lines out of order":   {"$ seq 9\n...\n5\n...\n2\n...", "but printed"},
		"any text":             {"$ echo took 3 ms\ntook ... ms", ""},
		"any text is one line": {"$ seq 3\n1...3", "but printed"},
		"no pattern":           {"$ echo abc\na.c", "but printed"},
		"a failure":            {"$ false", "exited 1"},
		"a failure in a pipe":  {"$ false | cat", "exited 1"},
		"a reader that stops":  {"$ yes | head -1\ny", ""},
		"a shown failure":      {"$ echo error: no; false\nerror: no", ""},
		"state":                {"$ mkdir a && cd a\n$ x=1\n\n$ echo $x ${PWD##*/}\n1 a", ""},
		"a continued line":     {"$ echo a \\\n  b\na b", ""},
		"a here-document":      {"$ cat <<'EOF'\n$ a\nEOF\n...a", ""},
		"a here-string":        {"$ cat <<<a\na", ""},
	} {
		t.Run(name, func(t *testing.T) {
			commands, err := Parse("```sh\n$ false\n```\n\n```console\n" + c.session + "\n```\n")
			assert.NilError(t, err)
			assert.Equal(t, commands[0].Line, 6)
			for i, result := range Run(t, commands, t.TempDir()) {
				if err := commands[i].Check(result); c.fault == "" {
					assert.NilError(t, err)
				} else {
					assert.ErrorContains(t, err, c.fault)
				}
			}
		})
	}
}

func TestABlockInAListIsFound(t *testing.T) {
	commands, err := Parse("1. Run:\n   ```console\n   $ echo a\n   a\n   ```\n")
	assert.NilError(t, err)
	assert.DeepEqual(t, commands, []Command{{Line: 3, Text: "echo a", Shown: []string{"a"}}})
}

func TestABrokenBlockIsRefused(t *testing.T) {
	for page, fault := range map[string]string{
		"```console\n$ true\n":            "never closed",
		"```console\ntrue\n```":           "starts with a command",
		"```console\n$ cat <<E\na\n```\n": "lacks its last line",
	} {
		_, err := Parse(page)
		assert.ErrorContains(t, err, fault)
	}
}

func TestABlockThatNamesAFileWritesOrEditsIt(t *testing.T) {
	const page = "```yaml\n# a/b.yaml\nx: '${a*}'\ny: 1\n```\n```diff\n# a/b.yaml\n x: '${a*}'\n-y: 1\n+y: 2 & 3\n```\n" +
		"```console\n$ cat a/b.yaml\nx: '${a*}'\ny: 2 & 3\n```\n```diff\n# a/b.yaml\n-z: 1\n```\n"
	commands, err := Parse(page)
	assert.NilError(t, err)
	results := Run(t, commands, t.TempDir())
	assert.Equal(t, len(results), 4)
	for i := range 3 {
		assert.NilError(t, commands[i].Check(results[i]))
	}
	assert.ErrorContains(t, commands[3].Check(results[3]), "exited 1") // the file has no such line
}
