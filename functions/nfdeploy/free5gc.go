package nfdeploy

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// free5GCInterfaces is the interfaces that the free5GC operator attaches, by provider.
var free5GCInterfaces = map[string][]string{
	"amf.free5gc.io": {"n2"},
	"smf.free5gc.io": {"n4"},
	"upf.free5gc.io": {"n3", "n4", "n6", "n9"},
}

// free5GCFaults finds what makes the free5GC operator panic or misread an NFDeployment. objects is its package.
func free5GCFaults(o *krm.Object, objects []*krm.Object) []error {
	attached := free5GCInterfaces[o.Get("spec", "provider").Text()]
	if attached == nil {
		return nil
	}
	nf := nf.ReadDeployment(o.Root())
	var faults []error
	if !o.Get("spec", "capacity").Exists() {
		faults = append(faults, nf.From.Errorf("spec.capacity", "is missing, and the free5GC operator fails without it; add a Capacity to the package"))
	}
	for _, i := range nf.Interfaces {
		if !slices.Contains(attached, i.Name) {
			continue
		}
		if !slices.ContainsFunc(i.Addresses, func(a ledger.Value) bool { return a.Prefix.Addr().Is4() }) {
			faults = append(faults, nf.From.Errorf("spec.interfaces["+i.Name+"]", "has no IPv4 address, and the free5GC operator fails without one; "+
				"set its ipFamilyPolicy to ipv4-only or dual-stack"))
		}
		if namespaces := namespacesOf(o.Name()+"-"+i.Name, objects); len(namespaces) > 0 && o.Namespace() != "" && !slices.Contains(namespaces, o.Namespace()) {
			faults = append(faults, nf.From.Errorf("metadata.namespace", "is %s, where the free5GC operator looks for NADs, and that of %s is in %s; "+
				"set the Interface's annotation %s to %s", o.Namespace(), i.Name, strings.Join(namespaces, ", "), nephio.NamespaceKey, o.Namespace()))
		}
	}
	seen := map[string]bool{}
	for _, pool := range nf.Pools {
		if !seen[pool.DataNetwork] && pool.Prefix.Addr().Is6() {
			faults = append(faults, nf.From.Errorf("spec.networkInstances", "has the IPv6 pool %s first in data network %s, and the free5GC operator "+
				"takes the first pool for IPv4; list an IPv4 pool first in the DataNetwork", pool.Prefix, pool.DataNetwork))
		}
		seen[pool.DataNetwork] = true
	}
	return faults
}

// namespacesOf returns the namespaces that have a NAD of some name.
func namespacesOf(nad string, objects []*krm.Object) []string {
	var namespaces []string
	for _, o := range objects {
		if nephio.NAD.Is(o) && o.Name() == nad {
			namespaces = append(namespaces, o.Namespace())
		}
	}
	return namespaces
}
