package parse

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// Decimal reads a prefix length or a VLAN id. A leading zero is a fault: YAML reads 020 as sixteen, and people as twenty.
func Decimal(field krm.Field) int {
	if len(afterLeadingZero(field)) > 0 {
		field.Failf("is %s, which YAML does not read as a decimal number; write it in decimal, without the leading zero", field.Text())
	}
	return field.Int()
}

// CheckNoOctal records a fault for each number like 010 in a value. It may be meant as ten or as a text, and YAML makes it eight.
func CheckNoOctal(field krm.Field) {
	switch {
	case field.IsList():
		for _, item := range field.Items() {
			CheckNoOctal(item)
		}
	case field.IsMap():
		for _, child := range field.Entries() {
			CheckNoOctal(child)
		}
	default:
		if rest := afterLeadingZero(field); rest != "" && strings.Trim(rest, "0123456789_") == "" {
			field.Failf("is %s, which YAML does not read as a decimal number; write it without the leading zero, or put it in quotes to keep it as text", field.Text())
		}
	}
}

// afterLeadingZero returns what follows the zero that a number starts with. It is "" for any other value.
func afterLeadingZero(field krm.Field) string {
	rest, hasZero := strings.CutPrefix(strings.TrimLeft(field.Text(), "+-"), "0")
	if !hasZero || field.IsString() {
		return ""
	}
	return rest
}
