package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"sigs.k8s.io/yaml"
)

// The dump's objects are as kubectl prints them, less managedFields. Words in capitals are filled in.
const (
	dumpedNode = `{apiVersion: v1, kind: Node, metadata: {name: NODE, uid: 0c24d0e1-a265-11e9-abe4-SERIAL, resourceVersion: "211582541",
  creationTimestamp: "2025-01-01T00:00:00Z",
  annotations: {node.alpha.kubernetes.io/ttl: "0", volumes.kubernetes.io/controller-managed-attach-detach: "true"},
  labels: {eks.amazonaws.com/nodegroup: GROUP, kubernetes.io/arch: amd64, kubernetes.io/os: linux, kubernetes.io/hostname: NODE,
    node.kubernetes.io/instance-type: m5.4xlarge, topology.kubernetes.io/region: eu-west-1, topology.kubernetes.io/zone: eu-west-1a}},
spec: {providerID: "aws:///eu-west-1a/i-SERIAL", podCIDR: 10.244.1.0/24},
status: {addresses: [{type: InternalIP, address: 192.0.2.1}, {type: Hostname, address: NODE}],
  capacity: {cpu: "16", ephemeral-storage: 104845292Ki, hugepages-2Mi: "0", memory: 64444408Ki, pods: "110"},
  allocatable: {cpu: 15890m, ephemeral-storage: "95551679124", hugepages-2Mi: "0", memory: 61444408Ki, pods: "110"},
  conditions: [&ok {type: MemoryPressure, status: "False", reason: KubeletIsWell, message: kubelet has all that it needs,
      lastHeartbeatTime: "2025-01-02T00:00:00Z", lastTransitionTime: "2025-01-01T00:00:00Z"},
    {<<: *ok, type: DiskPressure}, {<<: *ok, type: PIDPressure}, {<<: *ok, type: Ready, status: "True"}],
  images: [&image {sizeBytes: 287008013, names: ["example.com/app:1",
    "example.com/app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"]}, *image, *image, *image, *image, *image, *image, *image],
  nodeInfo: {architecture: amd64, operatingSystem: linux, osImage: Linux, kernelVersion: 6.1.0, kubeletVersion: v1.34.0,
    containerRuntimeVersion: "containerd://2.0.0", machineID: mSERIAL, bootID: bSERIAL, systemUUID: sSERIAL}}}`

	dumpedPod = `{apiVersion: v1, kind: Pod, metadata: {name: APP-SERIAL, namespace: default, uid: 6af7ff68-2a01-415f-8aa0-SERIAL,
  resourceVersion: "581", creationTimestamp: "2025-01-01T00:00:00Z", labels: {app: APP},
  ownerReferences: [{apiVersion: apps/v1, kind: OWNER, name: APP, uid: 60df311b-94d2-40d4-8dca-21aded036e04, controller: true, blockOwnerDeletion: true}]},
spec: {nodeName: NODE, dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, serviceAccountName: default, priority: 0,
  containers: [{name: app, image: "example.com/app:1", imagePullPolicy: IfNotPresent, terminationMessagePath: /dev/termination-log,
    env: [{name: MODE, value: production}], resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}},
    volumeMounts: [{name: kube-api-access, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}],
  tolerations: [&wait {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {<<: *wait, key: node.kubernetes.io/unreachable}],
  volumes: [{name: kube-api-access, projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3607, path: token}},
    {configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}}]}}]},
status: {phase: Running, hostIP: 192.0.2.1, podIP: 10.244.1.7, qosClass: Burstable, startTime: "2025-01-01T00:00:00Z",
  conditions: [&met {type: Initialized, status: "True", lastProbeTime: null, lastTransitionTime: "2025-01-01T00:00:00Z"},
    {<<: *met, type: Ready}, {<<: *met, type: ContainersReady}, {<<: *met, type: PodScheduled}],
  containerStatuses: [{name: app, ready: true, restartCount: 0, started: true, image: "example.com/app:1", containerID: "containerd://SERIAL",
    state: {running: {startedAt: "2025-01-01T00:00:00Z"}}}]}}`

	fittedDeployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app-SERIAL, namespace: default, labels: {app: app-SERIAL},
  annotations: {config.kubernetes.io/path: app-SERIAL.yaml, internal.config.kubernetes.io/path: app-SERIAL.yaml}},
spec: {replicas: 2, selector: {matchLabels: {app: app-SERIAL}}, template: {metadata: {labels: {app: app-SERIAL}},
  spec: {nodeSelector: {kubernetes.io/os: linux}, containers: [{name: app, image: "example.com/app:1", ports: [{containerPort: 8080}],
    resources: {requests: {cpu: 100m, memory: 128Mi}}}]}}}}`
)

// dumpSyntax is one of kubectl's ways to print a list.
type dumpSyntax struct {
	name, head, separator, tail string
	item                        func(object any) ([]byte, error)
}

func yamlDump(apiVersion, kind string) dumpSyntax {
	return dumpSyntax{
		name: "YAML", head: "apiVersion: " + apiVersion + "\nitems:\n", tail: "kind: " + kind + "\n",
		item: func(object any) ([]byte, error) { return yaml.Marshal([]any{object}) },
	}
}

func jsonDump() dumpSyntax {
	return dumpSyntax{
		name: "JSON", head: `{"apiVersion": "v1", "items": [`, separator: ",\n", tail: `], "kind": "List"}`,
		item: func(object any) ([]byte, error) { return json.MarshalIndent(object, "        ", "    ") },
	}
}

// cluster prints nodes in 50 groups, each with three DaemonSet pods among its own, and some Deployments.
func (s dumpSyntax) cluster(nodes, podsPerNode, deployments int) (string, error) {
	var errs []error
	form := func(text string) string {
		var object any
		err := yaml.Unmarshal([]byte(text), &object)
		printed, printErr := s.item(object)
		errs = append(errs, err, printErr)
		return string(printed)
	}
	node, pod, deployment := form(dumpedNode), form(dumpedPod), form(fittedDeployment)
	var items []string
	add := func(form string, words ...string) {
		items = append(items, strings.NewReplacer(append(words, "SERIAL", fmt.Sprintf("a%011d", len(items)))...).Replace(form))
	}
	for n := range nodes {
		add(node, "NODE", fmt.Sprint("node-", n), "GROUP", fmt.Sprint("group-", n%50))
	}
	for p := range nodes * podsPerNode {
		owner := "ReplicaSet"
		if p/nodes < 3 {
			owner = "DaemonSet"
		}
		add(pod, "NODE", fmt.Sprint("node-", p%nodes), "APP", fmt.Sprint("app", p/nodes), "OWNER", owner)
	}
	for range deployments {
		add(deployment)
	}
	return s.head + strings.Join(items, s.separator) + s.tail, errors.Join(errs...)
}

func benchNodeTemplate(b *bench) error {
	for _, syntax := range []dumpSyntax{yamlDump("v1", "List"), jsonDump()} {
		dump, err := syntax.cluster(5000, 10, 0)
		if err = errors.Join(err, b.write("dump."+syntax.name, dump)); err != nil {
			return err
		}
		for _, keep := range []string{"keepDump=false", "keepDump=true"} {
			c, err := b.measure(1, job{args: []string{"node-template", "--", keep}, stdin: "dump." + syntax.name, stdout: "templates.yaml"})
			if err != nil {
				return err
			}
			out, err := os.ReadFile(b.path("templates.yaml"))
			if found := bytes.Count(out, []byte("specialize.krm/free:")); err != nil || found != 50 {
				return errors.Join(err, fmt.Errorf("got %d templates for 50 groups", found))
			}
			row(fmt.Sprintf("5,000 Nodes, 50,000 Pods, %d MB %s, %s", len(dump)>>20, syntax.name, keep), c, "target 20 s, 2048 MB")
		}
	}
	list, err := yamlDump("config.kubernetes.io/v1", "ResourceList").cluster(10, 4, 9950)
	if err != nil {
		return err
	}
	return b.filterRow("node-template, 10,000 items", list, "node-template")
}
