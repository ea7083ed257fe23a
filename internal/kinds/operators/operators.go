// Package operators knows what the operators of network functions make of an NFDeployment, which changes they ignore,
// and how to make them follow. It works on plain values.
package operators

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/lib/krm"
)

// Facts is what a pod or its config is told, by a phrase such as "the address of n4".
type Facts map[string]string

// Difference is a fact on which two sides disagree. A side that lacks the fact has "".
type Difference struct{ Subject, Want, Have string }

// Compare returns where have differs from f, sorted by subject.
func (f Facts) Compare(have Facts) []Difference {
	subjects := slices.AppendSeq(slices.Collect(maps.Keys(f)), maps.Keys(have))
	slices.Sort(subjects)
	var differences []Difference
	for _, subject := range slices.Compact(subjects) {
		if f[subject] != have[subject] {
			differences = append(differences, Difference{subject, f[subject], have[subject]})
		}
	}
	return differences
}

// Operator is what is known of the operator of one provider. Of an unknown operator, every field is empty.
type Operator struct {
	// Config is the ConfigMap that the operator writes once, under the NFDeployment's name, and never updates.
	Config *Config
	// attaches lists the interfaces that the pod gets an IPv4 address on.
	attaches []string
	// frozen is true if the operator never updates its Deployment either.
	frozen bool
	// abandons is true if it drops the owner from its Deployment, which so outlives the NFDeployment.
	abandons bool
	// recreate holds the types of the objects to delete, so that the operator writes everything again.
	recreate []krm.Type
}

// Config is an operator's ConfigMap.
type Config struct {
	// Want returns what a new one would say.
	Want func(nf nf.Deployment, peers []nf.Deployment) Facts
	// Read returns what one says, or an error if its data is not in the operator's format.
	Read func(data map[string]string) (Facts, error)
}

// ConfigVersionKey is the pod annotation that has the resourceVersion of the ConfigMap that the pod started with.
const ConfigVersionKey = "workload.nephio.org/configMapVersion"

// DeploymentType returns the type of what operators run a function as.
func DeploymentType() krm.Type { return krm.Type{APIVersion: "apps/v1", Kind: "Deployment"} }

// Of returns the operator of a provider.
func Of(provider string) Operator {
	configMap := []krm.Type{krm.ConfigMap()}
	switch provider {
	case "upf.free5gc.io":
		return Operator{Config: &Config{wantUPF, readUPF}, attaches: []string{"n3", "n4", "n6", "n9"}, abandons: true, recreate: configMap}
	case "smf.free5gc.io":
		return Operator{Config: &Config{wantSMF, readSMF}, attaches: []string{"n4"}, abandons: true, recreate: configMap}
	case "amf.free5gc.io":
		return Operator{Config: &Config{wantAMF, readAMF}, attaches: []string{"n2"}, frozen: true, recreate: append(configMap, DeploymentType())}
	}
	if isOAIRAN(provider) {
		return Operator{frozen: true}
	}
	return Operator{}
}

func isOAIRAN(provider string) bool {
	function, isOAI := strings.CutSuffix(provider, ".openairinterface.org")
	return isOAI && slices.Contains([]string{"cucp", "cuup", "du"}, function)
}

// Cure returns the command that makes the operator follow an NFDeployment on a cluster, or "" if none is known. It
// restarts the function. Where the NFDeployment itself has to go, the cluster's GitOps agent puts it back.
func (op Operator) Cure(cluster string, nf krm.ID) string {
	var objects []krm.ID
	for _, t := range op.recreate {
		objects = append(objects, krm.ID{Type: t, Namespace: nf.Namespace, Name: nf.Name})
	}
	switch {
	case objects != nil:
		return diag.KubectlDelete(cluster, objects...)
	case op.frozen:
		return diag.KubectlDelete(cluster, nf)
	}
	return ""
}

// State is an NFDeployment at one time, with those of its peers that differ at the other.
type State struct {
	NF    nf.Deployment
	Peers []nf.Deployment
}

// peerNotIn returns the name of a peer that the other state lacks, or "".
func (s State) peerNotIn(other State) string {
	for _, peer := range s.Peers {
		if !slices.ContainsFunc(other.Peers, func(p nf.Deployment) bool { return p.Name == peer.Name }) {
			return peer.Name
		}
	}
	return ""
}

// Differs says what else differs between two states.
type Differs struct {
	// Spec is the NFDeployment's spec, in any field.
	Spec bool
	// Attachment names a NetworkAttachmentDefinition of the function that has changed, or is "".
	Attachment string
}

// Ignores returns the first thing that the operator would leave as it is, when a function changes, or "".
func (op Operator) Ignores(old, now State, differs Differs) string {
	var inConfig []Difference
	if op.Config != nil {
		inConfig = op.Config.Want(now.NF, now.Peers).Compare(op.Config.Want(old.NF, old.Peers))
	}
	// New addresses change the pod's annotation, and so restart it. A new VLAN, MTU or route does not.
	restarts := !op.frozen && !slices.EqualFunc(old.NF.Interfaces, now.NF.Interfaces, func(a, b nf.Interface) bool {
		return slices.Equal(a.Addresses, b.Addresses)
	})
	switch {
	case inConfig != nil && now.peerNotIn(old) != "":
		return "the addition of the peer " + now.peerNotIn(old)
	case inConfig != nil && old.peerNotIn(now) != "":
		return "the removal of the peer " + old.peerNotIn(now)
	case inConfig != nil:
		return inConfig[0].Subject
	case op.frozen && differs.Spec:
		return "its spec"
	case op.frozen && op.Config == nil && len(old.Peers)+len(now.Peers) > 0:
		return "its peers"
	case differs.Attachment != "" && !restarts:
		return "the change to the attachment " + differs.Attachment
	}
	return ""
}

// Cleanup returns the command that deletes what the operator leaves running when an NFDeployment goes, or "".
func (op Operator) Cleanup(cluster string, nf krm.ID) string {
	if !op.abandons {
		return ""
	}
	return diag.KubectlDelete(cluster, krm.ID{Type: DeploymentType(), Namespace: nf.Namespace, Name: nf.Name})
}
