package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/cli/cache"
	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/fleet/clone"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// directory runs the function on a package tree, and writes that tree or its clone.
func (r *invocation) directory() (err error) {
	source, err := folder(r.dir)
	if err != nil {
		return err
	}
	target, writes := source, !r.diff && !r.check
	if r.output != "" {
		if target, err = resolve(r.output); err != nil {
			return err
		}
		if strings.HasPrefix(source, target+string(filepath.Separator)) {
			return fmt.Errorf("-o %s would write over the folder that holds %s; name another", r.output, r.dir)
		}
	}
	r.input.Host.Directory, r.input.Host.Preview = true, r.inspect != nil
	if r.input.Host.RootAbove, err = rootAbove(target); err != nil {
		return err
	}
	if writes {
		undo, lockErr := r.lock(target)
		if lockErr != nil {
			return lockErr
		}
		defer func() { undo(err != nil) }()
	}

	w, err := r.open(source, target)
	if err != nil {
		return err
	}
	defer w.restored.Remove()
	files := tree.NewFolder(w.source, w.target)
	files.KeepOld = r.diff
	r.input.Host.Driver = r.steps.lend(source, files)
	if r.function.Generates && source == target {
		if remembered := cache.Open(source); remembered != nil {
			r.input.Host.Driver.Cache = remembered
			defer remembered.Save()
		}
	}
	results := w.warnings
	if !results.Failed() {
		results = append(results, r.apply(w.list)...)
	}
	if results.Failed() {
		r.report(results)
		return failure{}
	}
	changes, err := tree.Changes(w.target.Files, w.owned, w.list)
	if err != nil {
		return err
	}
	changes = files.With(changes)
	if err := r.checkFiles(w, changes); err != nil {
		return err // without the results, which tell of a change that is not made
	}
	changes = append(changes, files.Unconsumed(w.copies)...)
	if r.inspect != nil {
		return r.inspect(w, changes) // the changes say more than the results
	}
	r.report(results)
	if !writes {
		return r.review(changes, w.list.Items())
	}
	if err := r.checkSiteIsKept(w); err != nil {
		return err
	}
	if err := w.target.Write(changes); err != nil {
		return err
	}
	r.sayf("%s\n", summary(changes))
	return nil
}

// workspace is a run's objects, and the tree that they will be compared with.
type workspace struct {
	list           *krm.List
	source, target *tree.Tree
	owned          map[string]bool // the target's files that go if the list lacks them
	copies         []tree.Change   // the files beside the objects that a clone gets
	warnings       krm.Results
	// wasFinished is true if a clone replaces a package that is ready.
	wasFinished bool
	// foreign has the objects of an OUT without a Kptfile, by their files. No earlier run is known to have made them.
	foreign map[string][]krm.ID
	// restored is nil unless somebody has deleted output that git has.
	restored *tree.Restored
}

// restoreOutput lets the run see the committed output in the place of deleted folders, so that the gate can compare with it.
func (w *workspace) restoreOutput() (err error) {
	var clusters []string
	for _, o := range nephio.WorkloadCluster.In(w.list) {
		if !layout.Holds(layout.Blueprints, o.Path) && layout.IsName(o.Name()) {
			clusters = append(clusters, o.Name())
		}
	}
	if w.restored, err = w.source.Restore(clusters); w.restored == nil {
		return err
	}
	ofClusters, err := krm.ReadFiles(w.restored.Files)
	if err != nil {
		w.restored.Remove()
		return fmt.Errorf("in git's HEAD: %w", err)
	}
	w.source = w.restored.Tree
	w.list.Add(ofClusters.Items()...)
	return nil
}

func (r *invocation) open(source, target string) (*workspace, error) {
	from, err := tree.Read(source, tree.Options{Attach: r.function.Attach, Skip: target, Generated: r.function.Generates})
	if err != nil {
		return nil, err
	}
	w := &workspace{source: from, target: from, warnings: from.LeftOut()}
	if w.list, err = from.Parse(); err != nil {
		return nil, err
	}
	if r.function.Generates && source == target {
		if err := w.restoreOutput(); err != nil {
			return nil, err
		}
	}
	severity := krm.Warning
	if r.function.Generates { // the sites would go without what the folder holds
		severity = krm.Error
	}
	for _, link := range from.LinkedFolders {
		w.warnings.Add(severity, unreadLink(link))
	}
	for _, chart := range from.Charts {
		if !r.function.RunsSteps && !layout.Holds(layout.Blueprints, chart) {
			w.warnings.Add(krm.Info, fmt.Errorf("%s/ is a Helm chart, and was skipped; to work on its objects, pipe in those of `helm template`", path.Clean(chart)))
		}
	}
	if r.function.Attach != layout.Observed && from.HasObserved() && !function.IsFleet(w.list.Items()) {
		w.warnings.Add(krm.Warning, fmt.Errorf("%s/ was skipped, since it is where dumps of clusters are kept; to work on it, run %s on that folder",
			layout.Observed, r.function.Name))
	}
	w.owned = tree.Paths(w.list)
	if source == target {
		return w, nil
	}

	w.target, err = tree.Read(target, tree.Options{Generated: r.function.Generates})
	if errors.Is(err, fs.ErrNotExist) {
		w.target = &tree.Tree{Dir: target}
	} else if err != nil {
		return nil, err
	}
	if w.copies, err = from.CopiesFor(w.target, w.owned); err != nil {
		return nil, err
	}
	existing, err := w.target.Parse()
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", r.output, err)
	}
	old := existing.Packages()[0]
	if err := r.checkKinship(w.list.Packages()[0], old); err != nil {
		return nil, err
	}
	w.owned, w.wasFinished = tree.Paths(existing), isFinished(old)
	if old.Kptfile == nil {
		w.owned = nil // it is no earlier clone, so what it holds is not ours to remove
		w.foreign = idsByFile(existing)
	}
	r.input.Host.Previous = slices.Clone(existing.Items())
	w.warnings = append(w.warnings, clone.Make(w.list, filepath.Base(target), existing)...)
	return w, nil
}

func unreadLink(link string) error {
	return fmt.Errorf("%s is a link to a folder, and was not read; put the folder itself there, or list the link in .krmignore", link)
}

// lock creates the target if need be, and takes the root that it belongs to.
func (r *invocation) lock(target string) (undo func(failed bool), err error) {
	var created []string
	for dir := target; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		created = append(created, dir)
	}
	if err := os.MkdirAll(target, 0o777); err != nil {
		return nil, err
	}
	root := target
	if r.input.Host.RootAbove != "" {
		root = r.input.Host.RootAbove
	}
	unlock, err := tree.Lock(root, func() { r.sayf("waiting for another run on %s\n", root) })
	return func(failed bool) {
		for _, dir := range created {
			if failed {
				_ = os.Remove(dir) // fails if something else was put there, which then stays
			}
		}
		_ = unlock() // the end of the process unlocks too
	}, err
}

// folder resolves the name of a folder that must exist.
func folder(name string) (string, error) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no folder %s; name one that exists", name)
	} else if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a file; name a folder, or pipe the file in", name)
	}
	return resolve(name)
}

// resolve returns an absolute path without links, whose last steps need not exist.
func resolve(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(abs)
	if errors.Is(err, fs.ErrNotExist) && abs != filepath.Dir(abs) {
		parent, err := resolve(filepath.Dir(abs))
		return filepath.Join(parent, filepath.Base(abs)), err
	}
	return resolved, err
}

// rootAbove returns the nearest plan root above a folder, or "".
func rootAbove(dir string) (string, error) {
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		name := filepath.Join(parent, "Kptfile")
		data, err := tree.ReadFile(name)
		if err != nil {
			continue
		}
		objects, err := krm.Parse(name, data)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(objects, siteplan.IsRoot) {
			return parent, nil
		}
	}
	return "", nil
}

func summary(changes []tree.Change) string {
	if len(changes) == 0 {
		return "no file changed"
	}
	var added int
	var removed []string
	for _, c := range changes {
		if c.Old == nil {
			added++
		} else if c.New == nil {
			removed = append(removed, c.Path)
		}
	}
	text := fmt.Sprintf("files: %d added, %d changed, %d removed", added, len(changes)-added-len(removed), len(removed))
	if few := 3; len(removed) > 0 && len(removed) <= few {
		text += " (" + strings.Join(removed, ", ") + ")"
	}
	return text
}
