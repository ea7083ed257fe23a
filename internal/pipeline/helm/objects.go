package helm

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

const hookKey = "helm.sh/hook"

// folder returns where a release's objects go. The step owns all that is there.
func (r release) folder() string {
	return path.Join("rendered", krm.FileName(cmp.Or(r.name, r.chart.Text())))
}

func removeEarlier(pkg *krm.Package, r release) {
	for _, o := range pkg.Items() {
		if layout.Holds(path.Join(pkg.Dir, r.folder()), o.Path) {
			o.Remove()
		}
	}
}

// add puts a chart's objects into the package, and returns a warning about those that it leaves out.
func add(pkg *krm.Package, r release, objects []*krm.Object) error {
	identity := func(o *krm.Object) krm.ID {
		id := o.ID()
		id.APIVersion = id.Group()
		return id
	}
	held := map[krm.ID]bool{}
	for _, o := range pkg.Items() {
		held[identity(o)] = true
	}
	var hooks, twins []string
	for _, o := range objects {
		switch {
		case runsOnlyOnRemoval(o):
			hooks = append(hooks, o.String())
		case held[identity(o)]:
			twins = append(twins, o.String())
		default:
			o.Path = path.Join(r.folder(), krm.FileName(strings.ToLower(o.Type().Kind)+"_"+o.Name())+".yaml")
			pkg.Add(o)
		}
	}
	var warnings []error
	if hooks != nil {
		warnings = append(warnings, fmt.Errorf("the chart %s has hooks for deleting or rolling back, which are left out since they would run at once: %s; "+
			"switch them off in its values", r.chart.Text(), diag.Some(hooks, ", ")))
	}
	if twins != nil {
		warnings = append(warnings, fmt.Errorf("the chart %s gives objects that the package already has, and the package's are kept: %s; "+
			"remove those to get the chart's", r.chart.Text(), diag.Some(twins, ", ")))
	}
	return errors.Join(warnings...)
}

// runsOnlyOnRemoval reports whether an object is a hook that Helm would not create on an install or an upgrade.
func runsOnlyOnRemoval(o *krm.Object) bool {
	for hook := range strings.SplitSeq(o.Annotation(hookKey), ",") {
		hook = strings.TrimSpace(hook)
		if !strings.HasSuffix(hook, "-delete") && !strings.HasSuffix(hook, "-rollback") {
			return false
		}
	}
	return true
}

// checkNamespaces catches a chart that leaves the namespace to `helm install`, which a GitOps agent does not run.
func checkNamespaces(r release, objects []*krm.Object) error {
	kinds := []string{"ConfigMap", "DaemonSet", "Deployment", "Job", "Secret", "Service", "ServiceAccount", "StatefulSet"}
	for _, o := range objects {
		if r.namespace != "" && o.Namespace() == "" && slices.Contains(kinds, o.Type().Kind) {
			return fmt.Errorf("the chart %s gives %s no namespace, so it will not be in %s; add a set-namespace step", r.chart.Text(), o, r.namespace)
		}
	}
	return nil
}
