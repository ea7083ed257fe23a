package kubeversion

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func scheduler(args string) string {
	return deployment(`containers: [{image: "example.com:5000/kube-scheduler:v1", args: [` + args + "]}]")
}

func TestARemovedGateIsDropped(t *testing.T) {
	for gone, names := range map[release]string{
		21: "EvenPodsSpread", 22: "VolumeSnapshotDataSource", 23: "StartupProbe",
		25: "TTLAfterFinished IPv6DualStack EndpointSlice PodDisruptionBudget",
		26: "PodAffinityNamespaceSelector PodOverhead IndexedJob SuspendJob DynamicKubeletConfig=false",
		27: "CSIInlineVolume CSIMigration EphemeralContainers ExpandCSIVolumes IdentifyPodOS LocalStorageCapacityIsolation",
		28: "CSIStorageCapacity DevicePlugins MixedProtocolLBService PodSecurity ServiceInternalTrafficPolicy",
		29: "CronJobTimeZone GRPCContainerProbe JobTrackingWithFinalizers SeccompDefault TopologyManager",
		30: "ExpandedDNSConfig KubeletPodResources", 31: "ReadWriteOncePod CSINodeExpandSecret JobReadyPods",
		32: "MinDomainsInPodTopologySpread HPAContainerMetrics", 33: "AppArmor AppArmorFields CPUManager JobPodFailurePolicy",
		34: "PodDisruptionConditions StatefulSetStartOrdinal", 35: "StatefulSetAutoDeletePVC SizeMemoryBackedVolumes",
		36: "MemoryManager TopologyAwareHints", 37: "SidecarContainers PodLifecycleSleepAction AnyVolumeDataSource",
	} {
		for gate := range strings.FieldsSeq(names) {
			name, _, valued := strings.Cut(gate, "=")
			if !valued {
				gate += "=true"
			}
			input := scheduler(`"--feature-gates=` + gate + `,Other=true"`)
			runRows(t, []row{
				{name: name + " is known", target: gone - 1, input: input},
				{name: name + " is gone", target: gone, input: input, want: scheduler("--feature-gates=Other=true"), note: name},
			})
		}
	}
}

func TestAGateIsKeptDroppedOrRefused(t *testing.T) {
	gate := func(pair string) string { return scheduler("--feature-gates=" + pair) }
	dropped := func(name string, target release, pair string) row {
		return row{name: name, target: target, input: gate(pair), want: scheduler(""), note: "changes nothing"}
	}
	runRows(t, []row{
		{name: "open", target: 23, input: gate("RemoveSelfLink=false")},
		{name: "locked", target: 24, input: gate("RemoveSelfLink=false"), err: "always true"},
		{name: "locked and agreed", target: 29, input: gate("RemoveSelfLink=true")},
		dropped("graduated", 30, "RemoveSelfLink=true"),
		{name: "graduated and refused", target: 34, input: gate("RemoveSelfLink=false"), err: "always true"},
		{name: "locked and not yet gone", target: 37, input: gate("NodeSwap=false"), err: "always true"},
		dropped("graduated to off", 22, "LegacyNodeRoleBehavior=false"),
		dropped("abandoned", 22, "ServiceTopology=false"),
		{name: "abandoned and wanted", target: 22, input: gate("ServiceTopology=true"), err: "always false"},
		dropped("an alpha that became the rule", 35, "UserNamespacesPodSecurityStandards=true"),
		dropped("moot and on", 31, "InTreePluginAWSUnregister=true"),
		dropped("moot and off", 31, "InTreePluginAWSUnregister=false"),
		{name: "not yet renamed", target: 27, input: gate("UserNamespacesStatelessPodsSupport=true")},
		{name: "renamed", target: 28, input: gate("UserNamespacesStatelessPodsSupport=true"), err: "set UserNamespacesSupport"},
		dropped("renamed and graduated", 36, "UserNamespacesStatelessPodsSupport=true"),
		{name: "renamed, graduated and refused", target: 36, input: gate("UserNamespacesStatelessPodsSupport=false"), err: "always true"},
	})
}

func TestGateTablesAgree(t *testing.T) {
	count := len(replacedGates)
	for _, row := range retiredGates {
		count += len(strings.Fields(row.names))
	}
	assert.Equal(t, len(retiredByName()), count, "a gate is listed twice")
	for name, gate := range retiredByName() {
		assert.Check(t, gate.locked <= gate.gone && gate.locked <= newestFields, name)
		assert.Check(t, gate.outcome != moot || gate.locked == gate.gone, name)
		assert.Check(t, retiredByName()[gate.successor].successor == "", "%s: only one renaming is followed", name)
	}
}

func TestGatesAreFoundInEveryFormOfFlag(t *testing.T) {
	const gone = "TTLAfterFinished=true"
	command := func(words string) string { return deployment("containers: [{image: a, command: [" + words + "]}]") }
	kubelet := func(gates string) string {
		return object("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration", "featureGates: {"+gates+"}")
	}
	rows := []row{
		{name: "the last gate", input: scheduler("-v=2, --feature-gates=" + gone), want: scheduler("-v=2")},
		{name: "a value of its own", input: scheduler(`--feature-gates, "A=true, ` + gone + `", --feature-gates, ` + gone), want: scheduler("--feature-gates, A=true")},
		{name: "by command", input: command("/bin/kube-proxy, --feature-gates=" + gone), want: command("/bin/kube-proxy")},
		{name: "a script", input: command(`sh, -c, "exec kubelet --feature-gates='` + gone + `,A=true' --feature-gates=` + gone + `;"`),
			want: command(`sh, -c, "exec kubelet --feature-gates='A=true' ;"`)},
		{name: "a configuration", input: kubelet("TTLAfterFinished: true, A: true"), want: kubelet("A: true")},
	}
	for _, r := range rows {
		r.target, r.note = 25, "TTLAfterFinished"
		t.Run(r.name, r.run)
	}
	runRows(t, []row{
		{name: "another program", target: 34, input: command("/manager, --config=/etc/kubelet, --root, /var/lib/kubelet, --feature-gates=" + gone)},
		{name: "a choice that is gone", target: 25, input: scheduler("--feature-gates=TTLAfterFinished=false"), err: "always true"},
		{name: "a feature that is gone", target: 26, input: scheduler("--feature-gates=DynamicKubeletConfig=true"), err: "always false"},
		{name: "a locked gate", target: 23, input: scheduler("--feature-gates=TTLAfterFinished=false"), err: "would exit"},
		{name: "an open gate", target: 22, input: scheduler("--feature-gates=TTLAfterFinished=false")},
	})
}

func TestLeaderElectionLocksFollowTheTarget(t *testing.T) {
	lock := func(name string) string { return scheduler("--kubeconfig=a, --leader-elect-resource-lock=" + name) }
	other := func(name string) string { return strings.Replace(lock(name), "kube-scheduler", "vc-scheduler", 1) }
	for _, old := range []string{"endpoints", "configmaps"} {
		runRows(t, []row{
			{name: old + " stays", target: 23, input: lock(old)},
			{name: old + " goes", target: 24, input: lock(old), want: lock(old + "leases"), warning: "changed to"},
			{name: old + " cannot jump", target: 28, input: lock(old), err: "two leaders"},
			{name: old + "leases stays", target: 27, input: lock(old + "leases")},
			{name: old + "leases goes", target: 28, input: lock(old + "leases"), want: lock("leases"), warning: "changed to"},
			{name: old + " in another program", target: 34, input: other(old), warning: "the image decides"},
		})
	}
	runRows(t, []row{
		{name: "leases", target: 14, input: lock("leases")},
		{name: "leases too early", target: 13, input: lock("leases"), err: "no v1 Leases"},
		{name: "no election", target: 34, input: scheduler("--leader-elect=false, --leader-elect-resource-lock=endpoints")},
	})
}

const rbac = "rbac.authorization.k8s.io/v1"

func TestANewLockIsCheckedAgainstRBAC(t *testing.T) {
	const (
		verbs      = "verbs: [get, create, update]}"
		leases     = "{apiGroups: [coordination.k8s.io], resources: [leases], "
		configMaps = `{apiGroups: [""], resources: [configmaps], ` + verbs
		pods       = `{apiGroups: [""], resources: [pods], verbs: [get]}`
		lock       = "--leader-elect-resource-lock=leases"
	)
	program := func(args string) string {
		return object("v1", "Pod", "metadata: {name: x, namespace: ns}, spec: {serviceAccountName: sa, containers: [{args: ["+args+"]}]}")
	}
	bind := func(kind, name string) string {
		return object(rbac, kind+"Binding", "metadata: {name: "+name+", namespace: ns}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: "+kind+", name: "+name+"}, "+
			"subjects: [{kind: ServiceAccount, name: sa, namespace: ns}]")
	}
	role := func(kind, name, rules string) string {
		return object(rbac, kind, "metadata: {name: "+name+", namespace: ns}, rules: ["+rules+"]") + bind(kind, name)
	}
	adds := func(name, args, kind, had, added string) row {
		return row{name: name, target: 23, input: program(args) + role(kind, "r", had), want: program(args) + role(kind, "r", had+", "+added), warning: "granted"}
	}
	runRows(t, []row{
		adds("beside the old lock", lock, "ClusterRole", configMaps, leases+verbs),
		adds("to a Role", lock, "Role", pods, leases+verbs),
		adds("both resources", "--leader-elect-resource-lock, configmapsleases", "Role", pods, configMaps+", "+leases+verbs),
		adds("create has no name", lock, "Role", leases+"resourceNames: [l], "+verbs, leases+"verbs: [create]}"),
		adds("a named lock", lock+", --leader-elect-resource-name=l", "Role", pods, leases+"verbs: [create]}, "+leases+"resourceNames: [l], verbs: [get, update]}"),
		{name: "a new Role", target: 34, input: program(lock) + role("ClusterRole", "r", pods), warning: "Role ns/sa-leader-election",
			want: program(lock) + role("ClusterRole", "r", pods) + role("Role", "sa-leader-election", leases+verbs)},
		{name: "a taken name", target: 34, err: "add one",
			input: program(lock) + role("ClusterRole", "r", pods) + object(rbac, "Role", "metadata: {name: sa-leader-election, namespace: ns}")},
		{name: "granted", target: 34, input: program(lock) + role("Role", "r", `{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}`)},
		{name: "an administrator", target: 34, input: program(lock) + bind("ClusterRole", "cluster-admin")},
		{name: "a role from elsewhere", target: 34, input: program(lock) + bind("ClusterRole", "other"), warning: "see that another does"},
		{name: "no roles", target: 34, input: program(lock), warning: "see that another does"},
		{name: "the program's default", target: 34, input: program("--leader-elect") + role("Role", "r", configMaps), warning: "may not hold leases"},
	})
}

func TestRulesFollowTheirKinds(t *testing.T) {
	role := func(rules string) string { return object(rbac, "ClusterRole", "rules: ["+rules+"]") }
	grant := func(groups, resources string) string {
		return "{apiGroups: [" + groups + "], resources: [" + resources + "], resourceNames: [a], verbs: [get]}, "
	}
	adds := func(name string, target release, had, added string) row {
		return row{name: name, target: target, input: role(had), want: role(had + added), warning: "joined by a rule"}
	}
	mixed := grant(`"", extensions`, "deployments/scale, ingresses, statefulsets")
	runRows(t, []row{
		{name: "still served", target: 15, input: role(mixed)},
		adds("workloads", 16, mixed, grant("apps", "deployments/scale")),
		adds("and ingresses", 22, mixed, grant("apps", "deployments/scale")+grant("networking.k8s.io", "ingresses")),
		adds("a wildcard", 25, grant("extensions", `"*"`)+grant("apps", `"*"`), grant("networking.k8s.io", "ingresses, ingresses/status, networkpolicies")),
		adds("policies", 16, grant("extensions", "podsecuritypolicies"), grant("policy", "podsecuritypolicies")),
		adds("down", 13, grant("networking.k8s.io", "ingresses"), grant("extensions", "ingresses")),
		{name: "granted already", target: 34, input: role(grant("extensions, apps", "deployments"))},
		{name: "use of a policy", target: 25, input: role("{apiGroups: [policy], resources: [podsecuritypolicies], verbs: [use]}"), warning: "does nothing"},
	})
}
