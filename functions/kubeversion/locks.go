package kubeversion

import (
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

const leasesSince release = 14

// lock is a way to elect a leader. Which ones a program has depends on the client library in its image.
type lock struct {
	name string
	// gone is the first release whose client library lacks the lock.
	gone release
	// next is the lock that can take over in a rollout without there being two leaders.
	next      string
	resources []string
}

var locks = [...]lock{
	{"endpoints", 24, "endpointsleases", []string{"endpoints"}},
	{"configmaps", 24, "configmapsleases", []string{"configmaps"}},
	{"endpointsleases", 28, "leases", []string{"endpoints", "leases"}},
	{"configmapsleases", 28, "leases", []string{"configmaps", "leases"}},
	{"leases", never, "", []string{"leases"}},
}

func lockNamed(name string) (lock, bool) {
	if i := slices.IndexFunc(locks[:], func(l lock) bool { return l.name == name }); i >= 0 {
		return locks[i], true
	}
	return lock{}, false
}

// election is a container's part in leader election.
type election struct {
	at      spot
	account account
	// lock has no name where the program's default is used.
	lock lock
	// namespace is the lock's. name is empty where the program's default is used.
	namespace, name string
}

// fitLock moves Kubernetes' own components on to a lock that they have, and notes what every election must be granted.
func (f *fitting) fitLock(p pod, line commandLine) {
	if !line.mentions("leader-elect") {
		return
	}
	elect, said := line.last(true, "leader-elect", "leader-election", "enable-leader-election")
	if on, err := strconv.ParseBool(elect.text()); said && err == nil && !on {
		return
	}
	e := election{namespace: f.id.Namespace, account: p.account()}
	if line.isComponent() {
		e.namespace = "kube-system"
	}
	// A value such as $(POD_NAMESPACE) is known only in the pod.
	if fl, ok := line.last(false, "leader-elect-resource-namespace", "leader-election-namespace", "lock-object-namespace"); ok {
		e.namespace = fl.text()
		if strings.Contains(e.namespace, "$") {
			e.namespace = f.id.Namespace
		}
	}
	if fl, ok := line.last(false, "leader-elect-resource-name", "leader-election-id", "lock-object-name"); ok && !strings.Contains(fl.text(), "$") {
		e.name = fl.text()
	}
	if fl, chosen := line.last(false, "leader-elect-resource-lock", "leader-election-resource-lock", "leader-election-type"); chosen {
		l, known := lockNamed(fl.text())
		if !known {
			return
		}
		e.at = spotOf(fl.value.item)
		e.lock = f.usableLock(e.at, l, line.isComponent(), never)
		if e.lock.name != l.name {
			fl.set(e.lock.name)
		}
	} else if said {
		e.at = spotOf(elect.name.item)
	} else {
		return
	}
	if _, ownIdentity := line.last(false, "kubeconfig"); !ownIdentity {
		f.elections = append(f.elections, e)
	}
}

// usableLock returns the lock to write in l's place. From leasesOnly on, a component takes no other lock than leases.
func (f *fitting) usableLock(at location, l lock, component bool, leasesOnly release) lock {
	next, _ := lockNamed(l.next)
	for _, old := range []*lock{&l, &next} {
		if component && old.next != "" {
			old.gone = min(old.gone, leasesOnly)
		}
	}
	switch {
	case f.target < leasesSince && slices.Contains(l.resources, "leases"):
		f.fail(at, "elects a leader by %s, but Kubernetes %s has no v1 Leases; use the lock endpoints or configmaps", l.name, f.target)
	case f.target < l.gone:
	case !component:
		f.warn(at, "elects a leader by the lock %s, which programs built with client-go 0.%d or later refuse; it is left, since the image "+
			"decides and not the cluster, so move to %s before you update the image", l.name, l.gone, l.next)
	case f.target >= next.gone:
		f.fail(at, "elects a leader by the lock %s, which Kubernetes %s does not have, and going straight to leases allows two leaders "+
			"during the rollout; roll out %s on a release before %s first, or stop every replica and write leases", l.name, f.target, l.next, next.gone)
	default:
		f.mend(krm.Warning, at, "changed to "+l.next, "elects a leader by the lock %s, which Kubernetes %s does not have", l.name, f.target)
		return next
	}
	return l
}
