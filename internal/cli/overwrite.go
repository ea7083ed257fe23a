package cli

import (
	"fmt"

	"github.com/specialize/specialize/lib/krm"
)

// A clone takes the place of what OUT holds. These checks keep a slip on the command line from costing someone a site.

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
