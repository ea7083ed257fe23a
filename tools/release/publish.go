package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/specialize/specialize/lib/function"
)

// localRegistry stands for a container engine's own store, as it does for adopt.
const localRegistry = "localhost"

// images pushes each function's image to the registry, or writes them all to a tarball for each platform.
func images(o options, list []function.Function, build builder) error {
	o.registry = strings.TrimSuffix(o.registry, "/")
	tags := make([]name.Tag, len(list))
	for i, f := range list {
		// Strict, since a name without a host would otherwise go to Docker Hub.
		var err error
		tags[i], err = name.NewTag(o.registry+"/"+f.Image()+":"+o.tag, name.StrictValidation)
		if err != nil || strings.Contains(o.registry, "://") {
			return fmt.Errorf("REGISTRY=%q and TAG=%q do not make an image's name; give a host and path without a scheme, "+
				"such as registry.example.org/team, and a plain tag", o.registry, o.tag)
		}
	}
	bases := make([]base, len(o.platforms))
	for i, p := range o.platforms {
		if p.os != "linux" {
			return fmt.Errorf("function images run on Linux; take %s out of PLATFORMS", p)
		}
		binary, err := build(p)
		if err != nil {
			return err
		}
		if bases[i], err = newBase(p, binary); err != nil {
			return err
		}
	}
	if o.registry != localRegistry {
		return push(bases, list, tags, o.version)
	}
	tarballs := make([]file, len(bases))
	for i, b := range bases {
		data, err := b.tarball(list, tags, o.version)
		if err != nil {
			return err
		}
		tarballs[i] = file{name: "specialize-images_" + b.platform.arch + ".tar", data: data}
	}
	return save(o.out, tarballs...)
}

// push prints each image's name with its digest, for pinning. It logs in as docker or podman last did.
func push(bases []base, list []function.Function, tags []name.Tag, version string) error {
	pusher, err := remote.NewPusher(remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if err != nil {
		return err
	}
	for i, f := range list {
		all, err := index(bases, f, version)
		if err != nil {
			return err
		}
		digest, err := all.Digest()
		if err != nil {
			return err
		}
		if err := pusher.Push(context.Background(), tags[i], all); err != nil {
			return fmt.Errorf("pushing %s: %w", tags[i], err)
		}
		fmt.Printf("%s@%s\n", tags[i], digest)
		if i == 0 {
			// From now on the registry is asked to link the layers that it has, and not sent them again.
			for j, b := range bases {
				bases[j].layer = &remote.MountableLayer{Layer: b.layer, Reference: tags[0]}
			}
		}
	}
	return nil
}

// tarball returns what `docker load` and `podman load` read. The library's own writer orders the members at random.
func (b base) tarball(list []function.Function, tags []name.Tag, version string) ([]byte, error) {
	digest, err := b.layer.Digest()
	if err != nil {
		return nil, err
	}
	layer := file{name: digest.Hex + ".tar.gz", mode: 0o644, data: b.packed}
	files := []file{layer}
	var manifest tarball.Manifest
	for i, f := range list {
		image, err := b.image(f, version)
		if err != nil {
			return nil, err
		}
		id, err := image.ConfigName()
		if err != nil {
			return nil, err
		}
		config := file{name: id.Hex + ".json", mode: 0o644}
		if config.data, err = image.RawConfigFile(); err != nil {
			return nil, err
		}
		files = append(files, config)
		manifest = append(manifest, tarball.Descriptor{Config: config.name, RepoTags: []string{tags[i].String()}, Layers: []string{layer.name}})
	}
	listing, err := json.Marshal(manifest)
	if err != nil {
		return nil, err
	}
	return tarOf(append(files, file{name: "manifest.json", mode: 0o644, data: listing})...)
}
