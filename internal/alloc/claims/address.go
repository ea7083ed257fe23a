package claims

import (
	"cmp"
	"net/netip"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// readAddress reads an IPClaim or an IPPrefix. Each field is honoured or refused; none is ignored.
func (c *Claims) readAddress(o *krm.Object, claimant ledger.Claimant) *ledger.Request {
	spec := o.Get("spec")
	spec.Only("kind", "networkInstance", "addressFamily", "prefix", "prefixLength", "index", "createPrefix", "labels", "selector")
	r := &ledger.Request{
		Claimant: claimant, Holder: c.holder(o), Network: spec.Get("networkInstance", "name").Text(),
		Section: readSection(spec.Get("kind")), Static: parse.Field(spec.Get("prefix"), parse.Prefix),
		Selector: parse.Selector(spec.Get("selector")), Labels: spec.Get("labels").StringMap(),
		Current: ledger.Value{
			Prefix:  parse.Field(o.Get("status", "prefix"), parse.Prefix),
			Gateway: parse.Field(o.Get("status", "gateway"), parse.Address),
		},
	}
	if r.Network == "" {
		spec.Get("networkInstance", "name").Failf("is missing; name a routing table of a Network")
	}
	if spec.Get("index").Exists() {
		spec.Get("index").Failf("is not supported; ask for the value with spec.prefix, or pin it in the plan")
	}
	create := spec.Get("createPrefix").Bool() || nephio.IPPrefix.Is(o)
	r.Whole = create && r.Section == ledger.Subnets
	r.IPv6 = readFamily(spec, r)
	if spec.Get("prefix").Text() != "" || nephio.IPPrefix.Is(o) || r.Section == ledger.Aggregates {
		checkStatic(spec, r)
	} else {
		r.Bits = readLength(spec, r, create)
	}
	return r
}

func readSection(kind krm.Field) ledger.Section {
	for _, section := range ledger.Sections() {
		if section.Role() == cmp.Or(kind.Text(), "network") {
			return section
		}
	}
	kind.Failf("is %q; use network, loopback, pool or aggregate", kind.Text())
	return ledger.Subnets
}

// readFamily returns whether the claim is for IPv6, from the first thing that tells. IPv4 is the default.
func readFamily(spec krm.Field, r *ledger.Request) bool {
	field := spec.Get("addressFamily")
	selected, _ := r.Selector.RequiresExactMatch(nephio.AddressFamilyKey)
	var static string
	if r.Static.IsValid() {
		selected = ""
		static = "ipv4"
		if r.Static.Addr().Is6() {
			static = "ipv6"
		}
	}
	family := cmp.Or(static, selected, field.Text())
	switch {
	case family != "" && family != "ipv4" && family != "ipv6":
		field.Failf("is %q, there or in the selector; use ipv4 or ipv6", family)
	case field.Text() != "" && field.Text() != family:
		field.Failf("is %q, but the claim's prefix or selector is %s; make them agree", field.Text(), family)
	case family == "":
		requirements, _ := r.Selector.Requirements()
		for _, requirement := range requirements {
			if requirement.Key() == nephio.AddressFamilyKey && !requirement.Matches(labels.Set{nephio.AddressFamilyKey: "ipv4"}) {
				return true
			}
		}
		return spec.Get("prefixLength").Int() > netip.IPv4Unspecified().BitLen() || r.Current.Prefix.Addr().Is6()
	}
	return family == "ipv6"
}

func checkStatic(spec krm.Field, r *ledger.Request) {
	prefix := spec.Get("prefix")
	r.IsGateway = r.Section == ledger.Subnets && r.Labels[nephio.GatewayKey] == "true" && r.Static != r.Static.Masked()
	switch length := spec.Get("prefixLength"); {
	case prefix.Text() == "":
		prefix.Failf("is missing; an aggregate or an IPPrefix must name its prefix")
	case !r.Static.IsValid():
	case r.Section != ledger.Subnets && r.Static != r.Static.Masked():
		prefix.Failf("%q has host bits set, which only the kind network may; write %s", prefix.Text(), r.Static.Masked())
	case r.Static.IsSingleIP() && r.Section == ledger.Subnets:
		prefix.Failf("%q is a lone address; give it its subnet's length, or use the kind loopback", prefix.Text())
	case r.Static.IsSingleIP() && r.Section == ledger.Aggregates:
		prefix.Failf("%q is a lone address, and an aggregate is a block; write a shorter prefix", prefix.Text())
	case length.Exists() && parse.Decimal(length) != r.Static.Bits():
		length.Failf("is %d, but spec.prefix is %s; remove it", length.Int(), r.Static)
	}
}

// readLength returns the length of a dynamic block, or 0 for a claim of one address.
func readLength(spec krm.Field, r *ledger.Request, create bool) int {
	length, longest := spec.Get("prefixLength"), ledger.DefaultLengths().Of(ledger.Loopbacks, r.IPv6)
	if r.Section == ledger.Subnets {
		longest--
	}
	switch bits := parse.Decimal(length); {
	case !create && length.Exists():
		length.Failf("needs createPrefix: true; add that, or remove the length to get one address")
	case !create && r.Section == ledger.Pools:
		spec.Get("createPrefix").Failf("must be true for a pool; set it, with a prefixLength")
	case !create:
	case !length.Exists():
		length.Failf("is missing, and createPrefix needs it; give the length of the block")
	case bits < 1 || bits > longest:
		length.Failf("is %d; use a length from 1 to %d", bits, longest)
	default:
		return bits
	}
	return 0
}
