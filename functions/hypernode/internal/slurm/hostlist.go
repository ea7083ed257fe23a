package slurm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxNames is how many names all the host lists of a file may stand for.
	maxNames = 1_000_000
	// maxName is the longest that a Node's name can be.
	maxName = 253
)

// span is a range of numbers, padded with zeros to a width.
type span struct{ first, last, width int }

// part is a text and the numbers, if any, that follow it.
type part struct {
	text  string
	spans []span
}

// expander expands the host lists of one file.
type expander struct{ used int }

// expand returns the names in a list such as "r[1-2]n[08-10],login". It counts them before it makes any.
func (e *expander) expand(list string) ([]string, error) {
	var patterns [][]part
	total := e.used
	for _, item := range split(list) {
		parts, count, err := parse(item)
		if err != nil {
			return nil, err
		}
		total += count
		if total > maxNames {
			return nil, fmt.Errorf("takes the file past %d names; check its ranges", maxNames)
		}
		patterns = append(patterns, parts)
	}
	names := make([]string, 0, total-e.used)
	for _, parts := range patterns {
		names = product(names, "", parts)
	}
	e.used = total
	return names, nil
}

// split cuts at the commas and spaces outside brackets.
func split(list string) (items []string) {
	start, inside := 0, false
	for i, r := range list + "," {
		if r == '[' || r == ']' {
			inside = r == '['
		} else if i == len(list) || !inside && (r == ',' || r < unicode.MaxASCII && unicode.IsSpace(r)) {
			if i > start {
				items = append(items, list[start:i])
			}
			start = i + 1
		}
	}
	return items
}

func parse(item string) (parts []part, count int, err error) {
	count = 1
	for length := 0; item != ""; {
		text, rest, opened := strings.Cut(item, "[")
		ranges, rest, closed := strings.Cut(rest, "]")
		if opened != closed || strings.Contains(text, "]") {
			return nil, 0, errors.New("has a bracket without its partner; write ranges as in n[1-4]")
		}
		p, digits := part{text: text}, 0
		if opened {
			size := 0
			for r := range strings.SplitSeq(ranges, ",") {
				s, err := parseSpan(strings.TrimSpace(r))
				if err != nil {
					return nil, 0, err
				}
				p.spans, size = append(p.spans, s), min(size+s.last-s.first+1, maxNames+1)
				digits = max(digits, s.width, len(strconv.Itoa(s.last)))
			}
			count = int(min(int64(count)*int64(size), maxNames+1))
		}
		length += len(text) + digits
		if length > maxName {
			return nil, 0, fmt.Errorf("has a name of over %d characters; shorten it", maxName)
		}
		parts, item = append(parts, p), rest
	}
	return parts, count, nil
}

func parseSpan(text string) (span, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(from, 10, 62)
	last, errLast := strconv.ParseUint(to, 10, 62)
	if errFirst != nil || errLast != nil {
		return span{}, fmt.Errorf("has %.40q in brackets; use numbers and ranges, as in n[1,3-5]", text)
	}
	if first > last {
		return span{}, fmt.Errorf("has the range %s, which runs backwards; put the lower number first", text)
	}
	return span{int(first), int(last), len(from)}, nil
}

func product(names []string, prefix string, parts []part) []string {
	if len(parts) == 0 {
		return append(names, prefix)
	}
	prefix += parts[0].text
	if parts[0].spans == nil {
		return append(names, prefix)
	}
	for _, s := range parts[0].spans {
		for n := s.first; n <= s.last; n++ {
			names = product(names, fmt.Sprintf("%s%0*d", prefix, s.width, n), parts[1:])
		}
	}
	return names
}
