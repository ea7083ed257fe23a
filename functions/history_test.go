package functions_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"

	"github.com/specialize/specialize/functions/internal/deployment"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// history is a fleet together with a model of it: what each site that is there, or retired, must have.
type history struct {
	files         files
	live, retired map[string]map[string]string
	poolLength    int
	named         int
}

// TestRandomHistories checks the promises of the plan after each step of a fleet's life. `make soak` runs many more.
func TestRandomHistories(t *testing.T) {
	start := exampleFleet(t).With("", files{"clusters.yaml": cluster("regional", "tier: core")})
	krmtest.Property(t, 2, func(t *rapid.T) {
		h := &history{files: start, live: map[string]map[string]string{}, retired: map[string]map[string]string{}, poolLength: 20}
		h.add(t)
		t.Repeat(map[string]func(*rapid.T){
			"add": h.add, "remove": h.remove, "bring back": h.bringBack, "rename": h.rename, "pin": h.pin,
			"resize": h.resize, "merge": h.merge, "reclaim": h.reclaim, "": h.check,
		})
	})
}

func pick(t *rapid.T, sites map[string]map[string]string) string {
	if len(sites) == 0 {
		t.Skip("no such site")
	}
	return rapid.SampledFrom(slices.Sorted(maps.Keys(sites))).Draw(t, "site")
}

func (h *history) newName(t *rapid.T) string {
	h.named++
	return fmt.Sprint(rapid.SampledFrom([]string{"a", "m-", "z."}).Draw(t, "name"), h.named)
}

func (h *history) run(t *rapid.T, in files, settings ...string) {
	h.files = settle(t, in, "fleet", settings...)
}

func (h *history) add(t *rapid.T) {
	name := h.newName(t)
	h.run(t, h.files.With("", edge(name)))
	h.live[name] = upfOf(t, h.files, name)
}

func (h *history) remove(t *rapid.T) {
	if len(h.live) < 2 {
		t.Skip("the SMF needs a UPF")
	}
	name := pick(t, h.live)
	refused(t, h.files.Without(name+".yaml"), "fleet", "prune=true")
	h.run(t, h.files.Without(name+".yaml"), "prune=true")
	h.retired[name] = h.live[name]
	delete(h.live, name)
}

func (h *history) bringBack(t *rapid.T) {
	name := pick(t, h.retired)
	h.run(t, h.files.With("", edge(name)))
	h.live[name] = h.resized(h.retired[name])
	delete(h.retired, name)
}

func (h *history) rename(t *rapid.T) {
	from, to := pick(t, h.live), h.newName(t)
	h.run(t, h.files.Without(from+".yaml").With("", edge(to)), "rename="+from+":"+to)
	h.live[to] = h.live[from]
	delete(h.live, from)
}

func (h *history) pin(t *rapid.T) {
	name, iface := pick(t, h.live), rapid.SampledFrom([]string{"n3", "n4", "n6"}).Draw(t, "interface")
	old, _, _ := strings.Cut(h.live[name][iface], "/")
	pinned := fmt.Sprint(old[:strings.LastIndexByte(old, '.')+1], rapid.IntRange(2, 254).Draw(t, "host"))
	h.run(t, h.files.Replace(t, "plans/"+name+".yaml", old+":", pinned+":"))
	h.live[name][iface] = strings.Replace(h.live[name][iface], old, pinned, 1)
}

func (h *history) resized(site map[string]string) map[string]string {
	site["internet"] = netip.PrefixFrom(netip.MustParsePrefix(site["internet"]).Addr(), h.poolLength).String()
	return site
}

func (h *history) resize(t *rapid.T) {
	old := h.poolLength
	h.poolLength = rapid.IntRange(16, 24).Draw(t, "length")
	h.run(t, h.files.Replace(t, "blueprints/upf/requirements.yaml", fmt.Sprint("prefixLength: ", old), fmt.Sprint("prefixLength: ", h.poolLength)))
	for _, site := range h.live {
		h.resized(site)
	}
}

func (h *history) merge(t *rapid.T) {
	left, right := h.newName(t), h.newName(t)
	ours := h.files.With("", edge(left)).Must(t, named("fleet"))
	merged := ours.With("", h.files.With("", edge(right)).Must(t, named("fleet")))
	refused(t, merged, "fleet", "plans/"+left+".yaml", "plans/"+right+".yaml", "reallocate=")
	h.run(t, merged, "reallocate="+right)
	h.live[left], h.live[right] = upfOf(t, ours, left), upfOf(t, h.files, right)
}

func (h *history) reclaim(t *rapid.T) {
	h.run(t, h.files, "reclaim=true")
	clear(h.retired)
	assert.DeepEqual(t, mentions(h.files, "retired"), []string{})
}

func (h *history) check(t *rapid.T) {
	// Sticky, and the SMF knows exactly the sites that are there.
	assert.Equal(t, len(mentions(h.files, "kind: Config\nmetadata")), len(h.live))
	for name, want := range h.live {
		assert.DeepEqual(t, upfOf(t, h.files, name), want)
		peer := deployment.Read(h.files.Object(t, "sites/regional/smf/control-plane/config_smf-regional-upf-"+name+".yaml").Get("spec", "config"))
		assert.Assert(t, strings.HasPrefix(want["n4"], peer.Interfaces[1].Addresses[0].Prefix.String()))
	}
	// Unique, and nothing freed by accident: a retired site's blocks are nobody else's.
	owner := map[netip.Prefix]string{}
	for _, sites := range []map[string]map[string]string{h.live, h.retired} {
		for name, site := range sites {
			for key, value := range site {
				block := netip.MustParsePrefix(strings.Fields(value)[0]).Masked()
				if key == "internet" {
					block = netip.PrefixFrom(block.Addr(), 16).Masked()
				}
				assert.Equal(t, owner[block], "", "%s has %s too", name, block)
				owner[block] = name
			}
		}
	}
	// The same in any order.
	list := h.files.List(t)
	items := slices.Clone(list.Items())
	rand.New(rand.NewPCG(uint64(h.named), 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	shuffled := krm.NewList("", items...)
	assert.Assert(t, !named("fleet").Run(shuffled, krmtest.Args()).Failed())
	assert.DeepEqual(t, content(t, shuffled), content(t, h.files.List(t)))
}
