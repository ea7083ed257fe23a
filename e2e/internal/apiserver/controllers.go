package apiserver

import (
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/poll"

	"github.com/specialize/specialize/e2e/internal/product"
)

// Run runs a controller as the server's administrator until the test ends. A test that fails shows the end of its log.
func (s *Server) Run(t testing.TB, program string, args ...string) {
	t.Helper()
	ended := s.start(t, program, args...)
	t.Cleanup(func() {
		if log := <-ended; t.Failed() {
			t.Log(log)
		}
	})
}

// RunControllers runs those of Kubernetes' own controllers that delete what has no owner or Namespace, and that make Pods.
func (s *Server) RunControllers(t testing.TB) {
	t.Helper()
	s.Run(t, product.Tool(t, "kubernetes-"+s.release+".*/bin/kube-controller-manager"), "--kubeconfig="+s.Kubeconfig, "--secure-port=0",
		"--leader-elect=false", "--controllers=garbagecollector,namespace,deployment,replicaset,daemonset,clusterrole-aggregation")
}

// StartPods reports each pending Pod as running and ready, as a kubelet would.
func (s *Server) StartPods(t testing.TB) {
	t.Helper()
	const ready = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}`
	pending := s.Kubectl(t, "", "get", "pods", "-A", "--field-selector=status.phase=Pending", "--no-headers").Must(t)
	for line := range strings.Lines(pending) {
		columns := strings.Fields(line)
		// A rollout may have deleted the Pod by now, so this may fail.
		s.Kubectl(t, "", "patch", "pod", "-n", columns[0], columns[1], "--subresource=status", "--type=merge", "-p", ready)
	}
}

// Await calls check until it returns nil, and fails the test with its last error if controllers take too long.
func Await(t testing.TB, check func() error) {
	t.Helper()
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if err := check(); err != nil {
			return poll.Continue("%v", err)
		}
		return poll.Success()
	}, poll.WithDelay(2*time.Second), poll.WithTimeout(5*time.Minute))
}
