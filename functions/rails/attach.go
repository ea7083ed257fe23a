package rails

import (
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
		optIn := o.Get("metadata", "annotations", optInKey)
		wish, attached := workload.ReadOptIn(optIn), false
		for _, p := range s.Kinds.Pods(o) {
			var use workload.GPUUse
			if wish != workload.No {
				use = devices.UseOf(p)
			}
			if use.Count == 0 {
				detach(p)
				continue
			}
			attached = true
			c.Fail(attach(p, use, rails))
		}
		switch {
		case wish == workload.No:
		case s.Kinds.Find(o.Type()) == nil:
			c.Warn(optIn.Errorf("has no effect on this kind; say where its pods are in the setting kinds"))
		case !attached:
			c.Warn(optIn.Errorf("has no effect: no container asks for a whole GPU, as %s or through DRA", workload.GPUResource))
		case wish == workload.Required && s.Count == 0 && workloadcluster.IsAwaited(pkg):
			c.Warn(optIn.Errorf("asks for rails, and the site is not known yet; inject its WorkloadCluster, or set count"))
		case wish == workload.Required && s.Count == 0:
			c.Fail(optIn.Errorf("asks for rails, and this site has none; set rails.count if it has some, or make the annotation auto"))
		}
	}
}

func added(p workload.Pod) (rails []attachment) {
	for entry := range strings.FieldsFuncSeq(p.Annotation(addedKey).Text(), func(r rune) bool { return r == ',' }) {
		network, resource, _ := strings.Cut(entry, "=")
		rails = append(rails, attachment{network, resource})
	}
	return rails
}

var resourceLists = [...]string{"limits", "requests"}

// attach gives a pod the rails, in place of those that an earlier run gave it.
func attach(p workload.Pod, use workload.GPUUse, rails []attachment) error {
	isNew := !slices.Equal(added(p), rails)
	if isNew {
		detach(p)
	}
	if len(rails) == 0 {
		return nil
	}
	if host := p.Spec.Get("hostNetwork"); host.Bool() {
		return host.Errorf("is true, and Multus attaches nothing to such a pod; remove it, or the annotation %s", optInKey)
	}
	networks := readNetworks(p)
	var record []string
	for _, r := range rails {
		if !networks.has(r.network) {
			networks.add(r.network)
		} else if isNew {
			return p.Annotation(networksKey).Errorf("has %s already; take it out, since %s adds it", r.network, optInKey)
		}
		for _, c := range use.Containers {
			if own := c.Extended("limits", r.resource); own.Exists() && isNew {
				return own.Errorf("is there already; take it out, since %s adds it", optInKey)
			}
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
	return nil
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
