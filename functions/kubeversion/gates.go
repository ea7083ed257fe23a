package kubeversion

import (
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// retiredGate is a feature gate whose choice has been made for good. A component exits on a gate that is gone, and on
// a locked one that is given the other value.
type retiredGate struct {
	name         string
	locked, gone release
	on           bool
}

var retiredGates = [...]retiredGate{
	{"EvenPodsSpread", 19, 21, true},
	{"VolumeSnapshotDataSource", 20, 22, true},
	{"StartupProbe", 20, 23, true},
	{"EndpointSlice", 21, 25, true},
	{"IPv6DualStack", 23, 25, true},
	{"PodDisruptionBudget", 21, 25, true},
	{"TTLAfterFinished", 23, 25, true},
	{"DynamicKubeletConfig", 26, 26, false},
	{"IndexedJob", 24, 26, true},
	{"PodAffinityNamespaceSelector", 24, 26, true},
	{"PodOverhead", 24, 26, true},
	{"SuspendJob", 24, 26, true},
	{"CSIInlineVolume", 25, 27, true},
	{"CSIMigration", 25, 27, true},
	{"EphemeralContainers", 25, 27, true},
	{"ExpandCSIVolumes", 27, 27, true},
	{"IdentifyPodOS", 25, 27, true},
	{"LocalStorageCapacityIsolation", 25, 27, true},
	{"CSIStorageCapacity", 24, 28, true},
	{"DevicePlugins", 26, 28, true},
	{"MixedProtocolLBService", 26, 28, true},
	{"PodSecurity", 25, 28, true},
	{"ServiceInternalTrafficPolicy", 26, 28, true},
	{"CronJobTimeZone", 27, 29, true},
	{"GRPCContainerProbe", 27, 29, true},
	{"JobTrackingWithFinalizers", 26, 29, true},
	{"SeccompDefault", 27, 29, true},
	{"TopologyManager", 27, 29, true},
	{"ExpandedDNSConfig", 28, 30, true},
	{"KubeletPodResources", 28, 30, true},
	{"CSINodeExpandSecret", 29, 31, true},
	{"JobReadyPods", 29, 31, true},
	{"ReadWriteOncePod", 29, 31, true},
	{"HPAContainerMetrics", 30, 32, true},
	{"MinDomainsInPodTopologySpread", 30, 32, true},
	{"AppArmor", 31, 33, true},
	{"AppArmorFields", 31, 33, true},
	{"CPUManager", 26, 33, true},
	{"JobPodFailurePolicy", 31, 33, true},
	{"PodDisruptionConditions", 31, 34, true},
	{"StatefulSetStartOrdinal", 31, 34, true},
	{"SizeMemoryBackedVolumes", 32, 35, true},
	{"StatefulSetAutoDeletePVC", 32, 35, true},
	{"MemoryManager", 32, 36, true},
	{"TopologyAwareHints", 33, 36, true},
	{"AnyVolumeDataSource", 33, 37, true},
	{"PodLifecycleSleepAction", 34, 37, true},
	{"SidecarContainers", 33, 37, true},
}

func retired(name string) (retiredGate, bool) {
	if i := slices.IndexFunc(retiredGates[:], func(g retiredGate) bool { return g.name == name }); i >= 0 {
		return retiredGates[i], true
	}
	return retiredGate{}, false
}

// fitGateFlags edits --feature-gates for Kubernetes' own components. Other programs have gates of their own.
func (f *fitting) fitGateFlags(line commandLine) {
	if !line.mentions("-feature-gates") {
		return
	}
	component := line.isComponent()
	for _, fl := range slices.Backward(line.flags("feature-gates", false)) {
		pairs := strings.Split(fl.text(), ",")
		kept := slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool {
			name, value, _ := strings.Cut(pair, "=")
			name = strings.TrimPrefix(strings.TrimSpace(name), "kube:")
			if gate, ok := retired(name); ok && !component && f.target >= gate.gone {
				f.results.Add(krm.Info, fl.value.item.Errorf("sets the feature gate %s, which Kubernetes removed in %s; it is left, "+
					"since this program's gates are its own", name, gate.gone))
			}
			return component && f.dropsGate(fl.value.item, name, strings.TrimSpace(value))
		})
		if value := strings.Trim(strings.Join(kept, ","), ", "); len(kept) < len(pairs) && value == "" {
			fl.remove()
		} else if len(kept) < len(pairs) {
			fl.set(value)
		}
	}
}

// fitComponentConfig does the same for the components' configuration files.
func (f *fitting) fitComponentConfig() {
	if group := f.id.Group(); group != "kubelet.config.k8s.io" && group != "kubeproxy.config.k8s.io" {
		return
	}
	gates := f.object.Get("featureGates")
	for _, name := range keysExcept(gates) {
		if f.dropsGate(gates.Get(name), name, strconv.FormatBool(gates.Get(name).Bool())) {
			gates.Delete(name)
		}
	}
}

// dropsGate reports whether a gate should be taken out: it is gone, and asks for what the target does anyway.
func (f *fitting) dropsGate(at krm.Field, name, value string) bool {
	gate, ok := retired(name)
	if !ok || f.target < gate.locked {
		return false
	}
	if on, err := strconv.ParseBool(value); err != nil || on != gate.on {
		f.fail(at, "sets the feature gate %s to %q, but it is always %t in Kubernetes %s, and the component would exit; "+
			"remove the gate once the package can live with that", name, value, gate.on, f.target)
		return false
	}
	if f.target >= gate.gone {
		f.mend(krm.Warning, at, "removed, which changes nothing", "sets the feature gate %s, which Kubernetes has not known since %s", name, gate.gone)
	}
	return f.target >= gate.gone
}
