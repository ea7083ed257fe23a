package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// deployment holds what a package deploys against what the plans have given it.
type deployment struct {
	*Grants
	unplanned []netip.Prefix
	nads      []cni.NAD
	// carriers has the NetworkAttachmentDefinitions that give each interface its address, by its name.
	carriers map[string][]cni.NAD
	errs     []error
}

// CheckDeployed refuses each static address in a package that is not its plan's, or that has another length, gateway or
// link. That catches a chart's default. It returns the grants with the plugins that the package really uses.
func (g *Grants) CheckDeployed(pkg *krm.Package, unplanned []netip.Prefix) (*Grants, error) {
	if len(g.Interfaces) == 0 {
		return g, nil
	}
	d := &deployment{Grants: g, unplanned: unplanned, nads: cni.ReadAll(pkg), carriers: map[string][]cni.NAD{}}
	for _, nad := range d.nads {
		if !nad.IsLocalConfig() && !nephio.OwnerOf(nad.Object).Is(nephio.Interface) {
			d.checkNAD(nad)
		}
	}
	for _, pod := range cni.ReadPodNetworks(pkg.Items()) {
		d.checkPod(pod)
	}
	deployed := *g
	deployed.Interfaces = slices.Clone(g.Interfaces)
	for n, i := range deployed.Interfaces {
		for _, nad := range d.carriers[i.Name] {
			deployed.Interfaces[n].Plugin = nad.Definition.Plugin
		}
	}
	return &deployed, errors.Join(d.errs...)
}

func (d *deployment) checkNAD(nad cni.NAD) {
	field := nad.Get("spec", "config")
	if _, isSyntax := errors.AsType[*json.SyntaxError](nad.Unreadable); isSyntax && strings.TrimSpace(field.Text()) != "" {
		d.errs = append(d.errs, field.Errorf("is not JSON (%v), so no pod could attach through it; correct the values that go into it", nad.Unreadable))
	}
	for _, address := range nad.Definition.Addresses {
		if i, own := d.find(field, address.Address); i != nil {
			d.checkGateways(field, i, own, address.Gateway)
			d.checkCarrier(nad, i, own)
		}
	}
}

func (d *deployment) checkPod(pod cni.PodNetworks) {
	field, namespace := pod.Field, pod.Object().Namespace()
	if pod.Unreadable != nil {
		d.errs = append(d.errs, field.Errorf("is not JSON (%v), so Multus could not attach the pod; correct the values that go into it", pod.Unreadable))
	}
	for _, network := range pod.Networks {
		for _, address := range network.IPs {
			i, own := d.find(field, address)
			if i == nil {
				continue
			}
			d.checkGateways(field, i, own, slices.Concat(network.Gateway, network.DefaultRoute)...)
			for _, nad := range d.nads {
				isNamed := nad.Name() == network.Name && cmp.Or(nad.Namespace(), namespace) == cmp.Or(network.Namespace, namespace)
				if isNamed {
					d.checkCarrier(nad, i, own)
				}
			}
		}
	}
}

// find returns the interface that has an address. It returns nil for one that is not an interface's, and records an error
// unless the package may have it.
func (d *deployment) find(field krm.Field, text string) (*GrantedInterface, ledger.Value) {
	written, length, hasLength := strings.Cut(strings.TrimSpace(text), "/")
	address, _ := netip.ParseAddr(written) // what is no address is nobody's
	for n, i := range d.Interfaces {
		for _, own := range i.Addresses {
			if own.Prefix.Addr() != address {
				continue
			}
			if hasLength && length != fmt.Sprint(own.Prefix.Bits()) {
				d.errs = append(d.errs, field.Errorf("has the address %s, and the plan has %s on %s; use ${interfaces.%[3]s.prefixLength} for its length", text, own.Prefix, i.Name))
			}
			return &d.Interfaces[n], own
		}
	}
	holds := func(prefix netip.Prefix) bool { return prefix.Contains(address) }
	isOwn := slices.ContainsFunc(d.Others, func(p netip.Prefix) bool { return p.Addr() == address }) ||
		slices.ContainsFunc(d.Pools, func(p GrantedPool) bool { return holds(p.Prefix) })
	if !isOwn && !slices.ContainsFunc(d.unplanned, holds) {
		d.errs = append(d.errs, field.Errorf("has the address %s, which no plan has given to this package; "+
			"set it from a reference such as ${interfaces.%s.ip}, or list its prefix under unplanned in the App or an Override", text, d.Interfaces[0].Name))
	}
	return nil, ledger.Value{}
}

func (d *deployment) checkGateways(field krm.Field, i *GrantedInterface, own ledger.Value, gateways ...string) {
	for _, text := range gateways {
		gateway, err := netip.ParseAddr(text)
		isUnplanned := slices.ContainsFunc(d.unplanned, func(p netip.Prefix) bool { return p.Contains(gateway) })
		if err == nil && gateway.Is6() == own.Prefix.Addr().Is6() && gateway != own.Gateway && !gateway.IsUnspecified() && !isUnplanned {
			d.errs = append(d.errs, field.Errorf("has the gateway %s for %s, which is not its plan's; use ${interfaces.%[2]s.gateway}", gateway, i.Name))
		}
	}
}

// checkCarrier checks the NetworkAttachmentDefinition through which a pod gets an interface's address.
func (d *deployment) checkCarrier(nad cni.NAD, i *GrantedInterface, own ledger.Value) {
	if nad.Unreadable != nil || i.Plugin == "" {
		return
	}
	field, have := nad.Get("spec", "config"), nad.Definition
	d.carriers[i.Name] = append(d.carriers[i.Name], nad)
	d.checkGateways(field, i, own, have.Gateways...)
	var fault string
	switch {
	case !slices.Contains(cni.Plugins(), have.Plugin):
	case have.Plugin.NeedsResource() || have.Resource != "":
		if have.Resource != i.Resource || have.VLAN != i.VLAN {
			fault = "another resource or VLAN than its own; use ${interfaces.%[1]s.resourceName} and ${interfaces.%[1]s.vlan}"
		}
	case have.Plugin == cni.VLAN || have.Plugin == cni.Bridge:
		if have.VLAN != i.VLAN || have.Plugin == cni.VLAN && have.Master != i.Master {
			fault = "another link or VLAN than its own; use ${interfaces.%[1]s.link} and ${interfaces.%[1]s.vlan}"
		}
	case have.Link() != (cni.Attachment{Master: i.Master, VLAN: i.VLAN}).Link():
		fault = "the link " + cmp.Or(have.Link(), "of the default route") + ", which is not its own; use ${interfaces.%[1]s.link}"
	}
	if fault != "" {
		d.errs = append(d.errs, field.Errorf("puts the address of %[1]s on "+fault, i.Name))
	}
}

// NodeUses returns what an App's interfaces need on the nodes, in the place of what its chart's NetworkAttachmentDefinitions
// show of that. Those name no MTU, and cannot tell a link with a shortened name from a master.
func (g *Grants) NodeUses(a *App, shown []nodelinks.Use) []nodelinks.Use {
	uses := slices.Clone(shown)
	for _, i := range g.Interfaces {
		if i.Plugin == "" || slices.ContainsFunc(shown, func(u nodelinks.Use) bool { return u.Interface == i.Name }) {
			continue
		}
		own := nodelinks.Use{Attachment: i.Attachment, From: a.From, Interface: i.Name}
		uses = slices.DeleteFunc(uses, func(u nodelinks.Use) bool {
			isSame := u.Interface == "" && u.Plugin == i.Plugin && u.VLAN == i.VLAN && (u.Link() == i.Link() || u.Plugin == cni.Bridge)
			if isSame {
				own.MTU = cmp.Or(own.MTU, u.MTU)
			}
			return isSame
		})
		uses = append(uses, own)
	}
	return uses
}
