package nodetemplate

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/lib/krm"
)

// identity is the texts by which one machine is known.
type identity struct {
	names []string // longest first
	ids   []string // addresses and serial numbers
}

func readIdentity(node *krm.Object) identity {
	short, _, _ := strings.Cut(node.Name(), ".")
	id := identity{names: []string{node.Name(), node.Get("metadata", "labels", corev1.LabelHostname).Text()}}
	if distinctive(short) && !isAddress(node.Name()) {
		id.names = append(id.names, short)
	}
	for _, entry := range node.Get("status", "addresses").Items() {
		if address := entry.Get("address").Text(); isAddress(address) {
			id.ids = append(id.ids, address, strings.NewReplacer(".", "-", ":", "-").Replace(address))
		} else {
			id.names = append(id.names, address)
		}
	}
	provider, info := node.Get("spec", "providerID").Text(), node.Get("status", "nodeInfo")
	id.ids = append(id.ids, provider[strings.LastIndexByte(provider, '/')+1:], node.Get("metadata", "uid").Text(),
		info.Get("machineID").Text(), info.Get("systemUUID").Text(), info.Get("bootID").Text())

	const shortestID = 6 // the provider ID of an Azure machine ends in its index
	id.ids = slices.DeleteFunc(id.ids, func(text string) bool { return len(text) < shortestID || !distinctive(text) })
	id.names = slices.DeleteFunc(id.names, func(text string) bool { return text == "" })
	slices.SortFunc(id.names, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	id.names = slices.Compact(id.names)
	return id
}

// distinctive is false for a name such as "worker", which means other things too.
func distinctive(name string) bool { return strings.ContainsAny(name, "0123456789-.") }

func isAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// isName reports whether the text is one of the machine's names.
func (id identity) isName(text string) bool { return slices.Contains(id.names, text) }

// mentionedIn reports whether the text gives the machine away.
func (id identity) mentionedIn(text string) bool {
	holds := func(word string) bool { return distinctive(word) && indexWord(text, word) >= 0 }
	return id.isName(text) || slices.ContainsFunc(id.names, holds) || slices.ContainsFunc(id.ids, holds)
}

// mentionedUnder is mentionedIn for a label, a taint or a selector. A node called gpu is not what dedicated=gpu means.
func (id identity) mentionedUnder(key, value string) bool {
	return id.mentionedIn(value) && (distinctive(value) || namesNode(key))
}

// namesNode reports whether a key is one that would hold a node's name.
func namesNode(key string) bool {
	return key == nameField || slices.ContainsFunc([]string{"host", "hostname", "node", "nodename", "node-name"}, func(end string) bool {
		return strings.HasSuffix(strings.ToLower(key), end)
	})
}

// replaceIn puts a new name wherever an object's name holds the machine's. The kubelet puts it last in a mirror pod's name,
// and drivers put it first in a slice's.
func (id identity) replaceIn(text, name string, first bool) string {
	const gap = "\x00" // so that the new name is not searched in its turn
	for _, word := range slices.Concat(id.names, id.ids) {
		switch {
		case distinctive(word):
			for at := indexWord(text, word); at >= 0; at = indexWord(text, word) {
				text = text[:at] + gap + text[at+len(word):]
			}
		case first && indexWord(text, word) == 0:
			text = gap + text[len(word):]
		case strings.HasSuffix(text, "-"+word):
			text = strings.TrimSuffix(text, word) + gap
		}
	}
	return strings.ReplaceAll(text, gap, name)
}

// indexWord finds a word that has no letter or digit on either side, so node-1 is not in node-10.
func indexWord(text, word string) int {
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return -1
		}
		at += from
		if end := at + len(word); (at == 0 || !isAlphanumeric(text[at-1])) && (end == len(text) || !isAlphanumeric(text[end])) {
			return at
		}
		from = at + 1
	}
}

// looksLikeID is true of addresses, UUIDs and serial numbers.
func looksLikeID(text string) bool {
	const enough = 6
	digits := 0
	for _, c := range text {
		if c >= '0' && c <= '9' {
			digits++
		}
	}
	return digits >= enough || isAddress(text)
}

// knownMachineLabels have a value of their own on every machine.
var knownMachineLabels = [...]string{
	corev1.LabelHostname,
	"alpha.eksctl.io/instance-id",
	"doks.digitalocean.com/node-id",
	"k3s.io/hostname", "k3s.io/internal-ip", "k3s.io/external-ip",
	"rke.cattle.io/machine",
	"metal3.io/uuid",
	"node.k8s.io/instance-id",
	"ibm-cloud.kubernetes.io/worker-id", "ibm-cloud.kubernetes.io/instance-id",
	"ibm-cloud.kubernetes.io/internal-ip", "ibm-cloud.kubernetes.io/external-ip", "privateIP", "publicIP",
	"alibabacloud.com/ecs-instance-id",
	"cloud.tencent.com/node-instance-id",
	"k8s.scaleway.com/node",
	"cloud.google.com/gce-topology-host",
}

// modelLabels describe a kind of machine or a place, even where a node happens to be named after them.
var modelLabels = [...]string{
	corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable, corev1.LabelInstanceType,
	corev1.LabelTopologyRegion, corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaRegion, corev1.LabelFailureDomainBetaZone,
	"kubernetes.io/role",
}

// machineLabels returns the keys of the labels that belong to single machines of a group: the known ones, those of the source
// that give it away, and those that hold another id on each member.
func machineLabels(g *group) map[string]bool {
	keys := map[string]bool{}
	for _, key := range knownMachineLabels {
		keys[key] = true
	}
	id := readIdentity(g.source.object)
	for key, value := range g.source.Labels {
		if key == g.label || slices.Contains(modelLabels[:], key) || strings.HasPrefix(key, rolePrefix) {
			continue
		}
		values, carriers := map[string]bool{}, 0
		for _, m := range g.members {
			if other, has := m.Labels[key]; has {
				values[other] = true
				carriers++
			}
		}
		if id.mentionedUnder(key, value) || distinctive(key) && id.mentionedIn(key) || carriers > 1 && len(values) == carriers && looksLikeID(value) {
			keys[key] = true
		}
	}
	return keys
}

// keptAnnotations are the prefixes of those that a template has. The rest is where agents note a machine's addresses and ids.
var keptAnnotations = [...]string{
	"cluster-autoscaler.kubernetes.io/",
	"volumes.kubernetes.io/controller-managed-attach-detach",
	"node.alpha.kubernetes.io/ttl",
	"cluster.x-k8s.io/cluster-", "cluster.x-k8s.io/owner-",
	"kubernetes.io/config.source",
}

func (id identity) neutralAnnotations(o *krm.Object) map[string]string {
	kept := map[string]string{}
	for key, value := range o.Get("metadata", "annotations").Entries() {
		if slices.ContainsFunc(keptAnnotations[:], func(prefix string) bool { return strings.HasPrefix(key, prefix) }) && !id.mentionedIn(value.Text()) {
			kept[key] = value.Text()
		}
	}
	return kept
}
