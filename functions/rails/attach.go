package rails

import (
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const (
	optInKey = "specialize.krm/rails"
	// addedKey lists on a pod what was added to it, as NAMESPACE/NETWORK=RESOURCE, so that a later run can take it back.
	addedKey    = "specialize.krm/rails-added"
	networksKey = "k8s.v1.cni.cncf.io/networks"
)

// attachment is one rail of one pod.
type attachment struct{ network, resource string }

func (s settings) attachWorkloads(c *function.Context, pkg *krm.Package) {
	s.Kinds.CheckTypes(pkg.Items())
	var rails []attachment
	for _, r := range s.rails() {
		rails = append(rails, attachment{s.NetworkNamespace + "/" + r.name, r.resource})
	}
	workloads := slices.DeleteFunc(slices.Clone(pkg.Items()), func(o *krm.Object) bool {
		return o.IsLocalConfig() || s.Kinds.Find(o.Type()) == nil && o.Annotation(optInKey) == ""
	})
	slices.SortFunc(workloads, workload.ByName)
	devices := workload.IndexDevices(pkg, nil)
	for _, o := range workloads {
		c.Fail(s.attachWorkload(c, pkg, o, devices, rails))
	}
}

func (s settings) attachWorkload(c *function.Context, pkg *krm.Package, o *krm.Object, devices workload.Devices, rails []attachment) error {
	optIn := o.Get("metadata", "annotations", optInKey)
	wish := workload.ReadOptIn(optIn)
	var users []gpuPod
	for _, p := range s.Kinds.PodsAmong(o, pkg.Items()) {
		var use workload.GPUUse
		if wish != workload.No {
			use = devices.UseOf(p)
		}
		if use.Count == 0 || !slices.Equal(added(p), rails) {
			detach(p)
		}
		if use.Count > 0 {
			users = append(users, gpuPod{p, use})
		}
	}
	switch {
	case wish == workload.No || wish == workload.Auto && s.Count == 0:
		return nil
	case s.Count == 0 && workloadcluster.IsAwaited(pkg):
		c.Warn(optIn.Errorf("asks for rails, and the site is not known yet; inject its WorkloadCluster, or set count"))
		return nil
	case s.Count == 0:
		return optIn.Errorf("asks for rails, and this site has none; set rails.count if it has some, or make the annotation auto")
	case s.Kinds.Find(o.Type()) == nil:
		return optIn.Errorf("cannot be met: this kind is not known; say where its pods are in the setting kinds")
	case len(users) == 0 && wish == workload.Required:
		return optIn.Errorf("cannot be met: no container asks for a whole GPU, as %s or through DRA; ask for some, or remove the annotation", workload.GPUResource)
	case len(users) == 0:
		c.Warn(optIn.Errorf("has no effect: no container asks for a whole GPU, as %s or through DRA", workload.GPUResource))
	}
	// All are checked before any is changed, since the pods of a TrainJob share their resources.
	var errs []error
	for _, p := range users {
		errs = append(errs, p.check(optIn, rails))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, p := range users {
		p.attach(rails)
	}
	return nil
}

// gpuPod is a pod template that asks for GPUs.
type gpuPod struct {
	workload.Pod
	use workload.GPUUse
}

func added(p workload.Pod) (rails []attachment) {
	for entry := range strings.FieldsFuncSeq(p.Annotation(addedKey).Text(), func(r rune) bool { return r == ',' }) {
		network, resource, _ := strings.Cut(entry, "=")
		rails = append(rails, attachment{network, resource})
	}
	return rails
}

var resourceLists = [...]string{"limits", "requests"}

// check says why a pod cannot get the rails.
func (p gpuPod) check(optIn krm.Field, rails []attachment) error {
	if host := p.Spec.Get("hostNetwork"); host.Bool() {
		return host.Errorf("is true, and Multus attaches nothing to such a pod; remove it, or the annotation %s", optInKey)
	}
	if slices.ContainsFunc(p.use.Containers, func(c workload.GPUContainer) bool { return c.HasGPUs && !c.CanAsk() }) {
		return optIn.Errorf("cannot be met: the GPUs are the runtime's; ask for them in spec.trainer.resourcesPerNode, or move the annotation to the runtime")
	}
	if len(added(p.Pod)) > 0 {
		return nil // what it has is ours
	}
	networks := readNetworks(p.Pod)
	for _, r := range rails {
		if networks.has(r.network) && p.HasOwnSpec() { // a TrainJob's runtime may have opted in too
			return p.Annotation(networksKey).Errorf("has %s already; take it out, since %s adds it", r.network, optInKey)
		}
		for _, c := range p.use.Containers {
			if own := c.Extended("limits", r.resource); own.Exists() {
				return own.Errorf("is there already; take it out, since %s adds it", optInKey)
			}
		}
	}
	return nil
}

// attach gives a pod the rails.
func (p gpuPod) attach(rails []attachment) {
	networks := readNetworks(p.Pod)
	var record []string
	for _, r := range rails {
		if !networks.has(r.network) {
			networks.add(r.network)
		}
		for _, c := range p.use.Containers {
			for _, list := range resourceLists {
				if c.HasGPUs {
					c.Extended(list, r.resource).Set(krm.Str("1"))
				}
			}
		}
		record = append(record, r.network+"="+r.resource)
	}
	p.SetAnnotation(networksKey, networks.value())
	p.SetAnnotation(addedKey, krm.Str(strings.Join(record, ",")))
}

// detach takes back what an earlier run added to a pod.
func detach(p workload.Pod) {
	rails := added(p)
	if len(rails) == 0 {
		return
	}
	networks := readNetworks(p)
	for _, r := range rails {
		networks.remove(r.network)
		for _, c := range p.Containers() {
			for _, list := range resourceLists {
				c.RemoveExtended(list, r.resource)
			}
		}
	}
	p.SetAnnotation(networksKey, networks.value())
	p.SetAnnotation(addedKey, krm.Value{})
}
