package observed

import (
	"cmp"
	"errors"
	"net/netip"
	"path"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/health"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// groupKind is a type in any version.
type groupKind struct{ group, kind string }

func kindOf(t krm.Type) groupKind { return groupKind{t.Group(), t.Kind} }

func isSecret(t krm.Type) bool { return kindOf(t) == groupKind{"", "Secret"} }

// isWorkload reports whether a type is one that every dump is asked for, so that its absence means that none runs.
func isWorkload(t krm.Type) bool {
	return t.Is(nephio.NFDeployment.Type()) || t.Is(operators.DeploymentType())
}

// IsDump reports whether an object of a list was read from a cluster, rather than written for one.
func IsDump(o *krm.Object) bool {
	if path.Dir(o.Path) == Dir {
		return true
	}
	if isWorkload(o.Type()) {
		return o.Get("metadata", "uid").Exists() || o.Get("status", "conditions").Len() > 0 || o.Path == "" && annotatedCluster(o) != ""
	}
	return o.ListAnnotation(nephio.ClusterNameKey) != "" || o.Path == "" && annotatedCluster(o) != "" && o.Get("metadata", "uid").Exists()
}

func annotatedCluster(o *krm.Object) string {
	return cmp.Or(o.ListAnnotation(nephio.ClusterNameKey), o.Annotation(nephio.ClusterNameKey))
}

// object is an object of a dump or of a package, as plain values: a fleet's dumps are too large to keep as trees.
type object struct {
	from     diag.Origin
	cluster  string
	deleting bool
	// encoded is the object as JSON. A Secret has none.
	encoded []byte
	// fault is why the object could not be read.
	fault error
	// matched is true once it is known to be part of a function that should run.
	matched bool
	// attachments is what its pods ask Multus for. holds is the addresses and pools that it has.
	attachments []operators.Attachment
	holds       []netip.Prefix

	// nf is an NFDeployment's networks, or those of the peer in a Config.
	nf *nf.Deployment
	// These are an NFDeployment's.
	siteID     string
	conditions []health.Condition
	uses       []*ledger.Entry
	configs    []string

	// These are a Deployment's. configVersion is also a ConfigMap's resourceVersion.
	owner, configVersion string
	rollout              health.Deployment
}

func (o *object) id() krm.ID { return o.from.ID }

func (o *object) isNF() bool { return o.id().Is(nephio.NFDeployment.Type()) }

func (o *object) isDeployment() bool { return o.id().Is(operators.DeploymentType()) }

// content decodes the object anew.
func (o *object) content() map[string]any {
	var content map[string]any
	_ = json.Unmarshal(o.encoded, &content) // krm wrote it, and nothing is the right content for a Secret
	return content
}

// data returns a ConfigMap's data.
func (o *object) data() map[string]string {
	data := map[string]string{}
	entries, _ := at(o.content(), "data").(map[string]any)
	for key, value := range entries {
		data[key], _ = value.(string)
	}
	return data
}

func readObject(from *krm.Object) *object {
	o := &object{from: diag.OriginOf(from), cluster: annotatedCluster(from)}
	if isSecret(from.Type()) {
		return o
	}
	o.encoded, o.deleting = from.Root().JSON(), from.Get("metadata", "deletionTimestamp").Exists()
	switch {
	case o.isNF():
		o.readNF(from)
	case o.isDeployment():
		o.readDeployment(from)
	case nephio.Config.Is(from):
		o.nf = readPeer(from.Get("spec", "config"))
	case from.Is(krm.ConfigMap()):
		o.configVersion = from.Get("metadata", "resourceVersion").Text()
	}
	o.readAddresses(from)
	o.fault = errors.Join(o.fault, from.Err())
	return o
}

// readPeer returns nil for a peer that is no NFDeployment.
func readPeer(peer krm.Field) *nf.Deployment {
	if !peer.IsMap() || peer.Get("kind").Text() != nephio.NFDeployment.Type().Kind {
		return nil
	}
	return new(nf.ReadDeployment(peer))
}

func readConditions(o *krm.Object) []health.Condition {
	var conditions []health.Condition
	for _, c := range o.Get("status", "conditions").Items() {
		conditions = append(conditions, health.Condition{
			Type: c.Get("type").Text(), Status: c.Get("status").Text(), Reason: c.Get("reason").Text(),
			Message: c.Get("message").Text(), Time: c.Get("lastTransitionTime").Text(),
		})
	}
	return conditions
}

func (o *object) readNF(from *krm.Object) {
	o.nf, o.siteID = new(nf.ReadDeployment(from.Root())), from.Labels()[topology.SiteIDLabel]
	o.conditions, o.uses = readConditions(from), audit.UsesOf(from)
	for _, ref := range from.Get("spec", "parametersRefs").Items() {
		if ref.Get("kind").Text() == nephio.Config.Type().Kind {
			o.configs = append(o.configs, ref.Get("name").Text())
		}
	}
}

func (o *object) readDeployment(from *krm.Object) {
	spec, status := from.Get("spec"), from.Get("status")
	for _, owner := range from.Get("metadata", "ownerReferences").Items() {
		o.owner = owner.Get("kind").Text() + "/" + owner.Get("name").Text()
		if owner.Get("kind").Text() == nephio.NFDeployment.Type().Kind {
			break
		}
	}
	o.configVersion = spec.Get("template", "metadata", "annotations", operators.ConfigVersionKey).Text()
	o.rollout = health.Deployment{
		Name: from.Name(), Generation: from.Get("metadata", "generation").Int(), ObservedGeneration: status.Get("observedGeneration").Int(), Wanted: 1,
		Replicas: status.Get("replicas").Int(), Updated: status.Get("updatedReplicas").Int(), Available: status.Get("availableReplicas").Int(),
		Conditions: readConditions(from),
	}
	o.rollout.Counted = o.rollout.Replicas+o.rollout.Available+status.Get("unavailableReplicas").Int() > 0
	if spec.Get("replicas").Exists() {
		o.rollout.Wanted = spec.Get("replicas").Int()
	}
}
