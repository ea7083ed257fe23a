package nfdeploy

import (
	"cmp"
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// checkRunnable returns why a finished package would not run in its cluster, or "". A fault that the generated package
// had already does not stop the run, unless readiness is required.
func (f finisher) checkRunnable() (cause string) {
	for _, fault := range faultsIn(f.pkg.Items()) {
		if f.isHeld(fault) {
			f.NotReady(fault)
		} else {
			cause = cmp.Or(cause, nephio.CauseOf(fault))
		}
	}
	return cause
}

// isHeld reports whether the fleet holds the package already, and with this fault. A variant does not show its faults.
func (f finisher) isHeld(fault error) bool {
	earlier := f.Host.Driver.Earlier
	if earlier == nil {
		return false
	}
	objects, err := earlier.Objects()
	f.Fail(err)
	return !earlier.HasFiles() || slices.ContainsFunc(faultsIn(objects), func(old error) bool { return samePlace(old, fault) })
}

func samePlace(a, b error) bool {
	x, okX := errors.AsType[*krm.Problem](a)
	y, okY := errors.AsType[*krm.Problem](b)
	return okX && okY && x.Object == y.Object && x.Field == y.Field
}

// faultsIn finds what keeps a package's objects from running, in an order that does not depend on theirs.
func faultsIn(objects []*krm.Object) []error {
	var faults []error
	for _, o := range objects {
		switch {
		case nephio.NFDeployment.Is(o):
			faults = append(faults, free5GCFaults(o, objects)...)
		case nephio.NAD.Is(o):
			faults = append(faults, resourceFaults(o)...)
		}
	}
	slices.SortFunc(faults, func(a, b error) int { return cmp.Compare(nephio.CauseOf(a), nephio.CauseOf(b)) })
	return faults
}

// resourceFaults finds an SR-IOV NAD for which Multus would choose no device.
func resourceFaults(nad *krm.Object) []error {
	owner := nephio.OwnerOf(nad)
	if !owner.Is(nephio.Interface) {
		return nil
	}
	plugin := cni.PluginWithoutResource(nad)
	if plugin == "" {
		return nil
	}
	return []error{nad.Errorf("is for %s and names no resource, so the pod would get no device; set resourceName, such as intel.com/ran, "+
		"in an Override's networks or in the spec of Interface %s", plugin, owner.Name())}
}
