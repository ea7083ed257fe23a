package kubeversion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// account is a service account. An empty namespace is the one that the package is deployed to.
type account struct{ namespace, name string }

// binding is a role that a binding gives to an account.
type binding struct {
	role       *krm.Object // nil if it is not in the package
	roleName   string
	namespace  string
	everywhere bool
}

// mayBeSame is false only for namespaces that are sure to differ.
func mayBeSame(a, b string) bool { return a == b || a == "" || b == "" }

// grantLocks gives each election what its lock needs, and returns the objects that this adds to the package.
func grantLocks(fittings []fitting) []*krm.Object {
	if !slices.ContainsFunc(fittings, func(f fitting) bool { return len(f.elections) > 0 }) {
		return nil
	}
	g := grants{roles: map[krm.ID]*krm.Object{}, bindings: map[string][]boundAccount{}}
	for _, f := range fittings {
		if f.id.Group() == rbacGroup {
			g.index(f.object)
		}
	}
	for _, f := range fittings {
		if f.id.Group() == rbacGroup && strings.HasSuffix(f.id.Kind, "Binding") {
			g.bind(f.object)
		}
	}
	for i := range fittings {
		for _, e := range fittings[i].elections {
			g.grant(&fittings[i], e)
		}
	}
	return g.added
}

type boundAccount struct {
	namespace string
	binding
}

// grants is who may do what, as far as one package says.
type grants struct {
	roles    map[krm.ID]*krm.Object    // and bindings, so that their names are known to be taken
	bindings map[string][]boundAccount // by the account's name
	added    []*krm.Object
}

func rbacID(kind, namespace, name string) krm.ID {
	if strings.HasPrefix(kind, "Cluster") {
		namespace = ""
	}
	return krm.ID{Type: krm.Type{Kind: kind}, Namespace: namespace, Name: name}
}

func (g *grants) index(o *krm.Object) { g.roles[rbacID(o.Type().Kind, o.Namespace(), o.Name())] = o }

func (g *grants) bind(o *krm.Object) {
	b := binding{roleName: o.Get("roleRef", "name").Text(), namespace: o.Namespace(), everywhere: o.Type().Kind == "ClusterRoleBinding"}
	if role := g.roles[rbacID(o.Get("roleRef", "kind").Text(), b.namespace, b.roleName)]; role != nil && !role.Get("aggregationRule").Exists() {
		b.role = role
	}
	for _, subject := range o.Get("subjects").Items() {
		if name := subject.Get("name").Text(); subject.Get("kind").Text() == "ServiceAccount" {
			g.bindings[name] = append(g.bindings[name], boundAccount{cmp.Or(subject.Get("namespace").Text(), b.namespace), b})
		}
	}
}

func (g *grants) grant(f *fitting, e election) {
	var bound []binding
	hasRoles := false
	for _, b := range g.bindings[e.account.name] {
		if mayBeSame(b.namespace, e.account.namespace) {
			hasRoles = true
			if b.everywhere || mayBeSame(b.binding.namespace, e.namespace) {
				bound = append(bound, b.binding)
			}
		}
	}
	if slices.ContainsFunc(bound, func(b binding) bool { return b.roleName == "cluster-admin" }) {
		return
	}
	if e.lock.name == "" {
		if hasRoles && len(missingVerbs(bound, "leases", e.name)) > 0 && !slices.ContainsFunc(bound, isForeign) {
			f.warn(e.at, "turns leader election on, but service account %s may not hold leases, the only lock of programs built with "+
				"client-go 0.28 or later; grant it get, create and update on them if the image is that new", e.account.name)
		}
		return
	}
	for _, resource := range e.lock.resources {
		verbs := missingVerbs(bound, resource, e.name)
		if len(verbs) == 0 {
			continue
		}
		const problem = "elects a leader by the lock %s, for which service account %s needs %s on %s"
		args := []any{e.lock.name, e.account.name, strings.Join(verbs, ", "), resource}
		if !hasRoles || slices.ContainsFunc(bound, isForeign) {
			f.warn(e.at, problem+"; no role in this package grants that, so see that another does", args...)
			continue
		}
		role := roleFor(bound)
		if role == nil {
			role = g.addRole(f, e)
			if role == nil {
				continue
			}
			bound = append(bound, binding{role: role})
		}
		f.mend(krm.Warning, e.at, "granted that in "+role.String(), problem, args...)
		for _, r := range lockRules(resource, verbs, e.name) {
			role.Get("rules").Append(r.value())
		}
	}
}

// isForeign reports whether the role's rules cannot be seen. The one that every extension server has holds no lock.
func isForeign(b binding) bool {
	return b.role == nil && b.roleName != "extension-apiserver-authentication-reader" && b.roleName != "system:auth-delegator"
}

func groupOfLock(resource string) string {
	if resource == "leases" {
		return "coordination.k8s.io"
	}
	return ""
}

func missingVerbs(bound []binding, resource, name string) []string {
	return slices.DeleteFunc([]string{"get", "create", "update"}, func(verb string) bool {
		return slices.ContainsFunc(bound, func(b binding) bool {
			return b.role != nil && slices.ContainsFunc(rulesOf(b.role), func(r rule) bool {
				// A request to create has no name yet. Where the lock's name is unknown, any name may be it.
				named := len(r.names) == 0 || verb != "create" && (name == "" || slices.Contains(r.names, name))
				return named && r.allows(groupOfLock(resource), resource, verb)
			})
		})
	})
}

func lockRules(resource string, verbs []string, name string) []rule {
	all := rule{groups: []string{groupOfLock(resource)}, resources: []string{resource}, verbs: verbs}
	if name == "" {
		return []rule{all}
	}
	create, named := all, all
	create.verbs = slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return verb != "create" })
	named.verbs, named.names = slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return verb == "create" }), []string{name}
	return slices.DeleteFunc([]rule{create, named}, func(r rule) bool { return len(r.verbs) == 0 })
}

// roleFor returns the role that holds some lock already, or else one that reaches no further than the lock's namespace.
func roleFor(bound []binding) *krm.Object {
	for _, b := range bound {
		for _, resource := range []string{"leases", "configmaps", "endpoints"} {
			if !slices.Contains(missingVerbs([]binding{b}, resource, ""), "update") {
				return b.role
			}
		}
	}
	if i := slices.IndexFunc(bound, func(b binding) bool { return b.role != nil && b.role.Type().Kind == "Role" }); i >= 0 {
		return bound[i].role
	}
	return nil
}

// addRole makes a Role and its binding, since a ClusterRole would let the account take every Lease of the cluster.
func (g *grants) addRole(f *fitting, e election) *krm.Object {
	name := e.account.name + "-leader-election"
	if g.roles[rbacID("Role", e.namespace, name)] != nil || g.roles[rbacID("RoleBinding", e.namespace, name)] != nil ||
		e.account.namespace == "" && e.namespace != "" {
		f.fail(e.at, "elects a leader by the lock %s, but no Role gives service account %s get, create and update on %s; add one, with its binding",
			e.lock.name, e.account.name, strings.Join(e.lock.resources, " and "))
		return nil
	}
	role := krm.New(krm.Type{APIVersion: rbacGroup + "/v1", Kind: "Role"}, name).SetNamespace(e.namespace)
	roleBinding := krm.New(krm.Type{APIVersion: rbacGroup + "/v1", Kind: "RoleBinding"}, name).SetNamespace(e.namespace)
	roleBinding.Get("roleRef").Set(krm.Map().With("apiGroup", krm.Str(rbacGroup)).With("kind", krm.Str("Role")).With("name", krm.Str(name)))
	roleBinding.Get("subjects").Append(krm.Map().With("kind", krm.Str("ServiceAccount")).With("name", krm.Str(e.account.name)).
		With("namespace", krm.OptStr(e.account.namespace)))
	g.index(role)
	g.bind(roleBinding)
	g.added = append(g.added, role, roleBinding)
	return role
}
