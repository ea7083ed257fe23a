package main

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"
)

// resourceList returns a folder's objects as kpt would send them to a function.
func resourceList(dir string) (string, error) {
	var out strings.Builder
	err := kio.Pipeline{
		Inputs: []kio.Reader{kio.LocalPackageReader{PackagePath: dir, IncludeSubpackages: true, MatchFilesGlob: []string{"*.yaml", "Kptfile"}}},
		Outputs: []kio.Writer{kio.ByteWriter{
			Writer: &out, KeepReaderAnnotations: true, WrappingKind: kio.ResourceListKind, WrappingAPIVersion: kio.ResourceListAPIVersion,
		}},
	}.Execute()
	return out.String(), err
}
