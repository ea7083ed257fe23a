// Package output is the engine's last stage. It puts rendered packages into a fleet's folder, in one of two forms.
package output

import (
	"slices"

	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Output is a form in which a fleet is written. Many goroutines may call its methods, except Complete and Finish.
type Output interface {
	// Check refuses a package that this form cannot carry. It is called with the demands, before anything is allocated.
	Check(p *place.Placement, list *krm.List, plan *pipeline.Plan, demands []*render.Demand) error
	// Prepare takes what the form needs from a rendered package. The results are warnings and errors.
	Prepare(rendered Rendered) (Prepared, krm.Results)
	// Complete adds to the entries what depends on the other packages of their clusters. They are sorted as for Finish.
	Complete(entries []*Entry) error
	// Finish puts the entries, which are sorted by cluster and package, in the place of the earlier output. emptied is the
	// clusters that have no entry and keep a folder that deploys nothing.
	Finish(entries []*Entry, emptied []string) error
}

// Rendered is a package that is ready.
type Rendered struct {
	Placement *place.Placement
	List      *krm.List
	Top       *krm.Package
	// Slice is the top package's slice, or nil.
	Slice *krm.Object
	// HasBareClaims is true if the slice has values that no NFDeployment shows.
	HasBareClaims bool
	// Attachments is what the top package's NADs use on the nodes.
	Attachments []nodelinks.Use
	// Verbatim holds the files that are deployed byte for byte. Their objects are in List too.
	Verbatim []krm.File
	// Matched holds the names of the patches that have matched an object.
	Matched []string
}

// Prepared is a rendered package that can be put on every placement with the same inputs.
type Prepared interface {
	// Put makes one placement's output. before is its earlier output, or nil.
	Put(p *place.Placement, before *state.Package) (*Entry, error)
}

// Entry is the output for one placement.
type Entry struct {
	*place.Placement
	// Written is false for a hand-written variant that needs no slice. Changed is true if it differs from the earlier output.
	Written, Changed bool

	// listed holds its objects that go into the run's list.
	listed  []*krm.Object
	deploys *deployables
	// draft is what Complete needs to write a variant.
	draft *draft
}

// Deploys returns the objects that the package gives its cluster, by its files or through Porch.
func (e *Entry) Deploys() []state.Object {
	if e.draft != nil {
		return e.draft.deploys.objects
	}
	return e.deploys.objects
}

// Target is where the output goes.
type Target struct {
	List   *krm.List
	Before *state.Folder
	// Disk is nil unless the run is on a folder.
	Disk driver.Folder
	// Documents takes the text of all that is deployed.
	Documents *state.DocumentPool
	Delivery  *gitops.Fleet
}

// replace removes the earlier output that the entries do not keep, and adds the new objects. ofCluster has the files of
// whole clusters.
func (t Target) replace(entries []*Entry, ofCluster map[string][]*krm.Object, emptied []string) error {
	stale := map[*krm.Object]bool{}
	for _, before := range t.Before.Packages {
		for _, o := range slices.Concat(before.Listed, []*krm.Object{before.Variant, before.Slice}) {
			if o != nil {
				stale[o] = true
			}
		}
	}
	for _, o := range t.Before.ClusterFiles {
		stale[o] = true
	}
	hasFiles := map[string]bool{}
	for _, cluster := range byCluster(entries) {
		for _, e := range cluster {
			hasFiles[e.Dir()] = e.deploys != nil
			for _, o := range e.listed {
				if !stale[o] {
					t.List.Add(o)
				}
				delete(stale, o)
			}
		}
		t.List.Add(ofCluster[cluster[0].Cluster]...)
	}
	// A GitOps agent that finds no folder stops with an error, and leaves everything running.
	for _, cluster := range emptied {
		empty, err := t.clusterFiles(gitops.Site{Cluster: cluster}, nil)
		if err != nil {
			return err
		}
		t.List.Add(empty...)
	}
	for o := range stale {
		o.Remove()
	}
	for dir := range t.Before.Packages {
		if t.Disk != nil && !hasFiles[dir] {
			if _, err := t.Disk.Replace(dir, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// byCluster cuts sorted entries into those of each cluster.
func byCluster(entries []*Entry) [][]*Entry {
	var clusters [][]*Entry
	for i, e := range entries {
		if i == 0 || entries[i-1].Cluster != e.Cluster {
			clusters = append(clusters, nil)
		}
		last := len(clusters) - 1
		clusters[last] = append(clusters[last], e)
	}
	return clusters
}
