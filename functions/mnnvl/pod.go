package mnnvl

import (
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/specialize/specialize/lib/krm"
)

// pod is what one pod template asks for.
type pod struct {
	spec       krm.Field
	containers []container
	gpus       int
	// injectable is true if some container asks for nvidia.com/gpu.
	injectable bool
	// claims is the pod's claims that some container uses, each with only the requests that are used.
	claims []claim
	// own is the author's claim that is a channel, or else has the name that Grove and this function give to one.
	own *claim
	// domain is the ComputeDomain of ours that an earlier run connected the pod to.
	domain *krm.Object
}

type container struct {
	krm.Field
	hasGPUs bool
}

func (p pod) hasGPUs() bool { return p.gpus > 0 }

// readPod reads a pod spec. The shared claims reach all its containers.
func (j job) readPod(w *workload, spec krm.Field, shared []claim) pod {
	p := pod{spec: spec, claims: shared}
	sharesGPUs := slices.ContainsFunc(shared, func(c claim) bool { return len(c.gpus) > 0 })
	if i := slices.IndexFunc(shared, func(c claim) bool { return c.channel }); i >= 0 {
		p.own = &shared[i]
	}
	names, claims := j.readClaims(w, &p)

	type use struct{ claim, request string } // an empty request stands for all
	used, referred := map[use]bool{}, map[string]bool{}
	var running, peak int // as the scheduler counts: sidecars stay, and other init containers end
	for _, list := range []string{"initContainers", "containers"} {
		for _, field := range spec.Get(list).Items() {
			plain, extended := j.devices.gpusIn(field.Get("resources"))
			c := container{Field: field, hasGPUs: plain+extended > 0 || sharesGPUs}
			for _, ref := range field.Get("resources", "claims").Items() {
				name := ref.Get("name").Text()
				only, _, _ := strings.Cut(ref.Get("request").Text(), "/")
				used[use{name, only}], referred[name] = true, true
				c.hasGPUs = c.hasGPUs || slices.ContainsFunc(claims[name].gpus, func(r request) bool { return only == "" || only == r.name })
			}
			peak = max(peak, running+plain+extended)
			if list == "containers" || field.Get("restartPolicy").Text() == "Always" {
				running += plain + extended
			}
			p.containers, p.injectable = append(p.containers, c), p.injectable || plain > 0
		}
	}
	for _, name := range names {
		if c := claims[name]; referred[name] {
			c.gpus = slices.DeleteFunc(c.gpus, func(r request) bool { return !used[use{name, ""}] && !used[use{name, r.name}] })
			p.claims = append(p.claims, c)
		}
	}
	p.gpus = peak
	for _, c := range p.claims {
		for _, r := range c.gpus {
			p.gpus += r.count
		}
	}
	return p
}

// readClaims resolves a pod's resourceClaims, less the one that an earlier run added, and notes the channels among them.
func (j job) readClaims(w *workload, p *pod) (names []string, claims map[string]claim) {
	claims = map[string]claim{}
	for _, entry := range p.spec.Get("resourceClaims").Items() {
		name, kind, source := entry.Get("name").Text(), templateKind, entry.Get("resourceClaimTemplateName")
		if _, repeated := claims[name]; repeated {
			continue
		}
		if domain := j.domains.madeFor(w, source.Text()); name == claimName && domain != nil {
			p.domain = domain
			continue
		}
		if !source.Exists() {
			kind, source = claimKind, entry.Get("resourceClaimName")
		}
		c := j.devices.resolve(kind, w.object.Namespace(), source)
		if names, claims[name] = append(names, name), c; c.channel || name == claimName && p.own == nil {
			p.own = &c
		}
	}
	return names, claims
}

// gpusIn counts the GPUs in a container's limits or requests: as nvidia.com/gpu, and as a DeviceClass's extended resource.
func (d devices) gpusIn(resources krm.Field) (plain, extended int) {
	for _, list := range []string{"limits", "requests"} {
		sum := 0
		for name, quantity := range resources.Get(list).Entries() {
			if name == gpuResource {
				plain = max(plain, count(quantity))
			} else if d.gpuResources[name] {
				sum += count(quantity)
			}
		}
		extended = max(extended, sum)
	}
	return plain, extended
}

// count reads a quantity. Any but zero counts as at least one, since Grove asks no more than that.
func count(field krm.Field) int {
	if !field.Exists() {
		return 0
	}
	text := strings.TrimSpace(field.Text())
	if !field.IsString() {
		text = string(field.JSON()) // YAML has more ways to write a number
	}
	// ParseQuantity takes time that grows with the value of an exponent.
	const longestExponent = len("e-100")
	if i := strings.IndexAny(text, "eE"); i < 0 || len(text)-i <= longestExponent {
		if quantity, err := resource.ParseQuantity(text); err == nil {
			return int(min(math.Ceil(math.Abs(quantity.AsApproximateFloat64())), everyGPU))
		}
	}
	field.Failf("is %.40q, which is not a quantity; use a whole number of GPUs", text)
	return 0
}

// warnOfPod says what may keep a pod from getting what its author meant. It joins if it is to get a channel claim.
func (j job) warnOfPod(p pod, joins bool) {
	for _, c := range p.claims {
		if c.missing != "" && !p.hasGPUs() {
			j.Warn(c.source.Errorf("names the %s %q, which is not in the package, so whether it gives GPUs is not known; "+
				"add it, as local-config if it is deployed from elsewhere", c.missing, c.source.Text()))
		}
		for _, r := range c.gpus {
			if r.mixed {
				j.Warn(r.field.Get("firstAvailable").Errorf("mixes whole GPUs with other classes; it counts as a GPU request for %s, "+
					"but a pod that gets another device cannot use NVLink", p.spec.Object()))
			}
		}
	}
	if perNode := int(j.site.GPUsPerNode); joins && p.gpus < perNode {
		j.Warn(p.spec.Errorf("asks for %d of a node's %d GPUs and takes its only channel, which leaves %d stranded for other "+
			"multi-node NVLink pods; ask for whole nodes, or opt out", p.gpus, perNode, perNode-p.gpus))
	}
}
