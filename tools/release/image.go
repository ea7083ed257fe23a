package main

import (
	"bytes"
	"io"
	"io/fs"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/specialize/specialize/lib/function"
)

// base is the one layer that all images of a platform share.
type base struct {
	platform platform
	layer    v1.Layer
	packed   []byte
}

func newBase(p platform, binary []byte) (base, error) {
	packed, err := tarGzipOf(
		file{name: "etc/", mode: fs.ModeDir | 0o755},
		// kpt asks for the user nobody by name.
		file{name: "etc/passwd", mode: 0o644, data: []byte("nobody:x:65534:65534:nobody:/:/sbin/nologin\n")},
		file{name: "etc/group", mode: 0o644, data: []byte("nobody:x:65534:\n")},
		file{name: "specialize", mode: 0o755, data: binary},
	)
	if err != nil {
		return base{}, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
	return base{platform: p, layer: layer, packed: packed}, err
}

// image returns a function's image. Hosts pass no arguments and Porch ignores CMD, so the function is in the entry point.
func (b base) image(f function.Function, version string) (v1.Image, error) {
	created := v1.Time{Time: epoch()}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: b.platform.os, Architecture: b.platform.arch, Created: created, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/specialize", f.Name},
			User:       "65534:65534", // by number, which runAsNonRoot can check
			Labels: map[string]string{
				"org.opencontainers.image.title":       f.Image(),
				"org.opencontainers.image.description": f.Summary,
				"org.opencontainers.image.source":      "https://" + module,
				"org.opencontainers.image.version":     version,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	image = mutate.ConfigMediaType(mutate.MediaType(image, types.OCIManifestSchema1), types.OCIConfigJSON)
	return mutate.Append(image, mutate.Addendum{Layer: b.layer, History: v1.History{Created: created, CreatedBy: "make images"}})
}

// index returns a function's images for all platforms as one.
func index(bases []base, f function.Function, version string) (v1.ImageIndex, error) {
	all := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, b := range bases {
		image, err := b.image(f, version)
		if err != nil {
			return nil, err
		}
		where := &v1.Platform{OS: b.platform.os, Architecture: b.platform.arch}
		all = mutate.AppendManifests(all, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: where}})
	}
	return all, nil
}
