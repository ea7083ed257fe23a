package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const module = "github.com/specialize/specialize"

var plainWord = regexp.MustCompile(`^\w[\w.+-]*$`)

type platform struct{ os, arch string }

func (p platform) String() string { return p.os + "/" + p.arch }

func parsePlatforms(text string) ([]platform, error) {
	var platforms []platform
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		var p platform
		p.os, p.arch, _ = strings.Cut(word, "/")
		if !plainWord.MatchString(p.os) || !plainWord.MatchString(p.arch) {
			return nil, fmt.Errorf("%q is no platform; write OS/ARCH, such as linux/arm64", word)
		}
		if !slices.Contains(platforms, p) {
			platforms = append(platforms, p)
		}
	}
	if len(platforms) == 0 {
		return nil, fmt.Errorf("no platform is given; name one, such as linux/arm64")
	}
	return platforms, nil
}

// A builder returns the binary for a platform.
type builder func(platform) ([]byte, error)

// compile builds a static binary that depends only on the source, the version and Go's own release. It leaves the
// workspace out, so that the dependencies are those that `go install` would pick.
func compile(p platform, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "specialize-release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // a temporary folder that stays is no reason to fail
	binary := filepath.Join(dir, "specialize")
	fmt.Fprintln(os.Stderr, "compiling for", p)
	command := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X "+module+"/internal/cli.version="+version, "-o", binary, module+"/cmd/specialize")
	command.Env = append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch, "GOAMD64=v1", "GOARM64=v8.0")
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("compiling for %s: %w", p, err)
	}
	return os.ReadFile(binary)
}
