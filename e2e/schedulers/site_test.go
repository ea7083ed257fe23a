package schedulers

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// hardware is what a site of the example has. It is written out here, so that the product's own tree is not the judge.
type hardware struct {
	name string
	// verdicts is the kind that holds the answers of the site's scheduler.
	verdicts    string
	gpus, rails int
	// leaves holds the names of the nodes under each leaf. Every site has one spine.
	leaves [][]string
}

func numbered(format string, first, last int) (names []string) {
	for n := first; n <= last; n++ {
		names = append(names, fmt.Sprintf(format, n))
	}
	return names
}

var (
	nvl72 = hardware{"nvl72", "podgroups", 4, 4, [][]string{numbered("rack1-n%d", 1, 4), numbered("rack2-n%d", 1, 4)}}
	h100  = hardware{"h100", "podgroups", 8, 8, [][]string{numbered("h100-%02d", 1, 16), numbered("h100-%02d", 17, 32)}}
	aws   = hardware{"aws", "workloads", 8, 0, [][]string{numbered("ip-10-0-1-%d.ec2.internal", 11, 13), numbered("ip-10-0-1-%d.ec2.internal", 14, 16)}}
	gcp   = hardware{"gcp", "workloads", 4, 0, [][]string{numbered("gke-a4x-%d", 1, 3), numbered("gke-a4x-%d", 4, 6)}}
)

// site is a cluster that has the nodes and the objects of one site of the example.
type site struct {
	*apiserver.Server
	hardware
	fleet string
	// workloads holds the JobSet and the LeaderWorkerSet with their PodGroups and ComputeDomains. They are not created yet.
	workloads []objects.Object
	// created holds what the running scene has created, as kubectl printed it.
	created []string
}

// exampleFleet writes the GPU example, and runs fleet on it.
func exampleFleet(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "gpus")
	product.Run(t, "", "example", dir, "--kind", "gpu").Must(t)
	product.Run(t, "", "fleet", dir, "--require-ready").Must(t)
	return dir
}

// asSite makes a cluster one of the example's sites for a subtest.
func asSite(t *testing.T, server *apiserver.Server, fleet string, h hardware, test func(*testing.T, *site)) {
	s := &site{Server: server, hardware: h, fleet: fleet}
	s.scene(t, h.name, func(t *testing.T) {
		s.deploy(t)
		test(t, s)
	})
}

// scene runs a subtest, and then deletes what it has created. No kubelet confirms that a pod has ended, so that takes force.
func (s *site) scene(t *testing.T, name string, test func(*testing.T)) {
	outer := s.created
	s.created = nil
	t.Run(name, test)
	if len(s.created) > 0 {
		s.Kubectl(t, strings.Join(s.created, "---\n"), "delete", "-f", "-", "--wait=false", "--ignore-not-found").Must(t)
		apiserver.Await(t, func() error {
			s.Kubectl(t, "", "delete", "pods", "-n", "ml", "--all", "--force", "--wait=false")
			left := s.Kubectl(t, strings.Join(s.created, "---\n"), "get", "-f", "-", "-o", "name", "--ignore-not-found").Must(t)
			if left += s.Kubectl(t, "", "get", "pods,jobs,statefulsets", "-n", "ml", "-o", "name").Must(t); left != "" {
				return fmt.Errorf("these are left: %s", left)
			}
			return nil
		})
	}
	s.created = outer
}

// deploy creates the site's nodes, and all its objects but the workloads.
func (s *site) deploy(t *testing.T) {
	built := product.Exec(t, "", product.Tool(t, "kustomize-*/bin/kustomize"), "build", filepath.Join(s.fleet, "sites", s.name)).Must(t)
	shared := s.nodes(t)
	for _, o := range objects.Parse(t, built) {
		switch o.Kind() {
		case "Namespace":
			s.Kubectl(t, objects.YAML(t, o), "apply", "-f", "-").Must(t)
		case "JobSet", "LeaderWorkerSet", "PodGroup", "ComputeDomain":
			s.workloads = append(s.workloads, o)
		case "IPPool", "SriovNetwork", "SriovIBNetwork": // No scheduler reads these.
		default:
			shared = append(shared, o)
		}
	}
	s.create(t, append(shared, s.channels(t)...)...)
	for _, o := range shared {
		if o.Kind() == "Queue" {
			s.Kubectl(t, "", "patch", "queue", o.Name(), "--subresource=status", "--type=merge", "-p", `{"status": {"state": "Open"}}`).Must(t)
		}
	}
}

// nodes returns ready Nodes, with the labels and taints of the site's dump if it has one.
func (s *site) nodes(t *testing.T) (nodes []objects.Object) {
	dumped := map[string]objects.Object{}
	if dump, err := os.ReadFile(filepath.Join(s.fleet, "facts", s.name, "nodes.yaml")); err == nil {
		for _, node := range objects.Parse(t, string(dump))[0].List("items") {
			dumped[node.Name()] = node
		}
	}
	offered := map[string]any{"cpu": "128", "memory": "800Gi", "pods": "110", "nvidia.com/gpu": s.gpus}
	for n := range s.rails {
		offered[fmt.Sprintf("nvidia.com/rail%d", n)] = 8
	}
	for _, name := range slices.Concat(s.leaves...) {
		node := objects.Object{"apiVersion": "v1", "kind": "Node", "metadata": map[string]any{"name": name, "labels": map[string]any{"kubernetes.io/os": "linux"}}}
		maps.Copy(node, dumped[name])
		node["status"] = map[string]any{
			"capacity": offered, "allocatable": offered, "conditions": []any{map[string]any{"type": "Ready", "status": "True"}},
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// What NVIDIA's DRA driver would make: a class, a channel on each node, and a template for each ComputeDomain.
const (
	channelClass = `{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: channel}, spec: {}}`
	channelSlice = `{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: %[1]s}, spec: {driver: compute-domain.nvidia.com,
  nodeName: %[1]s, pool: {name: %[1]s, generation: 1, resourceSliceCount: 1}, devices: [{name: channel-0}]}}`
	channelTemplate = `{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: %s, namespace: ml},
  spec: {spec: {devices: {requests: [{name: channel, exactly: {deviceClassName: channel}}]}}}}`
)

func (s *site) channels(t *testing.T) []objects.Object {
	documents := []string{channelClass}
	for _, node := range slices.Concat(s.leaves...) {
		documents = append(documents, fmt.Sprintf(channelSlice, node))
	}
	return objects.Parse(t, strings.Join(documents, "\n---\n"))
}

// create creates objects, which last until the scene ends.
func (s *site) create(t *testing.T, list ...objects.Object) {
	t.Helper()
	list = slices.Clone(list)
	for i, o := range list {
		if o.Kind() == "ComputeDomain" {
			list[i] = objects.Parse(t, fmt.Sprintf(channelTemplate, o.Text("spec", "channel", "resourceClaimTemplate", "name")))[0]
		}
	}
	created := s.Kubectl(t, objects.YAML(t, list...), "create", "-f", "-", "-o", "yaml").Must(t)
	s.created = append(s.created, created)
}

// submit creates one of the example's workloads as fleet wrote it.
func (s *site) submit(t *testing.T, name string) {
	t.Helper()
	s.create(t, objects.Where(s.workloads, func(o objects.Object) bool { return strings.HasPrefix(o.Name(), name) })...)
}

// blueprint returns one of the example's workloads as its author wrote it, with some texts replaced.
func (s *site) blueprint(t *testing.T, file string, edits ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(s.fleet, "blueprints", file))
	assert.NilError(t, err)
	text, _, _ := strings.Cut(string(data), "---\n")
	for edit := range slices.Chunk(edits, 2) {
		assert.Assert(t, strings.Contains(text, edit[0]), "%s has no %q", file, edit[0])
		text = strings.Replace(text, edit[0], edit[1], 1)
	}
	return text
}

// fit submits a job as the guide does.
func (s *site) fit(t *testing.T, job string) {
	t.Helper()
	s.create(t, objects.Parse(t, product.Run(t, job, "fit", s.fleet, s.name).Must(t))...)
}

// occupy gives all the GPUs of every node to another pod, except for the first few nodes under each leaf.
func (s *site) occupy(t *testing.T, free ...int) {
	t.Helper()
	const pod = `---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, namespace: default}, spec: {nodeName: %[1]s, terminationGracePeriodSeconds: 0,
  containers: [{name: main, image: example.com/other:1, resources: {limits: {nvidia.com/gpu: %[2]d}}}]}}
`
	var text strings.Builder
	for i, leaf := range s.leaves {
		for _, node := range leaf[free[i]:] {
			fmt.Fprintf(&text, pod, node, s.gpus)
		}
	}
	s.create(t, objects.Parse(t, text.String())...)
}

func (s *site) list(t *testing.T, kind string) []objects.Object {
	t.Helper()
	return objects.Parse(t, s.Kubectl(t, "", "get", kind, "-n", "ml", "-o", "yaml").Must(t))[0].List("items")
}

// pods returns the pods whose names start with a prefix, and those of them that have a node.
func (s *site) pods(t *testing.T, prefix string) (all, bound []objects.Object) {
	t.Helper()
	all = objects.Where(s.list(t, "pods"), func(pod objects.Object) bool { return strings.HasPrefix(pod.Name(), prefix) })
	return all, objects.Where(all, func(pod objects.Object) bool { return pod.Text("spec", "nodeName") != "" })
}

// awaitBound waits until a workload has so many pods, all bound, and returns how many leaves they are under.
func (s *site) awaitBound(t *testing.T, prefix string, count int) int {
	t.Helper()
	leaves := map[int]bool{}
	apiserver.Await(t, func() error {
		all, bound := s.pods(t, prefix)
		if len(all) != count || len(bound) != count {
			return fmt.Errorf("%s has %d pods with %d bound, and should have %d", prefix, len(all), len(bound), count)
		}
		for _, pod := range bound {
			leaves[slices.IndexFunc(s.leaves, func(leaf []string) bool { return slices.Contains(leaf, pod.Text("spec", "nodeName")) })] = true
		}
		return nil
	})
	return len(leaves)
}

// assertWaits waits until the scheduler has turned a workload down, and asserts that none of its pods is bound.
func (s *site) assertWaits(t *testing.T, prefix string) {
	t.Helper()
	isRefusal := func(c objects.Object) bool {
		return c.Text("type") == "Unschedulable" && c.Text("status") == "True" || c.Text("type") == "QuotaReserved" && c.Text("status") == "False"
	}
	apiserver.Await(t, func() error {
		for _, o := range s.list(t, s.verdicts) {
			if strings.Contains(o.Name(), prefix) && slices.ContainsFunc(o.List("status", "conditions"), isRefusal) {
				return nil
			}
		}
		return fmt.Errorf("the scheduler has not turned %s down", prefix)
	})
	time.Sleep(2 * time.Second) // Volcano may have answered before all the pods existed. It looks again every second.
	_, bound := s.pods(t, prefix)
	assert.Equal(t, len(bound), 0, "%s has bound pods", prefix)
}
