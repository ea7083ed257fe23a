// Package override reads Overrides, which hold all that differs between sites, and works out what they give one package.
package override

import (
	"cmp"
	"errors"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Type returns the type of an Override.
func Type() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "Override"} }

// Rank orders Overrides by how narrowly they choose their clusters. A later rank wins.
type Rank int

// The ranks.
const (
	// OfApp is the rank of an App, which is its own first Override.
	OfApp Rank = iota - 1
	EveryCluster
	BySelector
	ByName
)

// Override is what some packages on some clusters get beyond their blueprint.
type Override struct {
	From     diag.Origin
	Rank     Rank
	Priority int
	// At most one of Clusters and Selector is set. With neither, it is for every cluster.
	Clusters []string
	Selector labels.Selector
	// Packages is nil for every package.
	Packages []string
	Revision string
	Patches  []patch.Patch
	// Networks is the names under spec.networks.
	Networks []string

	// Enabled and IncludeCRDs are nil where the Override says nothing.
	Enabled, IncludeCRDs *bool
	// Unplanned holds the prefixes in which the packages may have static addresses that no plan has given them.
	Unplanned []netip.Prefix

	// Fault is what is wrong with the references in its chart values.
	Fault error

	values      []*Value
	valuesFiles []krm.Field
	chartValues *ChartLayer
	spec        krm.Field
	// list finds the lines of fields.
	list *krm.List
}

// Selects reports whether the Override is for a cluster.
func (o *Override) Selects(cluster string, clusterLabels map[string]string) bool {
	if o.Selector != nil {
		return o.Selector.Matches(labels.Set(clusterLabels))
	}
	return o.Clusters == nil || slices.Contains(o.Clusters, cluster)
}

// errorAt returns the error for a reference in one of the Override's fields, with the line that it stands on.
func (o *Override) errorAt(field krm.Field, err error) error {
	if _, placed := errors.AsType[*krm.Problem](err); placed || err == nil || errors.Is(err, ErrPending) {
		return err
	}
	problem := &krm.Problem{Object: o.From.ID, File: o.From.File, Field: field.Path(), Detail: err.Error()}
	line := o.list.Line(field)
	if faulty, ok := errors.AsType[*reference.Error](err); ok && line > 0 && field.IsString() && strings.HasSuffix(field.Text(), "\n") {
		line += lineOf(faulty, field.Text()) // a block of text starts on the line after its key
	}
	if line > 0 {
		problem.Note("at %s:%d", o.From.File, line)
	}
	return problem
}

// lineOf returns the line of a text on which a faulty reference stands, or 0.
func lineOf(faulty *reference.Error, text string) int {
	start, _, _ := strings.Cut(faulty.Source, "\n")
	found := regexp.MustCompile(`\$\{\s*` + regexp.QuoteMeta(strings.ToValidUTF8(start, ""))).FindStringIndex(text)
	if found == nil {
		return 0
	}
	return strings.Count(text[:found[0]], "\n") + 1
}

// Covers reports whether the Override is for the package, on the clusters that it selects.
func (o *Override) Covers(pkg string) bool {
	return o.Packages == nil || slices.Contains(o.Packages, pkg)
}

// Keys returns the keys that the Override's values have in a package context.
func (o *Override) Keys() []string {
	keys := make([]string, len(o.values))
	for i, v := range o.values {
		keys[i], _ = contextKey(v.Key)
	}
	return keys
}

// PlainKeys returns the keys of the values that are neither site settings nor numbers.
func (o *Override) PlainKeys() []string {
	var keys []string
	for _, v := range o.values {
		if v.Pool == "" && !v.isSetting() && v.path[0] != nf.NetworksPrefix {
			keys = append(keys, v.Key)
		}
	}
	return keys
}

// compare puts Overrides in the order in which they apply.
func compare(a, b *Override) int {
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Priority, b.Priority), strings.Compare(a.From.ID.Name, b.From.ID.Name))
}

// Ties reports whether neither Override wins over the other.
func (o *Override) Ties(other *Override) bool {
	return o.Rank == other.Rank && o.Priority == other.Priority
}

// Read reads the root's Overrides, in the order in which they apply. What is wrong becomes a fault of the object.
func Read(list *krm.List, root *krm.Package) []*Override {
	objects := root.Of(Type())
	overrides := make([]*Override, len(objects))
	for i, o := range objects {
		if i > 0 && objects[i-1].Name() == o.Name() {
			o.Get("metadata", "name").Failf("is also that of %s; rename or remove one", diag.OriginOf(objects[i-1]))
		}
		overrides[i] = readOverride(list, o)
	}
	slices.SortStableFunc(overrides, compare)
	return overrides
}

func readOverride(list *krm.List, o *krm.Object) *Override {
	read := readShared(list, o, "packages", "priority", "networks")
	spec := o.Get("spec")
	read.Priority = spec.Get("priority").Int()
	// A list whose items are all commented out is null. It must select nothing, and not everything.
	if packages := spec.Get("packages"); packages.Present() {
		read.Packages = append([]string{}, packages.Strings()...)
	}
	if read.Revision != "" && read.Packages == nil {
		spec.Get("revision").Failf("needs spec.packages, since a revision belongs to one blueprint; name the packages")
	}
	read.readNetworks(spec.Get("networks"))
	return read
}

// ReadApp reads the part of an App that an Override has too. ownKeys holds the other keys of its spec.
func ReadApp(list *krm.List, o *krm.Object, ownKeys ...string) *Override {
	read := readShared(list, o, ownKeys...)
	read.Rank, read.Packages = OfApp, []string{o.Name()}
	return read
}

func readShared(list *krm.List, o *krm.Object, ownKeys ...string) *Override {
	if version := o.Get("apiVersion"); version.Text() != function.APIVersion {
		version.Failf("is %s, and this release reads only %s; use a later release", version.Text(), function.APIVersion)
	}
	if o.Name() == "" {
		o.Get("metadata", "name").Failf("is missing; give the %s a name", o.Type().Kind)
	}
	o.Root().Only("apiVersion", "kind", "metadata", "spec")
	spec := o.Get("spec")
	spec.Only(append(ownKeys, "clusterSelector", "clusters", "enabled", "revision", "values", "numbers", "patches",
		"helmValues", "helmValuesFiles", "includeCRDs", "unplanned")...)
	read := &Override{
		From: diag.OriginOf(o), Rank: EveryCluster, Revision: spec.Get("revision").Text(), spec: spec, list: list,
		Enabled: optionalBool(spec.Get("enabled")), IncludeCRDs: optionalBool(spec.Get("includeCRDs")),
	}
	read.readClusters(spec)
	read.values = readValues(read, spec.Get("values"))
	read.readNumbers(spec.Get("numbers"))
	read.readChartValues(spec)
	for _, item := range spec.Get("patches").Items() {
		read.Patches = append(read.Patches, patch.Read(item))
	}
	for _, item := range spec.Get("unplanned").Items() {
		read.Unplanned = append(read.Unplanned, parse.Field(item, parse.Prefix).Masked())
	}
	return read
}

func optionalBool(field krm.Field) *bool {
	if !field.Exists() {
		return nil
	}
	return new(field.Bool())
}

func (o *Override) readClusters(spec krm.Field) {
	names, selector := spec.Get("clusters"), spec.Get("clusterSelector")
	switch {
	case names.Present() && selector.Present():
		names.Failf("is given together with clusterSelector; keep one")
	case names.Present():
		o.Rank, o.Clusters = ByName, append([]string{}, names.Strings()...)
	case selector.Present():
		o.Rank, o.Selector = BySelector, parse.Selector(selector)
		if o.Selector.Empty() && (!selector.Exists() || selector.Len() > 0) {
			selector.Failf("has no labels; give it some, or remove it to select every cluster")
		}
	}
}

// Choose returns the last of the Overrides that says something about a field, or nil. Two that tie and disagree are an error.
func Choose(overrides []*Override, field string, text func(*Override) string) (*Override, error) {
	var chosen *Override
	for _, o := range overrides {
		if text(o) == "" {
			continue
		}
		if chosen != nil && chosen.Ties(o) && text(chosen) != text(o) {
			return nil, chosen.Conflict(o, "spec", field, text(chosen), text(o))
		}
		chosen = o
	}
	return chosen, nil
}
