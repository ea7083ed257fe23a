package reference

import (
	"testing"

	"gotest.tools/v3/assert"
)

type fixedScope map[string]map[string]any

func (s fixedScope) Lookup(name string, _ []Path) (map[string]any, error) { return s[name], nil }

func peer(cluster, ip string) any {
	return map[string]any{"cluster": map[string]any{"name": cluster}, "interfaces": map[string]any{"n4": map[string]any{"ip": ip}}}
}

var site = fixedScope{
	Cluster:    {"name": "edge01", "labels": map[string]any{"topology.kubernetes.io/zone": "z1", "site-id": "7", "c": "3", "b": "2", "a": "1"}},
	Values:     {"n": int64(3)},
	Interfaces: {"n3": map[string]any{"ip": "10.3.0.2", "vlan": int64(2)}},
	Peers:      {"upf": []any{peer("a", "10.4.0.2"), peer("b", "10.4.1.2")}},
}

func evaluate(source string) (any, error) {
	text, err := ParseText(source)
	if text == nil {
		return source, err
	}
	return text.Evaluate(site)
}

func TestReferencesAreReplaced(t *testing.T) {
	for source, want := range map[string]any{
		"${interfaces.n3.vlan}":                                       int64(2),
		"${ interfaces.n3.ip }:80":                                    "10.3.0.2:80",
		"${values.n-1}":                                               int64(2),
		"${cluster.labels.site-id}":                                   "7",
		"${cluster.labels.topology.kubernetes.io/zone}":               "z1",
		`${cluster.labels["topology.kubernetes.io/zone"] + "}"}`:      "z1}",
		"${interfaces.n3.?mtu.orValue(1500)}":                         int64(1500),
		"${peers.upf.map(p, p.interfaces.n4.ip)}":                     []any{"10.4.0.2", "10.4.1.2"},
		`${cluster.labels.filter(k, k.size() == 1).join("")}`:         "abc",
		`${cluster.labels.transformList(k, v, v).slice(0, 3).join()}`: "123",
		"${HOME:-${cluster.name}}":                                    "${HOME:-edge01}",
		"$${cluster.name} $${HOME}":                                   "${cluster.name} $${HOME}",
		`nodes: ${{"gNB": {"type": "AN"}}.merge(peers.upf.transformMapEntry(i, p, {p.cluster.name: {"n": i, "id": p.interfaces.n4.ip}}))}`: `nodes: {"a":{"id":"10.4.0.2","n":0},"b":{"id":"10.4.1.2","n":1},"gNB":{"type":"AN"}}`,
	} {
		got, err := evaluate(source)
		assert.NilError(t, err, source)
		assert.DeepEqual(t, got, want)
	}
}

func TestOtherProgramsVariablesAreLeftAlone(t *testing.T) {
	for _, source := range []string{
		"${HOSTNAME}", "${cluster}", "${cluster:regex}", "${__field.labels.cluster}", "${env:POD_IP}", "${sys:es.logs.base_path}", "${values[@]}",
		"${peers[0]}", "${A:-it's}", "${", "$${A}", "${{ github.ref }}", "${node.name}", `${A:-"cluster.local"}`, "${DOMAIN:-cluster.local}", "${DOMAIN:=cluster.local}",
	} {
		got, err := evaluate(source)
		assert.NilError(t, err, source)
		assert.Equal(t, got, source)
	}
}

func TestAFaultyReferenceSaysWhatToWrite(t *testing.T) {
	for source, want := range map[string]string{
		"${interface.n3.ip}":        "write interfaces",
		"${Cluster.name}":           "write cluster",
		"${n3.ip}":                  "write ${interfaces.n3.ip}",
		"${interfaces.n5.ip}":       "interfaces has no n5 (it has n3)",
		"${interfaces.n3.addr + 1}": "interfaces.n3 has no addr (it has ip, vlan)",
		"${peers.upf.cluster}":      "peers.upf is a list",
		"${cluster.name":            "not closed",
		"${cluster.name +}":         "no CEL expression",
		"${size(peers.upf}":         "no CEL expression",
		"${peers.upf[5]}":           "index out of bounds",
		"${cluster.?x}":             "YAML cannot hold",
		"${lists.range(9999).map(a, lists.range(9999).map(b, values.n))}": "cost limit",
		"${[[values.n]]" + ".map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a])" +
			".map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a])}": "larger than the limit",
	} {
		_, err := evaluate(source)
		assert.ErrorContains(t, err, want, source)
	}
}
