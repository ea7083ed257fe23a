package workload

import (
	"math"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// GPUUse holds the GPUs that one pod asks for.
type GPUUse struct {
	// Count is the number of GPUs, which is [All] or more for a request for all of a node's.
	Count int
	// Plain is true if some container asks for nvidia.com/gpu.
	Plain      bool
	Containers []GPUContainer
	// Claims holds the claims that some container uses, each with only the requests that are used.
	Claims []Claim
}

// GPUContainer is a container, and whether it gets a GPU.
type GPUContainer struct {
	Container
	HasGPUs bool
}

// UseOf returns what a pod asks for, in its containers' resources and through its claims.
func (d Devices) UseOf(p Pod) GPUUse { return d.UseWith(p, d.ClaimsOf(p), nil) }

// ClaimsOf resolves a pod's resourceClaims.
func (d Devices) ClaimsOf(p Pod) []Claim {
	var claims []Claim
	seen := map[string]bool{}
	for _, entry := range p.Spec.Get("resourceClaims").Items() {
		name, kind, source := entry.Get("name").Text(), TemplateKind, entry.Get("resourceClaimTemplateName")
		if seen[name] {
			continue
		}
		seen[name] = true
		if !source.Exists() {
			kind, source = claimKind, entry.Get("resourceClaimName")
		}
		c := d.Resolve(kind, entry.Object().Namespace(), source)
		c.Name = name
		claims = append(claims, c)
	}
	return claims
}

// UseWith is UseOf with the pod's own claims given, and with shared ones, which reach all its containers.
func (d Devices) UseWith(p Pod, own, shared []Claim) GPUUse {
	u := GPUUse{Claims: slices.Clone(shared)}
	sharesGPUs := slices.ContainsFunc(shared, func(c Claim) bool { return len(c.GPUs) > 0 })
	requests := map[string][]Request{}
	for _, c := range own {
		requests[c.Name] = c.GPUs
	}

	type reference struct{ claim, request string } // an empty request stands for all
	used, referred := map[reference]bool{}, map[string]bool{}
	running := 0 // as the scheduler counts: sidecars stay, and other init containers end
	for _, container := range p.Containers() {
		plain, extended := d.gpusIn(container)
		c := GPUContainer{Container: container, HasGPUs: plain+extended > 0 || sharesGPUs}
		for _, ref := range c.Get("resources", "claims").Items() {
			name := ref.Get("name").Text()
			only, _, _ := strings.Cut(ref.Get("request").Text(), "/")
			used[reference{name, only}], referred[name] = true, true
			c.HasGPUs = c.HasGPUs || slices.ContainsFunc(requests[name], func(r Request) bool { return only == "" || only == r.name })
		}
		u.Count = max(u.Count, running+plain+extended)
		if !c.Ends {
			running += plain + extended
		}
		u.Containers = append(u.Containers, c)
		u.Plain = u.Plain || plain > 0
	}
	for _, c := range own {
		if referred[c.Name] {
			c.GPUs = slices.DeleteFunc(slices.Clone(c.GPUs), func(r Request) bool {
				return !used[reference{c.Name, ""}] && !used[reference{c.Name, r.name}]
			})
			u.Claims = append(u.Claims, c)
		}
	}
	for _, c := range u.Claims {
		for _, r := range c.GPUs {
			u.Count += r.count
		}
	}
	return u
}

// gpusIn counts the GPUs in a container's limits or requests: as nvidia.com/gpu, and as a DeviceClass's extended resource.
func (d Devices) gpusIn(c Container) (plain, extended int) {
	for _, list := range []string{"limits", "requests"} {
		sum := 0
		for name, quantity := range c.Amounts(list) {
			if name == GPUResource {
				plain = max(plain, GPUCount(quantity))
			} else if d.gpuResources[name] {
				sum += GPUCount(quantity)
			}
		}
		extended = max(extended, sum)
	}
	return plain, extended
}

// GPUCount reads a quantity of GPUs. Any but zero counts as at least one, since Grove asks no more than that.
func GPUCount(field krm.Field) int {
	quantity := Quantity(field)
	return int(min(math.Ceil(math.Abs(quantity.AsApproximateFloat64())), All))
}
