package lab

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// fleet is the folder of the example fleet, with IPv6 prefixes on every network and every CNI in every cluster.
type fleet string

func newFleet(t *testing.T) fleet {
	f := fleet(filepath.Join(t.TempDir(), "fleet"))
	product.Run(t, "", "example", string(f)).Must(t)
	f.replace(t, "clusters.yaml", "[macvlan, ipvlan]", "[macvlan, ipvlan, vlan, bridge, host-device]")
	for ipv4, ipv6 := range map[string]string{
		"10.2.0.0/16": `{prefix: "2001:db8:2::/48", labels: {nephio.org/network-name: n2}}`,
		"10.3.0.0/16": `{prefix: "2001:db8:3::/48", labels: {nephio.org/network-name: n3}}`,
		"10.4.0.0/16": `{prefix: "2001:db8:4::/48"}`, "10.6.0.0/16": `{prefix: "2001:db8:6::/48"}`,
		"100.64.0.0/10": `{prefix: "2001:db8:100::/40", labels: {nephio.org/prefix-kind: pool}}`,
	} {
		f.replace(t, "networks.yaml", "    - prefix: "+ipv4, "    - "+ipv6+"\n    - prefix: "+ipv4)
	}
	f.replace(t, "blueprints/upf/requirements.yaml", "prefixLength: 20}\n", "prefixLength: 20}\n  - {name: six, prefixLength: 56, ipFamily: ipv6}\n")
	return f
}

func (f fleet) replace(t *testing.T, file, old, now string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(string(f), file))
	assert.NilError(t, err)
	assert.Assert(t, strings.Contains(string(text), old), "%s does not hold %q:\n%s", file, old, text)
	f.write(t, file, strings.ReplaceAll(string(text), old, now))
}

func (f fleet) write(t *testing.T, file, text string) {
	t.Helper()
	assert.NilError(t, os.WriteFile(filepath.Join(string(f), file), []byte(text), 0o666))
}

// site holds the generated files of one cluster, and what its plan says.
type site struct {
	Name        string
	Allocations []allocation
	Attachments []struct{ Master string }

	objects []objects.Object
	frr     string
}

type allocation struct {
	Kind, Network, Function, Interface, Use string
	VLAN                                    int
	Subnet, Address                         netip.Prefix
}

// generate attaches every site to its networks as the given spec.networks of an Override says.
func (f fleet) generate(t *testing.T, networks string) []*site {
	t.Helper()
	f.write(t, "override.yaml", "apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: lab}\n"+
		"spec:\n  values: {node-network.output: nmstate, nad.nat: true}\n  networks: {"+networks+"}\n")
	product.Run(t, "", "fleet", string(f), "--require-ready").Must(t)
	var shown struct{ Sites []*site }
	assert.NilError(t, json.Unmarshal([]byte(product.Run(t, "", "show", string(f), "--format", "json").Must(t)), &shown))
	for _, s := range shown.Sites {
		s.objects = objects.Read(t, filepath.Join(string(f), "sites", s.Name)).All()
		s.frr = f.template(t, "frr", s.Name)
		s.Allocations = slices.DeleteFunc(s.Allocations, func(a allocation) bool { return a.Use != "active" })
	}
	return shown.Sites
}

func (f fleet) template(t *testing.T, name, site string) string {
	t.Helper()
	return product.Run(t, "", "show", string(f), "--template", name, "--site", site).Must(t)
}

func (s *site) ofKind(kind string) []objects.Object {
	return objects.Where(s.objects, func(o objects.Object) bool { return o.Kind() == kind })
}

func (s *site) nad(t *testing.T, name string) objects.Object {
	t.Helper()
	nads := objects.Where(s.ofKind("NetworkAttachmentDefinition"), func(o objects.Object) bool { return o.Name() == name })
	assert.Equal(t, len(nads), 1, name)
	return nads[0]
}

// addresses returns those of an interface of a function, IPv4 first.
func (s *site) addresses(function, iface string) []netip.Addr {
	var found []netip.Addr
	for _, a := range s.Allocations {
		if a.Kind == "address" && a.Function == function && a.Interface == iface {
			found = append(found, a.Address.Addr())
		}
	}
	return found
}

// master returns the one port of the site's nodes that the fleet uses.
func (s *site) master() string { return s.Attachments[0].Master }
