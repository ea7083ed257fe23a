// Package iface turns Interfaces into claims, and the claims' answers into the Interfaces' status.
package iface

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Networks []string `key:"networks" site:"true" help:"Move Interfaces to other networks, as in n3=vpc-west,n6=vpc-transit"`
}

// Function returns interface.
func Function() function.Function {
	info := function.Info{
		Name: "interface", Summary: "Turn Interfaces into claims, and copy the answers into their status", Doc: doc,
		Claims:  function.ClaimsForRequirements,
		Example: "specialize interface upf --inject edge01.yaml",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		nephio.CheckTypes(c.List.Items())
		return nephio.ForEach(c.List, []nephio.Kind{nephio.Interface}, func(pkg *krm.Package, conditions nephio.Conditions) error {
			s, err := c.SettingsFor(pkg)
			if err == nil {
				err = moveNetworks(pkg, s.Networks)
			}
			if err != nil {
				return err
			}
			return specialize(pkg, conditions, true)
		})
	})
}

// Answers returns the second half of interface, for a chain in which it has made the claims already.
func Answers() function.Function {
	return function.New(function.Info{Name: "interface"}, func(c *function.Call[struct{}]) error {
		return nephio.ForEach(c.List, []nephio.Kind{nephio.Interface}, func(pkg *krm.Package, conditions nephio.Conditions) error {
			return specialize(pkg, conditions, false)
		})
	})
}

func specialize(pkg *krm.Package, conditions nephio.Conditions, makeClaims bool) (err error) {
	cluster, unusable := workloadcluster.Of(pkg)
	keep := map[nephio.Ref]bool{}
	claims := nf.Children{Parent: nephio.Interface, Kinds: []nephio.Kind{nephio.IPClaim, nephio.VLANClaim}, Keep: keep}
	attachments := nf.Attachments(pkg)
	for _, a := range attachments {
		nf.EnsureStatus(a.Object)
		if a.Obstacle(cluster, unusable) != "" {
			keep[nephio.RefOf(a.Object)] = true
		} else if makeClaims && !a.OnPodNetwork() {
			claims.Want = append(claims.Want, claimsOf(a, cluster.Name)...)
		}
	}
	for _, a := range attachments { // so that new conditions stand in a readable order
		if ref := nephio.RefOf(a.Object); conditions.Cause(ref) != "" {
			conditions.Wait(ref, nephio.OwnerOf(a.Object), nephio.Pending(ref))
		}
	}
	if makeClaims {
		err = claims.SyncClaims(pkg, conditions)
	}

	byOwner, nads := claims.ByOwner(pkg), map[nephio.Ref]bool{}
	for _, a := range attachments {
		ref := nephio.RefOf(a.Object)
		cause := a.Obstacle(cluster, unusable)
		if cause == "" {
			cause = conditions.Cause(nf.Refs(byOwner[ref])...)
		}
		if nad := a.NAD(); nad != "" && !keep[ref] {
			nads[nad] = true
			if _, known := conditions.Get(string(nad)); !known || cause != "" {
				conditions.Wait(nad, ref, cmp.Or(cause, nephio.Pending(nad)))
			}
			cause = conditions.Cause(nad)
		}
		conditions.Record(ref, nephio.OwnerOf(a.Object), cause)
		if cause == "" {
			writeStatus(a.Object, byOwner[ref])
		}
	}
	nf.Children{Parent: nephio.Interface, Kinds: []nephio.Kind{nephio.NAD}, Keep: keep}.DeleteConditions(conditions, nads)
	return err
}

func claimsOf(a nf.Attachment, cluster string) []*krm.Object {
	kind := "network"
	if a.CNI == "" {
		kind = "loopback"
	}
	var claims []*krm.Object
	for _, family := range a.Families {
		claims = append(claims, nf.NewClaim(nephio.IPClaim, nf.ChildName(a.Object, a.Name(), family), a.Object, krm.Map().
			With("kind", krm.Str(kind)).
			With("selector", nf.Selector(family, cluster, a.Annotation(nephio.NetworkNameKey))).
			With("networkInstance", krm.Map().With("name", krm.Str(a.Network)))))
	}
	if a.Tagged {
		spec := krm.Map().With("vlanIndex", krm.Map().With("name", krm.Str(cluster)))
		claims = append(claims, nf.NewClaim(nephio.VLANClaim, nf.ChildName(a.Object, a.Name()), a.Object, spec).
			SetAnnotation(nephio.VLANClaimNameKey, nf.BridgeName(a.Network, cluster)))
	}
	return claims
}

// writeStatus rebuilds the status from the claims alone, so that nothing of an earlier answer stays.
func writeStatus(o *krm.Object, claims []*krm.Object) {
	var addresses []krm.Value
	var vlan krm.Value
	for _, claim := range claims {
		if status := claim.Get("status"); nephio.IPClaim.Is(claim) {
			addresses = append(addresses, krm.Map().With("prefix", status.Get("prefix").Copy()).With("gateway", status.Get("gateway").Copy()))
		} else {
			vlan = krm.Map().With("vlanID", status.Get("vlanID").Copy())
		}
	}
	o.Get("status").Set(krm.Map().With("ipClaimStatus", krm.Seq(addresses...).OrAbsent()).With("vlanClaimStatus", vlan))
}

// moveNetworks applies the setting networks. A DataNetwork follows if every Interface has left its network for one other.
func moveNetworks(pkg *krm.Package, moves []string) error {
	interfaces := nephio.Interface.In(pkg)
	if len(moves) == 0 || len(interfaces) == 0 {
		return nil
	}
	networkOf := func(o *krm.Object) krm.Field { return o.Get("spec", "networkInstance", "name") }
	target := map[string]string{}
	for _, move := range moves {
		name, network, _ := strings.Cut(move, "=")
		if network == "" || !slices.ContainsFunc(interfaces, func(o *krm.Object) bool { return o.Name() == name }) {
			names := make([]string, len(interfaces))
			for i, o := range interfaces {
				names[i] = o.Name()
			}
			const fault = "has %q, and the package's Interfaces are %v; write <Interface>=<network> with one of them"
			if given, ok := function.SiteSettingsOf(pkg, "interface")["networks"]; ok && strings.Contains(given.Text(), move) {
				return given.Errorf(fault, move, names)
			}
			return pkg.Kptfile.Errorf("the setting networks "+fault, move, names)
		}
		target[name] = network
	}
	went := map[string][]string{}
	for _, o := range interfaces {
		from := networkOf(o).Text()
		if to, moved := target[o.Name()]; moved {
			networkOf(o).Set(krm.Str(to))
		}
		if to := networkOf(o).Text(); !slices.Contains(went[from], to) {
			went[from] = append(went[from], to)
		}
	}
	for _, o := range nephio.DataNetwork.In(pkg) {
		if to := went[networkOf(o).Text()]; len(to) == 1 {
			networkOf(o).Set(krm.Str(to[0]))
		}
	}
	return nil
}
