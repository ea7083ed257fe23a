package slurm

import (
	"errors"
	"strings"
	"unicode"
)

// readConf reads topology.conf.
func (f *file) readConf(text string) {
	var joined strings.Builder
	number, first := 0, 1
	for line := range strings.Lines(text + "\n\n") {
		number++
		line, _, _ = strings.Cut(line, "#")
		line, goesOn := strings.CutSuffix(strings.TrimRightFunc(line, unicode.IsSpace), `\`)
		if joined.WriteString(line); !goesOn {
			f.readLine(first, joined.String())
			joined.Reset()
			first = number + 1
		}
	}
}

func (f *file) readLine(number int, line string) {
	pairs, err := pairsOf(line)
	if err != nil {
		f.failf(number, "%.40q %v", strings.TrimSpace(line), err)
		return
	}
	e := entry{line: number}
	var into *[]entry
	seen := map[string]bool{}
	for _, p := range pairs {
		key := strings.ToLower(p.key)
		if seen[key] || into != nil && strings.HasSuffix(key, "name") {
			f.failf(number, "%.40s is one too many for this line; give each switch or block a line, and each key once", p.key)
			return
		}
		switch seen[key] = true; key {
		case "switchname":
			e.name, into = p.value, &f.switches
		case "blockname":
			e.name, into = p.value, &f.blocks
		case "nodes":
			e.nodes = p.value
		case "switches":
			e.children = p.value
		case "linkspeed":
		case "blocksizes":
			if f.sizesLine != 0 {
				f.failf(number, "BlockSizes is on line %d already; keep one", f.sizesLine)
			}
			f.sizes, f.sizesLine = strings.Split(p.value, ","), number
		case "ringname":
			f.failf(number, "a ring describes no hierarchy; give a tree or a block topology")
			return
		default:
			f.failf(number, "the key %.40q is unknown; use SwitchName, Switches, Nodes, LinkSpeed, BlockName or BlockSizes", p.key)
			return
		}
	}
	if into != nil {
		*into = append(*into, e)
	} else if seen["nodes"] || seen["switches"] {
		f.failf(number, "the line has no SwitchName or BlockName; add one, or end the line before with a backslash")
	}
}

type pair struct{ key, value string }

// pairsOf splits a line as Slurm does: there may be spaces around the equals sign, and quotes around the value.
func pairsOf(line string) (pairs []pair, err error) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		key, rest, ok := strings.Cut(line, "=")
		p := pair{key: strings.TrimSpace(key)}
		if !ok || strings.ContainsFunc(p.key, unicode.IsSpace) {
			return nil, errors.New("is not a line of Key=Value pairs; give Slurm's topology.conf or topology.yaml, with no space inside a list")
		}
		rest = strings.TrimSpace(rest)
		if quoted, isQuoted := strings.CutPrefix(rest, `"`); isQuoted {
			if p.value, line, ok = strings.Cut(quoted, `"`); !ok {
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
