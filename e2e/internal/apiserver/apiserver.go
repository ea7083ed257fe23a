// Package apiserver starts a real kube-apiserver, with an etcd of its own, on loopback. No kubelet runs, and no
// controller unless a test starts one. The server calls no admission webhook, unless it was started for that.
package apiserver

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/poll"

	"github.com/specialize/specialize/e2e/internal/product"
)

// Server is a running kube-apiserver.
type Server struct {
	// Kubeconfig is a file that makes its reader the server's administrator.
	Kubeconfig string

	dir, release, url, token, kubectl string
}

// Start starts a server of a release that the Makefile installs, such as "1.34", and stops it when the test ends. That
// takes some seconds, so let subtests share one. The flags go to kube-apiserver.
func Start(t testing.TB, release string, flags ...string) *Server {
	t.Helper()
	return StartWithWebhooks(t, release, append(flags, "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook")...)
}

// StartWithWebhooks is Start for a test that runs the webhooks which it configures. See [Server.NewWebhook].
func StartWithWebhooks(t testing.TB, release string, flags ...string) *Server {
	t.Helper()
	bin, dir := "kubernetes-"+release+".*/bin/", t.TempDir()
	s := &Server{Kubeconfig: filepath.Join(dir, "kubeconfig"), dir: dir, release: release, kubectl: product.Tool(t, bin+"kubectl")}
	ports := FreePorts(t, 3)
	client, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	s.url, s.token = "https://127.0.0.1:"+ports[2], rand.Text()
	s.writeCredentials(t)

	etcdEnded := s.start(t, product.Tool(t, "etcd-*/bin/etcd"), "--data-dir=data", "--unsafe-no-fsync",
		"--listen-client-urls="+client, "--advertise-client-urls="+client,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	serverEnded := s.start(t, product.Tool(t, bin+"kube-apiserver"), append([]string{"--etcd-servers=" + client,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + ports[2], "--cert-dir=certs",
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--allow-privileged=true",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-account-issuer=https://127.0.0.1",
		"--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key",
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition"}, flags...)...)

	poll.WaitOn(t, func(poll.LogT) poll.Result {
		select {
		case err := <-etcdEnded:
			return poll.Error(err)
		case err := <-serverEnded:
			return poll.Error(err)
		default:
		}
		for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
			if r := s.Kubectl(t, "", "get", "--raw", path, "--request-timeout=10s"); r.Code != 0 {
				return poll.Continue("%s: %s", path, r.Stderr)
			}
		}
		return poll.Success()
	}, poll.WithDelay(time.Second), poll.WithTimeout(3*time.Minute))
	return s
}

// Kubectl runs the kubectl of the server's own release against it.
func (s *Server) Kubectl(t testing.TB, stdin string, args ...string) product.Result {
	t.Helper()
	own := []string{"--kubeconfig=" + s.Kubeconfig, "--cache-dir=" + filepath.Join(s.dir, "cache")}
	return product.Exec(t, stdin, s.kubectl, append(own, args...)...)
}

// AwaitCRDs returns once every CRD is served. It asks again, since `kubectl wait` fails on one that has no conditions yet.
func (s *Server) AwaitCRDs(t testing.TB) {
	t.Helper()
	poll.WaitOn(t, func(poll.LogT) poll.Result {
		if r := s.Kubectl(t, "", "wait", "--for=condition=Established", "crds", "--all"); r.Code != 0 {
			return poll.Continue("%s", r.Stderr)
		}
		return poll.Success()
	}, poll.WithDelay(time.Second), poll.WithTimeout(2*time.Minute))
}

// start runs a program until the test ends. Should it end sooner, the channel gives the end of its log.
func (s *Server) start(t testing.TB, program string, args ...string) <-chan error {
	t.Helper()
	log, err := os.CreateTemp(s.dir, filepath.Base(program)+"-*.log")
	assert.NilError(t, err)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig)
	command.Dir, command.Stdout, command.Stderr, command.SysProcAttr = s.dir, log, log, product.EndWithParent()
	assert.NilError(t, command.Start())
	assert.NilError(t, log.Close())

	ended := make(chan error, 1)
	var running sync.WaitGroup
	running.Go(func() {
		err := command.Wait()
		text, _ := os.ReadFile(log.Name()) // the exit status is worth reporting without it
		ended <- fmt.Errorf("%s ended: %w\n%s", program, err, text[max(0, len(text)-2000):])
	})
	t.Cleanup(running.Wait)
	return ended
}

const kubeconfig = `apiVersion: v1
kind: Config
current-context: %[1]s
contexts: [{name: %[1]s, context: {cluster: %[1]s, user: %[1]s, namespace: default}}]
clusters: [{name: %[1]s, cluster: {server: %[2]q, %[3]s}}]
users: [{name: %[1]s, user: {token: %[4]q}}]
`

// Context returns a kubeconfig that needs no other file, and has one context of the given name.
func (s *Server) Context(t testing.TB, name string) string {
	t.Helper()
	certificate, err := os.ReadFile(filepath.Join(s.dir, "certs", "apiserver.crt"))
	assert.NilError(t, err)
	return fmt.Sprintf(kubeconfig, name, s.url, "certificate-authority-data: "+base64.StdEncoding.EncodeToString(certificate), s.token)
}

func (s *Server) writeCredentials(t testing.TB) {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	assert.NilError(t, err)
	for name, data := range map[string][]byte{
		"sa.key":     pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
		"tokens.csv": []byte(s.token + ",admin,1,system:masters\n"),
		"kubeconfig": fmt.Appendf(nil, kubeconfig, "test", s.url, "certificate-authority: certs/apiserver.crt", s.token),
	} {
		assert.NilError(t, os.WriteFile(filepath.Join(s.dir, name), data, 0o600))
	}
}

// FreePorts returns ports on loopback. It holds every port until it has them all, so that they differ.
func FreePorts(t testing.TB, n int) []string {
	t.Helper()
	ports := make([]string, n)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		assert.NilError(t, err)
		defer func() { assert.Check(t, listener.Close()) }()
		ports[i] = fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
