package tree

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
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

// Restored is the output that somebody has deleted, as git's HEAD has it.
type Restored struct {
	// Tree is the fleet with that output.
	Tree *Tree
	// Files holds the restored files of whole clusters, which a run parses.
	Files []krm.File
}

// Restore looks up the folders under sites/ that should be there and are not. clusters names the fleet's. It returns nil
// if git has none of them. Call Remove when the run is over.
func (t *Tree) Restore(clusters []string) (*Restored, error) {
	missing := t.missingOutput(clusters)
	if len(missing) == 0 || !inWorkTree(t.Dir) {
		return nil, nil
	}
	ids := t.committedFolders(missing)
	if len(ids) == 0 {
		return nil, nil
	}
	temp, err := os.MkdirTemp("", "specialize-")
	if err != nil {
		return nil, err
	}
	both := *t
	both.committedDir, both.committed = filepath.Join(temp, "fleet"), slices.Sorted(maps.Keys(ids))
	r := &Restored{Tree: &both}
	committed, err := checkOut(t.Dir, ids, both.committedDir)
	if err != nil {
		r.Remove()
		return nil, fmt.Errorf("%s is gone, and the committed one cannot be read (%w); restore it with git", both.committed[0], err)
	}
	both.Generated = committed.Generated
	maps.Copy(both.Generated, t.Generated)
	r.Files = slices.DeleteFunc(committed.Files, func(f krm.File) bool {
		site, _ := layout.InSites(f.Path)
		isGenerated := site.Package == layout.Kustomization && bytes.Contains(f.Data, []byte(layout.GeneratedKey))
		return !isGenerated && !slices.Contains([]string{layout.Namespaces, layout.Notes, layout.Flux}, site.Package)
	})
	return r, nil
}

// Remove deletes the copies. It does nothing for nil.
func (r *Restored) Remove() {
	if r != nil {
		_ = os.RemoveAll(filepath.Dir(r.Tree.committedDir)) // it is a temporary folder
	}
}

// missingOutput returns the folders that no run leaves out: all of sites/, that of a cluster, or that of a package which its
// cluster's kustomization lists.
func (t *Tree) missingOutput(clusters []string) []string {
	there := map[string]bool{}
	for _, file := range t.ResourcePaths() {
		if layout.Holds(layout.Variants, file) {
			return nil // the output is for Porch
		}
		for dir := path.Dir(file); !there[dir]; dir = path.Dir(dir) {
			there[dir] = true
		}
	}
	if !there[layout.Sites] {
		return []string{layout.Sites}
	}
	var expected []string
	for _, cluster := range clusters {
		expected = append(expected, path.Join(layout.Sites, cluster))
	}
	for _, file := range t.Files {
		if site, ok := layout.InSites(file.Path); ok && site.Package == layout.Kustomization {
			for line := range bytes.Lines(file.Data) {
				if name, listed := strings.CutPrefix(strings.TrimSpace(string(line)), "- "); listed && layout.IsName(name) && path.Ext(name) != ".yaml" {
					expected = append(expected, path.Join(layout.Sites, site.Cluster, name))
				}
			}
		}
	}
	return slices.DeleteFunc(expected, func(dir string) bool { return there[dir] })
}

// committedFolders returns git's ids for those of the folders that HEAD has.
func (t *Tree) committedFolders(dirs []string) map[string]string {
	ids := map[string]string{}
	for some := range slices.Chunk(dirs, 200) { // a command line has a limit
		out, _ := git(t.Dir, nil, append([]string{"ls-tree", "-d", "HEAD", "--"}, some...)...) // it fails before the first commit
		for line := range strings.Lines(out) {
			if words := strings.Fields(line); len(words) == 4 && slices.Contains(some, words[3]) {
				ids[words[3]] = words[2]
			}
		}
	}
	return ids
}

// checkOut writes some of git's trees to a new folder, by way of an index of its own, and reads that folder.
func checkOut(dir string, ids map[string]string, top string) (*Tree, error) {
	gitDir, err := git(dir, nil, "rev-parse", "--absolute-git-dir")
	if err := errors.Join(err, os.Mkdir(top, 0o777)); err != nil {
		return nil, err
	}
	env := []string{"GIT_DIR=" + strings.TrimSpace(gitDir), "GIT_WORK_TREE=" + top, "GIT_INDEX_FILE=" + top + ".index"}
	for folder, id := range ids {
		if _, err := git(top, env, "read-tree", "--no-sparse-checkout", "--prefix="+folder+"/", id); err != nil {
			return nil, err
		}
	}
	if _, err := git(top, env, "checkout-index", "--all"); err != nil {
		return nil, err
	}
	return Read(top, Options{Generated: true})
}
