package importer

import (
	"path"
	"strings"

	"github.com/specialize/specialize/internal/fleet/app"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/nephio"
)

// names tells which of the words in a NetBox export are the fleet's holders.
type names struct {
	packages, requirements, holders, appPools map[string]bool
}

// loose makes "Edge 01" and edge-01 the same, since NetBox exports a site's name for people and not its slug.
func loose(name string) string { return strings.ReplaceAll(sheet.Key(name), "_", "") }

func (b *books) readNames() *names {
	n := &names{packages: map[string]bool{}, requirements: map[string]bool{}, holders: map[string]bool{}, appPools: map[string]bool{}}
	for site := range b.stored {
		b.addSpelling(site, site)
		for e := range b.ledger.Plan(site).Entries() {
			if e.Prefix.IsValid() && e.Holder != "" && !e.Retired {
				n.holders[e.Holder] = true
			}
		}
	}
	for _, pkg := range b.packages {
		n.packages[pkg.Name()], n.packages[path.Base(pkg.Dir)] = true, true
		for _, o := range pkg.Of(nephio.Interface.Type(), nephio.DataNetwork.Type(), nephio.IPClaim.Type(), nephio.VLANClaim.Type()) {
			n.requirements[o.Name()] = true
		}
	}
	root := b.packages[0]
	for _, o := range nephio.NFTopology.In(root) {
		for _, instance := range o.Get("spec", "nfInstances").Items() {
			n.packages[instance.Get("name").Text()] = true
		}
	}
	for _, o := range root.Of(app.Type()) {
		for name := range o.Get("spec", "interfaces").Entries() {
			n.holders[o.Name()+"/"+name] = true
		}
		for name := range o.Get("spec", "pools").Entries() {
			n.holders[o.Name()+"/"+name], n.appPools[o.Name()+"/"+name] = true, true
		}
	}
	for _, o := range nephio.PackageVariant.In(root) {
		n.packages[o.Get("spec", "downstream", "package").Text()] = true
	}
	return n
}

// siteNamed returns the fleet's site that NetBox has under a name, or "".
func (b *books) siteNamed(name string) string {
	if name == "" || b.clusters[name] != nil || b.stored[name] != nil {
		return name
	}
	return b.spelled[loose(name)]
}

// isHolder keeps text such as "n/a" or "Gi0/1" from being taken for <package>/<requirement>.
func (n *names) isHolder(text string) bool {
	pkg, rest, _ := strings.Cut(text, "/")
	requirement, _, _ := strings.Cut(rest, "/")
	return n.holders[text] || n.packages[pkg] && n.requirements[requirement]
}
