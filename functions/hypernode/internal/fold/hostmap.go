package fold

import (
	"fmt"
	"regexp"
	"strings"
)

// HostMap holds rules that rename hosts. The zero value has none.
type HostMap struct {
	exact    map[string]string // apart from the patterns, so that a line for every host stays cheap
	patterns []rename
}

type rename struct {
	from *regexp.Regexp
	to   string
}

// UnmarshalText reads rules of the form HOST=NODE, separated by commas or white space. HOST is a name, or a regular
// expression for the whole name, whose groups NODE may use. Case plays no part.
func (m *HostMap) UnmarshalText(text []byte) error {
	m.exact = map[string]string{}
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		for {
			from, rest, isRule := strings.Cut(strings.TrimLeft(line, ", \t\n"), "=")
			if from == "" && !isRule {
				break
			}
			rest = strings.TrimSpace(rest)
			end := strings.IndexAny(rest+",", ", \t")
			if err := m.add(strings.TrimSpace(from), rest[:end]); err != nil {
				return err
			}
			line = rest[end:]
		}
	}
	return nil
}

func (m *HostMap) add(from, to string) error {
	if from == "" || to == "" || strings.ContainsAny(from, " \t") {
		return fmt.Errorf("%.60q is not a rule; write HOST=NODE, as in GPU-01=10.0.0.1 or (.*)=${1}.example", from)
	}
	if !strings.ContainsAny(from, `\+*?()|[]{}^$`) {
		if earlier, twice := m.exact[strings.ToLower(from)]; twice && earlier != to {
			return fmt.Errorf("%s is mapped to both %s and %s; keep one", from, earlier, to)
		}
		m.exact[strings.ToLower(from)] = to
		return nil
	}
	pattern, err := regexp.Compile("(?i)^(?:" + from + ")$")
	m.patterns = append(m.patterns, rename{pattern, to})
	return err
}

// apply uses the rule for exactly this host, or else the first pattern that matches.
func (m HostMap) apply(host string) string {
	if to, ok := m.exact[strings.ToLower(host)]; ok {
		return to
	}
	for _, r := range m.patterns {
		if r.from.MatchString(host) {
			return r.from.ReplaceAllString(host, r.to)
		}
	}
	return host
}
