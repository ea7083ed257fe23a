package tree

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// A .krmignore can hide a file that matters: a plan, or output that the next run must find again.

// keptVisible reports whether a folder is read even if a pattern matches it. Fleets have the pattern observed/ for
// their dumps, and it must not hide a cluster or a package of that name.
func keptVisible(dir string) bool {
	return layout.Holds(layout.Sites, dir) && (path.Base(dir) == layout.Observed || path.Base(dir) == layout.Facts)
}

// CheckVisible refuses a new file that the next run would not read. The rules are those of the tree and, where it has
// none for a folder, those of the source that it is cloned from.
func (t *Tree) CheckVisible(changes []Change, source *Tree) error {
	if len(t.ignores)+len(source.ignores) == 0 {
		return nil
	}
	packages := map[string]bool{}
	for _, file := range t.ResourcePaths() {
		packages[file] = path.Base(file) == "Kptfile"
	}
	for _, c := range changes {
		packages[c.Path] = path.Base(c.Path) == "Kptfile" && c.New != nil
	}
	for _, c := range changes {
		if c.Old != nil {
			continue
		}
		if rule := t.ruleHiding(c.Path, source, packages); rule != "" {
			return fmt.Errorf("%s must be written, and %s would hide it from the next run; narrow the pattern there, as /observed/ is narrower than observed/", c.Path, rule)
		}
	}
	return nil
}

// ruleHiding returns the .krmignore that hides a file, or "". It follows the walk of [Read].
func (t *Tree) ruleHiding(file string, source *Tree, kptfiles map[string]bool) string {
	var owner *Tree
	var dir, ruleDir string
	for step := range strings.SplitSeq(file, "/") {
		switch {
		case t.ignores[dir] != nil:
			owner, ruleDir = t, dir
		case source.ignores[dir] != nil:
			owner, ruleDir = source, dir
		case kptfiles[path.Join(dir, "Kptfile")]:
			owner = nil
		}
		dir = path.Join(dir, step)
		isDir := dir != file
		alwaysRead := isDir && keptVisible(dir)
		if owner != nil && !alwaysRead && owner.ignores[ruleDir].Match(owner.abs(dir), isDir) {
			return path.Join(ruleDir, ignoreFile)
		}
	}
	return ""
}

var planPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`kind"?: *["']?SitePlan\b`) })

// CheckPlansAreRead refuses a tree in which a plan is hidden, since its values would be handed out again. A hidden
// folder with a Kptfile of its own, such as another fleet's, is none of this tree's business.
func (t *Tree) CheckPlansAreRead() error {
	if i := slices.IndexFunc(t.LinkedFolders, func(link string) bool { return layout.Holds(layout.Plans, link) }); i >= 0 {
		return fmt.Errorf("%s is a link to a folder, whose plans would not be read; put the folder itself there", t.LinkedFolders[i])
	}
	apart := []string{layout.Observed, layout.Facts, layout.Blueprints, layout.Variants, layout.Sites}
	for _, file := range t.Others {
		if path.Base(file) == "Kptfile" && !layout.Holds(layout.Plans, file) {
			apart = append(apart, path.Dir(file))
		}
	}
	for _, file := range slices.Concat(t.Others, t.leftOut) {
		if !isResourceFile(path.Base(file)) || slices.ContainsFunc(apart, func(dir string) bool { return layout.Holds(dir, file) }) {
			continue
		}
		data, err := ReadFile(t.abs(file))
		if err != nil && layout.Holds(layout.Plans, file) {
			return err
		}
		if !planPattern().Match(krm.Text(data)) {
			continue
		}
		if slices.Contains(t.leftOut, file) {
			return fmt.Errorf("%s holds a SitePlan, and git ignores it, so its values could be handed out again; add it to git, or delete it", file)
		}
		if strings.Contains(path.Dir(file), "/.") {
			return fmt.Errorf("%s holds a SitePlan, and lies in a hidden folder, so its values could be handed out again; take the dot off the folder's name, or delete the file", file)
		}
		return fmt.Errorf("%s holds a SitePlan, and %s hides it, so its values could be handed out again; narrow the pattern there, or delete the file", file, ignoreFile)
	}
	return nil
}
