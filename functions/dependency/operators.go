package dependency

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/lib/krm"
)

// operator is what an NF operator needs of its peers. Each of these fails without a word in the cluster.
type operator struct {
	// onlyOne is the provider of which the operator takes the first peer, and ignores the rest.
	onlyOne string
	// ipv4 is the interfaces on which every peer needs an IPv4 address.
	ipv4 []string
	// poolOn is the interface whose network must have an IPv4 pool.
	poolOn string
}

func operatorOf(provider string) operator {
	switch provider {
	case "smf.free5gc.io":
		return operator{ipv4: []string{"n3", "n4"}, poolOn: "n6"}
	case "cucp.openairinterface.org":
		return operator{onlyOne: "amf.openairinterface.org"}
	case "cuup.openairinterface.org", "du.openairinterface.org":
		return operator{onlyOne: "cucp.openairinterface.org"}
	}
	return operator{}
}

// checkOperator refuses peers that the operator of the Dependency's NFDeployment could not work with.
func checkOperator(pkg *krm.Package, dependency *krm.Object, objects []krm.Field) error {
	nfs := nephio.NFDeployment.In(pkg)
	i := slices.Index(nf.Refs(nfs), nephio.OwnerOf(dependency))
	if i < 0 {
		return nil
	}
	provider := nfs[i].Get("spec", "provider").Text()
	op := operatorOf(provider)
	var errs []error
	var rivals []string
	for _, object := range objects {
		if object.Get("kind").Text() != nephio.NFDeployment.Type().Kind {
			continue
		}
		name, peer := object.Get("metadata", "name").Text(), nf.ReadDeployment(object)
		if op.onlyOne != "" && peer.Provider == op.onlyOne {
			rivals = append(rivals, name)
		}
		if lack := op.lacks(peer); lack != "" {
			errs = append(errs, dependency.Errorf("the peer %s has no %s, and one such peer stops %s altogether; give it one", name, lack, provider))
		}
	}
	if len(rivals) > 1 {
		errs = append(errs, dependency.Get("spec", "packageName").Errorf("resolves to %v, and %s would take the first without a word; "+
			"narrow it to one with scope=<label>, or by putting them on different networks", rivals, provider))
	}
	return errors.Join(errs...)
}

func (op operator) lacks(peer nf.Deployment) string {
	named := func(name string) nf.Interface {
		if i := slices.IndexFunc(peer.Interfaces, func(i nf.Interface) bool { return i.Name == name }); i >= 0 {
			return peer.Interfaces[i]
		}
		return nf.Interface{}
	}
	for _, name := range op.ipv4 {
		if addresses := named(name).Addresses; len(addresses) == 0 || !addresses[0].Prefix.Addr().Is4() {
			return "IPv4 address on " + name
		}
	}
	if op.poolOn != "" && !slices.ContainsFunc(peer.Pools, func(p nf.Pool) bool {
		return p.Network == named(op.poolOn).Network && p.Prefix.Addr().Is4()
	}) {
		return "IPv4 pool on the network of " + op.poolOn
	}
	return ""
}
