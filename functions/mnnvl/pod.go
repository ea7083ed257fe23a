package mnnvl

import (
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// pod is what one pod template asks for.
type pod struct {
	workload.GPUUse
	spec krm.Field
	// own is the author's claim that is a channel, or else has the name that Grove and this function give to one.
	own *workload.Claim
	// domain is the ComputeDomain of ours that an earlier run connected the pod to.
	domain *krm.Object
}

func (p pod) hasGPUs() bool { return p.Count > 0 }

// readPod reads a pod template, less the claim that an earlier run added. The shared claims reach all its containers.
func (j job) readPod(w *workloadObject, template workload.Pod, shared []workload.Claim) pod {
	p := pod{spec: template.Spec}
	if i := slices.IndexFunc(shared, func(c workload.Claim) bool { return c.Channel }); i >= 0 {
		p.own = &shared[i]
	}
	var claims []workload.Claim
	for _, c := range j.devices.ClaimsOf(template) {
		if domain := j.domains.madeFor(w, c.Source.Text()); c.Name == claimName && domain != nil {
			p.domain = domain
			continue
		}
		claims = append(claims, c)
		if c.Channel || c.Name == claimName && p.own == nil {
			p.own = &c
		}
	}
	p.GPUUse = j.devices.UseWith(template, claims, shared)
	return p
}

// warnOfPod says what may keep a pod from getting what its author meant. It joins if it is to get a channel claim.
func (j job) warnOfPod(p pod, joins bool) {
	for _, c := range p.Claims {
		if c.Missing != "" && !p.hasGPUs() {
			j.Warn(c.Source.Errorf("names the %s %q, which is not in the package, so whether it gives GPUs is not known; "+
				"add it, as local-config if it is deployed from elsewhere", c.Missing, c.Source.Text()))
		}
		for _, r := range c.GPUs {
			if r.Mixed {
				j.Warn(r.Field.Get("firstAvailable").Errorf("mixes whole GPUs with other classes; it counts as a GPU request for %s, "+
					"but a pod that gets another device cannot use NVLink", p.spec.Object()))
			}
		}
	}
	if perNode := int(j.site.GPUsPerNode); joins && p.Count < perNode {
		j.Warn(p.spec.Errorf("asks for %d of a node's %d GPUs and takes its only channel, which leaves %d stranded for other "+
			"multi-node NVLink pods; ask for whole nodes, or opt out", p.Count, perNode, perNode-p.Count))
	}
}
