package parse

import (
	"github.com/specialize/specialize/lib/krm"
)

// Decimal reads a prefix length or a VLAN id. A leading zero is a fault: YAML reads 020 as sixteen, and people as twenty.
func Decimal(field krm.Field) int {
	if text := field.Text(); len(text) > 1 && text[0] == '0' && !field.IsString() {
		field.Failf("is %s, which YAML does not read as a decimal number; write it without the leading zero", text)
	}
	return field.Int()
}
