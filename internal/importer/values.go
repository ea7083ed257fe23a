package importer

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/specialize/specialize/internal/ledger"
)

// A row gives a value, and perhaps the block around it. The functions here complete an entry that has all but those two.

// within returns the entry as a lease in a block. Without a value, it returns the entry as the block itself.
func within(e ledger.Entry, block, value netip.Prefix) *ledger.Entry {
	if !value.IsValid() {
		e.Prefix = block
		return &e
	}
	e.Block = &ledger.Entry{Section: e.Section, Network: e.Network, Prefix: block, Gateway: e.Gateway}
	e.Prefix, e.Gateway = value, netip.Addr{}
	return &e
}

// asAddress reads a value as an address with its subnet's length, or as a reserved run of addresses.
func asAddress(e ledger.Entry, subnet, value netip.Prefix) (*ledger.Entry, error) {
	subnet = cmp.Or(subnet, value.Masked())
	switch {
	case subnet.IsSingleIP():
		return nil, errors.New("has no subnet; write the address with its subnet's length, such as 192.0.2.2/24")
	case value.Bits() == subnet.Bits():
		value = ledger.Single(value.Addr())
	case !value.IsSingleIP() && (!e.Reserved || value != value.Masked()):
		return nil, fmt.Errorf("%s has another length than its subnet %s; correct one of the two", value, subnet)
	}
	return within(e, subnet, value), nil
}

// asBlock works out whether a value is a whole block, or a lease in one.
func (b *books) asBlock(e ledger.Entry, block, value netip.Prefix) (*ledger.Entry, error) {
	switch {
	case value != value.Masked():
		return nil, fmt.Errorf("%s has host bits set; write %s", value, value.Masked())
	case e.Section == ledger.Subnets && cmp.Or(block, value).IsSingleIP():
		return nil, errors.New("is an address; give the row the kind address")
	case !block.IsValid():
		block = b.ownBlockAround(e, value)
	}
	takesLeases := e.Section == ledger.Pools || e.Section == ledger.Loopbacks
	if value.IsValid() && value != block && !takesLeases {
		return nil, fmt.Errorf("%s is not the row's subnet %s; leave it empty, or give the row the kind address", value, block)
	}
	whole := within(e, block, netip.Prefix{})
	// A pool of a DataNetwork or an App is a lease even if it fills its block. A claim for a prefix holds the block itself.
	isLease := e.Section == ledger.Pools && (strings.Count(e.Holder, "/") > 1 || b.names.appPools[e.Holder] || e.Reserved)
	if had := b.ledger.Live(whole); had != nil && takesLeases {
		isLease = had.Block != nil
	}
	if value == block && !isLease {
		return whole, nil
	}
	return within(e, block, value), nil
}

// ownBlockAround returns the block of the entry's cluster that a value lies in, or else the value itself.
func (b *books) ownBlockAround(e ledger.Entry, value netip.Prefix) netip.Prefix {
	for _, other := range b.blocksAround(e.Network, value) {
		if other.Cluster == e.Cluster && other.Section == e.Section && !other.Reserved {
			return other.Prefix
		}
	}
	return value
}
