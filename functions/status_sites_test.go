package functions_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// applied returns, as JSON, what a GitOps agent puts into a cluster.
func applied(t *testing.T, fleet files, cluster string) (items []string) {
	for _, name := range slices.Sorted(maps.Keys(fleet)) {
		if strings.HasPrefix(name, "sites/"+cluster+"/") && !slices.Contains([]string{"Kptfile", "kustomization.yaml"}, path.Base(name)) {
			for _, o := range krmtest.Objects(t, fleet[name]) {
				items = append(items, string(o.Root().JSON()))
			}
		}
	}
	slices.Sort(items)
	return slices.Compact(items) // a Namespace is in its package, and in its cluster's namespaces.yaml
}

// written returns the Deployments and the ConfigMaps that free5GC's operator writes on a first rollout, cut down to
// their addresses. The e2e tests run the operator itself.
func written(t *testing.T, fleet files, cluster string) (deployments, configMaps []string) {
	objects := krmtest.Objects(t, kubectlList(applied(t, fleet, cluster)...))
	address := func(deployment nf.Deployment, name string) string {
		return deployment.Interfaces[slices.IndexFunc(deployment.Interfaces, func(i nf.Interface) bool { return i.Name == name })].Addresses[0].Prefix.Addr().String()
	}
	var peers []string
	for _, o := range objects {
		if o.Type().Kind == "Config" {
			upf := nf.ReadDeployment(o.Get("spec", "config"))
			peers = append(peers, fmt.Sprintf("%s: {nodeID: %s, interfaces: [{endpoints: [%s]}], sNssaiUpfInfos: [{dnnUpfInfoList: [{dnn: internet, pools: [{cidr: %s}]}]}]}",
				upf.Name, address(upf, "n4"), address(upf, "n3"), upf.Pools[0].Prefix))
		}
	}
	for _, o := range slices.DeleteFunc(objects, func(o *krm.Object) bool { return o.Type().Kind != "NFDeployment" }) {
		deployment := nf.ReadDeployment(o.Root())
		var attachments []string
		var data string
		for _, i := range deployment.Interfaces {
			attachments = append(attachments, fmt.Sprintf(`{"interface": %q, "ips": ["%s"], "gateways": ["%s"]}`, i.Name, i.Addresses[0].Prefix, i.Addresses[0].Gateway))
		}
		switch deployment.Provider {
		case "upf.free5gc.io":
			data = fmt.Sprintf(`upfcfg.yaml: "{pfcp: {addr: %s}, gtpu: {ifList: [{addr: %s}]}, dnnList: [{dnn: internet, cidr: %s}]}", wrapper.sh: "default via %s dev n6"`,
				address(deployment, "n4"), address(deployment, "n3"), deployment.Pools[0].Prefix, deployment.Interfaces[2].Addresses[0].Gateway)
		case "smf.free5gc.io":
			data = fmt.Sprintf(`smfcfg.yaml: "configuration: {pfcp: {addr: %s}, userplaneInformation: {upNodes: {gNB0: {type: AN}, %s}}}"`, address(deployment, "n4"), strings.Join(peers, ", "))
		default:
			data = fmt.Sprintf(`amfcfg.yaml: "configuration: {ngapIpList: [%s]}"`, address(deployment, "n2"))
		}
		metadata := fmt.Sprintf("metadata: {name: %s, namespace: %s, resourceVersion: '7'}", o.Name(), o.Namespace())
		configMaps = append(configMaps, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, %s, data: {%s}}", metadata, data))
		deployments = append(deployments, fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, %s, status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}, spec: "+
			"{template: {metadata: {annotations: {workload.nephio.org/configMapVersion: '7', k8s.v1.cni.cncf.io/networks: '[%s]'}}}}}", metadata, strings.Join(attachments, ", ")))
	}
	return deployments, configMaps
}

// dumped returns complete dumps in which the agents have applied one fleet, and the operator's objects are from others.
func dumped(t *testing.T, agents, pods, configs files) files {
	dumps := files{}
	for _, cluster := range []string{"regional", "edge01", "edge02", "edge03", "edge04"} {
		deployments, _ := written(t, pods, cluster)
		_, configMaps := written(t, configs, cluster)
		if items := slices.Concat(applied(t, agents, cluster), deployments, configMaps); items != nil {
			dumps["observed/"+cluster+".yaml"] = kubectlList(items...)
		}
	}
	return dumps
}

func withEdge01(fleet files, edge01 string) files {
	return fleet.With("", files{"clusters.yaml": docs(cluster("regional", "tier: core"), cluster("edge02", "tier: edge"), cluster("edge03", "tier: edge"), edge01)})
}

func TestAnOperatorThatIgnoresAChangeLeavesItsFunctionOutdated(t *testing.T) {
	before := exampleFleet(t).Must(t, named("fleet"))
	const (
		upf = "run `kubectl --context edge01 -n user-plane delete configmaps/upf-edge01`"
		smf = "run `kubectl --context regional -n control-plane delete configmaps/smf-regional`"
		amf = "run `kubectl --context regional -n control-plane delete configmaps/amf-regional deployments/amf-regional`"
	)
	for name, c := range map[string]struct {
		input files
		says  [][]string
	}{
		"a UPF's address": {before.Replace(t, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.50:"), [][]string{
			{"upf--edge01 is outdated", "the address of n4 is 10.4.0.2 in ConfigMap user-plane/upf-edge01, and should be 10.4.0.50", upf},
			{"smf--regional is outdated", "the address of n4 of the peer upf-edge01 is 10.4.0.2", smf},
		}},
		"a UPF's gateway":  {before.Replace(t, "plans/edge01.yaml", "gateway: 10.6.0.1", "gateway: 10.6.0.254"), [][]string{{"the gateway of n6 is 10.6.0.1", upf}}},
		"a pool":           {before.Replace(t, "plans/edge01.yaml", "100.64.0.0/20", "100.64.16.0/20"), [][]string{{"the pool of internet is 100.64.0.0/20", upf}, {smf}}},
		"an AMF's address": {before.Replace(t, "plans/regional.yaml", ".2: {holder: amf/n2", ".9: {holder: amf/n2"), [][]string{{"amf--regional is outdated", amf}}},
		"a new site":       {before.With("", files{"more.yaml": cluster("edge04", "tier: edge")}), [][]string{{"of the peer upf-edge04 is absent", smf}}},
		"a site that goes": {withEdge01(before, cluster("edge01", "tier: idle")), [][]string{{"of the peer upf-edge01 is 10.3.0.2", "should be absent", smf}}},
	} {
		t.Run(name, func(t *testing.T) {
			after := c.input.Must(t, named("fleet"), "prune=true")
			inPorch := after.Must(t, named("adopt")).Must(t, named("fleet"), "output=variants", "prune=true")
			for _, fleet := range []files{after, inPorch} {
				stale := fleet.With("", dumped(t, after, after, before))
				for _, parts := range c.says {
					warned(t, stale, "status", parts...)
				}
				assert.Check(t, !opensTheGate(t, stale))
				assert.Check(t, opensTheGate(t, fleet.With("", dumped(t, after, after, after))))

				// Until the change has arrived, the operator would only write the old values again.
				early := resultsOf(t, fleet.With("", dumped(t, before, before, before)), "status").String()
				assert.Check(t, is.Contains(early, "is outdated: the change has not arrived"))
				assert.Check(t, !strings.Contains(early, "delete configmaps"), early)
			}
		})
	}
}

func TestAFunctionIsNotReadyUntilItsPodsHaveTheChange(t *testing.T) {
	before := exampleFleet(t).Must(t, named("fleet"))
	after := before.Replace(t, "plans/regional.yaml", ".2: {holder: amf/n2", ".9: {holder: amf/n2").Must(t, named("fleet"))
	warned(t, after.With("", dumped(t, after, before, after)), "status", "amf--regional is outdated", ".2/24 in Deployment control-plane/amf-regional", "deployments/amf-regional")

	up := before.With("", dumped(t, before, before, before))
	const file = "observed/edge01.yaml"
	warned(t, up.Replace(t, file, "configMapVersion: '7'", "configMapVersion: '6'"), "status", "upf--edge01 is progressing", "started with an earlier ConfigMap")
	warned(t, up.Replace(t, file, "ConfigMap, metadata: {name: upf-edge01", "ConfigMap, metadata: {name: other"), "status", "upf--edge01 is missing", "has not written ConfigMap")
	unreadable := up.Replace(t, file, "upfcfg.yaml", "upf.conf")
	warned(t, unreadable, "status", "cannot be read, since it has no upfcfg.yaml")
	assert.Check(t, !opensTheGate(t, unreadable))
}

func TestEveryObjectOfAFunctionCounts(t *testing.T) {
	fleet := exampleFleet(t).Must(t, named("fleet"))
	up := fleet.With("", dumped(t, fleet, fleet, fleet))
	warned(t, up.Replace(t, "observed/edge01.yaml", "eth1.3", "eth9.3"), "status", "upf--edge01 is outdated",
		"NetworkAttachmentDefinition user-plane/upf-edge01-n3: spec.config.plugins[0].master is eth9.3 in the cluster, and eth1.3 in the package")
	warned(t, up.Replace(t, "observed/edge01.yaml", `"name":"upf-edge01-n3"`, `"name":"other"`), "status", "upf--edge01 is missing", "upf-edge01-n3 is not in the dump")
	warned(t, up.Replace(t, "observed/regional.yaml", "10.3.0.2/24", "10.3.0.9/24"), "status", "smf--regional is outdated", "Config control-plane/smf-regional-upf-edge01")
}

func TestWhatRunsOnARetiredAddressIsNamed(t *testing.T) {
	before := exampleFleet(t).Must(t, named("fleet"))
	pods, _ := written(t, before, "edge01")
	for _, input := range []files{
		withEdge01(before, cluster("edge01", "tier: idle")),
		withEdge01(before, ""),
	} {
		after := input.Must(t, named("fleet"), "prune=true")
		up := after.With("", dumped(t, after, after, after))
		orphaned := up.With("", files{"observed/edge01.yaml": kubectlList(pods...)})
		warned(t, orphaned, "status", "Deployment user-plane/upf-edge01: still runs on cluster edge01 with 10.3.0.2, 10.4.0.2, 10.6.0.2",
			"`kubectl --context edge01 -n user-plane delete deployments/upf-edge01`")
		assert.Check(t, !opensTheGate(t, orphaned))
		emptied := up.With("", files{"observed/edge01.yaml": kubectlList()})
		assert.Check(t, opensTheGate(t, emptied))

		refused(t, orphaned, "fleet reclaim=edge01", "Deployment user-plane/upf-edge01: still has 10.3.0.2, 10.4.0.2, 10.6.0.2 on cluster edge01")
		refused(t, input.With("", files{"observed/edge01.yaml": kubectlList(pods...)}), "fleet prune=true reclaim=true", "still has 10.3.0.2")
		refused(t, up.With("", files{"observed/edge01.yaml": "apiVersion: v1\nite"}), "fleet reclaim=true", "is cut off", "out of use")
		emptied.Must(t, named("fleet"), "reclaim=true")

		failed := up.With("", files{"observed/edge01.yaml": "\n"})
		refused(t, failed, "fleet reclaim=true", "observed/edge01.yaml is empty", "out of use")
		warned(t, failed, "status", "may still run on the retired addresses of cluster edge01", "is empty")
		assert.Check(t, !opensTheGate(t, failed))
	}
}

func TestReclaimWaitsUntilAPinHasReachedThePod(t *testing.T) {
	before := exampleFleet(t).Must(t, named("fleet"))
	pinned := before.Replace(t, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.50:")
	after := pinned.Must(t, named("fleet"))
	for _, fleet := range []files{pinned, after} {
		refused(t, fleet.With("", dumped(t, after, before, before)), "fleet reclaim=true", "still has 10.4.0.2 on cluster edge01")
		fleet.With("", dumped(t, after, after, after)).Must(t, named("fleet"), "reclaim=true")
	}
}

func TestReclaimWaitsUntilTheOperatorsConfigHasLetGoOfAPool(t *testing.T) {
	before := exampleFleet(t).Must(t, named("fleet"))
	after := before.Replace(t, "plans/edge01.yaml", "100.64.0.0/20", "100.64.16.0/20").Must(t, named("fleet"))
	refused(t, after.With("", dumped(t, after, after, before)), "fleet reclaim=edge01", "ConfigMap user-plane/upf-edge01: still has 100.64.0.0/20")
	after.With("", dumped(t, after, after, after)).Must(t, named("fleet"), "reclaim=edge01")
}

// addOn is a site whose one package holds the objects.
func addOn(objects ...string) files {
	return files{
		"Kptfile":                      kptfile("fleet"),
		"sites/lab/addon/Kptfile":      kptfile("addon"),
		"sites/lab/addon/site.yaml":    strings.Replace(cluster("lab"), "  labels", "  annotations: {config.kubernetes.io/local-config: 'true'}\n  labels", 1),
		"sites/lab/addon/objects.yaml": kubectlList(objects...),
	}
}

func TestAnAddOnIsJudgedByWhatItHolds(t *testing.T) {
	object := func(apiVersion, kind string) func(string) string {
		return func(rest string) string {
			return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a, generation: 1}, %s}", apiVersion, kind, rest)
		}
	}
	crd, daemons, config := object("apiextensions.k8s.io/v1", "CustomResourceDefinition"), object("apps/v1", "DaemonSet"), object("v1", "ConfigMap")
	job, custom, app, pod := object("batch/v1", "Job"), object("example.org/v1", "Thing"), object("apps/v1", "Deployment"), object("v1", "Pod")
	container := func(fields string) string {
		return "spec: {template: {spec: {containers: [{name: c, " + fields + "}]}}}"
	}
	const rolledOut = ", status: {observedGeneration: 1, desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 2, numberAvailable: 2}"
	const three = "spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3, availableReplicas: 3}"
	scaler := object("autoscaling/v2", "HorizontalPodAutoscaler")("spec: {scaleTargetRef: {kind: Deployment, name: a}}")
	for name, c := range map[string]struct{ want, have, says string }{
		"a CRD that is served":     {crd("spec: {group: g}"), crd("spec: {group: g, conversion: {strategy: None}}, status: {conditions: [{type: Established, status: 'True'}]}"), ""},
		"a CRD that is not yet":    {crd("spec: {group: g}"), crd("spec: {group: g}"), "is progressing: CustomResourceDefinition a is not ready yet"},
		"nothing is deployed":      {crd("spec: {group: g}"), "", "is missing: CustomResourceDefinition a is not in the dump"},
		"its kind was not dumped":  {crd("spec: {group: g}"), app("spec: {}"), "is unknown: nothing of it was checked: the dump has no CustomResourceDefinition"},
		"defaults and respellings": {daemons(container("resources: {limits: {cpu: 0.5}}, tty: false")), daemons(container("resources: {limits: {cpu: 500m}}, imagePullPolicy: Always") + rolledOut), ""},
		"another image":            {daemons(container("image: 'x:1.10'")), daemons(container("image: 'x:1.1'") + rolledOut), "containers[0].image is x:1.1 in the cluster"},
		"an argument too many":     {daemons(container("args: [a]")), daemons(container("args: [a, b]") + rolledOut), "args has 2 entries in the cluster, and 1"},
		"a pod is down":            {daemons("spec: {}"), daemons("spec: {}" + strings.Replace(rolledOut, "numberAvailable: 2", "numberAvailable: 1", 1)), "is progressing: DaemonSet a is not ready yet: Available: 1/2"},
		"a key too many":           {config("data: {a: b}"), config("data: {a: b, c: d}"), "data.c is d in the cluster, and absent in the package"},
		"a file that differs":      {config(`data: {a: "b\nc"}`), config(`data: {a: "b\nd"}`), "data.a is not the same in the cluster"},
		"filled by a controller":   {config("data: {}"), config("data: {ca: x}"), ""},
		"a failed Job":             {job("spec: {}"), job("status: {conditions: [{type: Failed, status: 'True'}]}"), "is stalled: Job a has failed"},
		"a Job that has gone":      {job("spec: {ttlSecondsAfterFinished: 0}") + "," + config("data: {}"), config("data: {}"), ""},
		"a Ready condition":        {custom("spec: {every: 1h}"), custom("spec: {every: 1h0m0s}, status: {conditions: [{type: Ready, status: 'False', message: no issuer}]}"), "is progressing: Thing a is not ready yet: no issuer"},
		"another version":          {custom("spec: {a: 1}"), strings.Replace(custom("spec: {b: 1}"), "/v1", "/v2", 1), "not checked: the dump has no Thing in example.org/v1"},
		"scaled by hand":           {app("spec: {replicas: 1}"), app(three), "spec.replicas is 3 in the cluster, and 1"},
		"scaled by an autoscaler":  {app("spec: {replicas: 1}") + "," + scaler, app(three) + "," + scaler, ""},
		"meant to be scaled to 0":  {app("spec: {replicas: 0}"), app("spec: {replicas: 0}"), ""},
		"a Pod's damaged status":   {pod("spec: {}"), pod("status: {phase: Running, containerStatuses: [1]}"), "is unknown: Pod a has a status that cannot be read"},
		"only Secrets":             {object("v1", "Secret")("data: {}"), config("data: {}"), "it holds only Secrets"},
		"a field that was dropped": {custom("spec: {a: 1}"), strings.Replace(custom("spec: {a: 1, b: 2}"), "generation: 1",
			`annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"a": 1, "b": 2}}'}`, 1), "spec.b is 2 in the cluster, and absent"},
	} {
		t.Run(name, func(t *testing.T) {
			in := addOn(c.want).With("", files{"observed/lab.yaml": kubectlList(c.have)})
			results := resultsOf(t, in, "status")
			assert.Check(t, is.Contains(results.String(), c.says))
			assert.Check(t, is.Equal(opensTheGate(t, in), c.says == ""), "%s", results)
		})
	}
}

func TestSecretsAreNeitherAskedForNorShown(t *testing.T) {
	secret := "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {password: %s}}"
	namespace := "{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
	in := addOn(fmt.Sprintf(secret, "swordfish"), namespace)
	assert.Equal(t, resultsOf(t, in, "status commands=true").String(), "info: kubectl --context lab get namespaces -A -o yaml > observed/lab.yaml\n")
	in["observed/lab.yaml"] = kubectlList(fmt.Sprintf(secret, "marlin"), namespace)
	results := resultsOf(t, in, "status")
	krmtest.Has(t, results, krm.Warning, "dump cluster lab again without Secrets")
	assert.Check(t, !strings.Contains(results.String(), "marlin") && !strings.Contains(results.String(), "swordfish"))
	assert.Check(t, opensTheGate(t, in))
}

func TestANameInACommandStaysText(t *testing.T) {
	results := resultsOf(t, addOn("{apiVersion: example.org/v1, kind: 'A;reboot', metadata: {name: a}}"), "status commands=true")
	krmtest.Has(t, results, krm.Info, "get 'A;reboot.v1.example.org' -A")
}

func TestAKindThatADumpLacksShutsTheGate(t *testing.T) {
	const config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	in := addOn(config, "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}}").With("", files{"observed/lab.yaml": kubectlList(config)})
	warned(t, in, "status", "is unknown: a part of it was not checked: the dump has no DaemonSet", "> observed/lab.yaml`")
	assert.Check(t, !opensTheGate(t, in))
	assert.Check(t, opensTheGate(t, in, "complete=false"))
}

func TestAHookCountsOnceItHasEnded(t *testing.T) {
	const config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
	job := func(events, status string) string {
		return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: {specialize.krm/hook: %s, helm.sh/hook-delete-policy: hook-succeeded}}, "+
			"status: {%s}}", events, status)
	}
	opens := func(events string, dumped ...string) bool {
		return opensTheGate(t, addOn(config, job(events, "")).With("", files{"observed/lab.yaml": kubectlList(append(dumped, config)...)}))
	}
	assert.Check(t, opens("pre-install"))
	assert.Check(t, !opens("post-install"))
	assert.Check(t, !opens("post-install", job("post-install", "startTime: '2020-01-01T00:00:00Z', active: 1")))
	assert.Check(t, opens("post-install", job("post-install", "conditions: [{type: Complete, status: 'True'}]")))
}

func TestOneRingGatesTheNext(t *testing.T) {
	fleet := exampleFleet(t).Must(t, named("fleet"))
	up := fleet.With("", dumped(t, fleet, fleet, fleet)).Without("observed/edge02").With("", files{"observed/edge03.yaml": "apiVersion: v1\nite"})
	for _, ring := range []string{"clusters=tier=core", "clusters=tier notin (edge)", "clusters=regional,edge01"} {
		assert.Check(t, opensTheGate(t, up, ring), ring)
	}
	assert.Check(t, !opensTheGate(t, up, "clusters=tier=edge"))
	counts, results := countsOf(t, up, "clusters=tier=core")
	assert.Equal(t, counts, "5 3 3 0 []", "the tracker speaks of the whole fleet")
	krmtest.Has(t, results, krm.Info, "on the clusters tier=core: 2 of 2 ready")
	refused(t, up, "status clusters=tier=cor", "selects no cluster")
	refused(t, up, "status clusters=regional,edge1", "names edge1, which is no cluster")
	refused(t, up, "status clusters=tier=(", "is no label selector")
}
