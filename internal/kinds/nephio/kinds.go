// Package nephio names Nephio's kinds, annotations and object references. It also keeps its two conventions for a
// package: injection points, and the conditions by which a Kptfile says whether the package is ready.
package nephio

import (
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// Kind is one of the kinds that the functions read or write, as <apiVersion>.<Kind>.
type Kind string

// The kinds.
const (
	Interface       Kind = "req.nephio.org/v1alpha1.Interface"
	DataNetwork     Kind = "req.nephio.org/v1alpha1.DataNetwork"
	Capacity        Kind = "req.nephio.org/v1alpha1.Capacity"
	Dependency      Kind = "req.nephio.org/v1alpha1.Dependency"
	WorkloadCluster Kind = "infra.nephio.org/v1alpha1.WorkloadCluster"
	Network         Kind = "infra.nephio.org/v1alpha1.Network"
	NetworkConfig   Kind = "infra.nephio.org/v1alpha1.NetworkConfig"
	NetworkInstance Kind = "ipam.resource.nephio.org/v1alpha1.NetworkInstance"
	IPClaim         Kind = "ipam.resource.nephio.org/v1alpha1.IPClaim"
	IPPrefix        Kind = "ipam.resource.nephio.org/v1alpha1.IPPrefix"
	VLANClaim       Kind = "vlan.resource.nephio.org/v1alpha1.VLANClaim"
	VLAN            Kind = "vlan.resource.nephio.org/v1alpha1.VLAN"
	NAD             Kind = "k8s.cni.cncf.io/v1.NetworkAttachmentDefinition"
	NFDeployment    Kind = "workload.nephio.org/v1alpha1.NFDeployment"
	Config          Kind = "ref.nephio.org/v1alpha1.Config"
	NFTopology      Kind = "topology.nephio.org/v1alpha1.NFTopology"
	NFClass         Kind = "topology.nephio.org/v1alpha1.NFClass"
	NFTopoTracker   Kind = "topology.nephio.org/v1alpha1.NFTopoTracker"
	PackageVariant  Kind = "config.porch.kpt.dev/v1alpha1.PackageVariant"

	PackageVariantSet Kind = "config.porch.kpt.dev/v1alpha2.PackageVariantSet"
)

// Type returns the kind's apiVersion and name.
func (k Kind) Type() krm.Type {
	dot := strings.LastIndexByte(string(k), '.')
	return krm.Type{APIVersion: string(k[:dot]), Kind: string(k[dot+1:])}
}

// Is reports whether an object is of the kind, in any version.
func (k Kind) Is(o *krm.Object) bool { return o.Is(k.Type()) }

// Holder is a package or a list.
type Holder interface {
	Of(types ...krm.Type) []*krm.Object
}

// In returns the objects of the kind, sorted by name.
func (k Kind) In(h Holder) []*krm.Object { return h.Of(k.Type()) }

// Annotations and labels.
const (
	OwnerKey         = "specializer.nephio.org/owner"
	ForKey           = "specializer.nephio.org/for"
	NamespaceKey     = "specializer.nephio.org/namespace"
	VLANClaimNameKey = "specializer.nephio.org/vlanClaimName"
	DeleteKey        = "specializer.nephio.org/delete"
	ActionKey        = "nephio.org/action"
	NetworkNameKey   = "nephio.org/network-name"
	ClusterNameKey   = "nephio.org/cluster-name"
	AddressFamilyKey = "nephio.org/address-family"
	PrefixKindKey    = "nephio.org/prefix-kind"
	GatewayKey       = "nephio.org/gateway"
)

// DefaultNetwork is the network instance that stands for the cluster's own pod network.
const DefaultNetwork = "default"

// Ref names an object in owner annotations and condition types: <apiVersion>.<Kind>.<name>.
type Ref string

// Ref returns the reference to the object of this kind with the given name.
func (k Kind) Ref(name string) Ref { return Ref(string(k) + "." + name) }

// RefOf returns the reference to an object.
func RefOf(o *krm.Object) Ref {
	t := o.Type()
	return Ref(t.APIVersion + "." + t.Kind + "." + o.Name())
}

// OwnerOf returns the object's direct parent, or "".
func OwnerOf(o *krm.Object) Ref { return Ref(o.Annotation(OwnerKey)) }

// Split returns the type and the name. Both the group and the name may hold dots, but the version and the kind may not.
func (r Ref) Split() (t krm.Type, name string) {
	afterGroup := strings.IndexByte(string(r), '/') + 1
	version, rest, _ := strings.Cut(string(r[afterGroup:]), ".")
	kind, name, _ := strings.Cut(rest, ".")
	return krm.Type{APIVersion: string(r[:afterGroup+len(version)]), Kind: kind}, name
}

// Name returns the name of the object referred to.
func (r Ref) Name() string {
	_, name := r.Split()
	return name
}

// Is reports whether the reference is to an object of the kind.
func (r Ref) Is(k Kind) bool {
	t, _ := r.Split()
	return t.Is(k.Type())
}
