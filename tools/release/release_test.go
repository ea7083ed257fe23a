package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"gotest.tools/v3/assert"
	testfs "gotest.tools/v3/fs"

	"github.com/specialize/specialize/functions"
)

// named stands in for the compiler, which the end-to-end tests run for the platforms that they can.
func named(p platform) ([]byte, error) { return []byte(p.String()), nil }

func optionsFor(t *testing.T, platforms string) options {
	parsed, err := parsePlatforms(platforms)
	assert.NilError(t, err)
	return options{version: "v1.2.3", out: t.TempDir(), registry: localRegistry, tag: "latest", platforms: parsed}
}

func TestTwoBuildsGiveTheSameBytes(t *testing.T) {
	build := func() string {
		o := optionsFor(t, "linux/amd64 linux/arm64")
		assert.NilError(t, images(o, functions.List(functions.Extras{}), named))
		o.platforms = append(o.platforms, platform{"darwin", "arm64"}, platform{"windows", "amd64"})
		assert.NilError(t, dist(o, named))
		return o.out
	}
	assert.Assert(t, testfs.Equal(build(), testfs.ManifestFromDir(t, build())))
}

func TestWindowsGetsAnExeInAZip(t *testing.T) {
	o := optionsFor(t, "windows/arm64")
	assert.NilError(t, dist(o, named))
	data, err := os.ReadFile(filepath.Join(o.out, "specialize_v1.2.3_windows_arm64.zip"))
	assert.NilError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	assert.NilError(t, err)
	program, err := fs.ReadFile(archive, "specialize.exe")
	assert.NilError(t, err)
	assert.Equal(t, string(program), "windows/arm64")
}

func TestEachArchitectureHasItsOwnImages(t *testing.T) {
	o, list := optionsFor(t, "linux/amd64,linux/arm64"), functions.List(functions.Extras{})
	assert.NilError(t, images(o, list, named))
	var bases []base
	for _, p := range o.platforms {
		tag, err := name.NewTag("localhost/specialize-all:latest")
		assert.NilError(t, err)
		image, err := tarball.ImageFromPath(filepath.Join(o.out, "specialize-images_"+p.arch+".tar"), &tag)
		assert.NilError(t, err)
		config, err := image.ConfigFile()
		assert.NilError(t, err)
		assert.Equal(t, config.Architecture, p.arch)

		b, err := newBase(p, []byte(p.String()))
		assert.NilError(t, err)
		layer, err := b.layer.DiffID()
		assert.NilError(t, err)
		assert.Equal(t, config.RootFS.DiffIDs[0], layer)
		bases = append(bases, b)
	}
	all, err := index(bases, list[0], o.version)
	assert.NilError(t, err)
	manifest, err := all.IndexManifest()
	assert.NilError(t, err)
	assert.Equal(t, len(manifest.Manifests), 2)
	for i, entry := range manifest.Manifests {
		assert.Equal(t, entry.Platform.String(), o.platforms[i].String())
	}
}

func TestBadSettingsAreRefusedBeforeAnyBuild(t *testing.T) {
	never := func(platform) ([]byte, error) { return nil, errors.New("it went on to build") }
	for _, c := range []struct{ registry, tag, platforms, fault string }{
		{"team", "v1", "linux/amd64", "give a host"},
		{"", "v1", "linux/amd64", "give a host"},
		{"https://registry.invalid", "v1", "linux/amd64", "without a scheme"},
		{"registry.invalid/Team", "v1", "linux/amd64", "do not make an image's name"},
		{"localhost", "v1+dirty", "linux/amd64", "a plain tag"},
		{"localhost", "", "linux/amd64", "a plain tag"},
		{"localhost", "v1", "darwin/arm64", "take darwin/arm64 out"},
	} {
		o := optionsFor(t, c.platforms)
		o.registry, o.tag = c.registry, c.tag
		assert.ErrorContains(t, images(o, functions.List(functions.Extras{}), never), c.fault)
	}
	assert.ErrorContains(t, run([]string{"-platforms=linux", "dist"}), "write OS/ARCH")
	assert.ErrorContains(t, run([]string{"dist"}), "no platform")
	assert.ErrorContains(t, run([]string{"-version=a/b", "dist"}), "cannot be part of a file's name")
}
