package layout

import (
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const (
	// NoteOfKey is the annotation by which a note in a cluster's folder names the package that it came from.
	NoteOfKey = "specialize.krm/note-of"
	// NodeTemplateKey marks the objects of a node template, with the name of its Node.
	NodeTemplateKey = "specialize.krm/node-template"
)

// NodeGroupTagsType returns the type that holds a node group's tags. A ConfigMap's keys cannot have their slashes and tildes.
func NodeGroupTagsType() krm.Type {
	return krm.Type{APIVersion: function.APIVersion, Kind: "NodeGroupTags"}
}

// NodeLabelsType returns the type that lists the labels which a cluster's nodes must be given.
func NodeLabelsType() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "NodeLabels"} }

// IsNote reports whether a function wrote an object for people or for Terraform, and not for the cluster.
func IsNote(o *krm.Object) bool {
	return o.IsLocalConfig() && (o.Is(NodeGroupTagsType()) || o.Is(NodeLabelsType()) || o.Annotation(NodeTemplateKey) != "")
}
