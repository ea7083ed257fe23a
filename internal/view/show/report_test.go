package show

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/view/overview"
	"github.com/specialize/specialize/lib/function"
)

func written(t *testing.T, format string, o *overview.Overview) string {
	t.Helper()
	var out bytes.Buffer
	formats := Formats()
	assert.NilError(t, formats[slices.IndexFunc(formats, func(f Format) bool { return f.Name == format })].Write(&out, o))
	return out.String()
}

func surveyed(t *testing.T, files krmtest.Files) *overview.Overview {
	t.Helper()
	o, err := overview.Take(files.List(t))
	assert.NilError(t, err)
	return o
}

func afterFleet(t *testing.T, files krmtest.Files, settings ...string) krmtest.Files {
	t.Helper()
	list := functions.List(functions.Extras{})
	return files.Must(t, list[slices.IndexFunc(list, func(f function.Function) bool { return f.Name == "fleet" })], settings...)
}

func example(t *testing.T) krmtest.Files {
	return krmtest.Load(t, filepath.Join(krmtest.Root(), "examples", "fleet"))
}

// hasLines asserts that text holds each of the lines, however its columns are spaced.
func hasLines(t *testing.T, text string, lines ...string) {
	t.Helper()
	squeezed := "\n" + regexp.MustCompile(` +`).ReplaceAllString(text, " ")
	for _, line := range lines {
		assert.Check(t, is.Contains(squeezed, "\n"+line+"\n"))
	}
}

// namedAfter has the name wherever an overview holds people's text.
func namedAfter(name string) *overview.Overview {
	address := netip.MustParsePrefix("10.0.0.2/24")
	return &overview.Overview{
		Name: name, Warnings: []string{name}, Networks: []overview.Network{{Name: name}},
		Fabrics: []overview.Fabric{{Name: name, Roots: []overview.HyperNode{{Name: name, TierName: name, Nodes: []string{name}, Selectors: []string{name}}}}},
		Sites: []overview.Site{{
			Name: name, Labels: map[string]string{name: name}, MasterInterface: name,
			Functions:   []overview.Function{{ID: name, Name: name, Type: name, Vendor: name, Version: name, Path: name, State: overview.Stalled, Reasons: []string{name}, Peers: []string{name}, Values: map[string]string{name: name}}},
			Allocations: []overview.Allocation{{Kind: overview.AddressKind, Network: name, Subnet: address.Masked(), Address: address, Function: name, Interface: name, Use: overview.Active, Description: name}},
		}},
	}
}

func TestNamesStayText(t *testing.T) {
	tag, label, entity := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`"[^"\n]*"`), regexp.MustCompile(`#(\d+);`)
	plain := namedAfter("plain")
	named := regexp.MustCompile(`(href="#|id=")(site|network)-[^"]*"|aria-label="Link to [^"]*"`)
	tags := func(page string) []string { return tag.FindAllString(named.ReplaceAllString(page, ""), -1) }
	for _, name := range []string{
		`<script>alert(1)</script>`, `"><img src=x onerror=alert(1)>`, `</title></svg></style><!--`, `{{.Title}}&amp;`,
		`a"]; click f0 call x()`, "`**bold**`", `%%{init: {}}%%`, `fa:fa-car $$x$$ #quot;`, "two\nend\r\tlines\x1b[2J\u202e",
		`=1+1`, `+1`, `-1+1`, `@SUM(A1)`, " =1", "\t=1", `a;=1`, `a,"=1`,
	} {
		t.Run(name, func(t *testing.T) {
			o := namedAfter(name)

			page := written(t, "html", o)
			assert.DeepEqual(t, tags(page), tags(written(t, "html", plain)))
			assert.Assert(t, is.Contains(html.UnescapeString(tag.ReplaceAllString(page, "")), name))

			diagram := written(t, "mermaid", o)
			assert.Equal(t, label.ReplaceAllString(diagram, ""), label.ReplaceAllString(written(t, "mermaid", plain), ""))
			site := strings.Trim(label.FindString(diagram), `"`)
			assert.Assert(t, !regexp.MustCompile("[<>&#*`$%;]|:fa-").MatchString(entity.ReplaceAllString(site, "")), site)
			assert.Equal(t, html.UnescapeString(entity.ReplaceAllString(site, "&$0")), oneLine(name))

			rows, err := csv.NewReader(strings.NewReader(written(t, "csv", o))).ReadAll()
			assert.NilError(t, err)
			assert.Equal(t, len(rows), 2)
			assert.Equal(t, strings.ReplaceAll(rows[1][0], "'", ""), oneLine(name))
			for _, format := range []string{"netbox", "netbox-addresses"} {
				more, err := csv.NewReader(strings.NewReader(written(t, format, o))).ReadAll()
				assert.NilError(t, err)
				assert.Equal(t, len(more), 2)
				rows[1] = append(rows[1], more[1]...)
			}
			for _, cell := range rows[1] {
				assert.Assert(t, !regexp.MustCompile(`(^|;)[\s"]*[-=+@]`).MatchString(cell), cell)
			}

			table := written(t, "table", o)
			assert.Equal(t, strings.Count(table, "\n"), strings.Count(written(t, "table", plain), "\n"))
			assert.Assert(t, !strings.ContainsFunc(table, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }), table)

			var back overview.Overview
			assert.NilError(t, json.Unmarshal([]byte(written(t, "json", o)), &back))
			assert.Equal(t, back.Sites[0].Name, name)
		})
	}
}

func TestHowFullEachNetworkIs(t *testing.T) {
	in := example(t).Replace(t, "networks.yaml", "- prefix: 10.4.0.0/16", "- prefix: 10.4.0.0/22\n    - prefix: 2001:db8::/29")
	full := afterFleet(t, in)
	hasLines(t, written(t, "table", surveyed(t, full)), "control 10.4.0.0/22 /24 subnets 4 0 0 100%", "control 2001:db8::/29 /64 subnets 0 0 3.4e+10 0%",
		"ran 10.2.0.0/16 /24 subnets (n2) 1 0 255 <1%")
	assert.Assert(t, is.Contains(written(t, "html", surveyed(t, full)), `<div class="bad"><i style="width:100.0%">`))

	// A site that is gone keeps its subnet, and a reserved one is not free either.
	clusters, _, _ := strings.Cut(in["clusters.yaml"], "---\napiVersion: infra.nephio.org/v1alpha1\nkind: WorkloadCluster\nmetadata:\n  name: edge03")
	later := afterFleet(t, full.With("", krmtest.Files{"clusters.yaml": clusters}), "prune=true").
		Replace(t, "plans/edge01.yaml", "        10.6.0.0/24:", "        10.6.128.0/17: {reserved: true}\n        10.6.0.0/24:").
		Replace(t, "plans/edge01.yaml", "  vlans:\n", "  vlans:\n    100-199: {reserved: true}\n")
	o := surveyed(t, later)
	hasLines(t, written(t, "table", o), "control 10.4.0.0/22 /24 subnets 4 1 0 100%", "internet 10.6.0.0/16 /24 subnets 131 1 125 51%")
	hasLines(t, written(t, "csv", o), "edge01,eth1,,100-199,vlan,,,,,,,reserved", "edge01,eth1,internet,,subnet,10.6.128.0/17,,,,,,reserved",
		"edge03,,control,2,address,10.4.2.0/24,10.4.2.1,10.4.2.2/24,,upf,n4,retired")
}

func TestAPackageThatDisagreesWithItsPlanShowsBothValues(t *testing.T) {
	o := surveyed(t, afterFleet(t, example(t)).Replace(t, "sites/edge01/upf/upf.yaml", "10.4.0.2/24", "10.4.0.7/24"))
	hasLines(t, written(t, "csv", o), "edge01,eth1,control,2,address,10.4.0.0/24,10.4.0.1,10.4.0.2/24,,upf,n4,active",
		"edge01,eth1,control,2,address,10.4.0.0/24,10.4.0.1,10.4.0.7/24,,upf,n4,unplanned")
	assert.Assert(t, is.Contains(strings.Join(o.Warnings, "\n"), "10.4.0.7"))
}

func TestAFolderOfPackagesThatNephioRendered(t *testing.T) {
	dir := krmtest.Corpus(t, "nephio", "golden", "pipeline-tests")
	unrendered := krmtest.Load(t, filepath.Join(dir, "upf_pkg"))
	data, err := os.ReadFile(filepath.Join(dir, "simplified_deployment", "_expected.yaml"))
	assert.NilError(t, err)
	rendered := krmtest.Files{"all.yaml": string(data)}
	moved := rendered.Replace(t, "all.yaml", "cluster01", "cluster02").Replace(t, "all.yaml", "10.0.0.1", "10.0.1.1")
	o := surveyed(t, krmtest.Files{}.With("a", rendered).With("b", moved).With("c", unrendered))
	hasLines(t, written(t, "table", o), "this folder: 3 packages on 2 sites; as rendered, 1 not ready, 2 ready",
		"cluster01 a upf - ready -", "cluster01 c it has not been rendered; run `specialize render`",
		"cluster02 vpc-ran 10 10.0.1.0/24 10.0.1.1 10.0.1.10/24 pkg-upf/n3 -")
	assert.Assert(t, is.Contains(strings.Join(o.Warnings, "\n"), "duplicate VLAN"))
}

func TestHyperNodeTreesShowTheirFaults(t *testing.T) {
	hyperNode := func(name string, tier int, members ...string) string {
		return fmt.Sprintf("---\napiVersion: topology.volcano.sh/v1alpha1\nkind: HyperNode\nmetadata: {name: %s}\nspec: {tier: %d, members: [%s]}\n", name, tier, strings.Join(members, ", "))
	}
	exactly := func(kind, name string) string {
		return fmt.Sprintf("{type: %s, selector: {exactMatch: {name: %s}}}", kind, name)
	}
	o := surveyed(t, krmtest.Files{"tree.yaml": hyperNode("spine", 2, exactly("HyperNode", "a"), exactly("HyperNode", "b"), exactly("HyperNode", "lost")) +
		hyperNode("a", 1, exactly("Node", "n1"), exactly("Node", "n2")) + hyperNode("b", 1, "{type: Node, selector: {labelMatch: {matchLabels: {rack: b}}}}") +
		hyperNode("loop", 3, exactly("HyperNode", "loop"))})
	assert.Assert(t, is.Contains(written(t, "table", o), `
├─ spine (tier 2, 2 nodes)
│  ├─ a (tier 1, 2 nodes): n1, n2
│  ├─ b (tier 1, labels rack=b)
│  └─ lost (does not exist)
└─ loop (tier 3)
   └─ loop (is in the tree already: it has two parents, or is in a cycle)
`))
	hasLines(t, written(t, "mermaid", o), ` h0["spine<br>tier 2, 2 nodes"]`, ` h1["a<br>tier 1, 2 nodes"]`, " h0 --> h1")
	assert.Assert(t, is.Contains(written(t, "html", o), `<p class="reason bad"><b>lost</b>`))
}

// regions has an SMF for every so many sites, and a UPF on each other site. Every 50th site has no dump.
func regions(sites, size int) *overview.Overview {
	o := &overview.Overview{Observed: true, Sites: make([]overview.Site, sites)}
	for i := range o.Sites {
		name, f := fmt.Sprintf("site%04d", i), overview.Function{Name: "smf", Type: "smf", State: overview.Ready}
		if i%size != 0 {
			smf := &o.Sites[i-i%size].Functions[0]
			f.Name, f.Type, f.Peers, smf.Peers = "upf", "upf", []string{smf.ID}, append(smf.Peers, "upf--"+name)
		}
		f.ID = f.Name + "--" + name
		if i%50 == 49 {
			f.State, f.Reasons = overview.Unknown, []string{"no dump of " + name}
		}
		o.Sites[i] = overview.Site{Name: name, Functions: []overview.Function{f}}
	}
	return o
}

func TestAPictureHasEveryFunctionOnceAndNoBoxOnAnother(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {4, 4}, {24, 24}, {25, 5}, {1000, 1}, {1000, 2}, {1000, 10}, {1000, 100}, {1000, 1000}} {
		o := regions(shape[0], shape[1])
		p, drawn := pictureOf(graphOf(o)), 0
		for i, a := range p.Boxes {
			drawn += max(1, len(a.Cells))
			assert.Assert(t, a.X >= 0 && a.Y >= 0 && a.X+a.Width <= p.Width && a.Y+a.Height <= p.Height, "%v: %s is outside", shape, a.Title)
			for _, b := range p.Boxes[:i] {
				assert.Assert(t, a.X >= b.X+b.Width || b.X >= a.X+a.Width || a.Y >= b.Y+b.Height || b.Y >= a.Y+a.Height, "%v: %s is on %s", shape, a.Title, b.Title)
			}
		}
		assert.Equal(t, drawn, shape[0])

		// These are Mermaid's default limits.
		diagram := written(t, "mermaid", o)
		assert.Assert(t, strings.Count(diagram, " --- ") <= 500 && len(diagram) <= 50_000, "%v: %d bytes", shape, len(diagram))
	}
}

func TestOneCauseOnManySitesIsOneRow(t *testing.T) {
	o := regions(1000, 100)
	o.Sites[1].Functions[0].State, o.Sites[1].Functions[0].Reasons = overview.Stalled, []string{"site0001 is down"}
	var rows []string
	for _, c := range concernsOf(membersOf(o), nil) {
		rows = append(rows, fmt.Sprint(c.State, c.Reasons, len(c.Sites)))
	}
	assert.DeepEqual(t, rows, []string{"stalled[site0001 is down] 1", "unknown[no dump of <site>] 20"})
	assert.Assert(t, is.Contains(written(t, "html", o), "Show all 20 sites"))
}

func TestCausesThatDifferInMadeUpNamesAreOneRow(t *testing.T) {
	o := &overview.Overview{}
	for i, hash := range []string{"7d9f8c6b5", "5b6c7d8f9c", "6f4b9d7c8-x2k9p", "cbf9d4b5c"} {
		site := fmt.Sprint("edge", i*9+1)
		reason := fmt.Sprintf(`ReplicaSet "upf-%s-%s" has timed out pulling edge100/upf`, site, hash)
		o.Sites = append(o.Sites, overview.Site{Name: site, Functions: []overview.Function{{Name: "upf", State: overview.Stalled, Reasons: []string{reason}}}})
	}
	concerns := concernsOf(membersOf(o), nil)
	assert.Equal(t, len(concerns), 1)
	assert.DeepEqual(t, concerns[0].Reasons, []string{`ReplicaSet "upf-<site>-<hash>" has timed out pulling edge100/upf`})
}
