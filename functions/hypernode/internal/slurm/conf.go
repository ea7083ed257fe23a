package slurm

import (
	"errors"
	"strings"
	"unicode"
)

// readConf reads topology.conf, or the same with the further keys that scontrol prints.
func (f *file) readConf(text string) {
	var joined strings.Builder
	number, first := 0, 1
	for line := range strings.Lines(text + "\n\n") {
		number++
		line, _, _ = strings.Cut(line, "#")
		line, goesOn := strings.CutSuffix(strings.TrimRightFunc(line, unicode.IsSpace), `\`)
		joined.WriteString(line)
		if !goesOn {
			f.incomplete = !f.readLine(first, joined.String()) || f.incomplete
			joined.Reset()
			first = number + 1
		}
	}
}

// readLine reports whether it could tell what the line defines.
func (f *file) readLine(number int, line string) bool {
	pairs, err := pairsOf(withoutEmptyLists(line))
	if err != nil {
		f.failf(number, "%.40q %v", strings.TrimSpace(line), err)
		return false
	}
	e := entry{line: number}
	var into *[]entry
	seen, printed := map[string]bool{}, map[string]pair{}
	for _, p := range pairs {
		key := strings.ToLower(p.key)
		if seen[key] || into != nil && strings.HasSuffix(key, "name") {
			f.failf(number, "%.40s is one too many for this line; give each switch or block a line, and each key once", p.key)
			return false
		}
		seen[key] = true
		switch key {
		case "switchname":
			e.name, into = p.value, &f.switches
		case "blockname":
			e.name, into = p.value, &f.blocks
		case "nodes":
			e.nodes = p.value
		case "switches":
			e.children = p.value
		case "linkspeed":
		case "level", "blockindex", "blocksize", "aggregatedblock":
			printed[key] = p
		case "blocksizes":
			if f.sizesLine != 0 {
				f.failf(number, "BlockSizes is on line %d already; keep one", f.sizesLine)
			}
			f.sizes, f.sizesLine = strings.Split(p.value, ","), number
		case "ringname":
			f.failf(number, "a ring describes no hierarchy; give a tree or a block topology")
			return false
		default:
			f.failf(number, "the key %.40q is unknown; use SwitchName, Switches, Nodes, LinkSpeed, BlockName or BlockSizes", p.key)
			return false
		}
	}
	if !f.takePrinted(&e, printed) {
		return false
	}
	if into != nil {
		*into = append(*into, e)
	} else if (seen["nodes"] || seen["switches"]) && !seen["aggregatedblock"] {
		f.failf(number, "the line has no SwitchName or BlockName; add one, or end the line before with a backslash")
		return false
	}
	return true
}

type pair struct{ key, value string }

// pairsOf splits a line as Slurm does: there may be spaces around the equals sign, and quotes around the value.
func pairsOf(line string) (pairs []pair, err error) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		key, rest, ok := strings.Cut(line, "=")
		p := pair{key: strings.TrimSpace(key)}
		if !ok || strings.ContainsFunc(p.key, unicode.IsSpace) {
			return nil, errors.New("is not a line of Key=Value pairs; " + hint + ", with no space inside a list")
		}
		rest = strings.TrimSpace(rest)
		if quoted, isQuoted := strings.CutPrefix(rest, `"`); isQuoted {
			p.value, line, ok = strings.Cut(quoted, `"`)
			if !ok {
				return nil, errors.New("has a quote without its partner; close it")
			}
		} else if end := strings.IndexFunc(rest, unicode.IsSpace); end >= 0 {
			p.value, line = rest[:end], rest[end:]
		} else {
			p.value, line = rest, ""
		}
		if strings.Contains(p.value, "=") {
			return nil, errors.New("has a key without a value; give it one")
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}
