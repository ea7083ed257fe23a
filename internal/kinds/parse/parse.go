// Package parse reads addresses, prefixes, names and label selectors from the fields of objects.
package parse

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// Prefix reads a prefix, which may have host bits set, or a bare address as a prefix of its full length.
func Prefix(text string) (netip.Prefix, error) {
	p, err := netip.ParsePrefix(text)
	if address, bare := netip.ParseAddr(text); bare == nil && !strings.Contains(text, "%") {
		p, err = netip.PrefixFrom(address, address.BitLen()), nil
	}
	if err != nil || p.Addr().Is4In6() {
		return netip.Prefix{}, fmt.Errorf("%q is not a prefix; write one such as 192.0.2.0/24 or 2001:db8::/32", text)
	}
	return p, nil
}

// Block is Prefix for a prefix that must have no host bits set.
func Block(text string) (netip.Prefix, error) {
	p, err := Prefix(text)
	if err == nil && p != p.Masked() {
		return netip.Prefix{}, fmt.Errorf("%q has host bits set; write %s", text, p.Masked())
	}
	return p, err
}

// Address reads an address without a length.
func Address(text string) (netip.Addr, error) {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Is4In6() || address.Zone() != "" {
		return netip.Addr{}, fmt.Errorf("%q is not an address; write one such as 192.0.2.1", text)
	}
	return address, nil
}

// Field returns what read makes of a field, or the zero value if the field is absent or empty. A parse error becomes
// a fault of the object.
func Field[T any](field krm.Field, read func(string) (T, error)) (value T) {
	if text := field.Text(); text != "" {
		var err error
		if value, err = read(text); err != nil {
			field.Failf("%v", err)
		}
	}
	return value
}
