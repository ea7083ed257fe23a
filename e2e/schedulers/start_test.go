package schedulers

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// The folders under .tools. Volcano's also holds JobSet and LeaderWorkerSet.
const (
	volcanoTools = "volcano-*[0-9]/"
	kueueTools   = "kueue-*[0-9]/"
)

// volcanoConfig has what docs/guides/gpus.md asks of a cluster with Volcano.
const volcanoConfig = `actions: enqueue, allocate
tiers:
- plugins:
  - name: priority
  - name: gang
- plugins:
  - name: predicates
    arguments: {predicate.DynamicResourceAllocationEnable: true}
  - name: proportion
  - name: network-topology-aware
`

// startVolcano starts a cluster with Volcano's scheduler. Volcano's controllers do not run, so a test opens its Queues.
func startVolcano(t testing.TB) *apiserver.Server {
	t.Helper()
	server := start(t)
	server.Kubectl(t, "", "create", "-f", product.Tool(t, volcanoTools+"config/volcano/crd/volcano/bases")).Must(t)
	server.AwaitCRDs(t)
	server.Run(t, "env", "DEBUG_SOCKET_DIR="+t.TempDir(), product.Tool(t, volcanoTools+"bin/scheduler"), "--kubeconfig="+server.Kubeconfig,
		"--leader-elect=false", "--cache-dumper=false", "--scheduler-conf="+writeConfig(t, volcanoConfig))
	return server
}

// Kueue's Job webhook panics unless batch/job is among the frameworks.
const kueueConfig = `apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
namespace: kueue-system
featureGates: {VisibilityOnDemand: false}
integrations:
  frameworks: [batch/job, jobset.x-k8s.io/jobset, leaderworkerset.x-k8s.io/leaderworkerset]
`

// startKueue starts a cluster with Kueue and kube-scheduler.
func startKueue(t testing.TB) *apiserver.Server {
	t.Helper()
	server := start(t)
	// Kueue cannot start without making a certificate for this Secret, though it serves the one that it is given.
	server.Kubectl(t, "", "create", "namespace", "kueue-system").Must(t)
	server.Kubectl(t, "", "create", "secret", "generic", "-n", "kueue-system", "kueue-webhook-server-cert").Must(t)
	runOperator(t, server, operator{name: "kueue", program: kueueTools + "bin/kueue", manifests: kueueTools + "config/kueue/components", config: kueueConfig})
	server.Run(t, product.Tool(t, "kubernetes-1.34.*/bin/kube-scheduler"), "--kubeconfig="+server.Kubeconfig, "--secure-port=0", "--leader-elect=false")
	return server
}

// start starts a cluster that makes the pods of JobSets and LeaderWorkerSets.
func start(t testing.TB) *apiserver.Server {
	t.Helper()
	server := apiserver.StartWithWebhooks(t, "1.34")
	const rest = "kind: Configuration\ninternalCertManagement: {enable: false}\n"
	runOperator(t, server, operator{
		name: "jobset", program: volcanoTools + "bin/jobset", manifests: volcanoTools + "config/jobset/components",
		config: "apiVersion: config.jobset.x-k8s.io/v1alpha1\n" + rest,
	})
	runOperator(t, server, operator{
		name: "lws", program: volcanoTools + "bin/cmd", manifests: volcanoTools + "config/lws",
		config: "apiVersion: config.lws.x-k8s.io/v1alpha1\n" + rest,
	})
	server.Run(t, product.Tool(t, "kubernetes-1.34.*/bin/kube-controller-manager"), "--kubeconfig="+server.Kubeconfig, "--secure-port=0",
		"--leader-elect=false", "--controllers=garbagecollector,job,statefulset,resourceclaim-controller")
	return server
}

// operator is a controller with CRDs and admission webhooks.
type operator struct {
	name string
	// program and manifests are below .tools. The second has the kustomizations crd and webhook.
	program, manifests string
	config             string
}

const listeners = `leaderElection: {leaderElect: false}
health: {healthProbeBindAddress: "0"}
metrics: {bindAddress: "0"}
webhook: {host: 127.0.0.1, port: %s, certDir: %q}
`

// runOperator installs an operator, and returns once its webhooks answer.
func runOperator(t testing.TB, server *apiserver.Server, o operator) {
	t.Helper()
	port := apiserver.FreePorts(t, 1)[0]
	hook := server.NewWebhook(t, port)
	build := func(folder string) []objects.Object {
		dir := filepath.Join(product.Tool(t, o.manifests), folder)
		return objects.Parse(t, product.Exec(t, "", product.Tool(t, "kustomize-*/bin/kustomize"), "build", dir).Must(t))
	}
	redirect := func(holder objects.Object) {
		holder["clientConfig"] = hook.ClientConfig(holder.Text("clientConfig", "service", "path"))
	}

	crds := build("crd")
	for _, crd := range crds {
		if conversion := crd.Map("spec", "conversion", "webhook"); conversion != nil {
			redirect(conversion)
		}
	}
	server.Kubectl(t, objects.YAML(t, crds...), "create", "-f", "-").Must(t)
	server.AwaitCRDs(t)
	server.Run(t, product.Tool(t, o.program), "--config="+writeConfig(t, o.config+fmt.Sprintf(listeners, port, hook.CertDir)))

	configurations := objects.Where(build("webhook"), func(o objects.Object) bool { return o.Kind() != "Service" })
	for _, configuration := range configurations {
		// Kueue would overwrite the certificate in a configuration that has its usual name.
		configuration["metadata"] = map[string]any{"name": o.name}
		for _, webhook := range configuration.List("webhooks") {
			redirect(webhook)
		}
	}
	hook.Await(t)
	server.Kubectl(t, objects.YAML(t, configurations...), "create", "-f", "-").Must(t)
}

// writeConfig gives a file a folder of its own, since Volcano reloads whenever its config's folder changes.
func writeConfig(t testing.TB, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config.yaml")
	assert.NilError(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}
