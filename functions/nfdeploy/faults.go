package nfdeploy

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// checkRunnable returns why a finished package would not run in its cluster, or "".
func (f finisher) checkRunnable() (cause string) {
	if faults := faultsIn(f.pkg.Items()); len(faults) > 0 {
		return nephio.CauseOf(faults[0])
	}
	return ""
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
