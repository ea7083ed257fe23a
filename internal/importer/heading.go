package importer

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/importer/sheet"
)

// A heading of a wide sheet has the name of a slot, and words that say which of its values the column holds, as in
// "n3 ip", "VLAN N3" or "upf/n6 gateway".

// field is one of the values of a slot.
type field string

const (
	addressField field = "address"
	subnetField  field = "subnet"
	gatewayField field = "gateway"
	vlanField    field = "VLAN"
	poolField    field = "prefix"
	numberField  field = "number"
)

// fieldWords has the words for each field. Where a heading has the words of two, as in "gateway ip", the first here wins.
var fieldWords = []struct {
	field field
	words string
}{
	{gatewayField, "gateway gw router"},
	{vlanField, "vlan vid vlanid"},
	{poolField, "pool range block"},
	{subnetField, "subnet network net prefix cidr mask netmask length len prefixlength"},
	{addressField, "ip address addr ipaddress ipv4 ipv6 ip4 ip6 v4 v6"},
	{numberField, "number"},
	{"", "id default interface tag"},
}

func wordsOf(text string) []string { return strings.Split(sheet.Key(text), "_") }

// fieldOf returns the field that some words stand for. It is "" if they name none, and known is false if one is unknown.
func fieldOf(words []string) (f field, known bool) {
	unknown := slices.Clone(words)
	for _, row := range fieldWords {
		before, own := len(unknown), strings.Fields(row.words)
		unknown = slices.DeleteFunc(unknown, func(word string) bool { return slices.Contains(own, word) })
		if len(unknown) == before {
			continue
		}
		if f == gatewayField && row.field == vlanField {
			return "", false
		}
		if f == "" {
			f = row.field
		}
	}
	return f, len(unknown) == 0
}

// looksWide reports whether a heading has a name and a field, whatever slots the fleet has.
func looksWide(heading string) bool {
	words := wordsOf(heading)
	_, hasNoName := fieldOf(words)
	return !hasNoName && slices.ContainsFunc(words, func(word string) bool {
		f, _ := fieldOf([]string{word})
		return f != ""
	})
}

// spellings returns the names by which a heading can mean the slot, the most exact first. The last is its network's.
func (s slot) spellings() []string {
	parts := strings.Split(s.holder, "/")
	pkg, name := parts[0], parts[len(parts)-1]
	spellings := []string{s.holder, pkg + " " + name, name + " " + pkg, strings.TrimPrefix(s.holder, pkg+"/"), name}
	return append(spellings, pkg+" "+s.network, s.network)
}

// fieldFor returns the field of the slot that the other words of a heading stand for, or "".
func (s slot) fieldFor(words []string) field {
	f, known := fieldOf(words)
	switch {
	case !known:
	case s.kind == numberSlot && (f == "" || f == numberField):
		return numberField
	case s.kind == poolSlot && f != gatewayField && f != vlanField && f != numberField:
		return poolField
	case s.kind == interfaceSlot && f == "" && len(words) == 0:
		return addressField
	case s.kind == interfaceSlot && f != poolField && f != numberField:
		return f
	}
	return ""
}

// withoutName takes a name out of a heading's words. The name may be written with other separators, or with none.
func withoutName(words []string, name string) (rest []string, found bool) {
	name = loose(name)
	for first := range words {
		for last := first; last < len(words); last++ {
			if strings.Join(words[first:last+1], "") == name {
				return slices.Concat(words[:first], words[last+1:]), true
			}
		}
	}
	return nil, false
}

// readHeading returns the field that a heading names, and the slots that it may be of.
func readHeading(heading string, slots []slot) (best field, meant []slot) {
	const byNetwork = 2 // The last two spellings.
	words, bestRank := wordsOf(heading), 0
	for _, s := range slots {
		spellings := s.spellings()
		for i, spelling := range spellings {
			rest, found := withoutName(words, spelling)
			f := s.fieldFor(rest)
			if !found || f == "" {
				continue
			}
			// A slot's own name wins over its network's, and a network's name means a pool only beside the word for one.
			rank := 2
			if i >= len(spellings)-byNetwork {
				rank = 1
				if said, _ := fieldOf(rest); s.kind == poolSlot && said != poolField || s.kind == interfaceSlot && said == "" {
					continue
				}
			}
			if rank > bestRank {
				best, meant, bestRank = f, nil, rank
			}
			if rank == bestRank {
				meant = append(meant, s)
			}
			if rank == bestRank && f != best {
				best = ""
			}
			break
		}
	}
	return best, meant
}
