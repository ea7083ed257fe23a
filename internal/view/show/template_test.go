package show

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
)

func templated(t *testing.T, text []byte, files krmtest.Files) (string, error) {
	t.Helper()
	format, err := Template("test", text)
	assert.NilError(t, err)
	var out bytes.Buffer
	err = format.Write(&out, surveyed(t, files))
	return out.String(), err
}

func builtIn(t *testing.T, name string, files krmtest.Files) string {
	t.Helper()
	text, err := BuiltInTemplate(name)
	assert.NilError(t, err)
	out, err := templated(t, text, files)
	assert.NilError(t, err)
	return out
}

func TestFRRHasTheGatewaysAndPoolRoutesOfWhatIsInUse(t *testing.T) {
	first := afterFleet(t, example(t))
	pruned := afterFleet(t, first.Replace(t, "clusters.yaml", "name: edge02\n  labels:\n    tier: edge", "name: edge02\n  labels:\n    tier: none"), "prune=true")
	out := builtIn(t, "frr", pruned)
	assert.Assert(t, is.Contains(out, "vrf internet\n ip route 100.64.0.0/20 10.6.0.2\nexit-vrf\n"))
	assert.Assert(t, is.Contains(out, "interface vlan600 vrf internet\n ip address 10.6.0.1/24\nexit\n"))
	assert.Assert(t, is.Contains(builtIn(t, "frr", first), "10.6.1.1/24"))
	assert.Assert(t, !strings.Contains(out, "10.6.1."), out)
	assert.Assert(t, is.Contains(builtIn(t, "netplan", pruned), "ip link delete eth1.600"))
}

func TestANameStaysOneWordInARoutersConfig(t *testing.T) {
	const name = `"a long name\nexit\nip route 0.0.0.0/0 blackhole"`
	files := example(t).Replace(t, "networks.yaml", "- name: control", "- name: "+name)
	for _, blueprint := range []string{"upf", "smf"} {
		files = files.Replace(t, "blueprints/"+blueprint+"/requirements.yaml", "{name: control}", "{name: "+name+"}")
	}
	files = afterFleet(t, files)
	out := builtIn(t, "frr", files)
	assert.Assert(t, is.Regexp(`\ninterface vlan2 vrf a_long_nam-[0-9a-f]{4}\n`, out))
	assert.Assert(t, !strings.Contains(out, " blackhole"), out)

	own, err := templated(t, []byte("{{range .Networks}}{{.Name}};{{end}}"), files)
	assert.NilError(t, err)
	assert.Equal(t, own, "a long name exit ip route 0.0.0.0/0 blackhole;internet;ran;")
}

func TestNamesThatDifferStayDifferent(t *testing.T) {
	assert.Equal(t, linkName("vpc-internet"), "vpc-internet")
	assert.Assert(t, linkName("transport-network-a") != linkName("transport-network-b"))
	assert.Assert(t, word("a b") != word("a/b"))
}

func TestATemplateThatFailsWritesNothing(t *testing.T) {
	out, err := templated(t, []byte(strings.Repeat("x", 10000)+"{{range .Sites}}{{.Title}}{{end}}"), afterFleet(t, example(t)))
	assert.ErrorContains(t, err, "can't evaluate field Title")
	assert.Equal(t, out, "")
}

func TestTheExampleTemplateForAnotherVendor(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(krmtest.Root(), "examples", "templates", "ios-xe.tmpl"))
	assert.NilError(t, err)
	out, err := templated(t, text, afterFleet(t, example(t)))
	assert.NilError(t, err)
	assert.Assert(t, strings.HasPrefix(out, "ipv6 unicast-routing\n"))
	assert.Assert(t, is.Contains(out, "interface GigabitEthernet2.600\n encapsulation dot1Q 600\n vrf forwarding internet\n"+
		" ip address 10.6.0.1 255.255.255.0\nip route vrf internet 100.64.0.0 255.255.240.0 10.6.0.2\n"))
}

func TestAFleetOfVariantsShowsTheSameNodeInterfaces(t *testing.T) {
	const override = "apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: a}\n" +
		"spec: {clusters: [edge02], networks: {ran: {master: eth2, mtu: 9000}}}\n"
	list := functions.List(functions.Extras{})
	adopt := list[slices.IndexFunc(list, func(f function.Function) bool { return f.Name == "adopt" })]
	plain := example(t)
	for _, name := range []string{"amf", "smf", "upf", "log-agent"} {
		dir := filepath.Join(krmtest.Root(), "examples", "fleet", "blueprints", name)
		plain = plain.With("blueprints/"+name, krmtest.Load(t, dir).Must(t, adopt))
	}
	jumbo := plain.With("", krmtest.Files{"a.yaml": override})
	variants := afterFleet(t, jumbo, "output=variants")
	assert.Assert(t, is.Contains(builtIn(t, "netplan", variants), `"eth2.3"`))
	for _, name := range BuiltInTemplates() {
		assert.Equal(t, builtIn(t, name, variants), builtIn(t, name, afterFleet(t, jumbo)))
	}
	undone := afterFleet(t, variants.Without("a.yaml"), "output=variants")
	assert.Equal(t, builtIn(t, "netplan", undone), builtIn(t, "netplan", afterFleet(t, plain)))
}
