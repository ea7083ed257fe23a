package kubeversion

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/specialize/specialize/lib/krm"
)

// configKind is the configuration file of one of Kubernetes' components.
type configKind struct {
	component string
	// lineage holds the versions that the component has read.
	lineage
}

const schedulerConfig = "KubeSchedulerConfiguration"

var configKinds = sync.OnceValue(func() []configKind {
	const shared, scheduler = "componentconfig/v1alpha1", "kubescheduler.config.k8s.io/"
	return []configKind{
		{"kubelet", lineage{kinds: "KubeletConfiguration", versions: []api{
			{version: "kubeletconfig/v1alpha1", first: oldestTarget, gone: 10},
			{version: "kubelet.config.k8s.io/v1beta1", first: 10, gone: never},
		}}},
		{"kube-proxy", lineage{kinds: "KubeProxyConfiguration", versions: []api{
			{version: shared, gone: oldestTarget},
			{version: "kubeproxy.config.k8s.io/v1alpha1", first: oldestTarget, gone: never},
		}}},
		{"kube-scheduler", lineage{kinds: schedulerConfig, versions: []api{
			{version: shared, first: oldestTarget, gone: 13},
			{version: scheduler + "v1alpha1", first: 12, gone: 19},
			{version: scheduler + "v1alpha2", first: 18, gone: 19},
			{version: scheduler + "v1beta1", first: 19, gone: 23},
			{version: scheduler + "v1beta2", first: 22, gone: 28},
			{version: scheduler + "v1beta3", first: 23, gone: 29},
			{version: scheduler + "v1", first: 25, gone: never},
		}}},
	}
})

// schedulerLeasesOnly is the first release whose scheduler takes no lock but leases from a file, though its client
// library still has others.
const schedulerLeasesOnly release = 27

// configuration is a component's configuration, as an object of its own or as a document in a ConfigMap.
type configuration struct {
	configKind
	*krm.Object
	// holder is the ConfigMap's entry, and readers the containers of the package that mount it.
	holder  *spot
	readers []reader
}

func configurationOf(o *krm.Object) (configuration, bool) {
	t := o.Type()
	for _, kind := range configKinds() {
		if kind.kinds == t.Kind && slices.ContainsFunc(kind.versions, func(a api) bool { return a.group() == t.Group() }) {
			return configuration{configKind: kind, Object: o}, true
		}
	}
	return configuration{}, false
}

// at says where a field of the configuration lies in the package.
func (c configuration) at(field krm.Field) spot {
	if c.holder == nil {
		return spotOf(field)
	}
	at := *c.holder
	at.lead = "holds a " + c.kinds + " whose " + field.Path() + " "
	return at
}

// isComponents is false for a scheduler that is another program: many are built on kube-scheduler, of any release.
func (c configuration) isComponents() bool {
	return c.kinds != schedulerConfig || len(c.readers) == 0 || slices.ContainsFunc(c.readers, func(r reader) bool { return r.component })
}

func (f *fitting) fitConfiguration(c configuration) {
	f.checkConfigVersion(c)
	if c.kinds == schedulerConfig {
		f.fitConfigLock(c)
	} else {
		f.fitConfigGates(c)
	}
}

// checkConfigVersion never converts, since defaults, and a scheduler's plugins, differ between the versions.
func (f *fitting) checkConfigVersion(c configuration) {
	version, at := c.Type().APIVersion, c.at(c.Get("apiVersion"))
	own, known := c.newest(func(a api) bool { return a.version == version })
	read, _ := c.newest(f.serves)
	switch {
	case known && f.serves(own), !known && f.target > newestFields:
	case c.isComponents():
		f.fail(at, "is %s, which %s %s does not read, and it would exit; rewrite the configuration for %s, whose fields and defaults may differ",
			version, c.component, f.target, read.version)
	default:
		f.warn(at, "is %s, which %s %s does not read; it is left, since another program mounts it, so rewrite it for %s when "+
			"that program is built on this release", version, c.component, f.target, read.version)
	}
}

func (f *fitting) fitConfigGates(c configuration) {
	gates := c.Get("featureGates")
	if f.target == oldestTarget && gates.IsString() { // that release has them in the form of the flag
		return
	}
	for _, name := range keysExcept(gates) {
		if gate := gates.Get(name); f.dropsGate(c.at(gate), name, strconv.FormatBool(gate.Bool())) {
			gates.Delete(name)
		}
	}
}

func (f *fitting) fitConfigLock(c configuration) {
	settings := c.Get("leaderElection")
	elect, chosen := settings.Get("leaderElect"), settings.Get("resourceLock")
	l, known := lockNamed(chosen.Text())
	if !known || elect.Exists() && !elect.Bool() {
		return
	}
	e := election{
		at:        c.at(chosen),
		namespace: cmp.Or(settings.Get("resourceNamespace").Text(), settings.Get("lockObjectNamespace").Text(), "kube-system"),
		name:      cmp.Or(settings.Get("resourceName").Text(), settings.Get("lockObjectName").Text(), c.component),
	}
	e.lock = f.usableLock(e.at, l, c.isComponents(), schedulerLeasesOnly)
	if e.lock.name != l.name {
		chosen.Set(krm.Str(e.lock.name))
	}
	if c.Get("clientConnection", "kubeconfig").Text() != "" {
		return
	}
	for _, r := range c.readers {
		e.account = r.account
		f.elections = append(f.elections, e)
	}
}
