package kubeversion

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

const rbacGroup = "rbac.authorization.k8s.io"

// movedKinds holds the kinds that left the group extensions, with their subresources.
var movedKinds = [...]struct{ kind, subresources string }{
	{"DaemonSet", "status"}, {"Deployment", "scale status"}, {"ReplicaSet", "scale status"},
	{"Ingress", "status"}, {"NetworkPolicy", ""}, {"PodSecurityPolicy", ""},
}

// rule is a rule of a Role or a ClusterRole.
type rule struct {
	at                              krm.Field
	groups, resources, names, verbs []string
}

func rulesOf(role *krm.Object) []rule {
	var rules []rule
	for _, at := range role.Get("rules").Items() {
		rules = append(rules, rule{at, at.Get("apiGroups").Strings(), at.Get("resources").Strings(), at.Get("resourceNames").Strings(), at.Get("verbs").Strings()})
	}
	return rules
}

func (r rule) value() krm.Value {
	list := func(texts []string) krm.Value { return krm.SeqOf(texts, krm.Str).Flow().OrAbsent() }
	return krm.Map().With("apiGroups", list(r.groups)).With("resources", list(r.resources)).With("resourceNames", list(r.names)).With("verbs", list(r.verbs))
}

func (r rule) reaches(resource string) bool {
	_, subresource, isSub := strings.Cut(resource, "/")
	return covers(r.resources, resource) || isSub && slices.Contains(r.resources, "*/"+subresource)
}

func (r rule) allows(group, resource, verb string) bool {
	return covers(r.groups, group) && r.reaches(resource) && covers(r.verbs, verb)
}

func covers(list []string, name string) bool {
	return slices.Contains(list, name) || slices.Contains(list, "*")
}

// resourceOf holds for the kinds in the table of APIs.
func resourceOf(kind string) string {
	name := strings.ToLower(kind)
	if stem, ok := strings.CutSuffix(name, "y"); ok {
		return stem + "ies"
	}
	if strings.HasSuffix(name, "s") {
		return name + "es"
	}
	return name + "s"
}

// fitRules grants in a kind's new group what a role granted in its old one. It adds rules rather than groups to a rule,
// which would grant that rule's other resources in the new group too. Old rules stay, for programs that still ask by them.
func (f *fitting) fitRules() {
	if f.object.Get("aggregationRule").Exists() {
		return // a controller writes its rules
	}
	rules := rulesOf(f.object)
	for _, r := range rules {
		for _, moved := range f.movedRules(r, rules) {
			f.mend(krm.Warning, r.at, "joined by a rule for "+moved.groups[0]+", though an old program may still ask for the old group",
				"grants %s only in a group where Kubernetes %s does not serve them", strings.Join(moved.resources, ", "), f.target)
			f.object.Get("rules").Append(moved.value())
			rules = append(rules, moved)
		}
		const policies = "podsecuritypolicies"
		if _, served := lineagesByKind()["PodSecurityPolicy"][0].newest(f.serves); !served && slices.Contains(r.resources, policies) && covers(r.verbs, "use") {
			f.warn(r.at, "grants use of %s, which Kubernetes %s does not have, so it does nothing; remove it, and see that "+
				"the namespace's Pod Security labels admit the pods", policies, f.target)
		}
	}
}

// movedRules returns, by group, what r grants on kinds that have moved and no rule grants where they are now.
func (f *fitting) movedRules(r rule, all []rule) []rule {
	var added []rule
	for _, m := range movedKinds {
		for _, old := range r.groups {
			group := f.movedGroup(old, m.kind)
			if group == "" {
				continue
			}
			resources := []string{resourceOf(m.kind)}
			for subresource := range strings.FieldsSeq(m.subresources) {
				resources = append(resources, resources[0]+"/"+subresource)
			}
			for _, resource := range resources {
				if !r.reaches(resource) || grantsAll(all, r, group, resource) {
					continue
				}
				i := slices.IndexFunc(added, func(a rule) bool { return a.groups[0] == group })
				if i < 0 {
					i, added = len(added), append(added, rule{groups: []string{group}, names: r.names, verbs: r.verbs})
				}
				added[i].resources = append(added[i].resources, resource)
			}
		}
	}
	return added
}

// grantsAll reports whether the rules grant all of like's verbs, for all of its names, on a resource.
func grantsAll(rules []rule, like rule, group, resource string) bool {
	hasNames := func(r rule) bool {
		return len(r.names) == 0 || len(like.names) > 0 && !slices.ContainsFunc(like.names, func(name string) bool { return !slices.Contains(r.names, name) })
	}
	return !slices.ContainsFunc(like.verbs, func(verb string) bool {
		return !slices.ContainsFunc(rules, func(r rule) bool { return r.allows(group, resource, verb) && hasNames(r) })
	})
}
