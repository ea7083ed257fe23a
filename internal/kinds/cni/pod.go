package cni

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// networksKey is the annotation by which a pod asks Multus for its interfaces.
const networksKey = "k8s.v1.cni.cncf.io/networks"

// PodNetwork is one item of that annotation. Multus ignores gateway, but charts write it.
type PodNetwork struct {
	Name, Namespace string
	IPs, Gateway    []string
	DefaultRoute    []string `json:"default-route"`
}

// PodNetworks is the annotation of one pod, or of one template for pods.
type PodNetworks struct {
	krm.Field
	Networks []PodNetwork
	// Unreadable is set if it is meant to be JSON, and is not.
	Unreadable error
}

// ReadPodNetworks returns the annotations that can have addresses, wherever a deployed object holds one.
func ReadPodNetworks(objects []*krm.Object) []PodNetworks {
	var found []PodNetworks
	var visit func(field krm.Field)
	visit = func(field krm.Field) {
		if field.IsList() {
			for _, item := range field.Items() {
				visit(item)
			}
		}
		if !field.IsMap() {
			return
		}
		for key, below := range field.Entries() {
			// Without the bracket it is a list of names.
			if key != networksKey || !below.IsString() || !strings.HasPrefix(strings.TrimSpace(below.Text()), "[") {
				visit(below)
				continue
			}
			pod := PodNetworks{Field: below}
			if err, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(below.Text()), &pod.Networks)); isSyntax {
				pod.Unreadable = err
			}
			found = append(found, pod)
		}
	}
	for _, o := range objects {
		if !o.IsLocalConfig() && !o.Is(layout.CRDType()) && !o.Is(krm.ConfigMap()) && !nephio.NAD.Is(o) {
			visit(o.Root())
		}
	}
	return found
}
