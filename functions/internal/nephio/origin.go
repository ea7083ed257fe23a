package nephio

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// Origin remembers an object for messages, without keeping it in memory.
type Origin struct {
	ID   krm.ID
	File string
}

// OriginOf returns an object's origin.
func OriginOf(o *krm.Object) Origin { return Origin{o.ID(), o.Path} }

// Errorf returns an error that names the object and the field.
func (o Origin) Errorf(field, format string, args ...any) error {
	return &krm.Problem{Object: o.ID, File: o.File, Field: field, Detail: fmt.Sprintf(format, args...)}
}

func (o Origin) String() string {
	if o.File == "" {
		return o.ID.String()
	}
	return o.ID.String() + " in " + o.File
}

// ParsePrefix reads a prefix, which may have host bits set, or a bare address as a prefix of its full length.
func ParsePrefix(text string) (netip.Prefix, error) {
	p, err := netip.ParsePrefix(text)
	if address, bare := netip.ParseAddr(text); bare == nil && !strings.Contains(text, "%") {
		p, err = netip.PrefixFrom(address, address.BitLen()), nil
	}
	if err != nil || p.Addr().Is4In6() {
		return netip.Prefix{}, fmt.Errorf("%q is not a prefix; write one such as 192.0.2.0/24 or 2001:db8::/32", text)
	}
	return p, nil
}

// ParseBlock is ParsePrefix for a prefix that must have no host bits set.
func ParseBlock(text string) (netip.Prefix, error) {
	p, err := ParsePrefix(text)
	if err == nil && p != p.Masked() {
		return netip.Prefix{}, fmt.Errorf("%q has host bits set; write %s", text, p.Masked())
	}
	return p, err
}

// ParseAddress reads an address without a length.
func ParseAddress(text string) (netip.Addr, error) {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Is4In6() || address.Zone() != "" {
		return netip.Addr{}, fmt.Errorf("%q is not an address; write one such as 192.0.2.1", text)
	}
	return address, nil
}

// Parsed returns what parse makes of a field, or the zero value if the field is absent or empty. A parse error becomes
// a fault of the object.
func Parsed[T any](field krm.Field, parse func(string) (T, error)) (value T) {
	if text := field.Text(); text != "" {
		var err error
		if value, err = parse(text); err != nil {
			field.Failf("%v", err)
		}
	}
	return value
}
