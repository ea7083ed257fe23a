package apiserver

import (
	"encoding/base64"
	"net"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
)

// Webhook is a port on loopback, with a certificate that the server trusts.
type Webhook struct {
	// CertDir holds tls.crt and tls.key.
	CertDir string

	address, authority string
}

// NewWebhook lends the server's own certificate, which is valid for loopback, to a program that listens on a port.
func (s *Server) NewWebhook(t testing.TB, port string) Webhook {
	t.Helper()
	w := Webhook{CertDir: t.TempDir(), address: "127.0.0.1:" + port}
	for _, extension := range []string{".crt", ".key"} {
		assert.NilError(t, os.Symlink(filepath.Join(s.dir, "certs", "apiserver"+extension), filepath.Join(w.CertDir, "tls"+extension)))
	}
	certificate, err := os.ReadFile(filepath.Join(w.CertDir, "tls.crt"))
	assert.NilError(t, err)
	w.authority = base64.StdEncoding.EncodeToString(certificate)
	return w
}

// ClientConfig returns the clientConfig by which the server calls one of the webhook's paths.
func (w Webhook) ClientConfig(path string) map[string]any {
	return map[string]any{"url": "https://" + w.address + path, "caBundle": w.authority}
}

// Await returns once the program listens.
func (w Webhook) Await(t testing.TB) {
	t.Helper()
	Await(t, func() error {
		connection, err := net.Dial("tcp", w.address)
		if err != nil {
			return err
		}
		return connection.Close()
	})
}
