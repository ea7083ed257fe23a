package observed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/health"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// checkNF judges an NFDeployment as it is in the cluster, and what its operator has made of it.
func (j *judge) checkNF(f *findings, e *expectation, deployment *object) {
	deployments := j.deploymentsOf(deployment)
	for _, d := range deployments {
		d.matched = true
	}
	if j.Strict {
		deployments = nil
	}
	var rollouts []health.Deployment
	for _, o := range append([]*object{deployment}, deployments...) {
		if v, isUnsound := unsound(o); isUnsound {
			f.parts = append(f.parts, v)
			return
		}
		if o != deployment {
			rollouts = append(rollouts, o.rollout)
		}
	}
	if j.Strict {
		f.parts = append(f.parts, health.Strict(deployment.conditions))
		return
	}
	v := health.Translated(deployment.nf.Provider, deployment.conditions, rollouts)
	f.parts = append(f.parts, v)
	if v.State == health.Ready && rollouts == nil && health.HasDeployment(deployment.nf.Provider) {
		j.doubtOperator(f, deployment)
	}
	op := operators.Of(deployment.nf.Provider)
	if op.Config != nil {
		j.checkConfig(f, e, deployment, deployments)
	}
	for _, d := range deployments {
		if d.attachments != nil {
			j.addIgnored(f, deployment, d, op.ComparePod(*deployment.nf, d.attachments))
		}
	}
}

// doubtOperator is for a function that is ready by its conditions, and has no Deployment to show for it.
func (j *judge) doubtOperator(f *findings, deployment *object) {
	if !j.has(operators.DeploymentType()) {
		f.unchecked = append(f.unchecked, operators.DeploymentType().Kind)
		return
	}
	f.doubt = deployment.id().String() + " has no Deployment in the dump; check that its operator runs"
}

// checkConfig holds the operator's ConfigMap against what the operator would write now.
func (j *judge) checkConfig(f *findings, e *expectation, deployment *object, deployments []*object) {
	id := krm.ID{Type: krm.ConfigMap(), Namespace: deployment.id().Namespace, Name: deployment.id().Name}
	configMap := j.get(id)
	switch {
	case !j.has(id.Type):
		f.unchecked = append(f.unchecked, id.Kind)
		return
	case configMap == nil && deployments != nil:
		f.add(health.Missing, "its operator has not written %s; check that the operator runs", id)
		return
	case configMap == nil:
		return
	}
	config := operators.Of(deployment.nf.Provider).Config
	have, err := config.Read(configMap.data())
	if err != nil {
		f.doubt = fmt.Sprintf("%s cannot be read, since %v", id, err)
		return
	}
	if peers, known := j.peersOf(e, deployment); known {
		j.addIgnored(f, deployment, configMap, config.Want(*deployment.nf, peers).Compare(have))
	}
	for _, d := range deployments {
		if d.configVersion != "" && configMap.configVersion != "" && d.configVersion != configMap.configVersion {
			f.parts = append(f.parts, health.Verdict{
				State: health.Progressing, Reason: fmt.Sprintf("the pods of %s started with an earlier %s", d.id(), id), Available: true, Reconciling: true,
			})
		}
	}
}

// peersOf returns the peers that an NFDeployment's operator finds. The function's own stand in where the dump has no
// Configs. They are not known while one of the Configs is missing, for which the operator waits too.
func (j *judge) peersOf(e *expectation, deployment *object) (peers []nf.Deployment, known bool) {
	if !j.has(nephio.Config.Type()) && e.Package == nil {
		return e.peers, e.Slice != nil || len(deployment.configs) == 0
	}
	own := map[string]*object{}
	for _, o := range e.others {
		if o.id().Is(nephio.Config.Type()) && !j.has(o.id().Type) {
			own[o.id().Name] = o
		}
	}
	known = true
	for _, name := range deployment.configs {
		config := cmp.Or(own[name], j.get(krm.ID{Type: nephio.Config.Type(), Namespace: deployment.id().Namespace, Name: name}))
		if config == nil {
			known = false
		} else if config.nf != nil {
			peers = append(peers, *config.nf)
		}
	}
	return peers, known
}

// addIgnored records where an object that the operator wrote differs from the NFDeployment.
func (j *judge) addIgnored(f *findings, deployment, written *object, differences []operators.Difference) {
	if len(differences) == 0 || f.ignored != "" {
		return
	}
	d := differences[0]
	f.ignored = fmt.Sprintf("its operator has not followed the change: %s is %s in %s, and should be %s",
		d.Subject, cmp.Or(d.Have, "absent"), written.id(), cmp.Or(d.Want, "absent"))
	if more := len(differences) - 1; more > 0 {
		f.ignored += fmt.Sprintf(" (and %d more)", more)
	}
	if cure := operators.Of(deployment.nf.Provider).Cure(j.Name, deployment.id()); cure != "" {
		f.ignored += "; run `" + cure + "`, which restarts it"
	} else {
		f.ignored += "; check the operator's log"
	}
}

// lackedValue names the first address, pool or VLAN of a slice that an NFDeployment should have and has not, or returns "".
// A slice also holds the values of plain claims, so only those for a name or a network that the NFDeployment has count.
func lackedValue(slice []*ledger.Entry, deployment *object) string {
	for _, u := range slice {
		requirement, _, _ := strings.Cut(u.Requirement(), "/")
		concerned := slices.ContainsFunc(deployment.uses, func(other *ledger.Entry) bool {
			if u.Section == ledger.VLANs {
				return other.Section == ledger.VLANs && other.Network == u.Network
			}
			return other.Requirement() == requirement
		})
		if (concerned || deployment.uses == nil) && !has(deployment.uses, u) {
			return fmt.Sprintf("the plan gives %s %s, and the cluster does not have that", u.Requirement(), u)
		}
	}
	return ""
}

// lackedPeer names the first peer on which a slice and an NFDeployment's Configs in the cluster disagree, or returns "".
func (j *judge) lackedPeer(f *findings, e *expectation, deployment *object) string {
	slice := e.peers
	if len(slice) == 0 {
		return ""
	}
	if len(deployment.configs) < len(slice) {
		return fmt.Sprintf("the plan gives it %d peers, and it has %d in the cluster", len(slice), len(deployment.configs))
	}
	if !j.has(nephio.Config.Type()) {
		f.unchecked = append(f.unchecked, nephio.Config.Type().Kind)
		return ""
	}
	peers, _ := j.peersOf(e, deployment)
	running := map[string]nf.Deployment{}
	for _, peer := range peers {
		running[peer.Name] = peer
	}
	sameInterface := func(a, b nf.Interface) bool {
		return a.Name == b.Name && slices.Equal(a.Addresses, b.Addresses)
	}
	for _, want := range slice {
		have, exists := running[want.Name]
		if !exists || !slices.EqualFunc(want.Interfaces, have.Interfaces, sameInterface) || !slices.Equal(want.Pools, have.Pools) {
			return fmt.Sprintf("the cluster has no Config of the peer %s with the addresses that the plan gives it", want.Name)
		}
		delete(running, want.Name)
	}
	for _, peer := range peers {
		if _, isExtra := running[peer.Name]; isExtra {
			return fmt.Sprintf("it has the peer %s in the cluster, and not in the plan", peer.Name)
		}
	}
	return ""
}
