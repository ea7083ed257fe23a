package siteplan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

const header = `# Who has which VLAN, subnet and address in this cluster. Always commit this file.
# To pin a value, type it here; to keep one from being handed out, give it {reserved: true}.`

// File returns the path of a cluster's plan within the root.
func File(cluster string) string { return layout.Plans + "/" + cluster + ".yaml" }

// New returns the object for a plan that has none yet. The plan must be sorted.
func New(p *ledger.Plan) *krm.Object {
	o := krm.New(Type(), p.Cluster).SetAnnotation(krm.LocalConfig, "true")
	o.Path = File(p.Cluster)
	o.RNode().Content()[0].HeadComment = header
	o.Get("spec").Set(specOf(p))
	return o
}

// Update makes an object say what the sorted plan says, and keeps its comments. If it says so already, it stays as it
// was typed.
func Update(o *krm.Object, p *ledger.Plan) {
	spec, want := o.Get("spec"), specOf(p)
	if spec.Equal(want) {
		return
	}
	tidyKeys(spec)
	spec.Set(want)
	spec.SortEntries(inOrder("cluster", "vlans", "networks", "numbers"))
	spec.Get("numbers").SortEntries(strings.Compare)
	for _, numbers := range spec.Get("numbers").Entries() {
		numbers.SortEntries(byNumber)
	}
	spec.Get("vlans").SortEntries(byNumber)
	spec.Get("networks").SortEntries(strings.Compare)
	for _, sections := range spec.Get("networks").Entries() {
		sections.SortEntries(inOrder("subnets", "pools", "loopbacks", "aggregates"))
		for _, blocks := range sections.Entries() {
			blocks.SortEntries(byAddress)
			for _, block := range blocks.Entries() {
				block.SortEntries(inOrder("holder", "reserved", "retired", "description", "networkName", "gateway", "leases"))
				block.Get("leases").SortEntries(byAddress)
			}
		}
	}
}

func inOrder(keys ...string) func(a, b string) int {
	return func(a, b string) int { return slices.Index(keys, a) - slices.Index(keys, b) }
}

func byAddress(a, b string) int {
	x, _ := parse.Prefix(a)
	y, _ := parse.Prefix(b)
	return x.Compare(y)
}

func byNumber(a, b string) int {
	x, _ := ledger.ParseNumbers(a)
	y, _ := ledger.ParseNumbers(b)
	return cmp.Compare(x.First, y.First)
}

// tidyKeys respells typed keys as they are written, so that their entries are recognised and keep their comments.
func tidyKeys(spec krm.Field) {
	respell := func(m krm.Field, spelling func(string) string) {
		for key := range maps.Collect(m.Entries()) {
			// Rename searches the map, which may have many thousand keys.
			if written := spelling(key); written != key {
				m.Rename(key, written)
			}
		}
	}
	asPrefix := func(key string) string {
		p, _ := parse.Prefix(key)
		if p != p.Masked() {
			return p.Addr().String()
		}
		return ledger.Key(p)
	}
	respell(spec.Get("vlans"), func(key string) string {
		ids, _ := ledger.ParseVLANs(key)
		return ids.String()
	})
	for _, numbers := range spec.Get("numbers").Entries() {
		respell(numbers, func(key string) string {
			run, _ := ledger.ParseNumbers(key)
			return run.String()
		})
	}
	for _, sections := range spec.Get("networks").Entries() {
		for _, blocks := range sections.Entries() {
			respell(blocks, asPrefix)
			for _, block := range blocks.Entries() {
				respell(block.Get("leases"), asPrefix)
			}
		}
	}
}

func specOf(p *ledger.Plan) krm.Value {
	return krm.Map().With("cluster", krm.Str(p.Cluster)).With("vlans", VLANs(p)).With("networks", Networks(p, nil)).
		With("numbers", Numbers(p.Numbers))
}

// Numbers returns spec.numbers for sorted entries.
func Numbers(numbers []*ledger.Entry) krm.Value {
	pools := krm.Map()
	for len(numbers) > 0 {
		pool, entries := numbers[0].Network, krm.Map()
		for ; len(numbers) > 0 && numbers[0].Network == pool; numbers = numbers[1:] {
			entries.With(numbers[0].Key(), withHold(krm.Map(), numbers[0]).Flow())
		}
		pools.With(pool, entries)
	}
	return pools.OrAbsent()
}

// VLANs returns spec.vlans of a sorted plan.
func VLANs(p *ledger.Plan) krm.Value {
	vlans := krm.Map()
	for _, v := range p.VLANs {
		vlans.With(v.Key(), withHold(krm.Map().With("network", krm.OptStr(v.Network)), v).Flow())
	}
	return vlans.OrAbsent()
}

// Networks returns spec.networks of a sorted plan. With routes, it is that of a slice.
func Networks(p *ledger.Plan, routes func(network string) networks.Routes) krm.Value {
	all := krm.Map()
	for blocks := p.Blocks; len(blocks) > 0; {
		name, sections := blocks[0].Network, krm.Map()
		for len(blocks) > 0 && blocks[0].Network == name {
			section, entries := blocks[0].Section, krm.Map()
			for ; len(blocks) > 0 && blocks[0].Network == name && blocks[0].Section == section; blocks = blocks[1:] {
				entries.With(blocks[0].Key(), blockValue(blocks[0]))
			}
			sections.With(string(section), entries)
		}
		if routes != nil {
			withRoutes(sections, routes(name))
		}
		all.With(name, sections)
	}
	return all.OrAbsent()
}

func blockValue(b *ledger.Entry) krm.Value {
	v := withHold(krm.Map(), b).With("networkName", krm.OptStr(b.NetworkName))
	if b.Gateway.IsValid() {
		v.With("gateway", krm.Str(b.Gateway.String()))
	} else if len(b.Leases) == 0 {
		return v.Flow()
	}
	leases := krm.Map()
	for _, l := range b.Leases {
		leases.With(l.Key(), withHold(krm.Map(), l).Flow())
	}
	return v.With("leases", leases.OrAbsent())
}

func withHold(v krm.Value, e *ledger.Entry) krm.Value {
	v.With("holder", krm.OptStr(e.Holder))
	if e.Reserved {
		v.With("reserved", krm.Bool(true))
	}
	if e.Retired {
		v.With("retired", krm.Bool(true))
	}
	v.With("within", krm.SeqOf(e.Within, krm.Str).OrAbsent())
	return v.With("description", krm.OptStr(e.Description))
}
