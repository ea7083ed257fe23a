package hypernode

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// cables is a fabric in short: "a:h1,h2 s>a,b" has the hosts h1 and h2 on the switch a, and links from s to a and b.
type cables string

const twoPods cables = "a1:h1,h2 a2:h1,h2 b1:h3,h4 b2:h3,h4 s1>a1,a2,b1,b2 s2>a1,a2,b1,b2"

type cable struct{ near, far, adapter string } // far is a host if there is an adapter

func (c cables) each() (all []cable) {
	for word := range strings.FieldsSeq(string(c)) {
		at := strings.IndexAny(word, ":>")
		for far := range strings.SplitSeq(word[at+1:], ",") {
			all = append(all, cable{near: word[:at], far: far})
			if word[at] == ':' {
				all[len(all)-1].adapter = "to-" + word[:at]
			}
		}
	}
	return all
}

// ib writes the fabric as ibnetdiscover would.
func (c cables) ib() string {
	var order []string
	records := map[string]string{}
	add := func(id, header, line string) {
		if records[id] == "" {
			order, records[id] = append(order, id), "\nvendid=0x2c9\n"+header+"\n"
		}
		records[id] += line + "\n"
	}
	header := func(name string) string {
		return fmt.Sprintf("Switch\t40 \"S-%x\"\t\t# %q enhanced port 0 lid 3 lmc 0", name, name)
	}
	toSwitch := func(name string) string { return fmt.Sprintf("[1]\t\"S-%x\"[1]\t\t# %q lid 3 4xNDR", name, name) }
	for _, cable := range c.each() {
		if cable.adapter == "" {
			add(cable.near, header(cable.near), toSwitch(cable.far))
			add(cable.far, header(cable.far), toSwitch(cable.near))
			continue
		}
		ca := cable.far + " " + cable.adapter
		add(cable.near, header(cable.near), fmt.Sprintf("[1]\t\"H-%x\"[1](b1) \t\t# %q lid 7 4xNDR", ca, ca))
		add(ca, fmt.Sprintf("Ca\t1 \"H-%x\"\t\t# %q", ca, ca), fmt.Sprintf("[1](b1) \t\"S-%x\"[1]\t\t# lid 7 lmc 0 %q lid 3 4xNDR", cable.near, cable.near))
	}
	var text strings.Builder
	for _, id := range order {
		text.WriteString(records[id])
	}
	return text.String()
}

// ufm writes the fabric as UFM's list of ports.
func (c cables) ufm() string {
	var ports []map[string]string
	add := func(kind, system, description, peer string) {
		ports = append(ports, map[string]string{
			"description": kind + " IB Port", "system_name": system, "node_description": description, "systemID": fmt.Sprintf("%x", system),
			"peer_node_name": peer, "peer_node_guid": fmt.Sprintf("%x", peer), "logical_state": "Active", "physical_state": "Link Up",
		})
	}
	for _, cable := range c.each() {
		add("Switch", cable.near, cable.near+":1", cable.far)
		if cable.adapter == "" {
			add("Switch", cable.far, cable.far+":1", cable.near)
		} else {
			add("Computer", cable.far, cable.far+" "+cable.adapter, cable.near)
		}
	}
	return toJSON(ports)
}

// lldp writes the fabric as an object of every device's dump.
func (c cables) lldp() string {
	seen := map[string][]any{}
	add := func(device, port, peer, capability string) {
		chassis := map[string]any{"id": map[string]string{"value": fmt.Sprintf("%x", peer)}, "capability": map[string]any{"type": capability, "enabled": true}}
		seen[device] = append(seen[device], map[string]any{port: map[string]any{"chassis": map[string]any{peer: chassis}}})
	}
	for _, cable := range c.each() {
		add(cable.far, cable.adapter, cable.near, "Bridge")
		if cable.adapter == "" {
			add(cable.near, "swp1", cable.far, "Bridge")
		} else {
			add(cable.near, "swp1", cable.far, "Station")
		}
	}
	dumps := map[string]any{}
	for device, interfaces := range seen {
		dumps[device] = map[string]any{"lldp": map[string]any{"interface": interfaces}}
	}
	return toJSON(dumps)
}

func toJSON(value any) string {
	text, _ := json.MarshalIndent(value, "", " ") // maps of strings always encode
	return string(text)
}

// nodes writes Nodes from words such as "n1:block=b1,rack=r1".
func nodes(words ...string) string {
	var text strings.Builder
	for _, word := range words {
		name, pairs, _ := strings.Cut(word, ":")
		fmt.Fprintf(&text, "---\napiVersion: v1\nkind: Node\nmetadata:\n  name: %s\n  labels:\n    kubernetes.io/hostname: %[1]q\n", name)
		for pair := range strings.FieldsFuncSeq(pairs, func(r rune) bool { return r == ',' }) {
			key, value, _ := strings.Cut(pair, "=")
			fmt.Fprintf(&text, "    %s: %q\n", key, value)
		}
	}
	return text.String()
}

func configMap(name, annotations string, data map[string]string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n  annotations: {%s}\ndata: %s\n",
		name, annotations, strings.ReplaceAll(toJSON(data), "\n", " "))
}

const local = `config.kubernetes.io/local-config: "true"`

// handWritten writes a HyperNode. A member is a Node's name, a HyperNode's after a slash, or YAML in braces.
func handWritten(name string, tier int, members ...string) string {
	items := make([]string, len(members))
	for i, member := range members {
		if child, isChild := strings.CutPrefix(member, "/"); isChild {
			items[i] = "{type: HyperNode, selector: {exactMatch: {name: " + child + "}}}"
		} else if member[0] == '{' {
			items[i] = member
		} else {
			items[i] = "{type: Node, selector: {exactMatch: {name: " + member + "}}}"
		}
	}
	return fmt.Sprintf("---\napiVersion: topology.volcano.sh/v1alpha1\nkind: HyperNode\nmetadata: {name: %q}\nspec:\n  tier: %d\n  members: [%s]\n",
		name, tier, strings.Join(items, ", "))
}

func fromIB(c cables, more ...string) []string {
	return append([]string{"source=ibnetdiscover", "data=" + c.ib()}, more...)
}

func fromSlurm(text string, more ...string) []string {
	return append([]string{"source=slurm", "data=" + text}, more...)
}

func fromLabels(levels string, words ...string) []string {
	return []string{"source=labels", "levels=" + levels, "data=" + nodes(words...)}
}

func generate(t krmtest.T, settings ...string) krmtest.Files {
	t.Helper()
	return krmtest.Files{}.Must(t, Function(), settings...)
}

// shape draws the HyperNodes on one line, as name@tier(members).
func shape(t krmtest.T, files krmtest.Files) string {
	t.Helper()
	byName, roots := map[string]*krm.Object{}, map[string]bool{}
	for _, o := range files.List(t).Of(hyperNodeType()) {
		byName[o.Name()], roots[o.Name()] = o, true
	}
	var draw func(name string) string
	draw = func(name string) string {
		var members []string
		for _, m := range byName[name].Get("spec", "members").Items() {
			member := m.Get("selector", "exactMatch", "name").Text()
			if m.Get("type").Text() == "HyperNode" {
				assert.Assert(t, byName[member] != nil, member)
				delete(roots, member)
				member = draw(member)
			}
			members = append(members, member)
		}
		return fmt.Sprintf("%s@%d(%s)", name, byName[name].Get("spec", "tier").Int(), strings.Join(members, " "))
	}
	drawn := map[string]string{}
	for name := range byName {
		drawn[name] = draw(name)
	}
	var trees []string
	for _, name := range slices.Sorted(maps.Keys(roots)) {
		trees = append(trees, drawn[name])
	}
	return strings.Join(trees, " ")
}
