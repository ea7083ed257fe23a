package apiserver

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
)

// Client applies objects without kubectl, for a test that applies thousands. Its methods return the server's refusal.
type Client struct {
	t      testing.TB
	server *Server
	http   *http.Client
}

// Client returns a client that acts as the server's administrator.
func (s *Server) Client(t testing.TB) *Client {
	t.Helper()
	certificate, err := os.ReadFile(filepath.Join(s.dir, "certs", "apiserver.crt"))
	assert.NilError(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	return &Client{t, s, &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}}
}

const applyQuery = "?fieldManager=test&force=true&fieldValidation=Strict"

// Apply is a server-side apply, as Flux makes it.
func (c *Client) Apply(o objects.Object) error {
	return c.send(http.MethodPatch, pathOf(o)+applyQuery, "application/apply-patch+yaml", o)
}

// Try is Apply as a dry run.
func (c *Client) Try(o objects.Object) error {
	return c.send(http.MethodPatch, pathOf(o)+applyQuery+"&dryRun=All", "application/apply-patch+yaml", o)
}

// SetStatus does a controller's part.
func (c *Client) SetStatus(o objects.Object, status map[string]any) error {
	return c.send(http.MethodPatch, pathOf(o)+"/status", "application/merge-patch+json", objects.Object{"status": status})
}

// Delete removes an object at once.
func (c *Client) Delete(o objects.Object) error {
	return c.send(http.MethodDelete, pathOf(o), "application/json", objects.Object{"propagationPolicy": "Background", "gracePeriodSeconds": 0})
}

// pathOf takes an object without a namespace for a cluster-wide one, and gives its kind the regular plural.
func pathOf(o objects.Object) string {
	top := "/api"
	if strings.Contains(o.Text("apiVersion"), "/") {
		top = "/apis"
	}
	top = path.Join(top, o.Text("apiVersion"))
	if namespace := o.Text("metadata", "namespace"); namespace != "" {
		top += "/namespaces/" + url.PathEscape(namespace)
	}
	resource := strings.ToLower(o.Kind()) + "s"
	if strings.HasSuffix(resource, "sss") {
		resource = strings.TrimSuffix(resource, "s") + "es"
	} else if stem, ok := strings.CutSuffix(resource, "cys"); ok {
		resource = stem + "cies"
	}
	return top + "/" + resource + "/" + url.PathEscape(o.Name())
}

func (c *Client) send(method, target, contentType string, body objects.Object) error {
	c.t.Helper()
	data, err := json.Marshal(body)
	assert.NilError(c.t, err)
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.server.url+target, bytes.NewReader(data))
	assert.NilError(c.t, err)
	request.Header.Set("Authorization", "Bearer "+c.server.token)
	request.Header.Set("Content-Type", contentType)
	response, err := c.http.Do(request)
	assert.NilError(c.t, err)
	answer, err := io.ReadAll(response.Body)
	assert.NilError(c.t, errors.Join(err, response.Body.Close()))
	if response.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	status := struct{ Message string }{string(answer)}
	_ = json.Unmarshal(answer, &status) // an answer that is no Status stays as it is
	return errors.New(status.Message)
}
