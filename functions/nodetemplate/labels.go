package nodetemplate

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// knownMachineLabels are one machine's, even where several nodes run on that machine and so agree.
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
	"oci.oraclecloud.com/host.id", "oci.oraclecloud.com/host.serial_number", "internal_addr",
	"nvidia.com/gfd.timestamp",
}

// placePrefixes begin the labels that say under which switch or in which NVLink domain a machine is. A cloud can put the
// next node elsewhere, even if all of today's agree.
var placePrefixes = [...]string{
	"topology.k8s.aws/network-node-layer-", "topology.k8s.aws/ultraserver-id", "cloud.google.com/gce-topology-", "oci.oraclecloud.com/rdma.",
	"nvidia.com/gpu.clique", "network.topology.nvidia.com/", "fabric.topograph.run/", "accelerator.topograph.run/",
}

func isPlaceLabel(key string) bool {
	return slices.ContainsFunc(placePrefixes[:], func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// modelLabels describe a kind of machine or a place, even where a node happens to be named after them.
var modelLabels = [...]string{
	corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable, corev1.LabelInstanceType,
	corev1.LabelTopologyRegion, corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaRegion, corev1.LabelFailureDomainBetaZone,
	"kubernetes.io/role",
}

// These are how the keys end, less case and punctuation, that hold a machine's name, and that hold something else of its own.
var (
	nameEndings = [...]string{"hostname", "nodename", "machinename", "instancename", "vmname", "displayname"}
	idEndings   = [...]string{
		"host", "hostid", "nodeid", "machineid", "instanceid", "serverid", "vmid",
		"hostuuid", "nodeuuid", "machineuuid", "instanceuuid", "serveruuid", "vmuuid", "systemuuid", "biosuuid",
		"serial", "serialnumber", "asset", "assettag", "servicetag", "macaddress", "ipaddress",
	}
)

// flags are values that name nothing, whatever their key.
var flags = [...]string{"true", "false", "yes", "off", "enabled", "disabled", "none", "unknown"}

// sharedWords mark the keys of software, models and places. Their values can look like ids, and differ on every node.
var sharedWords = [...]string{
	"version", "release", "build", "revision", "hash", "image", "kernel", "driver", "firmware", "template", "product", "model", "memory",
	"topology", "zone", "rack", "block", "network", "fabric", "clique", "domain", "pool", "group", "reservation",
}

func endsIn(key string, endings []string) bool {
	key = strings.ReplaceAll(slug(key), "-", "")
	return slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(key, end) })
}

// saysMachine reports whether the key of a label or an attribute says that its value is one machine's.
func saysMachine(key, value string) bool {
	const shortest = 3 // less is a count or an index
	return len(value) >= shortest && (endsIn(key, nameEndings[:]) || endsIn(key, idEndings[:])) && !slices.Contains(flags[:], strings.ToLower(value))
}

// looksLikeID judges a value that is another on each of some nodes. Among a few, digits alone say too little.
func looksLikeID(key, value string, nodes int) bool {
	const manyNodes, manyDigits = 5, 6
	name := strings.ToLower(key)
	if slices.ContainsFunc(sharedWords[:], func(word string) bool { return strings.Contains(name, word) }) {
		return false
	}
	digits := 0
	for _, c := range value {
		if c >= '0' && c <= '9' {
			digits++
		}
	}
	return isAddress(value) || isUUID(value) || nodes >= manyNodes && digits >= manyDigits
}

func isUUID(text string) bool {
	return len(text) == 36 && strings.Count(text, "-") == 4 && strings.Trim(text, "0123456789abcdefABCDEF-") == ""
}

// machineLabels returns the keys of the labels that belong to single machines of a group: the known ones, those that seem to,
// and those of the source that give it away.
func (s settings) machineLabels(g *group) map[string]bool {
	keys := map[string]bool{}
	for _, key := range slices.Concat(knownMachineLabels[:], s.MachineLabels) {
		keys[key] = key != g.label
	}
	open := func(key string) bool {
		return !keys[key] && key != g.label && !slices.Contains(modelLabels[:], key) && !strings.HasPrefix(key, rolePrefix)
	}
	for key, value := range g.source.Labels {
		// What a generated template has was judged when its nodes were there to compare.
		if open(key) && !g.source.generated {
			values, carriers := g.spread(key)
			keys[key] = saysMachine(key, value) && (values > 1 || carriers <= 1) || values > 1 && values == carriers && looksLikeID(key, value, carriers)
		}
	}
	id := readIdentity(g.source.object, keys)
	for key, value := range g.source.Labels {
		if open(key) {
			keys[key] = id.mentionedUnder(key, value) || distinctive(key) && id.mentionedIn(key)
		}
	}
	return keys
}

// spread counts a label's values in a group, and the members that carry it.
func (g *group) spread(key string) (values, carriers int) {
	seen := map[string]bool{}
	for _, m := range g.members {
		if value, has := m.Labels[key]; has {
			seen[value] = true
			carriers++
		}
	}
	return len(seen), carriers
}
