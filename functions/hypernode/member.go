package hypernode

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/lib/krm"
)

// The types of a member.
const (
	nodeMember      = "Node"
	hyperNodeMember = "HyperNode"
)

// nodeSelector is a member that picks Nodes by a pattern or by labels.
type nodeSelector struct {
	field   krm.Field
	selects func(name string, labels map[string]string) bool
}

func (c *checker) readMember(h *hyperNode, member krm.Field) {
	memberType, selector := member.Get("type").Text(), member.Get("selector")
	ways := slices.DeleteFunc([]string{"exactMatch", "regexMatch", "labelMatch"}, func(way string) bool { return !selector.Get(way).Exists() })
	switch {
	case memberType != nodeMember && memberType != hyperNodeMember:
		c.fail(member.Get("type").Errorf("is %q; use Node or HyperNode", memberType))
	case len(ways) != 1:
		c.fail(selector.Errorf("must have exactly one of exactMatch, regexMatch and labelMatch; give it one"))
	case ways[0] == "exactMatch" && memberType == nodeMember:
		h.nodes = c.appendName(h.nodes, selector.Get("exactMatch", "name"))
	case ways[0] == "exactMatch":
		h.children = c.appendName(h.children, selector.Get("exactMatch", "name"))
	case memberType == hyperNodeMember:
		c.fail(selector.Errorf("picks HyperNodes by %s, a link that Volcano drops; name each with exactMatch", ways[0]))
	case ways[0] == "regexMatch":
		h.selects = true
		c.readPattern(h, selector.Get("regexMatch", "pattern"))
	default:
		h.selects = true
		c.readLabels(h, selector.Get("labelMatch"))
	}
}

func (c *checker) appendName(names []string, field krm.Field) []string {
	const longestOld = 63
	name := field.Text()
	if len(content.IsDNS1123Subdomain(name)) > 0 {
		c.fail(field.Errorf("is %q, which no object can be called; use lower-case letters, digits, hyphens and dots", name))
		return names
	}
	if c.Volcano.old && len(name) > longestOld {
		c.fail(field.Errorf("%s has over %d characters, which Volcano refuses before v1.14; upgrade and raise volcanoVersion, or leave the node out", name, longestOld))
	}
	return append(names, name)
}

func (c *checker) readPattern(h *hyperNode, field krm.Field) {
	text := field.Text()
	pattern, err := regexp.Compile(text)
	if err != nil || text == "" {
		c.fail(field.Errorf("is %q; use a Go regular expression that is not empty", text))
		return
	}
	if !strings.Contains(text, "^") && !strings.HasPrefix(text, ".*") || !strings.Contains(text, "$") && !strings.HasSuffix(text, ".*") {
		c.call.Warn(field.Errorf("%q is not anchored, and also selects longer names; put it between ^ and $", text))
	}
	h.selectors = append(h.selectors, nodeSelector{field, func(name string, _ map[string]string) bool { return pattern.MatchString(name) }})
}

func (c *checker) readLabels(h *hyperNode, field krm.Field) {
	spec, err := krm.DecodeStrict[metav1.LabelSelector](field)
	if err != nil {
		c.fail(err)
		return
	}
	if selector, err := metav1.LabelSelectorAsSelector(&spec); err != nil {
		c.fail(field.Errorf("is not a label selector (%v); mend it", err))
	} else if selector.Empty() {
		c.fail(field.Errorf("is empty, which selects nothing; give it matchLabels or matchExpressions"))
	} else if len(c.nodes) > 0 {
		h.selectors = append(h.selectors, nodeSelector{field, func(_ string, have map[string]string) bool { return selector.Matches(labels.Set(have)) }})
	}
}
