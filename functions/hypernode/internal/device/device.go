// Package device makes sense of what adapters and switches call themselves.
package device

import (
	"regexp"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/topology"
)

// IsUnnamed reports whether an InfiniBand node description is the maker's, and so says nothing of the device's owner.
func IsUnnamed(description string) bool {
	makers := [...]string{"Mellanox Technologies", "Aggregation Node", "NVIDIA Technologies", "QLogic Infiniband", "Intel Infiniband"}
	if slices.ContainsFunc(makers[:], func(maker string) bool { return strings.Contains(description, maker) }) {
		return true
	}
	first, _, _ := strings.Cut(strings.TrimSpace(description), " ")
	// A part number, or an adapter's name with no host before it.
	for _, prefix := range [...]string{"MT4", "MT2", "ConnectX", "ConnectX-", "HCA-", "mlx4_", "mlx5_"} {
		if rest, ok := strings.CutPrefix(first, prefix); ok && strings.Trim(rest, "0123456789") == "" && (prefix[0] != 'M' || len(rest) >= 3) {
			return true
		}
	}
	return first == ""
}

// hostless match the descriptions that IsUnnamed passes, and that still do not start with a host's name.
var hostless = [...]*regexp.Regexp{
	regexp.MustCompile(`^(?i:localhost)[46]?([.\s]|$)`),
	regexp.MustCompile(`^((NVIDIA|Nvidia|Mellanox)\s+)?(ConnectX|Connect-IB|BlueField|Bluefield)(-?\d[A-Za-z]*)?(\s|$)`),
}

// NamesNoHost reports whether an adapter's description, or the name taken from it, is one that many machines share.
func NamesNoHost(description string) bool {
	description = strings.TrimSpace(description)
	return IsUnnamed(description) || slices.ContainsFunc(hostless[:], func(r *regexp.Regexp) bool { return r.MatchString(description) })
}

// IsAggregationNode reports whether a description is that of the adapter inside a switch.
func IsAggregationNode(description string) bool {
	return strings.Contains(description, "Aggregation Node")
}

// Switch names an InfiniBand switch. A managed one describes itself as MF0;<name>:<model>/<unit>.
func Switch(id, description string) topology.Switch {
	if IsUnnamed(description) {
		return topology.Switch{ID: id, Name: id}
	}
	name := description
	if rest, managed := strings.CutPrefix(description, "MF0;"); managed {
		name, _, _ = strings.Cut(rest, ":")
	}
	return topology.Switch{ID: id, Name: name, Description: description}
}

// Serials tells devices apart in formats where names may repeat and serial numbers may be missing. It holds the
// serial numbers that each name was seen with.
type Serials map[string]map[string]bool

// See records that a name was seen with a serial number, which may be empty.
func (s Serials) See(name, serial string) {
	if s[name] == nil {
		s[name] = map[string]bool{}
	}
	if serial != "" {
		s[name][serial] = true
	}
}

// ID returns the name where that is enough. Call it once everything has been seen.
func (s Serials) ID(name, serial string) string {
	if name != "" && len(s[name]) <= 1 {
		return name
	}
	return strings.TrimSpace(name + " " + serial)
}
