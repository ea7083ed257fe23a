package mnnvl

import (
	"cmp"
	"math"
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

const (
	gpuResource  = "nvidia.com/gpu"
	gpuClass     = "gpu.nvidia.com"
	channelClass = "compute-domain-default-channel.nvidia.com"
	// classResourcePrefix makes the extended resource that every DeviceClass answers to.
	classResourcePrefix = "deviceclass.resource.kubernetes.io/"

	templateKind = "ResourceClaimTemplate"
	claimKind    = "ResourceClaim"
	domainKind   = "ComputeDomain"

	// everyGPU stands for a request for all of a node's GPUs.
	everyGPU = math.MaxInt16
)

func draType(kind string) krm.Type { return krm.Type{APIVersion: "resource.k8s.io/v1", Kind: kind} }

// address is where an object of some kind is found.
type address struct{ kind, namespace, name string }

// devices is what a package says about Dynamic Resource Allocation.
type devices struct {
	gpuClasses map[string]bool
	// gpuResources is the extended resources, other than nvidia.com/gpu, that those classes answer to.
	gpuResources map[string]bool
	// objects has a ComputeDomain under its own name, and also under that of the template which the driver makes for it.
	objects map[address]*krm.Object
}

func indexDevices(pkg *krm.Package, siteClasses []string) devices {
	d := devices{gpuClasses: map[string]bool{gpuClass: true}, gpuResources: map[string]bool{}, objects: map[address]*krm.Object{}}
	for _, class := range siteClasses {
		d.gpuClasses[class] = true
	}
	for _, o := range pkg.Of(draType("DeviceClass")) {
		if resource := o.Get("spec", "extendedResourceName").Text(); resource == gpuResource {
			d.gpuClasses[o.Name()] = true
		} else if resource != "" && d.gpuClasses[o.Name()] {
			d.gpuResources[resource] = true
		}
	}
	for class := range d.gpuClasses {
		d.gpuResources[classResourcePrefix+class] = true
	}
	add := func(kind, name string, o *krm.Object) {
		// Of two objects under one name a person's is kept, so that the clash with ours is seen.
		if at := (address{kind, o.Namespace(), name}); d.objects[at] == nil || isOurDomain(d.objects[at]) {
			d.objects[at] = o
		}
	}
	for _, o := range pkg.Of(draType(templateKind), draType(claimKind), domainType()) {
		add(o.Type().Kind, o.Name(), o)
		if o.Is(domainType()) {
			add(templateKind, channelOf(o).Text(), o)
		}
	}
	return d
}

// find returns the object that a name means in a namespace. One that has no namespace goes wherever the package is applied.
func (d devices) find(kind, namespace, name string) *krm.Object {
	return cmp.Or(d.objects[address{kind, namespace, name}], d.objects[address{kind, cmp.Or(namespace, "default"), name}], d.objects[address{kind, "", name}])
}

// claim is what a pod's claim asks for.
type claim struct {
	// source is the field that names the template or the ResourceClaim, and missing is that kind if the package lacks it.
	source  krm.Field
	missing string
	channel bool
	gpus    []request
}

// request is one request for whole GPUs.
type request struct {
	field krm.Field
	name  string
	count int
	// mixed is true if the scheduler may pick a device of another class.
	mixed bool
}

func (d devices) resolve(kind, namespace string, name krm.Field) claim {
	switch o := d.find(kind, namespace, name.Text()); {
	case o == nil:
		return claim{source: name, missing: kind}
	case o.Is(domainType()):
		return claim{source: name, channel: true}
	case kind == templateKind:
		return d.claimFrom(name, o.Get("spec", "spec"))
	default:
		return d.claimFrom(name, o.Get("spec"))
	}
}

// claimFrom reads a claim's spec. The API versions' shapes do not overlap, so it reads them all alike.
func (d devices) claimFrom(source, spec krm.Field) claim {
	c := claim{source: source}
	for _, field := range spec.Get("devices", "requests").Items() {
		r := request{field: field, name: field.Get("name").Text()}
		for _, choice := range slices.Concat([]krm.Field{field, field.Get("exactly")}, field.Get("firstAvailable").Items()) {
			switch class := choice.Get("deviceClassName").Text(); {
			case d.gpuClasses[class]:
				count := max(choice.Get("count").Int(), 1)
				if choice.Get("allocationMode").Text() == "All" {
					count = everyGPU
				}
				r.count = min(cmp.Or(r.count, everyGPU), count)
			case class != "":
				r.mixed, c.channel = true, c.channel || class == channelClass
			}
		}
		if r.count > 0 {
			c.gpus = append(c.gpus, r)
		}
	}
	return c
}
