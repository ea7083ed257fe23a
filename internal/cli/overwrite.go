package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/lib/krm"
)

// A clone takes the place of what OUT holds. These checks keep a typo on the command line from deleting a site.

// checkKinship refuses an OUT that is no earlier clone of the source, as far as their files tell. A blueprint's next
// revision keeps most of its files' names, and another package has few of them.
func (r *invocation) checkKinship(source, existing *krm.Package) error {
	ours, theirs := ownFiles(source), ownFiles(existing)
	shared := 0
	for file := range theirs {
		if ours[file] {
			shared++
		}
	}
	if existing.Kptfile == nil || 2*shared >= min(len(ours), len(theirs)) {
		return nil
	}
	return fmt.Errorf("-o %s holds another package, with only %d of the %d files of %s, and the clone would remove the rest; "+
		"name another folder, or first delete all in that one but its plans", r.output, shared, len(ours), r.dir)
}

// ownFiles returns the files that tell one package from another.
func ownFiles(pkg *krm.Package) map[string]bool {
	files, context := map[string]bool{}, pkg.Context()
	for _, o := range pkg.Items() {
		if o != pkg.Kptfile && o != context && o.Type().Kind != "SitePlan" {
			files[o.Path] = true
		}
	}
	return files
}

func isFinished(pkg *krm.Package) bool {
	return pkg.Kptfile != nil && len(pkg.Gates()) > 0 && len(pkg.NotReady()) == 0
}

// checkSiteIsKept refuses to put a bare blueprint in the place of a finished site.
func (r *invocation) checkSiteIsKept(w *workspace) error {
	if !w.wasFinished || r.sources != nil {
		return nil
	}
	if top := w.list.Packages()[0]; top.Kptfile == nil || len(top.NotReady()) == 0 {
		return nil
	}
	return fmt.Errorf("-o %s holds a finished package, and the clone that would replace it is not ready; "+
		"give the site with --inject FILE, as on the first run, or name another folder", r.output)
}

// checkFiles refuses a run that has overlooked a plan, or would write over somebody's file, or write a file that the
// next run would not read.
func (r *invocation) checkFiles(w *workspace, changes []tree.Change) error {
	if _, allocates := r.function.Setting("reclaim"); allocates && slices.ContainsFunc(w.list.Of(krm.Kptfile()), siteplan.IsRoot) {
		if err := cmp.Or(w.source.CheckPlansAreRead(), w.target.CheckPlansAreRead()); err != nil {
			return err
		}
	}
	if w.foreign != nil {
		if err := r.checkNothingIsOverwritten(w, changes); err != nil {
			return err
		}
	}
	return w.target.CheckVisible(changes, w.source)
}

// checkNothingIsOverwritten is for an OUT without a Kptfile. The clone of a package would have one. The clone of plain
// manifests has none, and is known by having the same objects in the same file.
func (r *invocation) checkNothingIsOverwritten(w *workspace, changes []tree.Change) error {
	isPackage, ours := w.list.Packages()[0].Kptfile != nil, idsByFile(w.list)
	for _, c := range changes {
		isEarlierClone := !isPackage && slices.ContainsFunc(ours[c.Path], func(id krm.ID) bool { return slices.Contains(w.foreign[c.Path], id) })
		if c.Old != nil && !c.Ledger && !isEarlierClone {
			return fmt.Errorf("-o %s holds %s and is no earlier clone, so that file would be overwritten; move it away, or name another folder", r.output, c.Path)
		}
	}
	return nil
}

// idsByFile returns the kinds and names of the objects in each file.
func idsByFile(list *krm.List) map[string][]krm.ID {
	ids := map[string][]krm.ID{}
	for _, o := range list.Items() {
		ids[o.Path] = append(ids[o.Path], krm.ID{Type: krm.Type{Kind: o.Type().Kind}, Name: o.Name()})
	}
	return ids
}
