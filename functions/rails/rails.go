// Package rails gives a GPU cluster an address block, an nv-ipam pool and an SR-IOV network for each rail of its RDMA
// fabric, and attaches workloads to them.
package rails

import (
	_ "embed"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/function"
)

//go:embed doc.md
var doc string

// Name is the function's name.
const Name = "rails"

// maxRails is above what any machine has.
const maxRails = 64

type settings struct {
	Count            int    `key:"count" site:"true" default:"0" help:"How many rails the site has"`
	Link             string `key:"link" site:"true" enum:"roce|infiniband" help:"What the rails are"`
	Network          string `key:"network" site:"true" help:"The routing table that the blocks come from; {n} is the rail's number"`
	PrefixLength     int    `key:"prefixLength" site:"true" default:"20" help:"The length of each rail's block; over 32 it is IPv6"`
	PerNode          int    `key:"perNode" site:"true" default:"8" help:"How many addresses of each rail a node gets, which is how many pods can attach there"`
	ResourceName     string `key:"resourceName" site:"true" default:"nvidia.com/rail{n}" help:"The resource that the nodes offer for a rail; {n} is its number"`
	Namespace        string `key:"namespace" site:"true" default:"nvidia-network-operator" help:"The namespace in which nv-ipam and the SR-IOV operator run"`
	NetworkNamespace string `key:"networkNamespace" site:"true" default:"default" help:"The namespace of the attachment definitions; Multus lets every pod use those in default"`
	Only             string `key:"only" enum:"workloads" help:"Only attach the workloads, since another of the cluster's packages holds the rails"`
	workload.Settings
}

// Function returns rails.
func Function() function.Function {
	info := function.Info{
		Name: Name, Summary: "Give each RDMA rail its addresses and its SR-IOV network, and attach workloads", Doc: doc,
		Stateless: true, Claims: function.ClaimsBySettings, Requests: []string{optInKey},
		Example: "specialize rails fabric -- count=8 network=rdma",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		for _, pkg := range c.List.Packages() {
			s, err := c.SettingsFor(pkg)
			if err == nil {
				err = s.check()
			}
			if err != nil {
				c.Fail(err)
				continue
			}
			if s.holdsRails(pkg) {
				c.Fail(s.claim(pkg))
				c.Fail(writeNetworks(pkg))
			}
			s.attachWorkloads(c.Context, pkg)
		}
		return nil
	})
}

// Answers returns the second half of rails, for a chain that has just answered the claims.
func Answers() function.Function {
	return function.New(function.Info{Name: Name}, func(c *function.Call[struct{}]) error {
		for _, pkg := range c.List.Packages() {
			if len(claimsIn(pkg)) > 0 {
				c.Fail(writeNetworks(pkg))
			}
		}
		return nil
	})
}

// rail holds the names of one rail.
type rail struct{ name, network, resource string }

func (s settings) rails() []rail {
	rails := make([]rail, s.Count)
	for n := range rails {
		numbered := strings.NewReplacer("{n}", strconv.Itoa(n))
		rails[n] = rail{name: numbered.Replace("rail{n}"), network: numbered.Replace(s.Network), resource: numbered.Replace(s.ResourceName)}
	}
	return rails
}

func (s settings) isIPv6() bool { return s.PrefixLength > netip.IPv4Unspecified().BitLen() }

func (s settings) check() error {
	if s.Count < 0 || s.Count > maxRails {
		return fmt.Errorf("the setting count is %d; use 0 to %d", s.Count, maxRails)
	}
	if s.Count == 0 {
		return nil
	}
	var errs []error
	fail := func(format string, args ...any) { errs = append(errs, fmt.Errorf("the setting "+format, args...)) }
	prefix, name, _ := strings.Cut(s.rails()[s.Count-1].resource, "/")
	if len(content.IsLabelKey(prefix+"/"+name)) > 0 || strings.Contains(name, ".") {
		fail("resourceName is %q; use a domain, a slash, and letters, digits, hyphens or underscores, as in nvidia.com/rail{n}", s.ResourceName)
	} else if s.Count > 1 && !strings.Contains(s.ResourceName, "{n}") {
		fail("resourceName is %q for all %d rails, so a pod could get one rail's address on another's adapter; put {n} into it", s.ResourceName, s.Count)
	}
	if len(content.IsDNS1123Label(s.NetworkNamespace)) > 0 {
		fail("networkNamespace is %q; use the name of a namespace", s.NetworkNamespace)
	}
	if s.Only != "" {
		return errors.Join(errs...)
	}
	if len(content.IsDNS1123Label(s.Namespace)) > 0 {
		fail("namespace is %q; use the name of a namespace", s.Namespace)
	}
	if s.Link == "" {
		fail("link is missing for a site with rails; use roce or infiniband")
	}
	if s.Network == "" {
		fail("network is missing for a site with rails; name a routing table that has a prefix for pools")
	}
	hostBits := netip.IPv4Unspecified().BitLen() - s.PrefixLength
	if s.isIPv6() {
		hostBits = netip.IPv6Unspecified().BitLen() - s.PrefixLength
	}
	const countedBits = 30 // more addresses than any perNode
	usable := 1<<min(max(hostBits, 0), countedBits) - 2
	if s.PrefixLength < 1 || usable < 1 {
		fail("prefixLength is %d; use 1 to 30, or 33 to 126 for IPv6", s.PrefixLength)
	} else if s.PerNode < 1 || s.PerNode > usable {
		fail("perNode is %d, and a /%d has %d addresses; use from 1 to that, or a shorter prefixLength", s.PerNode, s.PrefixLength, usable)
	}
	return errors.Join(errs...)
}
