// Package iface turns Interfaces into claims, and the claims' answers into the Interfaces' status.
package iface

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/functions/internal/typo"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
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
	info := function.Info{Name: "interface", Summary: "Turn Interfaces into claims, and copy the answers into their status", Doc: doc}
	return function.New(info, func(c *function.Call[settings]) error {
		typo.CheckTypes(c.List.Items())
		return readiness.ForEach(c.List, []nephioapi.Kind{nephioapi.Interface}, func(pkg *krm.Package, conditions readiness.Conditions) error {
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
		return readiness.ForEach(c.List, []nephioapi.Kind{nephioapi.Interface}, func(pkg *krm.Package, conditions readiness.Conditions) error {
			return specialize(pkg, conditions, false)
		})
	})
}

func specialize(pkg *krm.Package, conditions readiness.Conditions, makeClaims bool) (err error) {
	cluster, unusable := workloadcluster.Of(pkg)
	keep := map[nephioapi.Ref]bool{}
	claims := requirements.Children{Parent: nephioapi.Interface, Kinds: []nephioapi.Kind{nephioapi.IPClaim, nephioapi.VLANClaim}, Keep: keep}
	attachments := requirements.Attachments(pkg)
	for _, a := range attachments {
		requirements.EnsureStatus(a.Object)
		if a.Obstacle(cluster, unusable) != "" {
			keep[nephioapi.RefOf(a.Object)] = true
		} else if makeClaims && !a.OnPodNetwork() {
			claims.Want = append(claims.Want, claimsOf(a, cluster.Name)...)
		}
	}
	for _, a := range attachments { // so that new conditions stand in a readable order
		if ref := nephioapi.RefOf(a.Object); conditions.Cause(ref) != "" {
			conditions.Wait(ref, nephioapi.OwnerOf(a.Object), readiness.Pending(ref))
		}
	}
	if makeClaims {
		err = claims.SyncClaims(pkg, conditions)
	}

	byOwner, nads := claims.ByOwner(pkg), map[nephioapi.Ref]bool{}
	for _, a := range attachments {
		ref := nephioapi.RefOf(a.Object)
		cause := a.Obstacle(cluster, unusable)
		if cause == "" {
			cause = conditions.Cause(requirements.Refs(byOwner[ref])...)
		}
		if nad := a.NAD(); nad != "" && !keep[ref] {
			nads[nad] = true
			if _, known := conditions.Get(string(nad)); !known || cause != "" {
				conditions.Wait(nad, ref, cmp.Or(cause, readiness.Pending(nad)))
			}
			cause = conditions.Cause(nad)
		}
		conditions.Record(ref, nephioapi.OwnerOf(a.Object), cause)
		if cause == "" {
			writeStatus(a.Object, byOwner[ref])
		}
	}
	requirements.Children{Parent: nephioapi.Interface, Kinds: []nephioapi.Kind{nephioapi.NAD}, Keep: keep}.DeleteConditions(conditions, nads)
	return err
}

func claimsOf(a requirements.Attachment, cluster string) []*krm.Object {
	kind := "network"
	if a.CNI == "" {
		kind = "loopback"
	}
	var claims []*krm.Object
	for _, family := range a.Families {
		claims = append(claims, requirements.NewClaim(nephioapi.IPClaim, requirements.ChildName(a.Object, a.Name(), family), a.Object, krm.Map().
			With("kind", krm.Str(kind)).
			With("selector", requirements.Selector(family, cluster, a.Annotation(nephioapi.NetworkNameKey))).
			With("networkInstance", krm.Map().With("name", krm.Str(a.Network)))))
	}
	if a.Tagged {
		spec := krm.Map().With("vlanIndex", krm.Map().With("name", krm.Str(cluster)))
		claims = append(claims, requirements.NewClaim(nephioapi.VLANClaim, requirements.ChildName(a.Object, a.Name()), a.Object, spec).
			SetAnnotation(nephioapi.VLANClaimNameKey, requirements.BridgeName(a.Network, cluster)))
	}
	return claims
}

// writeStatus rebuilds the status from the claims alone, so that nothing of an earlier answer stays.
func writeStatus(o *krm.Object, claims []*krm.Object) {
	var addresses []krm.Value
	var vlan krm.Value
	for _, claim := range claims {
		if status := claim.Get("status"); nephioapi.IPClaim.Is(claim) {
			addresses = append(addresses, krm.Map().With("prefix", status.Get("prefix").Copy()).With("gateway", status.Get("gateway").Copy()))
		} else {
			vlan = krm.Map().With("vlanID", status.Get("vlanID").Copy())
		}
	}
	o.Get("status").Set(krm.Map().With("ipClaimStatus", krm.Seq(addresses...).OrAbsent()).With("vlanClaimStatus", vlan))
}

// moveNetworks applies the setting networks. A DataNetwork follows if every Interface has left its network for one other.
func moveNetworks(pkg *krm.Package, moves []string) error {
	interfaces := nephioapi.Interface.In(pkg)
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
	for _, o := range nephioapi.DataNetwork.In(pkg) {
		if to := went[networkOf(o).Text()]; len(to) == 1 {
			networkOf(o).Set(krm.Str(to[0]))
		}
	}
	return nil
}
