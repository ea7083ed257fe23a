package functions_test

import (
	"fmt"
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

type files = krmtest.Files

var builtIn = sync.OnceValue(func() []function.Function { return functions.List(functions.Extras{}) })

func named(name string) function.Function {
	list := builtIn()
	return list[slices.IndexFunc(list, func(f function.Function) bool { return f.Name == name })]
}

func docs(documents ...string) string { return strings.Join(documents, "---\n") }

func kptfile(name string) string {
	return "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: " + name + "\n"
}

func cluster(name string, labels ...string) string {
	return fmt.Sprintf(`apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: %s
  labels: {%s}
spec:
  clusterName: %[1]s
  cnis: [macvlan, ipvlan, sriov, vlan, bridge]
  masterInterface: eth1
`, name, strings.Join(labels, ", "))
}

func network(name string, prefixes ...string) string {
	return fmt.Sprintf("apiVersion: infra.nephio.org/v1alpha1\nkind: Network\nmetadata:\n  name: %s\nspec:\n  routingTables:\n  - name: %[1]s\n    prefixes:\n    - %s\n",
		name, strings.Join(prefixes, "\n    - "))
}

func role(prefix, role string) string {
	return fmt.Sprintf("{prefix: %q, labels: {nephio.org/prefix-kind: %s}}", prefix, role)
}

func requirement(kind, name, spec string) string {
	return fmt.Sprintf(`apiVersion: req.nephio.org/v1alpha1
kind: %s
metadata:
  name: %s
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {%s}
`, kind, name, spec)
}

func tagged(name, network string) string {
	return requirement("Interface", name, "networkInstance: {name: "+network+"}, cniType: macvlan, attachmentType: vlan")
}

func ipClaim(name, spec string) string {
	return "apiVersion: ipam.resource.nephio.org/v1alpha1\nkind: IPClaim\nmetadata:\n  name: " + name + "\nspec: {networkInstance: {name: web}, " + spec + "}\n"
}

func vlanClaim(name, spec string) string {
	return "apiVersion: vlan.resource.nephio.org/v1alpha1\nkind: VLANClaim\nmetadata:\n  name: " + name + "\nspec: {" + spec + "}\n"
}

// lab is a package with two Interfaces and two pools, for the cluster lab.
func lab() files {
	return files{
		"Kptfile":      kptfile("upf"),
		"cluster.yaml": cluster("lab"),
		"networks.yaml": docs(network("core", "prefix: 10.1.0.0/16", "prefix: 2001:db8:1::/48"),
			network("web", "prefix: 10.6.0.0/16", "prefix: 2001:db8:6::/48", role("100.64.0.0/10", "pool"))),
		"upf.yaml": "apiVersion: workload.nephio.org/v1alpha1\nkind: NFDeployment\nmetadata:\n  name: upf-lab\n  namespace: nf\nspec:\n  provider: upf.example.org\n",
		"n4.yaml":  tagged("n4", "core"),
		"n6.yaml":  tagged("n6", "web"),
		"dnn.yaml": requirement("DataNetwork", "web", "networkInstance: {name: web}, pools: [{name: a, prefixLength: 24}, {name: b, prefixLength: 24}]"),
	}
}

// labIn is lab for another cluster.
func labIn(name string) files { return lab().With("", files{"cluster.yaml": cluster(name)}) }

func exampleFleet(t *testing.T) files {
	return krmtest.CoreFleet(t)
}

// wholeExample is the example fleet with its add-on, its Overrides and its stored settings.
func wholeExample(t *testing.T) files {
	return krmtest.Load(t, filepath.Join(krmtest.Root(), "examples", "fleet"))
}

func stock(t *testing.T, name string) files {
	return krmtest.Load(t, krmtest.Corpus(t, "nephio", "packages", name))
}

// values returns what an NFDeployment holds: "n4" gives its addresses and VLAN, and a data network's name its pools.
func values(t krmtest.T, f files, file string) map[string]string {
	t.Helper()
	nf, got := nf.ReadDeployment(f.Object(t, file).Root()), map[string]string{}
	add := func(key string, value any) { got[key] = strings.TrimSpace(fmt.Sprint(got[key], " ", value)) }
	for _, i := range nf.Interfaces {
		got[i.Name] = ""
		for _, a := range i.Addresses {
			add(i.Name, a.Prefix)
		}
		if i.VLAN != 0 {
			add(i.Name, fmt.Sprint("vlan ", i.VLAN))
		}
	}
	for _, p := range nf.Pools {
		add(p.DataNetwork, p.Prefix)
	}
	return got
}

func within(outer, value string) bool {
	return netip.MustParsePrefix(outer).Contains(netip.MustParsePrefix(strings.Fields(value)[0]).Addr())
}

func gateOf(t krmtest.T, f files, kptfile string) krm.Condition {
	t.Helper()
	gate, _ := krm.NewList("", f.Object(t, kptfile)).Packages()[0].Conditions().Get(nephio.ReadinessGate)
	return gate
}

// changed returns the paths that differ.
func changed(before, after files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(before.With("", after))), func(name string) bool { return before[name] == after[name] })
}

// settle runs a function that must succeed, and checks that a second run changes nothing and that audit agrees.
func settle(t krmtest.T, f files, name string, settings ...string) files {
	t.Helper()
	fn := named(name)
	out := f.Must(t, fn, settings...)
	again := slices.DeleteFunc(slices.Clone(settings), func(setting string) bool {
		key, _, _ := strings.Cut(setting, "=")
		s, _ := fn.Setting(key)
		return s.Once
	})
	assert.Equal(t, diff(out, out.Must(t, fn, again...)), "", "the second run changed something")
	out.Must(t, named("audit"))
	return out
}

// refused asserts that a run fails with an error that holds all the parts.
func refused(t krmtest.T, f files, command string, parts ...string) {
	t.Helper()
	krmtest.Has(t, resultsOf(t, f, command), krm.Error, parts...)
}

// warned asserts that a run succeeds with a warning that holds all the parts.
func warned(t krmtest.T, f files, command string, parts ...string) {
	t.Helper()
	results := resultsOf(t, f, command)
	assert.Assert(t, !results.Failed(), results)
	krmtest.Has(t, results, krm.Warning, parts...)
}

func resultsOf(t krmtest.T, f files, command string) krm.Results {
	t.Helper()
	words := strings.Fields(command)
	_, results := f.Run(t, named(words[0]), words[1:]...)
	return results
}

func mentions(f files, text string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return !strings.Contains(name+f[name], text) })
}
