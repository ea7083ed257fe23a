// Package workloadcluster reads what a WorkloadCluster says about a site.
package workloadcluster

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// placeholder is the clusterName that a blueprint has until a site is injected.
const placeholder = "example"

// Cluster is what a WorkloadCluster says about a site.
type Cluster struct {
	// Name is empty for a placeholder.
	Name   string
	CNIs   []string
	Master string
}

// Name returns a WorkloadCluster's spec.clusterName, or "" for a placeholder. A name that cannot be part of an
// object's or a file's name is a fault of the object.
func Name(o *krm.Object) string {
	field := o.Get("spec", "clusterName")
	name := field.Text()
	if name == placeholder || name == "" {
		return ""
	}
	if !layout.IsName(name) {
		field.Failf("%q %s", name, layout.NameRule)
		return ""
	}
	return name
}

// Read reads a WorkloadCluster. The error says why it is not usable yet; that is a cause for a False condition,
// and no reason to fail a run.
func Read(o *krm.Object) (Cluster, error) {
	spec := o.Get("spec")
	c := Cluster{Name: Name(o), CNIs: spec.Get("cnis").Strings(), Master: ReadMaster(spec.Get("masterInterface"))}
	switch {
	case c.Name == "" && spec.Get("clusterName").Text() == placeholder:
		return c, spec.Get("clusterName").Errorf("is still the placeholder %q; inject the site's WorkloadCluster, "+
			"with --inject FILE or a PackageVariant's injector", placeholder)
	case c.Name == "":
		return c, spec.Get("clusterName").Errorf("is missing; set it in the site's WorkloadCluster")
	case len(c.CNIs) == 0:
		return c, spec.Get("cnis").Errorf("is missing for cluster %s; list the CNI types that it has, such as [macvlan]", c.Name)
	case c.Master == "":
		return c, spec.Get("masterInterface").Errorf("is missing for cluster %s; name its nodes' interface, such as eth1", c.Name)
	}
	return c, nil
}

// Check records the faults of a WorkloadCluster that people keep, so that they name its file and not a package's
// copy. A cluster may lack its networking fields, since not every package needs them.
func Check(o *krm.Object) {
	nephio.CheckKeys(o.Get("spec"), "clusterName", "cnis", "masterInterface")
	_, _ = Read(o)
}

// Of is Read for a package's one WorkloadCluster.
func Of(pkg *krm.Package) (Cluster, error) {
	switch clusters := nephio.WorkloadCluster.In(pkg); len(clusters) {
	case 0:
		return Cluster{}, errors.New("the WorkloadCluster is missing from the package; add one, or an injection point for it")
	case 1:
		return Read(clusters[0])
	default:
		return Cluster{}, clusters[1].Errorf("is a second WorkloadCluster beside %s, and a package is for one site; remove one", clusters[0].Name())
	}
}

// SiteOf returns the name of the cluster that a package is for, or "".
func SiteOf(pkg *krm.Package) string {
	if layout.IsGenerated(pkg) {
		return pkg.Kptfile.Annotation(nephio.ClusterNameKey)
	}
	if clusters := nephio.WorkloadCluster.In(pkg); len(clusters) == 1 {
		return Name(clusters[0])
	}
	return ""
}

// ReadMaster reads the name of an interface of the nodes.
func ReadMaster(field krm.Field) string { return parse.Field(field, ParseMaster) }

// ParseMaster is ReadMaster for a text.
func ParseMaster(name string) (string, error) {
	// These are the characters that Linux refuses in an interface's name.
	if strings.ContainsFunc(name, func(r rune) bool { return r == '/' || r == ':' || unicode.IsSpace(r) }) {
		return name, fmt.Errorf("%q cannot be the name of a network interface; write one without spaces, slashes and colons, such as eth1", name)
	}
	return name, nil
}

// IsAwaited reports whether a package is a blueprint whose site has yet to be injected.
func IsAwaited(pkg *krm.Package) bool {
	clusters := nephio.WorkloadCluster.In(pkg)
	return len(clusters) == 1 && Name(clusters[0]) == ""
}
