// Package queues checks that a site's queues, Kueue's or Volcano's, can ever admit its jobs. The jobs and the queues may be
// in different packages, so each package is first reduced to a summary.
package queues

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

const (
	// KueueLabel names a workload's LocalQueue.
	KueueLabel = "kueue.x-k8s.io/queue-name"
	// leastPodsKey lets Kueue admit a Job with fewer pods than it asks for.
	leastPodsKey = "kueue.x-k8s.io/job-min-parallelism"
	// uncountedKey, on a ClusterQueue, repeats the excludeResourcePrefixes of Kueue's configuration.
	uncountedKey = "specialize.krm/exclude-resource-prefixes"
	// volcanoDefault is the Queue that Volcano makes by itself.
	volcanoDefault = "default"
)

var (
	localQueueType   = krm.Type{APIVersion: "kueue.x-k8s.io/v1beta2", Kind: "LocalQueue"}
	clusterQueueType = krm.Type{APIVersion: "kueue.x-k8s.io/v1beta2", Kind: "ClusterQueue"}
	volcanoQueueType = krm.Type{APIVersion: "scheduling.volcano.sh/v1beta1", Kind: "Queue"}
	podGroupType     = krm.Type{APIVersion: "scheduling.volcano.sh/v1beta1", Kind: "PodGroup"}
	volcanoJobType   = krm.Type{APIVersion: "batch.volcano.sh/v1alpha1", Kind: "Job"}
)

// Types returns the kinds of queue.
func Types() []krm.Type { return []krm.Type{localQueueType, clusterQueueType, volcanoQueueType} }

// Summary is what one package has to do with queues. It holds no object.
type Summary struct {
	Jobs   []Job
	Queues []Queue
}

// Moved returns the summary of a copy of the package that lies in another folder.
func (s Summary) Moved(from, to string) Summary {
	s.Jobs = slices.Clone(s.Jobs)
	for i, job := range s.Jobs {
		s.Jobs[i].From.File = to + strings.TrimPrefix(job.From.File, from)
	}
	return s
}

// Job is a workload or a PodGroup that names a queue.
type Job struct {
	From diag.Origin
	// Field names the queue, which is a LocalQueue if ForKueue is set, and otherwise one of Volcano's.
	Field, Queue string
	ForKueue     bool
	// Needs is what the queue must grant at once.
	Needs workload.Resources
}

// Queue is a queue of any of the three kinds.
type Queue struct {
	ID krm.ID
	// ClusterQueue is the one behind a LocalQueue.
	ClusterQueue string
	// Limits holds a ClusterQueue's quotas over all its flavors, or the capability of one of Volcano's Queues.
	Limits workload.Resources
	// Borrows is true for a ClusterQueue in a cohort, which can get more than its quota.
	Borrows bool
	// Uncounted holds the starts of the names of resources that Kueue ignores.
	Uncounted []string
}

// Read summarises the objects of a package. A local-config queue stands for one that is deployed from elsewhere.
func Read(kinds workload.Table, objects []*krm.Object) (s Summary) {
	for _, o := range objects {
		switch {
		case slices.ContainsFunc(Types(), o.Is):
			s.Queues = append(s.Queues, readQueue(o))
		case o.Is(podGroupType) || kinds.Find(o.Type()) != nil:
			if job := readJob(kinds, o, objects); job.Queue != "" && !o.IsLocalConfig() {
				s.Jobs = append(s.Jobs, job)
			}
		}
	}
	return s
}

func readQueue(o *krm.Object) Queue {
	spec := o.Get("spec")
	q := Queue{
		ID: o.ID(), ClusterQueue: spec.Get("clusterQueue").Text(), Limits: amountsIn(spec.Get("capability")),
		Borrows:   spec.Get("cohortName").Text()+spec.Get("cohort").Text() != "",
		Uncounted: strings.FieldsFunc(o.Annotation(uncountedKey), func(r rune) bool { return r == ',' || r == ' ' }),
	}
	for _, group := range spec.Get("resourceGroups").Items() {
		for _, flavor := range group.Get("flavors").Items() {
			for _, quota := range flavor.Get("resources").Items() {
				q.Limits.Add(workload.Resources{quota.Get("name").Text(): workload.Quantity(quota.Get("nominalQuota"))}, 1)
			}
		}
	}
	return q
}

func amountsIn(field krm.Field) workload.Resources {
	amounts := workload.Resources{}
	for name, amount := range field.Entries() {
		amounts[name] = workload.Quantity(amount)
	}
	return amounts
}

func readJob(kinds workload.Table, o *krm.Object, objects []*krm.Object) Job {
	job := Job{From: diag.OriginOf(o), Field: "spec.queue", Needs: workload.Resources{}}
	switch {
	case o.Is(podGroupType):
		job.Queue, job.Needs = cmp.Or(o.Get("spec", "queue").Text(), volcanoDefault), amountsIn(o.Get("spec", "minResources"))
		return job
	case o.Is(volcanoJobType):
		job.Queue = cmp.Or(o.Get("spec", "queue").Text(), volcanoDefault)
		if o.Get("spec", "minAvailable").Exists() {
			return job // which of its pods count is Volcano's choice
		}
	default:
		label := o.Get("metadata", "labels", KueueLabel)
		if !label.Exists() {
			return job
		}
		job.Field, job.Queue, job.ForKueue = label.Path(), label.Text(), true
	}
	for _, p := range kinds.PodsAmong(o, objects) {
		count := p.Count()
		if least := o.Get("metadata", "annotations", leastPodsKey); least.Exists() && job.ForKueue {
			count = min(count, least.Int())
		}
		if count > 0 {
			job.Needs.Add(p.Requests(), count)
		}
	}
	return job
}

// Check returns an error for each job that its queue can never admit. It is given the summaries of one site. A site that
// deploys no queue where a job looks for one is taken to get its queues in another way.
func Check(site ...Summary) error {
	var all []Queue
	for _, s := range site {
		all = append(all, s.Queues...)
	}
	var errs []error
	for _, s := range site {
		for _, job := range s.Jobs {
			errs = append(errs, job.check(all))
		}
	}
	return errors.Join(errs...)
}

func (j Job) check(all []Queue) error {
	kind, namespace := volcanoQueueType, ""
	if j.ForKueue {
		kind, namespace = localQueueType, j.From.ID.Namespace
	}
	named, others := find(all, kind, namespace, j.Queue)
	switch {
	case len(named) == 0 && len(others) > 0 && (j.ForKueue || j.Queue != volcanoDefault):
		return j.From.Errorf(j.Field, "is %s, and this site has no such %s; name one of %s, or add it, as local-config if it is deployed from elsewhere",
			j.Queue, kind.Kind, diag.List(others))
	case len(named) != 1: // with several, the namespace that the job is created in decides
		return nil
	case !j.ForKueue:
		return j.checkLimits(named[0])
	}
	behind, _ := find(all, clusterQueueType, "", named[0].ClusterQueue)
	if len(behind) == 0 {
		return nil
	}
	return cmp.Or(j.checkCovered(behind[0]), j.checkLimits(behind[0]))
}

// find returns the queues of a kind and a name, and the names of the others in that namespace. An empty namespace matches any.
func find(all []Queue, kind krm.Type, namespace, name string) (named []Queue, others []string) {
	for _, q := range all {
		switch {
		case !q.ID.Is(kind) || namespace != "" && q.ID.Namespace != "" && q.ID.Namespace != namespace:
		case q.ID.Name == name:
			named = append(named, q)
		default:
			others = append(others, q.ID.Name)
		}
	}
	return named, others
}

func (q Queue) counts(resource string) bool {
	return !slices.ContainsFunc(q.Uncounted, func(prefix string) bool { return strings.HasPrefix(resource, prefix) })
}

func (j Job) checkCovered(q Queue) error {
	var lacking []string
	for name := range j.Needs {
		if _, covered := q.Limits[name]; !covered && q.counts(name) {
			lacking = append(lacking, name)
		}
	}
	if lacking == nil {
		return nil
	}
	return j.From.Errorf("", "asks for %s, which the ClusterQueue %s does not cover, so Kueue would never admit it; "+
		"give the queue a quota for each, or if Kueue's excludeResourcePrefixes has them, repeat that in the queue's annotation %s",
		diag.List(lacking), q.ID.Name, uncountedKey)
}

func (j Job) checkLimits(q Queue) error {
	for _, name := range slices.Sorted(maps.Keys(j.Needs)) {
		needed := j.Needs[name]
		if limit, limited := q.Limits[name]; limited && !q.Borrows && q.counts(name) && needed.Cmp(limit) > 0 {
			return j.From.Errorf("", "needs %s of %s at once, and the %s %s allows %s, so it would never start; make it smaller, or raise the limit",
				needed.String(), name, q.ID.Kind, q.ID.Name, limit.String())
		}
	}
	return nil
}
