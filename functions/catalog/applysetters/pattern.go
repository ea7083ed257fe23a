package applysetters

import (
	"regexp"
	"slices"
	"strings"
)

// pattern is the text of a kpt-set comment, such as ${image}:${tag}.
type pattern struct {
	names []string
	// between is the text before, between and after the names, so it has one item more.
	between []string
}

func parsePattern(text string) pattern {
	var p pattern
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			p.between = append(p.between, text)
			return p
		}
		p.between, p.names, text = append(p.between, before), append(p.names, name), after
	}
}

func (p pattern) usesAny(values map[string]string) bool {
	return slices.ContainsFunc(p.names, func(name string) bool {
		_, given := values[name]
		return given
	})
}

// fill returns the pattern with the values in it. A setter without a value keeps the part that it has in the current
// text. If that part cannot be found, fill returns the setter's name as missing.
func (p pattern) fill(values map[string]string, current string) (filled, missing string) {
	var text strings.Builder
	for i, name := range p.names {
		value, given := values[name]
		if !given {
			value = p.part(current, i)
		}
		if !given && value == "" {
			return "", name
		}
		text.WriteString(p.between[i] + value)
	}
	return text.String() + p.between[len(p.names)], ""
}

// part returns what stands in a text at the place of one name, or "" if the text does not fit the pattern.
func (p pattern) part(text string, i int) string {
	quoted := make([]string, len(p.between))
	for j, literal := range p.between {
		quoted[j] = regexp.QuoteMeta(literal)
	}
	expression, err := regexp.Compile(strings.Join(quoted, "(.*)"))
	if err != nil {
		return ""
	}
	match := expression.FindStringSubmatch(text)
	if match == nil || slices.Contains(match[1:], "") {
		return ""
	}
	return match[i+1]
}
