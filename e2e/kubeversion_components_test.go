package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

// assertComponentsAgree gives configurations to a release's real components, and in a ConfigMap to kube-version. One
// passes mode=check just when the component takes it, and the component takes whatever a conversion writes.
func assertComponentsAgree(t *testing.T, release string, server *apiserver.Server) {
	const (
		scheduler = "apiVersion: kubescheduler.config.k8s.io/%s\nkind: KubeSchedulerConfiguration\nleaderElection:\n  resourceLock: %s\n"
		proxy     = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nfeatureGates:\n  %s\n"
	)
	files := map[string][]string{}
	for _, version := range []string{"v1alpha1", "v1alpha2", "v1beta1", "v1beta2", "v1beta3", "v1"} {
		files["kube-scheduler"] = append(files["kube-scheduler"], fmt.Sprintf(scheduler, version, "leases"))
	}
	for _, lock := range []string{"endpoints", "configmapsleases"} {
		files["kube-scheduler"] = append(files["kube-scheduler"], fmt.Sprintf(scheduler, "v1beta1", lock), fmt.Sprintf(scheduler, "v1", lock))
	}
	for _, gate := range []string{"AllAlpha: false", "EndpointSliceProxying: true", "EndpointSlice: false", "SupportIPVSProxyMode: true"} {
		files["kube-proxy"] = append(files["kube-proxy"], fmt.Sprintf(proxy, gate))
	}

	for program, texts := range files {
		load := func(text string) product.Result {
			file := filepath.Join(t.TempDir(), "config")
			assert.NilError(t, os.WriteFile(file, []byte(text), 0o600))
			// With this flag a component ends once it has read and checked its configuration.
			args := []string{"--config=" + file, "--write-config-to=" + file + ".out"}
			if program == "kube-scheduler" {
				args = append(args, "--secure-port=0")
				if release == "1.21" {
					args = append(args, "--port=0")
				}
			}
			return product.Exec(t, "", component(t, release, program), args...)
		}
		taken := 0
		for _, text := range texts {
			text += "clientConnection:\n  kubeconfig: " + server.Kubeconfig + "\n"
			input := fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  config: %q\n", text)
			said, checked := load(text), product.Run(t, input, "kube-version", "--", "target="+release, "mode=check")
			assert.Check(t, (said.Code == 0) == (checked.Code == 0), "%s%s%s", text, said.Stderr, checked.Stderr)
			if converted := product.Run(t, input, "kube-version", "--", "target="+release); converted.Code == 0 {
				stored := server.Kubectl(t, converted.Stdout, "create", "--dry-run=server", "-f", "-", "-o", "jsonpath={.data.config}").Must(t)
				load(stored).Must(t)
				taken++
			}
		}
		assert.Check(t, 0 < taken && taken < len(texts), "%s takes %d of %d", program, taken, len(texts))
	}
}

// assertServerAgrees tries what one of the two releases refuses or ignores: it passes kube-version just when it works.
func assertServerAgrees(t *testing.T, release string, server *apiserver.Server) {
	passes := func(input string) bool {
		return product.Run(t, input, "kube-version", "--", "target="+release).Code == 0
	}

	const mixed = "apiVersion: v1\nkind: Service\nmetadata: {name: mixed}\n" +
		"spec: {type: LoadBalancer, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}\n"
	created := server.Kubectl(t, mixed, "create", "--dry-run=server", "-f", "-")
	assert.Equal(t, passes(mixed), !strings.Contains(created.Stderr, "more than 1 protocol"), created.Stderr)

	const guarded = "apiVersion: v1\nkind: Namespace\nmetadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce: baseline}}\n"
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a, namespace: guarded}\nspec: {hostPID: true, containers: [{name: a, image: a}]}\n"
	server.Kubectl(t, guarded, "create", "-f", "-").Must(t)
	admitted := server.Kubectl(t, pod, "create", "--dry-run=server", "-f", "-")
	assert.Equal(t, passes(guarded), strings.Contains(admitted.Stderr, "violates PodSecurity"), admitted.Stderr)
}
