package nodetemplate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/functions/nodetemplate"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	marker    = "cluster-autoscaler.kubernetes.io/template-node"
	poolLabel = "cloud.google.com/gke-nodepool"
	hint      = "capacity.cluster-autoscaler.kubernetes.io/"
)

// doc returns one YAML document, made of a base and of parts that are merged into it.
func doc(base string, parts ...string) string {
	parse := func(text string) *krm.Object {
		objects, err := krm.Parse("", []byte(text))
		if err != nil {
			panic(fmt.Sprintf("%v in %s", err, text))
		}
		return objects[0]
	}
	o := parse(base)
	for _, part := range parts {
		o.Root().Merge(parse("apiVersion: v1\nkind: Part\npart: {" + part + "}").Get("part").Copy())
	}
	return "---\n" + string(o.Root().JSON()) + "\n"
}

// bareNode is a good node with no labels, and node one of the group web.
func bareNode(name string, parts ...string) string {
	return doc(`{apiVersion: v1, kind: Node, metadata: {name: `+name+`}, status: {conditions: [{type: Ready, status: "True"}],
		capacity: {cpu: "4", memory: 16Gi, pods: "110"}, allocatable: {cpu: "4", memory: 15Gi, pods: "110"}}}`, parts...)
}

func node(name string, parts ...string) string {
	return bareNode(name, append([]string{labels(poolLabel + ": web")}, parts...)...)
}

func labels(entries string) string      { return "metadata: {labels: {" + entries + "}}" }
func annotations(entries string) string { return "metadata: {annotations: {" + entries + "}}" }
func allocatable(entries string) string { return "status: {allocatable: {" + entries + "}}" }

func taints(keys ...string) string {
	var list []string
	for _, key := range keys {
		list = append(list, "{key: "+key+", effect: NoSchedule}")
	}
	return "spec: {taints: [" + strings.Join(list, ", ") + "]}"
}

const notReady = `status: {conditions: [{type: Ready, status: "False"}]}`

func ownedBy(kind, name string) string {
	return "metadata: {ownerReferences: [{apiVersion: apps/v1, kind: " + kind + ", name: " + name + ", uid: u-1, controller: true}]}"
}

func container(name, cpu string) string {
	return "{name: " + name + ", image: app, resources: {requests: {cpu: " + cpu + "}}}"
}

// pod runs on the node n1, and asks for 100m.
func pod(name string, parts ...string) string {
	return doc(`{apiVersion: v1, kind: Pod, metadata: {name: `+name+`, namespace: sys}, spec: {nodeName: n1, containers: [`+container("c", "100m")+`]}}`, parts...)
}

func daemonPod(name string, parts ...string) string {
	return pod(name, append([]string{ownedBy("DaemonSet", name)}, parts...)...)
}

// workload asks for 300m, unless spec says otherwise.
func workload(kind, name, spec string) string {
	return doc(`{apiVersion: apps/v1, kind: `+kind+`, metadata: {name: `+name+`, namespace: sys}, spec: {template: {spec: {containers: [`+
		container("c", "300m")+`]}}}}`, "spec: {template: {spec: {"+spec+"}}}")
}

func daemonSet(name, spec string) string { return workload("DaemonSet", name, spec) }

func slice(name, pool string, parts ...string) string {
	return doc(`{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: `+name+`}, spec: {driver: gpu.example.com, nodeName: n1,
		pool: {name: `+pool+`, generation: 1, resourceSliceCount: 2}, devices: [{name: gpu-0}]}}`, parts...)
}

// claim is allocated on the node n1, and result is the rest of its one result.
func claim(result string, parts ...string) string {
	return doc(`{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: gpu, namespace: sys}, spec: {devices: {requests: [{name: r}]}},
		status: {reservedFor: [{resource: pods, name: agent, uid: u-2}], allocation: {
			devices: {results: [{request: r, driver: gpu.example.com, device: gpu-0, `+result+`}]},
			nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n1]}]}]}}}}`, parts...)
}

func machineDeployment(name string, parts ...string) string {
	return doc(`{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, metadata: {name: `+name+`, annotations: {
		cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0", cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "9"}},
		spec: {clusterName: edge}}`, parts...)
}

// outcome is what a run gave.
type outcome struct {
	t       *testing.T
	text    string
	objects []*krm.Object
	results krm.Results
}

// run must succeed, and a second run on its output must change nothing.
func run(t *testing.T, input string, settings ...string) outcome {
	t.Helper()
	text, results := krmtest.Filter(t, nodetemplate.Function(), input, settings...)
	assert.Assert(t, !results.Failed(), results.String())
	again, _ := krmtest.Filter(t, nodetemplate.Function(), text, settings...)
	assert.Equal(t, again, text, "the second run changed something")
	return outcome{t, text, krmtest.Objects(t, text), results}
}

func fails(t *testing.T, input string, settings []string, parts ...string) {
	t.Helper()
	_, results := krmtest.Filter(t, nodetemplate.Function(), input, settings...)
	krmtest.Has(t, results, krm.Error, parts...)
}

// made returns the generated objects of a kind, or of any for "".
func (o outcome) made(kind string) []*krm.Object {
	return slices.DeleteFunc(slices.Clone(o.objects), func(x *krm.Object) bool {
		return kind != "" && x.Type().Kind != kind || x.Annotation("specialize.krm/node-template") == ""
	})
}

func (o outcome) one(kind string) *krm.Object {
	o.t.Helper()
	made := o.made(kind)
	assert.Equal(o.t, len(made), 1, o.text)
	return made[0]
}

func (o outcome) given(kind, name string) *krm.Object {
	o.t.Helper()
	i := slices.IndexFunc(o.objects, func(x *krm.Object) bool { return x.Type().Kind == kind && strings.HasPrefix(x.Name(), name) })
	assert.Assert(o.t, i >= 0, "no %s %s in:\n%s", kind, name, o.text)
	return o.objects[i]
}

func (o outcome) madeText() string {
	var text strings.Builder
	for _, x := range o.made("") {
		text.Write(x.Root().JSON())
	}
	return text.String()
}

func (o outcome) template() corev1.Node { return decode[corev1.Node](o.t, o.one("Node")) }

// suffix is the end of the one template's name.
func (o outcome) suffix() string {
	name := o.one("Node").Name()
	return name[strings.LastIndex(name, "-"):]
}

func (o outcome) taintKeys() string {
	var keys []string
	for _, taint := range o.template().Spec.Taints {
		keys = append(keys, taint.Key)
	}
	return strings.Join(keys, " ")
}

// pods returns the names of the one template's pods, less their suffix.
func (o outcome) pods() string {
	var names []string
	for _, p := range o.made("Pod") {
		assert.Equal(o.t, p.NodeName(), o.one("Node").Name())
		names = append(names, strings.TrimSuffix(p.Name(), o.suffix()))
	}
	return strings.Join(names, " ")
}

func (o outcome) groups() string {
	var names []string
	for _, n := range o.made("Node") {
		names = append(names, n.Annotation("specialize.krm/node-group"))
	}
	return strings.Join(names, " ")
}

func (o outcome) freeCPU() string {
	first, _, _ := strings.Cut(o.one("Node").Annotation("specialize.krm/free"), ",")
	return strings.TrimPrefix(first, "cpu=")
}

func (o outcome) warns(parts ...string) {
	o.t.Helper()
	krmtest.Has(o.t, o.results, krm.Warning, parts...)
}

func (o outcome) quiet() {
	o.t.Helper()
	assert.Assert(o.t, !strings.Contains(o.results.String(), "warning:"), o.results.String())
}

func decode[T any](t *testing.T, o *krm.Object) T {
	t.Helper()
	value, err := krm.DecodeStrict[T](o.Root())
	assert.NilError(t, err)
	return value
}

// example tells which of two nodes is chosen, when the first by name has the given parts.
func example(t *testing.T, parts []string, settings ...string) string {
	t.Helper()
	first := node("n1", append([]string{labels("which: first")}, parts...)...)
	return run(t, node("n2", labels("which: second"))+first, settings...).template().Labels["which"]
}
