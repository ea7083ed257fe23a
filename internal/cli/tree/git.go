package tree

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// A fleet's output is committed, so git knows two things that the folder does not: which files must stay out of it, and
// what it was before somebody deleted it.

// inWorkTree reports whether a folder is, or lies in, a checkout.
func inWorkTree(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	return filepath.Dir(dir) != dir && inWorkTree(filepath.Dir(dir))
}

// git runs a command that changes nothing in the repository. env is added to its environment.
func git(dir string, env []string, args ...string) (string, error) {
	command := exec.Command("git", append([]string{"-C", dir, "-c", "core.fsmonitor=false"}, args...)...)
	command.Env = append(os.Environ(), env...)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], reason)
	}
	return string(out), err
}

// ignoredByGit returns the inputs of a fleet that git ignores. A checkout does not have them, and a run must give what it
// would give there.
func ignoredByGit(dir string) (map[string]bool, error) {
	if !inWorkTree(dir) {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", "."}
	for _, own := range []string{layout.Sites, layout.Plans, layout.Variants, layout.Observed, layout.Facts, layout.Tracker} {
		args = append(args, ":(exclude)"+own)
	}
	out, err := git(dir, nil, args...)
	if out == "" || err != nil {
		return nil, err
	}
	// Where git ignores the whole fleet, as in a scratch folder, it commits no output either.
	if _, err := git(dir, nil, "check-ignore", "--quiet", "."); err == nil {
		return nil, nil
	}
	ignored := map[string]bool{}
	for file := range strings.SplitSeq(out, "\x00") {
		ignored[file] = file != "Kptfile"
	}
	return ignored, nil
}

// LeftOut tells of the files that were not read because git ignores them. It is an error where a site would lose
// something: for a file of values, and for one that an earlier run has copied.
func (t *Tree) LeftOut() (results krm.Results) {
	if t.gitFault != nil {
		results.Add(krm.Warning, fmt.Errorf("git cannot say which files it ignores, so all are read (%w); make git work in %s", t.gitFault, t.Dir))
	}
	for _, file := range t.leftOut {
		switch {
		case t.hasCopyOf(file):
			results.Add(krm.Error, fmt.Errorf("%s is ignored by git, and an earlier run has copied it to %s/; "+
				"if it is a secret, change it and encrypt it. Then add the file to git, or delete it", file, layout.Sites))
		case layout.Holds(layout.Values, file) && isResourceFile(path.Base(file)):
			results.Add(krm.Error, fmt.Errorf("%s is ignored by git, and its values would be committed under %s/; add it to git, or move it out of the fleet", file, layout.Sites))
		case slices.Contains([]string{".yaml", ".yml", ".tgz", ".env"}, path.Ext(file)):
			results.Add(krm.Info, fmt.Errorf("%s is left out, since git ignores it", file))
		}
	}
	return results
}

// hasCopyOf reports whether a generated package has a file with the name and the text of the given one.
func (t *Tree) hasCopyOf(file string) bool {
	if !isResourceFile(path.Base(file)) {
		return false
	}
	text, err := ReadFile(t.abs(file))
	for _, generated := range t.Generated {
		for _, other := range generated {
			if err == nil && path.Base(other) == path.Base(file) && t.hasObjectsOf(other, text) {
				return true
			}
		}
	}
	return false
}

// hasObjectsOf reports whether a file has an object with the kind and the name of one in the text. Steps may have changed the rest.
func (t *Tree) hasObjectsOf(file string, text []byte) bool {
	copied, _ := ReadFile(t.abs(file)) // a file that cannot be read or parsed has no objects
	ours, _ := krm.Parse(file, text)
	theirs, _ := krm.Parse(file, copied)
	return slices.ContainsFunc(ours, func(o *krm.Object) bool {
		return slices.ContainsFunc(theirs, func(other *krm.Object) bool { return other.Is(o.Type()) && other.Name() == o.Name() })
	})
}

// WithCommittedOutput returns the tree as it would be had nobody deleted its output: with the sites of git's HEAD.
// Where there is output, or none was committed, it returns the tree itself. Call remove when the run is over.
func (t *Tree) WithCommittedOutput() (_ *Tree, remove func(), err error) {
	isOutput := func(file string) bool { return layout.Holds(layout.Sites, file) || layout.Holds(layout.Variants, file) }
	if slices.ContainsFunc(t.ResourcePaths(), isOutput) || !inWorkTree(t.Dir) || t.gitFault != nil {
		return t, func() {}, nil
	}
	id, unknown := git(t.Dir, nil, "rev-parse", "--verify", "--quiet", "HEAD:./"+layout.Sites)
	if unknown != nil {
		return t, func() {}, nil //nolint:nilerr // git says so by failing
	}
	temp, err := os.MkdirTemp("", "specialize-")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = os.RemoveAll(temp) } // it holds only copies
	committed, err := checkOut(t.Dir, strings.TrimSpace(id), temp)
	if err != nil {
		remove()
		return nil, nil, fmt.Errorf("%s/ is gone, and the committed one cannot be read (%w); restore it with git", layout.Sites, err)
	}
	both := *t
	both.committedDir, both.Generated = committed.Dir, committed.Generated
	ofClusters := slices.DeleteFunc(committed.Files, func(f krm.File) bool {
		site, _ := layout.InSites(f.Path)
		isGenerated := site.Package == layout.Kustomization && bytes.Contains(f.Data, []byte(layout.GeneratedKey))
		return !isGenerated && site.Package != layout.Namespaces && site.Package != layout.Notes
	})
	both.Files = slices.SortedFunc(slices.Values(slices.Concat(t.Files, ofClusters)), func(a, b krm.File) int { return strings.Compare(a.Path, b.Path) })
	return &both, remove, nil
}

// checkOut writes one of git's trees to sites/ in a temporary folder, by way of an index of its own, and reads that folder.
func checkOut(dir, id, temp string) (*Tree, error) {
	gitDir, err := git(dir, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	top := filepath.Join(temp, "fleet")
	if err := os.Mkdir(top, 0o777); err != nil {
		return nil, err
	}
	env := []string{"GIT_DIR=" + strings.TrimSpace(gitDir), "GIT_WORK_TREE=" + top, "GIT_INDEX_FILE=" + filepath.Join(temp, "index")}
	if _, err := git(top, env, "read-tree", "--no-sparse-checkout", "--prefix="+layout.Sites+"/", id); err != nil {
		return nil, err
	}
	if _, err := git(top, env, "checkout-index", "--all"); err != nil {
		return nil, err
	}
	return Read(top, Options{Generated: true})
}
