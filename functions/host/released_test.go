package host_test

import (
	"fmt"
	"math/big"
	"net/netip"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/host"
	"github.com/specialize/specialize/lib/krm"
)

// The types of the released overview are aliases of those in snapshot, and apidiff cannot follow an alias into another
// package. So this file stands in for it: it compiles only while each released field and function keeps its type.

func has[T any](*T) {}

func _() {
	var allocation host.Allocation
	_ = map[host.Allocation]bool{allocation: true} // it can be compared
	has[func(*krm.List) (*host.Overview, error)](new(host.Survey))
	has[func() []host.State](new(host.States))
}

func _(o host.Overview) {
	has[string](&o.Name)
	has[bool](&o.Observed)
	has[[]host.Site](&o.Sites)
	has[[]host.Network](&o.Networks)
	has[[]host.Fabric](&o.Fabrics)
	has[[]string](&o.Warnings)
}

func _(s host.Site) {
	has[string](&s.Name)
	has[map[string]string](&s.Labels)
	has[string](&s.MasterInterface)
	has[host.State](&s.State)
	has[[]host.Function](&s.Functions)
	has[[]host.Allocation](&s.Allocations)
}

func _(f host.Function) {
	has[string](&f.ID)
	has[string](&f.Name)
	has[string](&f.Type)
	has[string](&f.Vendor)
	has[string](&f.Version)
	has[string](&f.Path)
	has[host.State](&f.State)
	has[[]string](&f.Reasons)
	has[[]string](&f.Peers)
}

func _(a host.Allocation) {
	has[host.Kind](&a.Kind)
	has[string](&a.Network)
	has[int](&a.VLAN)
	has[int](&a.LastVLAN)
	has[netip.Prefix](&a.Subnet)
	has[netip.Addr](&a.Gateway)
	has[netip.Prefix](&a.Address)
	has[netip.Addr](&a.NextHop)
	has[string](&a.Function)
	has[string](&a.Interface)
	has[host.Use](&a.Use)
}

func _(n host.Network) {
	has[string](&n.Name)
	has[int](&n.Sites)
	has[[]host.Space](&n.Spaces)
}

func _(s host.Space) {
	has[host.Kind](&s.Kind)
	has[string](&s.Name)
	has[[]netip.Prefix](&s.Prefixes)
	has[int](&s.Length)
	has[*big.Int](&s.Total)
	has[*big.Int](&s.Used)
	has[*big.Int](&s.Retired)
	has[*big.Int](&s.Free)
}

func _(f host.Fabric) {
	has[string](&f.Name)
	has[[]host.HyperNode](&f.Roots)
}

func _(h host.HyperNode) {
	has[string](&h.Name)
	has[int](&h.Tier)
	has[string](&h.TierName)
	has[[]string](&h.Nodes)
	has[[]string](&h.Selectors)
	has[[]host.HyperNode](&h.Children)
	has[int](&h.NodeCount)
	has[string](&h.Fault)
}

func TestReleasedConstantsKeepTheirValues(t *testing.T) {
	states := []host.State{host.NotReady, host.Stalled, host.Missing, host.Unknown, host.Outdated, host.Progressing, host.Ready}
	assert.Equal(t, fmt.Sprintf("%q", states), `["not ready" "stalled" "missing" "unknown" "outdated" "progressing" "ready"]`)
	kinds := []host.Kind{host.AddressKind, host.SubnetKind, host.PoolKind, host.LoopbackKind, host.AggregateKind, host.VLANKind}
	assert.Equal(t, fmt.Sprint(kinds), "[address subnet pool loopback aggregate vlan]")
	uses := []host.Use{host.Active, host.Reserved, host.Retired, host.Unplanned}
	assert.Equal(t, fmt.Sprint(uses), "[active reserved retired unplanned]")
}
