package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/function"
)

// nephioImages holds the images of Nephio's that `all` stands for.
var nephioImages = []string{"interface-fn", "dnn-fn", "ipam-fn", "vlan-fn", "nad-fn", "nfdeploy-fn", "configinject-fn"}

// ownNames holds the functions whose images are named specialize-<function>. Without that prefix the name is an ordinary
// word, which anybody's image may have.
var ownNames = []string{
	"interface", "dnn", "ipam", "vlan", "nad", "dependency", "nfdeploy", "all", "nf-topology", "expand", "audit", "status", "bootstrap",
	"kube-version", "mnnvl", "hypernode", "node-template", "render", "patch", "rails", "node-network",
}

// IsOwn reports whether the name is that of one of this project's own functions.
func IsOwn(name string) bool { return slices.Contains(ownNames, name) }

// ResemblesOwn reports whether the name is that of one of this project's own functions, or a slip for one.
func ResemblesOwn(name string) bool {
	return slices.ContainsFunc(ownNames, func(own string) bool { return diag.IsLikelyTypo(name, own) })
}

// identifyImage goes by the last part of an image's name, under any registry or tag, since users mirror images.
func identifyImage(image string) Call {
	name, _, _ := strings.Cut(image, "@")
	name, _, _ = strings.Cut(path.Base(name), ":")
	if slices.Contains(nephioImages, name) {
		return Call{Function: All, Nephio: true}
	}
	if name == "gen-configmap-fn" {
		return Call{Function: "gen-configmap"}
	}
	return Call{Function: strings.TrimPrefix(name, function.ImagePrefix), Bare: IsOwn(name)}
}

// warning says that a step runs our function although its image may be somebody else's. It is nil for any other step.
func (s step) warning() error {
	if !s.Bare {
		return nil
	}
	return s.Get("image").Errorf("%q is taken for the built-in function %s; if that is meant, name the image %s%[2]s", s.Get("image").Text(), s.Function, function.ImagePrefix)
}
