package e2e

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/product"
	"github.com/specialize/specialize/e2e/internal/transcript"
)

// pages returns the Markdown files that match any of the globs, by their paths in the project.
func pages(t *testing.T, globs ...string) []string {
	var names []string
	for _, glob := range globs {
		matches, err := fs.Glob(os.DirFS(product.Path()), glob)
		assert.NilError(t, err)
		names = append(names, matches...)
	}
	assert.Assert(t, len(names) > 0)
	return names
}

// TestDocs runs each page's console blocks: those of an example in a copy of its folder, the others in an empty one.
func TestDocs(t *testing.T) {
	t.Parallel()
	for _, name := range pages(t, "README.md", "docs/*.md", "docs/*/*.md", "examples/*/README.md") {
		commands, err := transcript.Parse(readFile(t, product.Path(name)))
		assert.NilError(t, err, name)
		if len(commands) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if strings.HasPrefix(name, "examples/") {
				assert.NilError(t, os.CopyFS(dir, os.DirFS(product.Path(path.Dir(name)))))
			}
			followPage(t, name, commands, dir, readersEnvironment(t))
		})
	}
}

func followPage(t *testing.T, name string, commands []transcript.Command, dir string, environment []string) {
	for i, result := range transcript.Run(t, commands, dir, environment...) {
		if err := commands[i].Check(result); err != nil {
			t.Errorf("%s:%d:\n%v", name, commands[i].Line, err)
		}
	}
}

// readersEnvironment is that of someone who has installed the tools and told git their name, and has no cluster.
func readersEnvironment(t *testing.T) []string {
	gitConfig := filepath.Join(t.TempDir(), "gitconfig")
	assert.NilError(t, os.WriteFile(gitConfig, []byte("[user]\nname = Reader\nemail = reader@example.org\n[init]\ndefaultBranch = main\n"), 0o666))
	var dirs []string
	for _, program := range []string{
		product.Binary(t), kpt.Path(t), helm(t),
		product.Tool(t, "kustomize-*/bin/kustomize"), product.Tool(t, "kubernetes-1.34.*/bin/kubectl"), product.Tool(t, "sops-*/bin/sops"),
	} {
		dirs = append(dirs, filepath.Dir(program))
	}
	dirs = append(dirs, os.Getenv("PATH"))
	return []string{
		"PATH=" + strings.Join(dirs, string(os.PathListSeparator)), "LC_ALL=C", "KUBECONFIG=" + os.DevNull, "KPT_CACHE_DIR=" + t.TempDir(),
		"GIT_CONFIG_GLOBAL=" + gitConfig, "GIT_CONFIG_NOSYSTEM=1",
	}
}

func TestLinksBetweenPagesLeadToFiles(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
	for _, name := range pages(t, "*.md", "docs/*.md", "docs/*/*.md", "docs/*/*/*.md", "examples/*/README.md") {
		for _, match := range link.FindAllStringSubmatch(readFile(t, product.Path(name)), -1) {
			_, err := os.Stat(product.Path(path.Dir(name), match[1]))
			assert.Check(t, err, "%s links to %s", name, match[1])
		}
	}
}
