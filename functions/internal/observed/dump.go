// Package observed reads what kubectl has dumped from each cluster, and holds it against the functions that should run there.
package observed

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/health"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/origin"
	"github.com/specialize/specialize/functions/internal/roster"
	"github.com/specialize/specialize/functions/internal/survey"
	"github.com/specialize/specialize/internal/folders"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Dir is the folder of the dumps, one for each cluster and named after it.
const Dir = folders.Observed

const howToDump = "`kubectl get nfdeployments,deployments -A -o yaml`"

func deploymentType() krm.Type { return krm.Type{APIVersion: "apps/v1", Kind: "Deployment"} }

func isWorkload(o *krm.Object) bool { return nephioapi.NFDeployment.Is(o) || o.Is(deploymentType()) }

// IsDump reports whether an object of a list was read from a cluster, rather than written for one.
func IsDump(o *krm.Object) bool {
	return isWorkload(o) && (path.Dir(o.Path) == Dir || o.Get("metadata", "uid").Exists() || o.Get("status", "conditions").Len() > 0 ||
		o.Path == "" && annotatedCluster(o) != "")
}

func annotatedCluster(o *krm.Object) string {
	return cmp.Or(o.ListAnnotation(nephioapi.ClusterNameKey), o.Annotation(nephioapi.ClusterNameKey))
}

// workload is an NFDeployment or a Deployment, as plain values: a fleet's dumps are too large to keep as objects.
type workload struct {
	from     origin.Origin
	cluster  string
	deleting bool
	// fault is why the object could not be read.
	fault error

	isNF             bool
	spec             any
	provider, siteID string
	conditions       []health.Condition
	uses             []survey.Use
	// matched is true once an expected function has been joined to it.
	matched bool

	owner   string
	images  map[string]string // by container
	rollout health.Deployment
}

func readWorkload(o *krm.Object) *workload {
	w := &workload{
		from: origin.Of(o), cluster: annotatedCluster(o), isNF: nephioapi.NFDeployment.Is(o),
		deleting: o.Get("metadata", "deletionTimestamp").Exists(),
	}
	spec, status := o.Get("spec"), o.Get("status")
	for _, c := range status.Get("conditions").Items() {
		w.conditions = append(w.conditions, health.Condition{
			Type: c.Get("type").Text(), Status: c.Get("status").Text(), Reason: c.Get("reason").Text(),
			Message: c.Get("message").Text(), Time: c.Get("lastTransitionTime").Text(),
		})
	}
	if w.isNF {
		w.provider, w.siteID, w.uses = spec.Get("provider").Text(), o.Labels()[roster.SiteIDLabel], survey.UsesOf(o)
		if spec.Exists() {
			w.fault = json.Unmarshal(spec.JSON(), &w.spec)
		}
	} else {
		w.readDeployment(o)
	}
	w.fault = errors.Join(w.fault, o.Err())
	return w
}

func (w *workload) readDeployment(o *krm.Object) {
	spec, status := o.Get("spec"), o.Get("status")
	for _, owner := range o.Get("metadata", "ownerReferences").Items() {
		if w.owner = owner.Get("kind").Text() + "/" + owner.Get("name").Text(); owner.Get("kind").Text() == nephioapi.NFDeployment.Type().Kind {
			break
		}
	}
	w.images = map[string]string{}
	for _, container := range spec.Get("template", "spec", "containers").Items() {
		w.images[container.Get("name").Text()] = container.Get("image").Text()
	}
	w.rollout = health.Deployment{
		Name: o.Name(), Generation: o.Get("metadata", "generation").Int(), ObservedGeneration: status.Get("observedGeneration").Int(), Wanted: 1,
		Replicas: status.Get("replicas").Int(), Updated: status.Get("updatedReplicas").Int(), Available: status.Get("availableReplicas").Int(),
		Conditions: w.conditions,
	}
	w.rollout.Counted = w.rollout.Replicas+w.rollout.Available+status.Get("unavailableReplicas").Int() > 0
	if spec.Get("replicas").Exists() {
		w.rollout.Wanted = spec.Get("replicas").Int()
	}
}

// dump is what is known of one cluster.
type dump struct {
	// unusable is why none of it can be trusted.
	unusable  string
	workloads []*workload
}

// file is one attachment, read.
type file struct {
	path      string
	err       error
	objects   int
	workloads []*workload
}

func readFile(f krm.File) file {
	objects, err := krm.Parse(f.Path, f.Data)
	read := file{path: f.Path, err: err, objects: len(objects)}
	for _, o := range objects {
		if isWorkload(o) {
			read.workloads = append(read.workloads, readWorkload(o))
		} else if o.Get("items").IsList() && !o.Get("metadata").Exists() {
			read.err = fmt.Errorf("its kind is %s, and not List", o.Type().Kind)
		}
	}
	return read
}

// dumps is those of a fleet, by cluster.
type dumps struct {
	of       map[string]*dump
	known    map[string]string // the site for each name that a file may have
	warnings []error
}

// readDumps reads the list's attachments, and those of its objects that came from a cluster.
func readDumps(list *krm.List, known map[string]string) (*dumps, error) {
	files := make([]file, len(list.Attachments))
	if err := parallel.Each(len(files), func(i int) error {
		files[i] = readFile(list.Attachments[i])
		return nil
	}); err != nil {
		return nil, err
	}
	d := &dumps{of: map[string]*dump{}, known: known}
	for _, f := range files {
		d.addFile(f)
	}
	for _, o := range list.Of(nephioapi.NFDeployment.Type(), deploymentType()) {
		if IsDump(o) {
			d.add(readWorkload(o))
		}
	}
	for _, cluster := range d.of {
		cluster.refuseTwins()
	}
	return d, nil
}

func (d *dumps) cluster(name string) *dump {
	if d.of[name] == nil {
		d.of[name] = &dump{}
	}
	return d.of[name]
}

// clusterOfFile returns the cluster that a file in Dir is named after, or "".
func (d *dumps) clusterOfFile(name string) string {
	if path.Dir(name) != Dir {
		return ""
	}
	return d.known[strings.TrimSuffix(path.Base(name), path.Ext(name))]
}

func (d *dumps) addFile(f file) {
	var unusable string
	if f.err != nil {
		first, _, _ := strings.Cut(strings.TrimPrefix(f.err.Error(), f.path+": "), "\n")
		unusable = fmt.Sprintf("%s is cut off, or is no dump (%s); dump the cluster again", f.path, first)
	} else if f.objects == 0 {
		unusable = fmt.Sprintf("%s is empty; save the output of %s there", f.path, howToDump)
	}
	switch name := d.clusterOfFile(f.path); {
	case name != "":
		d.cluster(name).unusable = cmp.Or(d.cluster(name).unusable, unusable)
	case !slices.ContainsFunc(f.workloads, func(w *workload) bool { return w.cluster != "" }):
		d.warnings = append(d.warnings, fmt.Errorf("%s is named after no cluster here, and is not counted; rename or remove it", f.path))
		return
	}
	for _, w := range f.workloads {
		d.add(w)
	}
}

// add files a workload. Its file's name wins over its annotation, which may have come with it from another cluster's package.
func (d *dumps) add(w *workload) {
	name := cmp.Or(d.clusterOfFile(w.from.File), d.known[w.cluster], w.cluster)
	if name != "" {
		d.cluster(name).workloads = append(d.cluster(name).workloads, w)
	} else if w.isNF {
		d.warnings = append(d.warnings, w.from.Errorf("", "is from no known cluster, and is not counted; put it in %s/<cluster>.yaml, or annotate it with %s",
			Dir, nephioapi.ClusterNameKey))
	}
}

// refuseTwins distrusts a cluster that has been dumped twice, since nothing tells which dump is the later.
func (d *dump) refuseTwins() {
	seen := make(map[krm.ID]*workload, len(d.workloads))
	for _, w := range d.workloads {
		if first := seen[w.from.ID]; first != nil && d.unusable == "" {
			d.unusable = fmt.Sprintf("the cluster is dumped twice, with %s and %s; keep the later dump", first.from, w.from)
		}
		seen[w.from.ID] = w
	}
}

// deploymentsOf returns the Deployments that run an NFDeployment.
func (d *dump) deploymentsOf(nf *workload) []*workload {
	id := nf.from.ID
	var found []*workload
	for _, w := range d.workloads {
		named := w.owner == "" && (w.from.ID.Name == id.Name || w.from.ID.Name == health.DeploymentName(nf.provider))
		if !w.isNF && w.from.ID.Namespace == id.Namespace && (named || w.owner == id.Kind+"/"+id.Name) {
			found = append(found, w)
		}
	}
	return found
}
