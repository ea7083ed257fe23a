package gate

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/layout"
)

// originOf returns the object of a change, in its file under sites/.
func originOf(c change.Change) diag.Origin {
	return diag.Origin{ID: c.Object, File: path.Join(layout.Sites, c.Name.String(), c.File)}
}

// refuseOrphans has no flag, since the site could never apply the objects that stay.
func refuseOrphans(list change.List) error {
	var errs []error
	for _, c := range list.Of(change.Orphaned) {
		errs = append(errs, originOf(c).Errorf("", "would leave the site while objects of its kind %s stay, and Kubernetes would delete them with it; "+
			"keep it, let another package deploy it, or remove those objects too", c.Field))
	}
	return errors.Join(errs...)
}

// checkDeletions wants --prune for each object with data that leaves a package which stays.
func (g Gate) checkDeletions(list change.List) error {
	refused := slices.DeleteFunc(uncovered(list.Of(change.Deleted), g.Prune), func(c change.Change) bool { return g.New.Packages[c.Name] == nil })
	flag := g.narrowest(refused)
	var errs []error
	for _, c := range refused {
		errs = append(errs, originOf(c).Errorf("", "would leave the site, and the site's agent would delete it with all that it holds; "+
			"keep it under this name and namespace, or if that is meant run once with --prune=%s", flag))
	}
	return errors.Join(errs...)
}

// checkImmutables wants --recreate for each object that somebody must delete before the site can take its change.
func (g Gate) checkImmutables(list change.List) error {
	refused := slices.DeleteFunc(uncovered(list.Of(change.Immutable), g.Recreate), func(c change.Change) bool { return c.Command == "" })
	flag := g.narrowest(refused)
	var errs []error
	for _, c := range refused {
		ways := "give the object a new name or its GitOps tool's mark for replacement, or run once with --recreate=" + flag + " and delete it by hand"
		if change.HoldsData(c.After) && c.Object.Kind != "StatefulSet" {
			ways = "or save its data, run once with --recreate=" + flag + " and delete it by hand"
		}
		errs = append(errs, originOf(c).Errorf(c.Field, "cannot change in place, so the API server would refuse it; undo the change, %s", ways))
	}
	return errors.Join(errs...)
}

func warnOfDeletionsByHand(list change.List) error {
	list = slices.DeleteFunc(list, func(c change.Change) bool { return c.Command == "" })
	return eachOfTheFirst(list, "objects must be deleted", func(c change.Change) error {
		return fmt.Errorf("%s: %s must be recreated for its new %s; once the change has reached the cluster, run: %s", c.Name, c.Object, c.Field, c.Command)
	})
}

// eachOfTheFirst gives a line for each of the first changes, and one for the number of the rest.
func eachOfTheFirst(list change.List, rest string, line func(change.Change) error) error {
	const most = 20
	var errs []error
	for _, c := range list[:min(len(list), most)] {
		errs = append(errs, line(c))
	}
	if len(list) > most {
		errs = append(errs, fmt.Errorf("and %d more %s; `specialize diff` lists them all", len(list)-most, rest))
	}
	return errors.Join(errs...)
}
