package nodetemplate

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

const (
	namePrefix = "template-node-for-"
	// longestName leaves room for a copy's number in the hostname label.
	longestName = content.LabelValueMaxLength - len("-1000")
	digestSize  = 6
)

// naming gives a new node its name. What comes with the node gets the same suffix.
type naming struct{ stem, suffix string }

func (n naming) node() string { return n.stem + "-" + n.suffix }

// templateNaming depends on the group alone, so a template keeps its name while nodes come and go.
func templateNaming(group, provider string) naming {
	return naming{clip(namePrefix+slug(group), longestName-digestSize-1), digest(provider + "/" + group)}
}

// namingOf is the reverse of node.
func namingOf(template string) naming {
	at := max(strings.LastIndexByte(template, '-'), 0)
	return naming{template[:at], strings.TrimPrefix(template[at:], "-")}
}

// copyNaming numbers a template's copies. One that was written by hand may have any name, and pods named like another's.
func copyNaming(template string, generated bool, number int) naming {
	n := namingOf(template)
	if !generated {
		n = naming{clip(cmp.Or(slug(template), "node"), longestName-digestSize-1), digest(template)}
	}
	return naming{n.stem, n.suffix + "-" + strconv.Itoa(number)}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:digestSize]
}

// slug keeps the letters and digits of a text, with a hyphen for each gap.
func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) }), "-")
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

func clip(name string, length int) string {
	return strings.TrimRight(name[:min(len(name), length)], "-./")
}

// names hands out names that are unique within a scope.
type names map[[2]string]int

// unique returns the name, with a number behind it if it is taken.
func (taken names) unique(scope, name string) string {
	for candidate := name; ; {
		if taken[[2]string{scope, candidate}] == 0 {
			taken[[2]string{scope, candidate}] = 1
			return candidate
		}
		taken[[2]string{scope, name}]++
		candidate = name + "-" + strconv.Itoa(taken[[2]string{scope, name}])
	}
}
