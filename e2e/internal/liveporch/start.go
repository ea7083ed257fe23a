// Package liveporch runs Porch's server, function runner and controllers on a kube-apiserver. They listen on fixed ports of
// every interface, so a test needs a network of its own. Functions run as programs, since no pod can.
package liveporch

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/product"
)

// The images that the function runner knows are those of `adopt` with these settings.
const (
	Registry = "registry.example.org/team"
	Tag      = "v0.1.0"
)

// Porch is a management cluster.
type Porch struct {
	*apiserver.Server
	dir string
}

// service leads the API server to Porch's, which is no pod.
const service = `{apiVersion: v1, kind: Service, metadata: {name: api, namespace: porch-system}, spec: {type: ExternalName, externalName: localhost}}`

// Start starts Porch's server and function runner, from a folder that has its four programs in bin/, and its checkout in source/.
func Start(t *testing.T, dir string) Porch {
	t.Helper()
	t.Setenv("OTEL_TRACES_EXPORTER", "none")
	t.Setenv("OTEL_METRICS_EXPORTER", "none")
	proxy := proxyCertificate(t)
	p := Porch{dir: dir, Server: apiserver.Start(t, "1.34", "--requestheader-client-ca-file="+proxy, "--proxy-client-cert-file="+proxy, "--proxy-client-key-file="+proxy,
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group")}
	for _, pattern := range []string{
		"api/porchconfig/v1alpha1/*.yaml", "internal/api/porchinternal/v1alpha1/*.yaml", "controllers/config/crd/bases/*.yaml",
		"deployments/porch/1-namespace.yaml", "controllers/config/rbac/*.yaml", "controllers/*/config/rbac/*.yaml", "deployments/porch/4-apiservice.yaml",
	} {
		files, err := filepath.Glob(filepath.Join(dir, "source", pattern))
		assert.Assert(t, err == nil && len(files) > 0, "%s has no source/%s", dir, pattern)
		p.Kubectl(t, "", "create", "-f", strings.Join(files, ",")).Must(t)
	}
	p.Kubectl(t, service, "create", "-f", "-").Must(t)
	p.AwaitCRDs(t)

	functions := functionPrograms(t)
	p.Run(t, filepath.Join(dir, "bin", "server"), "--disable-runtimes=pod", "--functions="+functions, "--config="+filepath.Join(functions, "config.yaml"))
	p.Run(t, filepath.Join(dir, "bin", "porch"), "--kubeconfig="+p.Kubeconfig, "--bind-address=127.0.0.1", "--secure-port=443", "--cert-dir="+t.TempDir(),
		"--cache-type=CR", "--cache-directory="+t.TempDir(), "--function-runner=127.0.0.1:9445")
	apiserver.Await(t, func() error {
		if r := p.Kubectl(t, "", "get", "--raw", "/apis/porch.kpt.dev/v1alpha1/packagerevisions"); r.Code != 0 {
			return errors.New(r.Stderr)
		}
		return nil
	})
	return p
}

// StartControllers starts the controllers once the server lists a blueprint, since they can miss those of a new Repository.
func (p Porch) StartControllers(t *testing.T) {
	t.Helper()
	apiserver.Await(t, func() error {
		if len(p.List(t, "packagerevisions")) == 0 {
			return errors.New("the server lists no blueprint")
		}
		return nil
	})
	// The controllers get the rights of their service account and no more, so that a lack of RBAC shows.
	account := strings.Replace(p.Context(t, "porch"), "{token:", "{as: 'system:serviceaccount:porch-system:porch-controllers', token:", 1)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	assert.NilError(t, os.WriteFile(kubeconfig, []byte(account), 0o600))
	p.Run(t, filepath.Join(p.dir, "bin", "controllers"), "--kubeconfig="+kubeconfig, "--reconcilers=packagevariants,packagevariantsets")
}

// proxyCertificate returns a file with the certificate and the key by which kube-apiserver passes requests on to Porch.
func proxyCertificate(t *testing.T) string {
	public, private, err := ed25519.GenerateKey(nil)
	assert.NilError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "front-proxy"}, NotAfter: time.Now().Add(24 * time.Hour), IsCA: true, BasicConstraintsValid: true,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	assert.NilError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	assert.NilError(t, err)
	file := filepath.Join(t.TempDir(), "proxy.pem")
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	assert.NilError(t, os.WriteFile(file, text, 0o600))
	return file
}

// functionPrograms returns a folder with a program for each of our images, and the config that tells the runner of them.
func functionPrograms(t *testing.T) string {
	pages, err := filepath.Glob(product.Path("docs", "reference", "functions", "*.md"))
	assert.NilError(t, err)
	dir, config := t.TempDir(), "functions:\n"
	for _, page := range pages {
		name := strings.TrimSuffix(filepath.Base(page), ".md")
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, "#!/bin/sh\nexec '%s' %s\n", product.Binary(t), name), 0o700))
		config += fmt.Sprintf("- {function: %s, images: ['%s/specialize-%[1]s:%[3]s']}\n", name, Registry, Tag)
	}
	assert.NilError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o600))
	return dir
}
