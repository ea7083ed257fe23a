package hypernode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/lib/krm"
)

// grove stands for the scheduler of Grove's and Dynamo's pods. Of those that Grove can use, only KAI takes a topology.
const grove = "grove"

func bindingType() krm.Type {
	return krm.Type{APIVersion: "grove.io/v1alpha1", Kind: "ClusterTopologyBinding"}
}

// binding returns the object that gives Grove a name for each of the site's levels.
func (s *site) binding(groups []fold.Group) (*krm.Object, error) {
	if len(content.IsDNS1123Subdomain(s.Grove)) > 0 {
		return nil, fmt.Errorf("the setting grove is %q; use a lower-case DNS name", s.Grove)
	}
	level := func(domain, key string) krm.Value {
		return krm.Map().With("domain", krm.Str(domain)).With("key", krm.Str(key))
	}
	var levels []krm.Value
	tiers := tiersOf(groups)
	for i, t := range slices.Backward(tiers) {
		if i > 0 && tiers[i-1].number == t.number {
			return nil, errors.New("the setting grove needs one hierarchy of levels, and the discovery config has several; set levels")
		}
		if key := s.levels[t.name]; key != "" {
			levels = append(levels, level(s.domainOf(t), key))
		}
	}
	o := krm.New(bindingType(), s.Grove)
	o.Get("spec", "levels").Set(krm.Seq(append(levels, level("host", labels.Hostname))...))
	return o, nil
}

// domainOf returns Grove's name for a tier.
func (s *site) domainOf(t tier) string {
	for _, named := range []scope{nvlinkScope, leafScope, spineScope} {
		if found, _ := s.tierFor(named, grove); found == t {
			return string(named)
		}
	}
	return "tier-" + strconv.Itoa(t.number)
}

func (w *workloadObject) isDynamo() bool { return w.kind.Group == "nvidia.com" }

func (s *site) groveObstacle(w *workloadObject, wanted *wish) string {
	const otherKind = "or write it as a LeaderWorkerSet, which Volcano and Kueue place"
	switch {
	case w.namesVolcano():
		return "its pods name the scheduler volcano, to which Grove passes no topology; have them use KAI and set grove, " + otherKind
	case w.isDynamo() && w.Annotation("nvidia.com/enable-grove") == "false":
		return "Dynamo takes a topology only through Grove; remove the annotation nvidia.com/enable-grove, " + otherKind
	case s.Grove == "":
		return "Grove takes a topology only under the KAI scheduler; if the site has that, give it the setting hypernode.grove with a name for the topology, " + otherKind
	case w.isDynamo() && !wanted.hard:
		return "Dynamo has no way to say a preference; use " + keepKey
	}
	return ""
}

func (w *workloadObject) namesVolcano() bool {
	return slices.ContainsFunc(w.pods, func(p pod) bool { return p.Spec.Get(schedulerField).Text() == volcano })
}

// tellGrove keeps each replica of a PodCliqueSet, or a whole DynamoGraphDeployment, within one domain.
func (s *site) tellGrove(w *workloadObject, wanted *wish) error {
	domain := krm.Str(string(wanted.scope))
	name, constraint := "topologyConstraint", krm.Map()
	switch {
	case !w.isDynamo():
		strength := "preferred"
		if wanted.hard {
			strength = "required"
		}
		name = "template.topologyConstraint"
		constraint.With("topologyName", krm.Str(s.Grove)).With("pack", krm.Map().With(strength, domain))
	case w.Type().APIVersion == "nvidia.com/v1alpha1":
		constraint.With("topologyProfile", krm.Str(s.Grove)).With("packDomain", domain)
	default:
		constraint.With("clusterTopologyName", krm.Str(s.Grove)).With("packDomain", domain)
	}
	w.edits[name] = constraint
	for _, inner := range w.innerConstraints() {
		named := cmp.Or(inner.Get("pack", "required").Text(), inner.Get("pack", "preferred").Text(), inner.Get("packDomain").Text())
		t, found := s.tierFor(scope(named), grove)
		isNarrower := named == "host" || found && t.number <= wanted.tier.number
		if topology := cmp.Or(inner.Get("topologyName").Text(), s.Grove); !isNarrower || topology != s.Grove {
			return inner.Errorf("names the domain %s of the topology %s, and Grove needs one of %s that is no wider than %s; change it, or remove %s",
				named, topology, s.Grove, wanted.scope, wanted.key())
		}
	}
	return nil
}

// innerConstraints returns the topologyConstraints of a workload's parts.
func (w *workloadObject) innerConstraints() (constraints []krm.Field) {
	spec := w.Get("spec")
	parts := slices.Concat(spec.Get("template", "cliques").Items(), spec.Get("template", "podCliqueScalingGroups").Items(), spec.Get("components").Items())
	for _, service := range spec.Get("services").Entries() {
		parts = append(parts, service)
	}
	for _, part := range parts {
		if constraint := part.Get("topologyConstraint"); constraint.Exists() {
			constraints = append(constraints, constraint)
		}
	}
	return constraints
}

// checkGroveTerms refuses what Grove's webhook would.
func (w *workloadObject) checkGroveTerms() error {
	constraints := append([]krm.Field{w.Get("spec", "template", "topologyConstraint"), w.Get("spec", "topologyConstraint")}, w.innerConstraints()...)
	if at := slices.IndexFunc(constraints, krm.Field.Exists); at >= 0 && w.namesVolcano() {
		return constraints[at].Errorf("is refused by Grove for pods that name the scheduler volcano; remove it, or have them use KAI")
	}
	return nil
}
