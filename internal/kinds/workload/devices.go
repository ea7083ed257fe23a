package workload

import (
	"cmp"
	"math"
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

const (
	gpuClass     = "gpu.nvidia.com"
	channelClass = "compute-domain-default-channel.nvidia.com"
	// classResourcePrefix makes the extended resource that every DeviceClass answers to.
	classResourcePrefix = "deviceclass.resource.kubernetes.io/"

	// TemplateKind is the kind that a pod's claim is made from.
	TemplateKind = "ResourceClaimTemplate"
	// DomainKind is the kind that joins nodes by NVLink.
	DomainKind = "ComputeDomain"
	claimKind  = "ResourceClaim"

	// DomainOwnerKey is the annotation by which a generated ComputeDomain names its workload.
	DomainOwnerKey = "specialize.krm/mnnvl-for"

	// All stands for a request for all of a node's GPUs.
	All = math.MaxInt16
)

func draType(kind string) krm.Type { return krm.Type{APIVersion: "resource.k8s.io/v1", Kind: kind} }

// DeviceTypes returns the kinds that say what a pod's claims are for.
func DeviceTypes() []krm.Type {
	return []krm.Type{draType("DeviceClass"), draType(TemplateKind), draType(claimKind), DomainType()}
}

// DomainType returns the type of a ComputeDomain.
func DomainType() krm.Type {
	return krm.Type{APIVersion: "resource.nvidia.com/v1beta1", Kind: DomainKind}
}

// IsGeneratedDomain reports whether an object is a ComputeDomain that mnnvl wrote.
func IsGeneratedDomain(o *krm.Object) bool {
	return o.Is(DomainType()) && o.Annotation(DomainOwnerKey) != ""
}

// ChannelOf returns the name of the ResourceClaimTemplate that the driver makes for a ComputeDomain.
func ChannelOf(domain *krm.Object) krm.Field {
	return domain.Get("spec", "channel", "resourceClaimTemplate", "name")
}

// address is where an object of some kind is found.
type address struct{ kind, namespace, name string }

// Devices is what a package says about Dynamic Resource Allocation.
type Devices struct {
	gpuClasses map[string]bool
	// gpuResources holds the extended resources, other than nvidia.com/gpu, that those classes answer to.
	gpuResources map[string]bool
	// objects has a ComputeDomain under its own name, and also under that of the template which the driver makes for it.
	objects map[address]*krm.Object
}

// IndexDevices reads a package's devices. siteClasses are further DeviceClasses that give whole GPUs.
func IndexDevices(pkg *krm.Package, siteClasses []string) Devices {
	d := Devices{gpuClasses: map[string]bool{gpuClass: true}, gpuResources: map[string]bool{}, objects: map[address]*krm.Object{}}
	for _, class := range siteClasses {
		d.gpuClasses[class] = true
	}
	for _, o := range pkg.Of(draType("DeviceClass")) {
		if resource := o.Get("spec", "extendedResourceName").Text(); resource == GPUResource {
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
		if at := (address{kind, o.Namespace(), name}); d.objects[at] == nil || IsGeneratedDomain(d.objects[at]) {
			d.objects[at] = o
		}
	}
	for _, o := range pkg.Of(draType(TemplateKind), draType(claimKind), DomainType()) {
		add(o.Type().Kind, o.Name(), o)
		if o.Is(DomainType()) {
			add(TemplateKind, ChannelOf(o).Text(), o)
		}
	}
	return d
}

// Find returns the object that a name means in a namespace. One that has no namespace goes wherever the package is applied.
func (d Devices) Find(kind, namespace, name string) *krm.Object {
	return cmp.Or(d.objects[address{kind, namespace, name}], d.objects[address{kind, cmp.Or(namespace, "default"), name}], d.objects[address{kind, "", name}])
}

// Claim is what a pod's claim asks for.
type Claim struct {
	// Name is what the pod calls the claim. It is empty for one that the pod does not list.
	Name string
	// Source is the field that names the template or the ResourceClaim, and Missing is that kind if the package lacks it.
	Source  krm.Field
	Missing string
	// Channel is true for a ComputeDomain's channel.
	Channel bool
	GPUs    []Request
}

// Request is one request for whole GPUs.
type Request struct {
	Field krm.Field
	name  string
	count int
	// Mixed is true if the scheduler may pick a device of another class.
	Mixed bool
}

// Resolve reads the ResourceClaimTemplate or the ResourceClaim that a field names.
func (d Devices) Resolve(kind, namespace string, name krm.Field) Claim {
	switch o := d.Find(kind, namespace, name.Text()); {
	case o == nil:
		return Claim{Source: name, Missing: kind}
	case o.Is(DomainType()):
		return Claim{Source: name, Channel: true}
	case kind == TemplateKind:
		return d.ClaimFrom(name, o.Get("spec", "spec"))
	default:
		return d.ClaimFrom(name, o.Get("spec"))
	}
}

// ClaimFrom reads a claim's spec. The API versions' shapes do not overlap, so it reads them all alike.
func (d Devices) ClaimFrom(source, spec krm.Field) Claim {
	c := Claim{Source: source}
	for _, field := range spec.Get("devices", "requests").Items() {
		r := Request{Field: field, name: field.Get("name").Text()}
		for _, choice := range slices.Concat([]krm.Field{field, field.Get("exactly")}, field.Get("firstAvailable").Items()) {
			switch class := choice.Get("deviceClassName").Text(); {
			case d.gpuClasses[class]:
				count := max(choice.Get("count").Int(), 1)
				if choice.Get("allocationMode").Text() == "All" {
					count = All
				}
				r.count = min(cmp.Or(r.count, All), count)
			case class != "":
				r.Mixed, c.Channel = true, c.Channel || class == channelClass
			}
		}
		if r.count > 0 {
			c.GPUs = append(c.GPUs, r)
		}
	}
	return c
}
