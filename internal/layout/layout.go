// Package layout names the folders of a fleet, the marks on what a run generates there, and the clusters and packages
// that a setting such as prune covers.
package layout

import (
	"path"
	"strings"

	"github.com/specialize/specialize/lib/function"
)

const (
	// Blueprints holds the packages that sites are made from.
	Blueprints = function.BlueprintsDir
	// Sites holds a folder for each cluster, with the packages that it runs.
	Sites = "sites"
	// Plans holds each cluster's SitePlan.
	Plans = "plans"
	// Variants holds the output for Porch.
	Variants = "variants"
	// Observed holds dumps of the clusters. They are never objects of a package.
	Observed = "observed"
	// Facts holds a folder for each cluster, with raw files that describe it. They are never deployed.
	Facts = "facts"
	// Values holds files of chart values. They are never read as objects.
	Values = "values"
	// Files holds, in <cluster>/<package>/, the files that one site deploys as they are.
	Files = "files"
)

// The files that a fleet generates directly in a cluster's folder.
const (
	Kustomization = "kustomization.yaml"
	Namespaces    = "namespaces.yaml"
)

// Tracker is the file that holds the links of a fleet's topologies.
const Tracker = "tracker.yaml"

// Notes is the folder, in a cluster's, for what is meant for people or for Terraform. It is never deployed.
const Notes = "notes"

// The annotations on a Kptfile that tell what its folder is.
const (
	// PlanRootKey marks the one package that may allocate.
	PlanRootKey = function.PlanRootKey
	// GeneratedKey marks a site package that a fleet has generated.
	GeneratedKey = "specialize.krm/generated"
)

// Holds reports whether a path is the folder, or lies below it.
func Holds(folder, file string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	return ok && (rest == "" || rest[0] == '/')
}

// SitePath is a path below [Sites], taken apart. Package is the first step below the cluster's folder, which can also be a file.
type SitePath struct{ Cluster, Package, Rest string }

// InSites takes a path apart, if it lies in the folder of a cluster.
func InSites(file string) (SitePath, bool) {
	below, ok := strings.CutPrefix(file, Sites+"/")
	cluster, inCluster, _ := strings.Cut(below, "/")
	pkg, rest, _ := strings.Cut(inCluster, "/")
	return SitePath{Cluster: cluster, Package: pkg, Rest: rest}, ok && pkg != ""
}

// Dir returns the folder of the package.
func (p SitePath) Dir() string { return path.Join(Sites, p.Cluster, p.Package) }

// Name returns <cluster>/<package>, which is how messages and settings name a site's package.
func (p SitePath) Name() string { return p.Cluster + "/" + p.Package }
