package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/product"
	"github.com/specialize/specialize/e2e/internal/transcript"
)

const (
	productModule  = "github.com/specialize/specialize"
	releaseVersion = "v0.0.7"
	thisArch       = runtime.GOARCH
)

// TestReleasedArchivesAndImagesRun builds for this machine alone, since each platform takes minutes. Its parts run one after another, so that
// the first fills the build cache for the rest.
func TestReleasedArchivesAndImagesRun(t *testing.T) {
	t.Parallel()
	t.Run("dist", testDist)
	t.Run("go install", testGoInstall)
	t.Run("images", testImages)
}

func makeRelease(args ...string) []string {
	return append([]string{"make", "-C", product.Path(), "PLATFORMS=linux/" + thisArch, "VERSION=" + releaseVersion}, args...)
}

func testDist(t *testing.T) {
	out := t.TempDir()
	product.Exec(t, "", "env", makeRelease("dist", "OUT="+out)...).Must(t)
	archive := "specialize_" + releaseVersion + "_linux_" + thisArch + ".tar.gz"
	checked := product.Exec(t, "", "env", "-C", out, "sha256sum", "--check", "specialize_"+releaseVersion+"_checksums.txt")
	assert.Equal(t, checked.Must(t), archive+": OK\n")
	product.Exec(t, "", "tar", "-C", out, "-xzf", filepath.Join(out, archive)).Must(t)
	runMainJob(t, filepath.Join(out, "specialize"))
}

// testGoInstall tags the work tree in a new repository, and has git fetch the module's URL from there. The other modules
// come from this machine's cache, and the tagged one goes to a cache that ends with the test.
func testGoInstall(t *testing.T) {
	dir := t.TempDir()
	repository, config := filepath.Join(dir, "specialize.git"), filepath.Join(dir, "gitconfig")
	assert.NilError(t, os.WriteFile(config, []byte("[user]\nname = Test\nemail = test@example.org\n"+
		"[url \"file://"+repository+"\"]\ninsteadOf = https://"+productModule+"\n"), 0o666))
	run := func(args ...string) string {
		own := []string{"GIT_CONFIG_GLOBAL=" + config, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "GOWORK=off"}
		return strings.TrimSpace(product.Exec(t, "", "env", append(append([]string{"-C", dir}, own...), args...)...).Must(t))
	}
	run("git", "init", "--bare", repository)
	for _, args := range []string{"add --all", "commit --message=release", "tag " + releaseVersion} {
		run(append([]string{"git", "-C", product.Path(), "--git-dir=" + repository, "--work-tree=."}, strings.Fields(args)...)...)
	}
	run("go", "-C", product.Path(), "mod", "download")
	run("GOPROXY=file://"+run("go", "env", "GOMODCACHE")+"/cache/download", "GONOPROXY="+filepath.Dir(productModule), "GOSUMDB=off",
		"GOMODCACHE="+filepath.Join(dir, "modules"), "GOBIN="+dir, "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
		"go", "install", productModule+"/cmd/specialize@latest")
	runMainJob(t, filepath.Join(dir, "specialize"))
}

// runMainJob runs an installed binary in an empty folder, with an empty environment.
func runMainJob(t *testing.T, binary string) {
	dir := t.TempDir()
	run := func(args ...string) string {
		return product.Exec(t, "", "env", append([]string{"-i", "-C", dir, binary}, args...)...).Must(t)
	}
	assert.Equal(t, run("--version"), "specialize version "+releaseVersion+"\n")
	run("example", "fleet")
	run("fleet", "fleet")
	run("fleet", "fleet", "--check")
	assert.Assert(t, cmp.Contains(readFile(t, dir, "fleet/sites/edge03/upf/upf.yaml"), "address: 10.3.2.2/24"))

	// The tutorial needs only this binary and git.
	const tutorial = "docs/tutorial.md"
	commands, err := transcript.Parse(readFile(t, product.Path(tutorial)))
	assert.NilError(t, err)
	followPage(t, tutorial, commands, t.TempDir(), append(readersEnvironment(t), "PATH="+filepath.Dir(binary)+":/usr/bin:/bin"))
}

// Checking the types of the product and all that it imports takes seconds, where compiling it would take minutes.
func TestTheProductTypeChecksOnOtherSystems(t *testing.T) {
	t.Parallel()
	for _, target := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		config := &packages.Config{Mode: packages.LoadAllSyntax, Dir: product.Path(), Env: append(os.Environ(), append(target, "GOWORK=off", "CGO_ENABLED=0")...)}
		loaded, err := packages.Load(config, "./cmd/specialize")
		assert.NilError(t, err)
		assert.Assert(t, len(loaded) == 1 && loaded[0].Types.Scope().Lookup("main") != nil)
		for pkg := range packages.Postorder(loaded) {
			assert.Check(t, cmp.Len(pkg.Errors, 0), "%s with %s", pkg, target)
		}
	}
}
