package krm

import (
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const quotedStyles = 1<<1 | 1<<2 | 1<<3 | 1<<4 | 1 // double, single, literal, folded, tagged

// scalarTag returns a scalar's type as Kubernetes sees it. Kubernetes reads YAML 1.1 and has no timestamps, while the
// parser reads YAML 1.2.
func scalarTag(n *yaml.Node) string {
	switch n.Tag {
	case "":
		return n.ShortTag()
	case yaml.NodeTagString:
		if _, isBool := parseBool(n.Value); isBool && n.Style&quotedStyles == 0 {
			return yaml.NodeTagBool
		}
	case yaml.NodeTagInt, yaml.NodeTagFloat, yaml.NodeTagBool, yaml.NodeTagNull:
	default:
		return yaml.NodeTagString
	}
	return n.Tag
}

func parseBool(s string) (value, ok bool) {
	switch s {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON", "y", "Y":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF", "n", "N":
		return false, true
	}
	return false, false
}

// parseInt reads a bare number as Kubernetes does, so 010 is 8, and a quoted one as decimal.
func parseInt(n *yaml.Node) (int64, bool) {
	switch scalarTag(n) {
	case yaml.NodeTagInt:
		i, err := strconv.ParseInt(strings.ReplaceAll(n.Value, "_", ""), 0, 64)
		return i, err == nil
	case yaml.NodeTagFloat:
		f, err := strconv.ParseFloat(n.Value, 64)
		return int64(f), err == nil && f > -1<<53 && f < 1<<53 && f == float64(int64(f))
	}
	i, err := strconv.ParseInt(n.Value, 10, 64)
	return i, err == nil
}

// needsQuotes reports whether some YAML reader would take the bare text for anything but this string. The encoder
// itself quotes text that would break the syntax.
func needsQuotes(s string) bool {
	if s == "" || s == "=" || s == "<<" || s[0] == '\t' || s[0] == '\n' || s[0] == ' ' {
		return true
	}
	if _, isBool := parseBool(s); isBool {
		return true
	}
	if letter := s[0] | 0x20; letter >= 'a' && letter <= 'z' && !strings.EqualFold(s, "null") {
		return false
	}
	if strings.Contains(s, "/") || strings.Count(s, ".") > 1 {
		return false
	}
	sexagesimal := strings.Contains(s, ":") && !strings.Contains(s, "::") && strings.Trim(s, "+-0123456789:._") == ""
	return sexagesimal || (&yaml.Node{Kind: yaml.ScalarNode, Value: s}).ShortTag() != yaml.NodeTagString
}

// forcesQuotes reports whether quotes around the text may have been a need, and so tell nothing of the author's taste.
func forcesQuotes(s string) bool {
	return needsQuotes(s) || strings.ContainsAny(s[:1], "-?:,[]{}#&*!|>'\"%@`") || strings.Contains(s+" ", ": ") || strings.Contains(s, " #")
}
