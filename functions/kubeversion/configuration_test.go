package kubeversion

import (
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	proxyHead   = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
	kubeletHead = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
)

func schedulerFile(version, fields string) string {
	return "apiVersion: kubescheduler.config.k8s.io/" + version + "\nkind: KubeSchedulerConfiguration\n" + fields + "\n"
}

func inConfigMap(text string) string {
	return object("v1", "ConfigMap", "metadata: {name: c, namespace: ns}, data: {config: "+strconv.Quote(text)+"}")
}

// runBareAndHeld runs each row on a configuration as an object, and in a ConfigMap.
func runBareAndHeld(t *testing.T, rows []row) {
	runRows(t, rows)
	for _, r := range rows {
		r.input = inConfigMap(r.input)
		if r.want != "" {
			r.want = inConfigMap(r.want)
		}
		t.Run(r.name+" in a ConfigMap", r.run)
	}
}

func TestGatesInConfigurationFilesFollowTheTarget(t *testing.T) {
	for _, head := range []string{proxyHead, kubeletHead} {
		gates := func(lines string) string { return head + "featureGates:\n" + lines + "  Other: true\n" }
		runBareAndHeld(t, []row{
			{name: "known", target: 24, input: gates("  IPv6DualStack: true\n")},
			{name: "gone", target: 25, input: gates("  IPv6DualStack: true\n"), want: gates(""), note: "featureGates.IPv6DualStack sets"},
			{name: "locked", target: 23, input: gates("  IPv6DualStack: false\n"), err: "always true"},
			{name: "no boolean", target: 34, input: gates("  A: maybe\n"), err: `featureGates.A is "maybe"`},
		})
	}
	runBareAndHeld(t, []row{
		{name: "a string in 1.9", target: 9, input: proxyHead + "featureGates: A=true\n"},
		{name: "a string later", target: 10, input: proxyHead + "featureGates: A=true\n", err: "must be a map"},
	})
}

func TestAConfigurationVersionThatTheTargetCannotReadIsRefused(t *testing.T) {
	for version, read := range map[string][2]release{"v1alpha1": {12, 18}, "v1alpha2": {18, 18}, "v1beta1": {19, 22}, "v1beta2": {22, 27}, "v1beta3": {23, 28}} {
		input := schedulerFile(version, "")
		runBareAndHeld(t, []row{
			{name: version + " too early", target: read[0] - 1, input: input, err: "does not read"},
			{name: version + " first", target: read[0], input: input},
			{name: version + " last", target: read[1], input: input},
			{name: version + " too late", target: read[1] + 1, input: input, err: "does not read"},
		})
	}
	runBareAndHeld(t, []row{
		{name: "down", target: 24, input: schedulerFile("v1", ""), err: "for kubescheduler.config.k8s.io/v1beta3"},
		{name: "v1", target: 25, input: schedulerFile("v1", "")},
		{name: "no such version", target: 34, input: schedulerFile("v2", ""), err: "for kubescheduler.config.k8s.io/v1,"},
		{name: "beyond the tables", target: 38, input: schedulerFile("v2", "")},
		{name: "the kubelet's", target: 34, input: strings.Replace(kubeletHead, "v1beta1", "v1", 1), err: "kubelet 1.34 does not read"},
		{name: "another group", target: 34, input: "apiVersion: example.com/v1\nkind: KubeletConfiguration\nfeatureGates: {IPv6DualStack: false}\n"},
	})
}

func TestLocksInConfigurationFilesFollowTheTarget(t *testing.T) {
	lock := func(version, name string) string {
		return schedulerFile(version, "leaderElection:\n  resourceLock: "+name)
	}
	runBareAndHeld(t, []row{
		{name: "stays", target: 23, input: lock("v1beta3", "endpoints")},
		{name: "goes", target: 24, input: lock("v1beta3", "endpoints"), want: lock("v1beta3", "endpointsleases"), warning: "changed to"},
		{name: "two stay", target: 26, input: lock("v1", "configmapsleases")},
		{name: "two go", target: 27, input: lock("v1", "configmapsleases"), want: lock("v1", "leases"), warning: "changed to"},
		{name: "cannot jump", target: 27, input: lock("v1", "endpoints"), err: "two leaders"},
		{name: "leases", target: 34, input: lock("v1", "leases")},
		{name: "no election", target: 34, input: lock("v1", "endpoints\n  leaderElect: false")},
	})
}

func TestConfigurationsFollowTheirReaders(t *testing.T) {
	mounts := func(namespace, program, volume string) string {
		return object("v1", "Pod", "metadata: {name: x, namespace: "+namespace+"}, spec: {serviceAccountName: sa, volumes: [{name: v, "+volume+"}], "+
			"containers: [{command: ["+program+"], volumeMounts: [{name: v}]}]}")
	}
	const plain, projected = "configMap: {name: c}", "projected: {sources: [{configMap: {name: c}}]}"
	role := func(rules string) string {
		return mounts("ns", "kube-scheduler", plain) + object(rbac, "Role", "metadata: {name: r, namespace: ns}, rules: ["+rules+"]") +
			object(rbac, "RoleBinding", "metadata: {name: r, namespace: ns}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: sa}]")
	}
	old, election := inConfigMap(schedulerFile("v1beta1", "")), "leaderElection: {resourceLock: leases, resourceNamespace: ns, resourceName: l}"
	elects := inConfigMap(schedulerFile("v1", election))
	const create = "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}"
	runRows(t, []row{
		{name: "the component", target: 34, input: old + mounts("ns", "kube-scheduler", plain), err: "would exit"},
		{name: "another program", target: 34, input: old + mounts("ns", "other", plain), warning: "another program mounts it"},
		{name: "projected", target: 34, input: old + mounts("ns", "other", projected), warning: "another program mounts it"},
		{name: "both", target: 34, input: old + mounts("ns", "other", plain) + strings.Replace(mounts("ns", "kube-scheduler", plain), "name: x", "name: z", 1), err: "would exit"},
		{name: "another namespace", target: 34, input: old + mounts("far", "other", plain), err: "would exit"},
		{name: "another program's lock", target: 34, warning: "the image decides",
			input: inConfigMap(schedulerFile("v1", "leaderElection: {resourceLock: endpoints}")) + mounts("ns", "other", plain)},
		{name: "an installer of the kubelet's file", target: 34, err: "always true",
			input: inConfigMap(kubeletHead+"featureGates: {IPv6DualStack: false}") + mounts("ns", "cp", plain)},
		{name: "the lock is granted", target: 34, input: elects + role(create), warning: "granted",
			want: elects + role(create+", {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [l], verbs: [get, update]}")},
		{name: "an identity of its own", target: 34, input: inConfigMap(schedulerFile("v1", election+"\nclientConnection: {kubeconfig: a}")) + role(create)},
	})
}

func TestEntriesThatCannotBeChecked(t *testing.T) {
	runRows(t, []row{
		{name: "a template", target: 34, input: inConfigMap(proxyHead + "{{ if .A }}\nmode: a\n"), warning: "cannot be read"},
		{name: "within another document", target: 34, input: inConfigMap("file: " + strconv.Quote(kubeletHead)), warning: "not a YAML or JSON document of its own"},
		{name: "prose", target: 34, input: inConfigMap("see the KubeletConfiguration: [")},
	})
}

func TestAnEntryKeepsItsForm(t *testing.T) {
	const head, gate = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  config.conf: |-\n", "      IPv6DualStack: true\n"
	const input = head + `    other: document
    ---
    # the proxy
    apiVersion: kubeproxy.config.k8s.io/v1alpha1
    kind: KubeProxyConfiguration
    featureGates:
` + gate + `      A: true # ours
    mode:   "ipvs"
  kubeconfig.conf: a
`
	output, results := fit(t, input, 34)
	assert.Equal(t, output, strings.Replace(input, gate, "", 1))
	krmtest.Has(t, results, krm.Info, "ConfigMap c: data[config.conf] holds a KubeProxyConfiguration whose featureGates.IPv6DualStack sets")
	assert.Equal(t, results[0].Field, "data[config.conf]")

	const kubelet = `{"apiVersion":"kubelet.config.k8s.io/v1beta1","kind":"KubeletConfiguration","featureGates":{"IPv6DualStack":true,"A":true}}`
	output, _ = fit(t, inConfigMap(kubelet), 34)
	written := krmtest.Objects(t, output)[0].Get("data", "config").Text()
	assert.Equal(t, strings.Join(strings.Fields(written), ""), strings.Replace(kubelet, `"IPv6DualStack":true,`, "", 1))
}
