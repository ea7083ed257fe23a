package observed

import (
	"encoding/json"
	"net/netip"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// leftoverTypes is what a dump must hold to show what still runs on a retired address.
func leftoverTypes() []krm.Type { return []krm.Type{operators.DeploymentType()} }

// readAddresses finds the addresses and pools that an object has in its cluster.
func (o *object) readAddresses(from *krm.Object) {
	hold := func(text string) {
		if address := operators.Address(text); address.IsValid() {
			o.holds = append(o.holds, netip.PrefixFrom(address, address.BitLen()))
		}
	}
	switch {
	case o.isNF():
		for _, i := range o.nf.Interfaces {
			for _, value := range i.Addresses {
				hold(value.Prefix.String())
			}
		}
		for _, pool := range o.nf.Pools {
			o.holds = append(o.holds, pool.Prefix)
		}
	case nephio.NAD.Is(from):
		for _, address := range staticAddresses(from.Get("spec", "config").Text()) {
			hold(address)
		}
	case (workload.Table{}).Find(from.Type()) != nil:
		pod := from.Get("spec", "template")
		if from.Type().Kind == "Pod" {
			pod = from.Root()
		}
		o.attachments = operators.ReadAttachments(pod.Get("metadata", "annotations", operators.NetworksKey).Text())
		for _, a := range o.attachments {
			for _, address := range a.IPs {
				hold(address)
			}
		}
	}
}

// staticAddresses returns those in a CNI configuration, which is one plugin or a list of them.
func staticAddresses(config string) []string {
	type plugin struct {
		IPAM struct{ Addresses []struct{ Address string } }
	}
	var list struct {
		plugin
		Plugins []plugin
	}
	_ = json.Unmarshal([]byte(config), &list) // another's NAD may hold anything
	var addresses []string
	for _, p := range append(list.Plugins, list.plugin) {
		for _, a := range p.IPAM.Addresses {
			addresses = append(addresses, a.Address)
		}
	}
	return addresses
}

func plansByCluster(root *krm.Package) map[string][]*krm.Object {
	plans := map[string][]*krm.Object{}
	for _, o := range root.Of(siteplan.Type()) {
		if cluster := o.Get("spec", "cluster").Text(); cluster != "" && !siteplan.IsSlice(o) {
			plans[cluster] = append(plans[cluster], o)
		}
	}
	return plans
}

// retired is the addresses and blocks that one cluster's plan has retired.
type retired struct {
	prefixes []netip.Prefix
	// live is what has a holder, which another network may have retired.
	live map[netip.Prefix]bool
}

func retiredIn(plans []*krm.Object) retired {
	r := retired{live: map[netip.Prefix]bool{}}
	for _, o := range plans {
		for e := range siteplan.Read(o).Entries() {
			switch {
			case !e.Prefix.IsValid():
			case e.Retired:
				r.prefixes = append(r.prefixes, e.Prefix)
			case e.Holder != "":
				r.live[e.Prefix] = true
			}
		}
	}
	return r
}

// among returns those of an object's values that are retired.
func (r retired) among(holds []netip.Prefix) []string {
	var values []string
	for _, held := range holds {
		if !r.live[held] && slices.ContainsFunc(r.prefixes, held.Overlaps) {
			values = append(values, ledger.Key(held))
		}
	}
	return values
}

// findLeftovers leaves out what is part of a function, since that function is outdated and says so.
func (j *judge) findLeftovers(r retired) {
	for _, o := range j.objects {
		if o.matched || o.id().Is(nephio.NAD.Type()) {
			continue
		}
		values := r.among(o.holds)
		if len(values) == 0 {
			continue
		}
		way := "run `" + diag.KubectlDelete(j.Name, o.id()) + "`"
		if o.isNF() {
			way = "check that the cluster's GitOps agent prunes it"
		}
		j.Leftovers = append(j.Leftovers, o.from.Errorf("", "still runs on cluster %s with %s, which the plan has retired; %s", j.Name, diag.Some(values, ", "), way))
	}
}
