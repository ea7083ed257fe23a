package importer_test

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"pgregory.net/rapid"

	"github.com/specialize/specialize/examples"
	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/diag"
	engine "github.com/specialize/specialize/internal/fleet"
	"github.com/specialize/specialize/internal/importer"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// imported returns the example fleet after an import of the texts.
func imported(t assert.TestingT, texts ...string) (*krm.List, krm.Results) {
	var fleet, tables []krm.File
	example, err := examples.Fleet()
	assert.NilError(t, err)
	assert.NilError(t, fs.WalkDir(example, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, ".krmignore") {
			return err
		}
		data, err := fs.ReadFile(example, name)
		fleet = append(fleet, krm.File{Path: name, Data: data})
		return err
	}))
	list, err := krm.ReadFiles(fleet)
	assert.NilError(t, err)
	for _, text := range texts {
		tables = append(tables, krm.File{Path: "table.csv", Data: []byte(text)})
	}
	return list, importer.Run(list, tables, importer.Options{Requests: func(list *krm.List) (ledger.Input, krm.Results) {
		return engine.Requests(list, function.Host{}, pipeline.NewRunner(functions.List(functions.Extras{})))
	}})
}

func filesAfter(t *testing.T, text string) string {
	list, results := imported(t, text)
	assert.Assert(t, !results.Failed(), results.String())
	files, err := list.Files()
	assert.NilError(t, err)
	var all strings.Builder
	for _, f := range files {
		fmt.Fprintf(&all, "# %s\n%s", f.Path, f.Data)
	}
	return all.String()
}

func write(separator rune, rows [][]string) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	_ = w.WriteAll(rows)
	return text.String()
}

func TestTableAsPeopleSaveItGivesTheSameFleet(t *testing.T) {
	tables := []struct{ name, text, gives string }{
		{"sites", "site,master_interface,cnis,label.region,value.logLevel\nedge04,eth2,\"macvlan, ipvlan\",east,a;b\nedge01,,,,007\n", `logLevel: "007"`},
		{"wide", "site,n3_ip,n3_vlan,upf_n6_gateway\nedge01,10.3.4.9/24,30,10.6.4.9/24\n", "10.3.4.9: {holder: upf/n3}"},
		{"ranges", "start_address,end_address,vrf\n10.3.4.0/24,10.3.4.7/24,ran\n", "10.3.4.0/29: {reserved: true}"},
		{"allocations", "site,network,vlan,kind,gateway,address,next_hop,function,interface\nedge01,ran,30,address,10.3.4.1,10.3.4.9/24,,upf,n3\n", "10.3.4.9: {holder: upf/n3}"},
		{"prefixes", "prefix,status,vrf,scope,description\n10.3.4.0/24,Active,ran,,\"lab, west\"\n", "10.3.4.0/24: {reserved: true"},
		{"addresses", "ip_address,vrf,dns_name,description\n10.3.4.9/24,ran,,edge01/upf/n3\n", "10.3.4.9: {holder: upf/n3}"},
		{"vlans", "vid,name,site,group\n30,ran,edge01,\n", `"30": {network: ran}`},
	}
	reheaded := func(spell func(string) string) func([][]string) string {
		return func(rows [][]string) string {
			return spell(strings.ReplaceAll(write(',', rows[:1]), "_", " ")) + write(',', rows[1:])
		}
	}
	forms := map[string]func(rows [][]string) string{
		"semicolons": func(rows [][]string) string { return write(';', rows) },
		"tabs":       func(rows [][]string) string { return write('\t', rows) },
		"BOM":        func(rows [][]string) string { return "\ufeff" + write(',', rows) },
		"CRLF":       func(rows [][]string) string { return strings.ReplaceAll(write(',', rows), "\n", "\r\n") },
		"title":      func(rows [][]string) string { return "Site\nThe 19\" racks, as of May;;\n\n" + write(';', rows) },
		"empty rows": func(rows [][]string) string { return "\n" + strings.ReplaceAll(write(',', rows), "\n", "\n,,\n\n") },
		"margins":    func(rows [][]string) string { return "," + strings.ReplaceAll(write(',', rows), "\n", ",\n, ") },
		"title case": reheaded(cases.Title(language.English, cases.NoLower).String),
		"upper case": reheaded(strings.ToUpper),
		"UTF-16": func(rows [][]string) string {
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(write('\t', rows))
			return text
		},
	}
	for _, table := range tables {
		want := filesAfter(t, table.text)
		assert.Assert(t, is.Contains(want, table.gives))
		rows, err := csv.NewReader(strings.NewReader(table.text)).ReadAll()
		assert.NilError(t, err)
		for name, form := range forms {
			t.Run(table.name+"/"+name, func(t *testing.T) { assert.Equal(t, filesAfter(t, form(rows)), want) })
		}
	}
}

func TestAFileThatCannotBeReadNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"PK\x03\x04\x14\x00":                           "table.csv is a spreadsheet or an archive; save the sheet as CSV",
		"":                                             "table.csv has no header that is known",
		"site,value.town\nedge01,Malm\xf6\n":           `row 2, column value.town: "Malm\xf6" is not UTF-8 text`,
		"site,cnis\n\nedge01,\"macvlan\nedge02,":       "table.csv, row 3: has a quote that is not closed",
		"Prefix,Stauts\n":                              "column Stauts: is not a column of a table of NetBox prefixes; write status",
		"site,network,subnet,gateway,use\n":            "has no column kind",
		"site,value.racks\nedge01,2\nTotal,2\n":        "row 3, column site: \"total\" looks like the sums",
		"Prefix,VRF\n10.4.0.0/24,contorl\n":            "the fleet has no such network; write control",
		"site,network,kind,vlan\nedge01,rna,vlan,30\n": "the fleet has no such network; write ran",
		"site,cnis,CNIs\n":                             "column CNIs: is there twice",
	} {
		_, results := imported(t, text)
		assert.Check(t, results.Failed(), text)
		assert.Check(t, is.Contains(results.String(), cause))
	}
}

func TestNothingThatNetBoxHoldsIsHandedOut(t *testing.T) {
	krmtest.Property(t, 100, func(t *rapid.T) {
		prefixes, addresses := "Prefix,Status,VRF,Scope\n", "IP Address,VRF\n"
		var held []netip.Prefix
		for range rapid.IntRange(1, 12).Draw(t, "rows") {
			address := netip.AddrFrom4([4]byte{10, 4, rapid.ByteRange(0, 15).Draw(t, "third"), rapid.Byte().Draw(t, "fourth")})
			vrf := rapid.SampledFrom([]string{"control", "control (1:1)", "Global", ""}).Draw(t, "vrf")
			if rapid.Bool().Draw(t, "is address") {
				addresses += fmt.Sprintf("%s/%d,%s\n", address, rapid.SampledFrom([]int{16, 23, 24, 29, 32}).Draw(t, "length"), vrf)
				held = append(held, netip.PrefixFrom(address, 32))
				continue
			}
			prefix := netip.PrefixFrom(address, rapid.IntRange(21, 32).Draw(t, "length")).Masked()
			prefixes += fmt.Sprintf("%s,Active,%s,%s\n", prefix, vrf, rapid.SampledFrom([]string{"", "edge01", "Lab"}).Draw(t, "site"))
			held = append(held, prefix)
		}
		list, results := imported(t, addresses, prefixes)
		assert.Assert(t, !results.Failed(), results.String())

		in := ledger.Input{WithAddresses: true, Lengths: ledger.DefaultLengths(), Networks: networks.NewSet(networks.Read(list.Packages()[0])).All()}
		for _, o := range list.Of(siteplan.Type()) {
			in.Plans = append(in.Plans, siteplan.Read(o))
		}
		for i := range 20 {
			claimant := ledger.Claimant{Cluster: fmt.Sprintf("edge%02d", i), From: diag.Origin{}}
			in.Requests = append(in.Requests, &ledger.Request{Claimant: claimant, Holder: "upf/n4", Network: "control", Section: ledger.Subnets})
		}
		_, err := ledger.Settle(in)
		assert.NilError(t, err)
		for _, r := range in.Requests {
			got, answered := r.Answer()
			assert.Assert(t, answered)
			for _, prefix := range held {
				assert.Assert(t, !got.Prefix.Overlaps(prefix), "%s got %s, and NetBox holds %s", r.Cluster, got, prefix)
			}
		}
	})
}
