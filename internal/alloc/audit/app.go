package audit

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// addGranted adds the values of a generated package that has no NFDeployment to show them, as an App's has not. An App's
// static addresses must be among them, unless it has called them unplanned.
func (p *Package) addGranted(pkg *krm.Package, nads []cni.NAD) {
	p.Uses = HeldBy([]*krm.Object{pkg.Kptfile}).Uses
	if pkg.Kptfile.Annotation(layout.AttachmentsKey) == "" {
		return
	}
	var allowed []netip.Prefix
	for text := range strings.SplitSeq(pkg.Kptfile.Annotation(layout.UnplannedKey), ",") {
		prefix, _ := netip.ParsePrefix(text) // what is no prefix holds no address
		allowed = append(allowed, prefix)
	}
	check := func(field krm.Field, text string) {
		written, _, _ := strings.Cut(strings.TrimSpace(text), "/")
		address, _ := netip.ParseAddr(written)
		isGranted := slices.ContainsFunc(p.Uses, func(e *ledger.Entry) bool { return e.Prefix.Contains(address) })
		if !isGranted && !slices.ContainsFunc(allowed, func(prefix netip.Prefix) bool { return prefix.Contains(address) }) {
			p.Faults = append(p.Faults, field.Errorf("has the address %s, which the package was not given; run fleet, which writes it again", text))
		}
	}
	for _, nad := range nads {
		for _, address := range nad.Definition.Addresses {
			check(nad.Get("spec", "config"), address.Address)
		}
	}
	for _, pod := range cni.ReadPodNetworks(pkg.Items()) {
		for _, network := range pod.Networks {
			for _, address := range network.IPs {
				check(pod.Field, address)
			}
		}
	}
}
