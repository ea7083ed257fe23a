package e2e

import (
	"archive/tar"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	testfs "gotest.tools/v3/fs"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/podman"
	"github.com/specialize/specialize/e2e/internal/product"
)

func testImages(t *testing.T) {
	engine, out := podman.New(t), t.TempDir()
	engine.Exec(t, "", makeRelease("images", "OUT="+out)...).Must(t)
	engine.Exec(t, "", "podman", "load", "--input", filepath.Join(out, "specialize-images_"+thisArch+".tar")).Must(t)

	t.Run("kpt fn doc", func(t *testing.T) {
		doc := engine.Exec(t, "", kpt.Path(t), "fn", "doc", "--image", "localhost/specialize-kube-version:latest").Must(t)
		assert.Assert(t, cmp.Contains(doc, product.Run(t, "", "kube-version", "--help").Must(t)))
	})

	// Porch's pod runs the entry point as the image's own user, and a cluster may deny it any disk and any privilege.
	t.Run("locked down", func(t *testing.T) {
		const list = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n" +
			"functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {namespace: edge}}\n" +
			"items:\n- {apiVersion: v1, kind: Service, metadata: {name: s}}\n"
		got := engine.Exec(t, list, "podman", "run", "--rm", "--interactive", "--pull=never", "--network=none", "--read-only",
			"--read-only-tmpfs=false", "--cap-drop=all", "localhost/specialize-set-namespace:latest").Must(t)
		assert.Assert(t, cmp.Contains(got, "{name: s, namespace: edge}"))
	})

	t.Run("from the tarball", func(t *testing.T) { renderWithImages(t, engine) })

	t.Run("from a registry", func(t *testing.T) {
		server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		defer server.Close()
		repository := server.Listener.Addr().String() + "/team"
		engine.Exec(t, "", makeRelease("images", "REGISTRY="+repository, "TAG=v7")...).Must(t)
		checkPushed(t, engine, repository, "v7")

		other := podman.New(t)
		for _, function := range []string{"patch", "apply-replacements", "all"} {
			other.Exec(t, "", "podman", "pull", "--tls-verify=false", repository+"/specialize-"+function+":v7").Must(t)
		}
		renderWithImages(t, other, "registry="+repository, "tag=v7")
	})
}

// renderWithImages has kpt specialize the example's UPF for one site, and expects what the embedded host makes of it.
func renderWithImages(t *testing.T, engine podman.Engine, adoptSettings ...string) {
	fleet, byKpt := exampleFleet(t), filepath.Join(t.TempDir(), "upf")
	product.Run(t, "", append([]string{"adopt", filepath.Join(fleet, "blueprints", "upf"), "-o", byKpt,
		"--inject", product.Path("examples", "site", "site.yaml"), "--inject", filepath.Join(fleet, "networks.yaml"), "--"}, adoptSettings...)...).Must(t)
	assert.Assert(t, !strings.Contains(readFile(t, byKpt, "Kptfile"), "exec:"))
	markAsPlanRoot(t, byKpt)
	byUs := copyOf(t, byKpt)

	engine.Exec(t, "", kpt.Path(t), "fn", "render", byKpt, "--image-pull-policy=never").Must(t)
	product.Run(t, "", "render", byUs, "--require-ready").Must(t)
	product.Run(t, "", "render", byKpt, "--require-ready", "--check").Must(t)
	for _, file := range []string{"upf.yaml", "plans/edge01.yaml"} {
		assert.Assert(t, cmp.Contains(readFile(t, byUs, file), "10.3.0.2"))
		assert.Equal(t, readFile(t, byKpt, file), readFile(t, byUs, file))
	}
	assert.Assert(t, testfs.Equal(filepath.Join(byKpt, "user-plane"), testfs.ManifestFromDir(t, filepath.Join(byUs, "user-plane"))))
}

// checkPushed reads every image back. The engine holds those of an earlier build, whose ids the pushed ones must have.
func checkPushed(t *testing.T, engine podman.Engine, repository, tag string) {
	loaded := engine.Exec(t, "", "podman", "images", "--no-trunc", "--format={{.Repository}} {{.ID}}").Must(t)
	layers := map[v1.Hash]v1.Layer{}
	for function, summary := range functionSummaries(t) {
		reference, err := name.NewTag(repository + "/specialize-" + function + ":" + tag)
		assert.NilError(t, err)
		image, err := remote.Image(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: thisArch}))
		assert.NilError(t, err)
		id, err := image.ConfigName()
		assert.NilError(t, err)
		assert.Check(t, cmp.Contains(loaded, "localhost/specialize-"+function+" "+id.String()), "two builds differ")

		config, err := image.ConfigFile()
		assert.NilError(t, err)
		assert.DeepEqual(t, config.Config.Entrypoint, []string{"/specialize", function})
		assert.Equal(t, config.Config.User, "65534:65534")
		assert.Equal(t, config.Config.Labels["org.opencontainers.image.description"], summary)
		own, err := image.Layers()
		assert.NilError(t, err)
		for _, layer := range own {
			digest, err := layer.Digest()
			assert.NilError(t, err)
			layers[digest] = layer
		}
	}
	assert.Equal(t, len(layers), 1)
	for _, layer := range layers {
		size, err := layer.Size()
		assert.NilError(t, err)
		t.Logf("the layer has %d bytes", size)
		assert.Assert(t, size < 26e6, "the layer has %d bytes", size)
		assert.DeepEqual(t, members(t, layer), []string{"etc/", "etc/passwd", "etc/group", "specialize"})
	}
}

func members(t *testing.T, layer v1.Layer) (names []string) {
	stream, err := layer.Uncompressed()
	assert.NilError(t, err)
	defer func() { assert.Check(t, stream.Close()) }()
	for archive := tar.NewReader(stream); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return names
		}
		assert.NilError(t, err)
		names = append(names, header.Name)
	}
}
