package nodetemplate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/lib/krm"
)

// machine is what choosing and matching need to know of a Node.
type machine struct {
	corev1.Node
	object    *krm.Object
	marked    bool // it is a template already
	generated bool // by an earlier run
	deleted   bool
}

func readMachine(o *krm.Object) *machine {
	m := &machine{object: o}
	m.Name = o.Name()
	if m.Name == "" {
		o.Get("metadata", "name").Failf("is empty; give the Node a name")
	}
	m.Labels, m.Annotations = o.Labels(), o.Get("metadata", "annotations").StringMap()
	m.generated = m.Annotations[partOfKey] != ""
	m.marked = m.generated || m.Labels[markerLabel] == "true"
	m.deleted = o.Get("metadata", "deletionTimestamp").Exists()

	spec, status := o.Get("spec"), o.Get("status")
	m.Spec.Unschedulable = spec.Get("unschedulable").Bool()
	for _, taint := range spec.Get("taints").Items() {
		m.Spec.Taints = append(m.Spec.Taints, readTaint(taint))
	}
	m.Status.Capacity, m.Status.Allocatable = readResources(status.Get("capacity")), readResources(status.Get("allocatable"))
	if m.Status.Allocatable == nil { // an API server's default
		m.Status.Allocatable = m.Status.Capacity
	}
	if m.Status.Capacity == nil {
		m.Status.Capacity = m.Status.Allocatable
	}
	for _, c := range status.Get("conditions").Items() {
		m.Status.Conditions = append(m.Status.Conditions, corev1.NodeCondition{
			Type: corev1.NodeConditionType(c.Get("type").Text()), Status: corev1.ConditionStatus(c.Get("status").Text()),
		})
	}
	return m
}

// condition returns a condition's status, or "" without it. YAML written by hand has True and False unquoted, in any case.
func (m *machine) condition(t corev1.NodeConditionType) string {
	for _, c := range m.Status.Conditions {
		if c.Type == t {
			return strings.ToLower(string(c.Status))
		}
	}
	return ""
}
