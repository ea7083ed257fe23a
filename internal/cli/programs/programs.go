// Package programs runs the pipeline steps that are not built in: commands and containers.
package programs

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/specialize/specialize/lib/driver"
)

// Runner is a [driver.Programs].
type Runner struct {
	// Top is the run's folder, or "" in a pipe.
	Top string
	// Limit is how long one program may take.
	Limit time.Duration

	interrupted atomic.Bool
}

// Exec runs a command in its package's folder. kpt runs it in the current folder, so that is used for a command that
// names a file which is only there.
func (r *Runner) Exec(words []string, dir string, input []byte) (driver.Output, error) {
	folder := filepath.Join(r.Top, filepath.FromSlash(dir))
	isFile := func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && !info.IsDir()
	}
	onlyHere := func(word string) bool {
		return !filepath.IsAbs(word) && isFile(word) && !isFile(filepath.Join(folder, word))
	}
	paths := words
	if !strings.ContainsAny(words[0], `/\`) { // which is looked up on PATH
		paths = words[1:]
	}
	// A package that -o has cloned, or that came through a pipe, may have no folder.
	if _, err := os.Stat(folder); err != nil || r.Top == "" || slices.ContainsFunc(paths, onlyHere) {
		folder = ""
	}
	return r.run(process{words: words, dir: folder, input: input})
}

// Container runs an image as kpt does: without a network, as nobody, and unable to gain privileges.
func (r *Runner) Container(image string, input []byte) (driver.Output, error) {
	engine, err := containerEngine()
	if err != nil {
		return driver.Output{}, err
	}
	name := "specialize-" + strings.ToLower(rand.Text())
	return r.run(process{
		words: []string{engine, "run", "--rm", "--interactive", "--network=none", "--user=65534:65534",
			"--security-opt=no-new-privileges", "--name=" + name, "--", image},
		input: input,
		// The container is no child of ours, and would outlive its client.
		end: [][]string{{engine, "kill", name}, {engine, "rm", "--force", name}},
	})
}

// containerEngine honours the variables that choose kpt's engine.
func containerEngine() (string, error) {
	if chosen := cmp.Or(os.Getenv("KRM_FN_RUNTIME"), os.Getenv("KPT_FN_RUNTIME")); chosen != "" {
		return chosen, nil
	}
	for _, engine := range []string{"podman", "docker"} {
		if _, err := exec.LookPath(engine); err == nil {
			return engine, nil
		}
	}
	return "", errors.New("neither podman nor docker is on PATH; install one")
}
