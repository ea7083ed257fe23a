package nodetemplate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// pool names a set of devices. Two drivers may use one name.
type pool struct{ driver, name string }

// serialAttributes are how the names of those device attributes end that identify one piece of hardware or its place in a network.
var serialAttributes = [...]string{"uuid", "guid", "serial", "serialnumber", "mac", "macaddress", "ipv4", "ipv6", "ipaddress"}

func (s *sanitizer) csiNode(old *krm.Object) *krm.Object {
	o := s.object(old.Type(), "", s.naming.node(), nil, nil)
	setOwner(o, "v1", "Node", s.naming.node())
	o.Get("spec", "drivers").Set(krm.SeqOf(old.Get("spec", "drivers").Items(), func(driver krm.Field) krm.Value {
		driver.Get("allocatable", "count").Int() // records a fault on the input rather than on the copy
		return pickTexts(driver, "name").With("nodeID", krm.Str(s.naming.node())).
			With("topologyKeys", driver.Get("topologyKeys").Copy()).With("allocatable", driver.Get("allocatable").Copy())
	}))
	return o
}

func (s *sanitizer) slice(old *krm.Object) (*krm.Object, error) {
	spec := old.Get("spec")
	if spec.Get("nodeName").Text() == "" || spec.Get("allNodes").Bool() || spec.Get("nodeSelector").Exists() || spec.Get("perDeviceNodeSelection").Bool() {
		return nil, spec.Errorf("belongs to Node %s but is not local to it, so a new node would not get its devices; set nodeName and none of "+
			"allNodes, nodeSelector and perDeviceNodeSelection, or leave the slice out", s.source.Name)
	}
	from := pool{spec.Get("driver").Text(), spec.Get("pool", "name").Text()}
	if from.name == "" {
		return nil, spec.Get("pool", "name").Errorf("is empty; give the slice's pool a name")
	}
	if s.pools[from] == "" {
		s.pools[from] = s.rename("pool/"+from.driver, from.name, true)
	}
	slice := s.object(old.Type(), "", s.rename("ResourceSlice", stableName(old), true), s.neutralLabels(old.Get("metadata", "labels")), nil)
	if ownerOfKind(old, "Node") != "" {
		setOwner(slice, "v1", "Node", s.naming.node())
	}
	slice.Get("spec").Set(spec.Copy())
	slice.Get("spec", "nodeName").Set(krm.Str(s.naming.node()))
	slice.Get("spec", "pool", "name").Set(krm.Str(s.pools[from]))
	for _, device := range slice.Get("spec", "devices").Items() {
		if basic := device.Get("basic"); basic.Exists() { // before v1beta2
			device = basic
		}
		for name, attribute := range device.Get("attributes").Entries() {
			s.replaceSerial(name, attribute.Get("string"))
		}
		for _, taint := range device.Get("taints").Items() {
			taint.Delete("timeAdded")
		}
	}
	if slice.Err() != nil {
		return nil, spec.Get("devices").Errorf("is not a list of devices with maps of attributes; dump the slice again")
	}
	return slice, nil
}

// replaceSerial keeps equal values equal, since claims match devices by them.
func (s *sanitizer) replaceSerial(attribute string, f krm.Field) {
	value := f.Text()
	switch {
	case value == "":
	case s.identity.isName(value):
		f.Set(krm.Str(s.naming.node()))
	case endsIn(attribute, serialAttributes[:]) || saysMachine(attribute, value) || s.identity.mentionedIn(value):
		if s.serials[value] == "" {
			s.serials[value] = fmt.Sprintf("template-%s-%d", digest(s.naming.node()), len(s.serials))
		}
		f.Set(krm.Str(s.serials[value]))
	}
}

// podClaims copies the claims that a pod owns, and points the new pod at them. Shared claims outlive the pod, and are left alone.
func (s *sanitizer) podClaims(old, pod *krm.Object) ([]*krm.Object, error) {
	var claims []*krm.Object
	var errs []error
	renamed := map[string]string{}
	for _, claim := range s.old.claims[old] {
		// A generated claim's name starts with its pod's, random end included.
		stem := stableName(claim)
		if rest, ok := strings.CutPrefix(stem, old.Name()+"-"); ok && stableName(old) != old.Name() {
			stem = stableName(old) + "-" + rest
		}
		renamed[claim.Name()] = s.rename("ResourceClaim/"+claim.Namespace(), stem, false)
		made, err := s.claim(claim, renamed[claim.Name()], pod.Name())
		claims, errs = append(claims, made), append(errs, err)
	}
	point := func(reference krm.Field) {
		if name := renamed[reference.Get("resourceClaimName").Text()]; name != "" {
			reference.Get("resourceClaimName").Set(krm.Str(name))
		}
	}
	pod.Get("status").Merge(pick(old.Get("status"), "resourceClaimStatuses", "extendedResourceClaimStatus").OrAbsent())
	for _, status := range pod.Get("status", "resourceClaimStatuses").Items() {
		point(status)
	}
	point(pod.Get("status", "extendedResourceClaimStatus"))
	return claims, errors.Join(errs...)
}

func (s *sanitizer) claim(old *krm.Object, name, pod string) (*krm.Object, error) {
	annotations := map[string]string{}
	if key := "resource.kubernetes.io/pod-claim-name"; old.Annotation(key) != "" {
		annotations[key] = old.Annotation(key)
	}
	claim := s.object(old.Type(), old.Namespace(), name, s.neutralLabels(old.Get("metadata", "labels")), annotations)
	setOwner(claim, "v1", "Pod", pod)
	claim.Get("spec").Set(old.Get("spec").Copy())
	allocation := old.Get("status", "allocation")
	if !allocation.Exists() {
		return claim, nil
	}

	claim.Get("status", "allocation", "devices").Set(allocation.Get("devices").Copy())
	copied, local := claim.Get("status", "allocation", "devices", "results").Items(), false
	var errs []error
	for i, result := range allocation.Get("devices", "results").Items() {
		from, admin := pool{result.Get("driver").Text(), result.Get("pool").Text()}, result.Get("adminAccess").Bool()
		local = local || !admin
		copied[i].Delete("shareID")
		// Access for an administrator takes no device, so it may reach into any pool.
		if to := s.pools[from]; to != "" && (!admin || s.identity.mentionedIn(from.name)) {
			copied[i].Get("pool").Set(krm.Str(to))
		} else if admin {
			copied[i].Get("pool").Set(krm.Str(s.identity.replaceIn(from.name, s.naming.node(), true)))
		} else {
			errs = append(errs, result.Get("pool").Errorf("is %q, which is not a pool of Node %s, so a new node would not have the device; "+
				"add the node's ResourceSlices to the dump, or leave the claim out", from.name, s.source.Name))
		}
	}
	selector := allocation.Get("nodeSelector")
	switch {
	case selectsOnly(selector, s.source.Name):
		claim.Get("status", "allocation", "nodeSelector").Set(nodeSelectorFor(s.naming.node()))
	case !local:
		claim.Get("status", "allocation", "nodeSelector").Set(selector.Copy())
		s.renameValues("", claim.Get("status", "allocation", "nodeSelector"))
	case len(errs) == 0:
		errs = append(errs, selector.Errorf("does not name Node %s alone, so the claim cannot move to a new node; leave the claim out", s.source.Name))
	}
	claim.Get("status", "reservedFor").Set(krm.Seq(krm.Map().With("resource", krm.Str("pods")).With("name", krm.Str(pod))))
	return claim, errors.Join(errs...)
}

func nodeSelectorFor(node string) krm.Value {
	field := krm.Map().With("key", krm.Str(nameField)).With("operator", krm.Str("In")).With("values", krm.Seq(krm.Str(node)))
	return krm.Map().With("nodeSelectorTerms", krm.Seq(krm.Map().With("matchFields", krm.Seq(field))))
}

func selectsOnly(selector krm.Field, node string) bool {
	terms := selector.Get("nodeSelectorTerms").Items()
	if len(terms) != 1 || terms[0].Get("matchExpressions").Len() > 0 {
		return false
	}
	fields := terms[0].Get("matchFields").Items()
	return len(fields) == 1 && fields[0].Get("key").Text() == nameField && fields[0].Get("operator").Text() == "In" &&
		slices.Equal(fields[0].Get("values").Strings(), []string{node})
}
