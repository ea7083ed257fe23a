package networks

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations of a Network. Each holds for all its routing tables.
const (
	// VLANKey asks for a VLAN id, or one from a range.
	VLANKey = "specialize.krm/vlan"
	// RoutesKey lists the prefixes that pods route, in place of the network's own.
	RoutesKey = "specialize.krm/routes"
	// SubnetLengthKey gives the length of new IPv4 subnets, and after a comma that of IPv6 ones.
	SubnetLengthKey = "specialize.krm/subnet-length"
	// MatchLabelsKey lists the label keys on which a prefix must agree with a cluster.
	MatchLabelsKey = "specialize.krm/match-labels"
)

func annotationKeys() []string { return []string{VLANKey, RoutesKey, SubnetLengthKey, MatchLabelsKey} }

// CopyAnnotations gives a copy of a Network the annotations of its source, and takes away those that the source lacks.
func CopyAnnotations(to, source *krm.Object) {
	for _, key := range annotationKeys() {
		to.SetAnnotation(key, source.Annotation(key))
	}
}

// readAnnotations takes in what a Network says. What it leaves unsaid stays as an earlier Network gave it.
func (d *definition) readAnnotations(network *krm.Object) {
	annotations := network.Get("metadata", "annotations")
	if vlans := parse.Field(annotations.Get(VLANKey), ledger.ParseVLANs); vlans.Count > 0 {
		d.VLANs = vlans
	}
	if routes := parse.Field(annotations.Get(RoutesKey), parseRoutes); routes != nil {
		d.routes = routes
	}
	if lengths := parse.Field(annotations.Get(SubnetLengthKey), parseSubnetLengths); lengths != (ledger.Lengths{}) {
		d.Subnet4, d.Subnet6 = lengths.Subnet4, lengths.Subnet6
	}
	if keys := parse.Field(annotations.Get(MatchLabelsKey), parseLabelKeys); keys != nil {
		d.MatchLabels = keys
	}
}

// words splits a list at commas and white space.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func parseRoutes(text string) ([]netip.Prefix, error) {
	var routes []netip.Prefix
	for _, word := range words(text) {
		p, err := parse.Block(word)
		if err != nil {
			return nil, err
		}
		routes = append(routes, p)
	}
	slices.SortFunc(routes, netip.Prefix.Compare)
	return slices.Compact(routes), nil
}

func parseSubnetLengths(text string) (ledger.Lengths, error) {
	unusable := fmt.Errorf("%q is not usable; write an IPv4 length from 1 to 31, such as 29, or add an IPv6 length from 1 to 127, as in 29,64", text)
	longest := [2]int{31, 127}
	var lengths [2]int
	parts := strings.Split(text, ",")
	if len(parts) > len(lengths) {
		return ledger.Lengths{}, unusable
	}
	for i, part := range parts {
		length, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(part), "/"))
		if err != nil || length < 1 || length > longest[i] {
			return ledger.Lengths{}, unusable
		}
		lengths[i] = length
	}
	return ledger.Lengths{Subnet4: lengths[0], Subnet6: lengths[1]}, nil
}

func parseLabelKeys(text string) ([]string, error) {
	keys := words(text)
	for _, key := range keys {
		if len(content.IsLabelKey(key)) > 0 {
			return nil, fmt.Errorf("%q is not a label's key; write keys alone, such as region,zone", key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}
