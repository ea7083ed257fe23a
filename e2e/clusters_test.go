package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

// clusters holds the running clusters of a fleet, by name.
type clusters map[string]*apiserver.Server

// startClusters starts each with Kubernetes' own controllers.
func startClusters(t *testing.T, names ...string) clusters {
	c := clusters{}
	for _, name := range names {
		c[name] = apiserver.Start(t, "1.34")
		c[name].RunControllers(t)
	}
	return c
}

// shell runs commands in a folder, as someone who has a kubectl context for each cluster and no other.
func (c clusters) shell(t *testing.T, dir string, commands ...string) {
	t.Helper()
	home := t.TempDir()
	var configs []string
	for name, server := range c {
		writeFile(t, home, name, server.Context(t, name))
		configs = append(configs, filepath.Join(home, name))
	}
	const separator = string(os.PathListSeparator)
	path := filepath.Dir(product.Tool(t, "kubernetes-1.34.*/bin/kubectl")) + separator + os.Getenv("PATH")
	product.Exec(t, "", "env", "-C", dir, "HOME="+home, "PATH="+path, "KUBECONFIG="+strings.Join(configs, separator),
		"sh", "-ec", strings.Join(commands, "\n")).Must(t)
}

// gate dumps the clusters with the commands that status prints, and then runs it as the manual's gate.
func (c clusters) gate(t *testing.T, fleet string) product.Result {
	t.Helper()
	printed := product.Run(t, "", "status", fleet, "--", "commands=true")
	printed.Must(t)
	commands := []string{"mkdir -p observed"}
	var names []string
	for _, match := range regexp.MustCompile(`(?m)^info: (kubectl --context (\S+) .*)$`).FindAllStringSubmatch(printed.Stderr, -1) {
		if server := c[match[2]]; server != nil {
			server.StartPods(t)
			commands, names = append(commands, match[1]), append(names, match[2])
		}
	}
	c.shell(t, fleet, commands...)
	return product.Run(t, "", "status", fleet, "--require-ready", "--", "clusters="+strings.Join(names, ","))
}

// awaitOpenGate returns once everything is ready.
func (c clusters) awaitOpenGate(t *testing.T, fleet string) {
	t.Helper()
	apiserver.Await(t, func() error {
		if result := c.gate(t, fleet); result.Code != 0 {
			return fmt.Errorf("the gate is shut:\n%s", result.Stderr)
		}
		return nil
	})
}

// awaitShutGate returns what status says once it fails, and says all the parts.
func (c clusters) awaitShutGate(t *testing.T, fleet string, parts ...string) (says string) {
	t.Helper()
	apiserver.Await(t, func() error {
		result := c.gate(t, fleet)
		for _, part := range parts {
			if result.Code == 0 || !strings.Contains(result.Stderr, part) {
				return fmt.Errorf("status exits with %d, and should fail with %q:\n%s", result.Code, part, result.Stderr)
			}
		}
		says = result.Stderr
		return nil
	})
	return says
}

// prebuilt returns the folder that a make variable names, and skips the test without one.
func prebuilt(t *testing.T, variable string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		t.Skipf("skipped: it needs prebuilt programs; run `make e2e %s=<folder>`, as docs/contributing/testing.md describes", variable)
	}
	return dir
}

// installNFKinds has a cluster serve the kinds that a network function's package holds.
func installNFKinds(t *testing.T, server *apiserver.Server) {
	server.Kubectl(t, openCRD("workload.nephio.org", "v1alpha1", "NFDeployment", "nfdeployments")+openCRD("ref.nephio.org", "v1alpha1", "Config", "configs")+
		openCRD("k8s.cni.cncf.io", "v1", "NetworkAttachmentDefinition", "network-attachment-definitions"), "create", "-f", "-").Must(t)
	server.AwaitCRDs(t)
}
