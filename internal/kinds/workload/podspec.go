// Package workload is the table of workload kinds: where each keeps its pods, how many of them run together, and how
// many GPUs they ask for.
package workload

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// Pod is one pod template of a workload.
type Pod struct {
	// Spec is the pod's spec. It exists, except in a Dynamo service that adds nothing to its operator's pod.
	Spec krm.Field

	// The pod's labels and annotations are in holder, under metadataKey if there is one.
	holder      krm.Field
	metadataKey []string

	role *role
	// above is the fields on the way to the spec, from the top of the object.
	above trail
	// key is the last key on that way that the workload's author chose, such as Launcher.
	key string
	// job is set for a pod that a TrainJob makes from its runtime. Spec is then the runtime's, and is only to be read.
	job *trainJob
}

// Count returns how many of these pods run together. Where a workload repeats a group of pods, it counts one group.
func (p Pod) Count() int {
	count := 1
	if p.role.count != nil {
		count = p.role.count(p.above)
	}
	if p.job != nil {
		count = p.job.count(p, count)
	}
	const most = 1 << 24 // far above any cluster, and safe to multiply
	return min(max(count, 0), most)
}

// IsAuxiliary reports whether the pods only prepare or submit the work of others.
func (p Pod) IsAuxiliary() bool { return p.role.isAuxiliary != nil && p.role.isAuxiliary(p) }

// HasOwnSpec reports whether the pod's spec can be edited. A TrainJob can only give its pods annotations and resources.
func (p Pod) HasOwnSpec() bool { return p.job == nil }

// Annotation returns one of the pod's annotations, which need not exist.
func (p Pod) Annotation(key string) krm.Field {
	if p.job != nil {
		// What we have recorded on the runtime's pods is about the runtime alone.
		if patched := p.job.annotation(p, key); patched.Exists() || strings.HasPrefix(key, "specialize.krm/") {
			return patched
		}
	}
	return p.holder.Get(p.annotationPath(key)...)
}

func (p Pod) annotationPath(key string) []string {
	return slices.Concat(p.metadataKey, []string{"annotations", key})
}

// SetAnnotation sets one of the pod's annotations. An absent value removes it, with the maps that it leaves empty.
func (p Pod) SetAnnotation(key string, value krm.Value) {
	if p.job != nil {
		p.job.setAnnotation(p, key, value)
		return
	}
	if value.IsZero() {
		Remove(p.holder, p.annotationPath(key)...)
		return
	}
	hadMetadata := p.holder.Get(p.metadataKey...).Exists()
	p.Annotation(key).Set(value)
	if !hadMetadata && p.holder.Len() == 2 {
		p.holder.SortEntries(strings.Compare) // people write metadata before spec
	}
}

// Remove deletes the field at a path if it is there, and then the maps on that path that it leaves empty.
func Remove(from krm.Field, path ...string) {
	last := len(path) - 1
	if !from.Get(path[:last]...).Delete(path[last]) {
		return
	}
	if last > 0 && from.Get(path[:last]...).Len() == 0 {
		Remove(from, path[:last]...)
	}
}

// Containers returns the pod's init containers, and then the others.
func (p Pod) Containers() []Container {
	var containers []Container
	for _, field := range p.Spec.Get("initContainers").Items() {
		containers = append(containers, Container{Field: field, Ends: field.Get("restartPolicy").Text() != "Always"})
	}
	for _, field := range p.Spec.Get("containers").Items() {
		containers = append(containers, Container{Field: field})
	}
	if p.role.dynamoService {
		main := p.Spec.Get("mainContainer")
		if main.Get("resources").Exists() {
			containers = append(containers, Container{Field: main})
		}
		containers = append(containers, Container{Field: p.above.up(0), dynamoService: true})
	}
	if p.job != nil {
		return p.job.containers(p, containers)
	}
	return containers
}

// Container is what holds one container's resources.
type Container struct {
	krm.Field
	// Ends is true for an init container that ends before the others start, which a sidecar does not.
	Ends bool

	dynamoService bool
	// trainer is true for a TrainJob's trainer, whose resources lie over those of base, the runtime's container.
	trainer bool
	base    *Container
	// readOnly is true for a container of a TrainJob's runtime.
	readOnly bool
}

// CanAsk reports whether resources can be added to the container. A TrainJob can add them only to its trainer's
// resourcesPerNode, and a new one would take the place of all that the runtime asks for.
func (c Container) CanAsk() bool {
	return !c.readOnly && (!c.trainer || c.Get(c.resourcesKey()).Exists())
}

func (c Container) resourcesKey() string {
	if c.trainer {
		return "resourcesPerNode"
	}
	return "resources"
}

// GPUResource is the extended resource of a whole NVIDIA GPU.
const GPUResource = "nvidia.com/gpu"

// Amounts iterates over the container's "limits" or "requests", by the names that Kubernetes has for the resources.
func (c Container) Amounts(list string) iter.Seq2[string, krm.Field] {
	amounts := c.Get(c.resourcesKey(), list)
	if c.base != nil {
		merged := maps.Collect(c.base.Amounts(list))
		maps.Insert(merged, amounts.Entries())
		return maps.All(merged)
	}
	if !c.dynamoService {
		return amounts.Entries()
	}
	return func(yield func(string, krm.Field) bool) {
		for name, amount := range amounts.Entries() {
			if name == "gpuType" || name == "custom" {
				continue
			}
			if name == "gpu" {
				name = GPUResource
				if other := amounts.Get("gpuType").Text(); other != "" {
					name = other
				}
			}
			if !yield(name, amount) {
				return
			}
		}
		amounts.Get("custom").Entries()(yield)
	}
}

// Extended returns the container's amount, in its "limits" or "requests", of an extended resource other than a GPU.
func (c Container) Extended(list, name string) krm.Field { return c.Get(c.extendedPath(list, name)...) }

// RemoveExtended removes that amount.
func (c Container) RemoveExtended(list, name string) {
	if c.CanAsk() {
		Remove(c.Field, c.extendedPath(list, name)...)
	}
}

func (c Container) extendedPath(list, name string) []string {
	if c.dynamoService {
		return []string{"resources", list, "custom", name}
	}
	return []string{c.resourcesKey(), list, name}
}

// Pods returns the pod templates of an object of this kind.
func (k *Kind) Pods(o *krm.Object) []Pod {
	var pods []Pod
	for i := range k.roles {
		r := &k.roles[i]
		walk(trail{o.Root()}, "", r.path, func(t trail, key string) {
			if p, found := r.podAt(t); found {
				p.key = key
				pods = append(pods, p)
			}
		})
	}
	return pods
}

// Template returns the place of the pod's metadata and spec in one of Kubernetes' own kinds, which have one such place.
// It need not exist.
func (k *Kind) Template(o *krm.Object) krm.Field {
	steps := strings.Split(k.roles[0].path, ".")
	return o.Get(steps[:len(steps)-1]...)
}

// OfClique returns the pod of one of a PodCliqueSet's cliques, even if the clique has no podSpec.
func OfClique(clique krm.Field) Pod {
	return Pod{Spec: clique.Get("spec", "podSpec"), holder: clique, role: &role{}}
}

func (r *role) podAt(t trail) (Pod, bool) {
	p := Pod{role: r, above: slices.Clone(t)}
	if r.dynamoService {
		p.Spec, p.holder, p.metadataKey = t.up(0).Get("extraPodSpec"), t.up(0), []string{"extraPodMetadata"}
		return p, true
	}
	p.Spec, p.holder, p.metadataKey = t.up(0), t.up(1), []string{"metadata"}
	if r.metadataUp > 0 {
		p.holder, p.metadataKey = t.up(r.metadataUp), nil
	}
	if r.fromSetting && !p.Spec.Get("containers").Exists() {
		p.Spec.Failf("has no containers, so it is no pod's spec; correct its path in the setting kinds")
		return p, false
	}
	return p, true
}

// trail is the fields from the top of an object to one of its fields.
type trail []krm.Field

// up returns the field that is some steps above the last.
func (t trail) up(steps int) krm.Field { return t[len(t)-1-steps] }

func walk(t trail, key, path string, found func(t trail, key string)) {
	f := t.up(0)
	step, rest, _ := strings.Cut(path, ".")
	switch {
	case !f.Exists():
	case step == "":
		found(t, key)
	case step == eachItem:
		for _, item := range f.Items() {
			walk(append(t, item), key, rest, found)
		}
	case step == eachValue:
		for key, value := range f.Entries() {
			walk(append(t, value), key, rest, found)
		}
	default:
		walk(append(t, f.Get(step)), key, rest, found)
	}
}
