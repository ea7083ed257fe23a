package labels

import (
	"slices"
	"strconv"
)

const (
	// Hostname is the label below the nearest level.
	Hostname = "kubernetes.io/hostname"
	// Clique is the label of a node's NVLink domain.
	Clique = "nvidia.com/gpu.clique"

	awsLayer  = "topology.k8s.aws/network-node-layer-"
	gce       = "cloud.google.com/gce-topology-"
	oci       = "oci.oraclecloud.com/"
	nvidia    = "network.topology.nvidia.com/"
	domain    = "accelerator.topograph.run/domain"
	subDomain = "accelerator.topograph.run/sub-domain"
)

// preset holds the label keys of one origin, widest first. An origin has a row for each generation of its labels.
type preset struct {
	name string
	keys []string
	// sign, if set, is a key that tells this row from the later ones of its name.
	sign string
}

func presets() []preset {
	var fabric []string
	for tier := 15; tier >= 0; tier-- {
		fabric = append(fabric, "fabric.topograph.run/tier-"+strconv.Itoa(tier))
	}
	return []preset{
		{name: "aws", keys: []string{awsLayer + "1", awsLayer + "2", awsLayer + "3", awsLayer + "4"}},
		{name: "gcp", keys: []string{gce + "block", gce + "subblock", gce + "host"}},
		{name: "oci", keys: []string{oci + "rdma.hpc_island_id", oci + "rdma.network_block_id", oci + "rdma.local_block_id"}},
		{name: "clique", keys: []string{Clique}},
		{name: "topograph", keys: fabric, sign: "fabric.topograph.run/tier-0"},
		{name: "topograph", keys: []string{nvidia + "datacenter", nvidia + "spine", nvidia + "block"}, sign: nvidia + "block"},
		{name: "topograph", keys: []string{nvidia + "core", nvidia + "spine", nvidia + "leaf"}},
		{name: "accelerator", keys: []string{domain, subDomain}, sign: domain},
		{name: "accelerator", keys: []string{nvidia + "accelerator"}},
	}
}

// isOptional reports whether sound nodes may lack a label that their neighbours have.
func isOptional(key string) bool { return key == awsLayer+"4" || key == subDomain }

// IsSwitch reports whether a level can stand for a tier of switches, and not for a machine, a place or NVLink.
func IsSwitch(key string) bool {
	return !IsNVLink(key) && !slices.Contains([]string{subDomain, gce + "host", "topology.kubernetes.io/zone", "topology.kubernetes.io/region"}, key)
}

// IsNVLink reports whether a label's value names an NVLink domain, which is one physical domain wherever it is seen.
func IsNVLink(key string) bool {
	return slices.Contains([]string{Clique, domain, nvidia + "accelerator", oci + "host.gpu_memory_fabric_id"}, key)
}

// isUnknown reports whether a value only stands in for a real one.
func isUnknown(value string) bool {
	return value == "" || value == "no-imds-data"
}
