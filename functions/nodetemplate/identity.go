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

// readIdentity also takes the values of the labels that are known to be the machine's own.
func readIdentity(node *krm.Object, perMachine map[string]bool) identity {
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

	for key, value := range node.Labels() {
		switch {
		case !perMachine[key] || !isTelling(value):
		case endsIn(key, nameEndings[:]):
			id.names = append(id.names, value)
		default:
			id.ids = append(id.ids, value)
		}
	}

	id.ids = slices.DeleteFunc(id.ids, func(text string) bool { return !isTelling(text) })
	slices.SortFunc(id.ids, longestFirst)
	id.names = slices.DeleteFunc(id.names, func(text string) bool { return text == "" })
	slices.SortFunc(id.names, longestFirst)
	id.names = slices.Compact(id.names)
	return id
}

func longestFirst(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }

// isTelling is true of a text that would not turn up elsewhere by chance.
func isTelling(text string) bool {
	const shortest = 6 // the provider ID of an Azure machine ends in its index
	return len(text) >= shortest && distinctive(text)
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
