package nephio

import (
	"errors"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"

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

// ClusterName returns a WorkloadCluster's spec.clusterName, or "" for a placeholder. A name that cannot be part of an
// object's or a file's name is a fault of the object.
func ClusterName(o *krm.Object) string {
	field := o.Get("spec", "clusterName")
	name := field.Text()
	if name == placeholder || name == "" {
		return ""
	}
	if !IsName(name) {
		field.Failf("%q %s", name, NameRule)
		return ""
	}
	return name
}

// NameRule says what IsName wants, to follow a name in a message.
const NameRule = "is not a usable name; use at most 63 lower-case letters, digits, hyphens and dots, with a letter or digit at each end"

// IsName reports whether text can name a cluster or a generated package: it goes into labels, names and paths.
func IsName(text string) bool {
	return len(text) <= content.LabelValueMaxLength && len(content.IsDNS1123Subdomain(text)) == 0
}

// ReadCluster reads a WorkloadCluster. The error says why it is not usable yet; that is a cause for a False condition,
// and no reason to fail a run.
func ReadCluster(o *krm.Object) (Cluster, error) {
	spec := o.Get("spec")
	c := Cluster{Name: ClusterName(o), CNIs: spec.Get("cnis").Strings(), Master: spec.Get("masterInterface").Text()}
	// These are the characters that Linux refuses in an interface's name.
	if strings.ContainsFunc(c.Master, func(r rune) bool { return r == '/' || r == ':' || unicode.IsSpace(r) }) {
		spec.Get("masterInterface").Failf("%q cannot be the name of a network interface; write one without spaces, slashes and colons, such as eth1", c.Master)
	}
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

// CheckCluster records the faults of a WorkloadCluster that people keep, so that they name its file and not a package's
// copy. A cluster may lack its networking fields, since not every package needs them.
func CheckCluster(o *krm.Object) {
	checkKeys(o.Get("spec"), "clusterName", "cnis", "masterInterface")
	_, _ = ReadCluster(o)
}

// ClusterOf is ReadCluster for a package's one WorkloadCluster.
func ClusterOf(pkg *krm.Package) (Cluster, error) {
	switch clusters := WorkloadCluster.In(pkg); len(clusters) {
	case 0:
		return Cluster{}, errors.New("the WorkloadCluster is missing from the package; add one, or an injection point for it")
	case 1:
		return ReadCluster(clusters[0])
	default:
		return Cluster{}, clusters[1].Errorf("is a second WorkloadCluster beside %s, and a package is for one site; remove one", clusters[0].Name())
	}
}
