// Release builds what users download: archives of the binary, and a container image for each function. It is a module
// of its own, so that the product does not depend on a registry client. `make dist` and `make images` run it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/specialize/specialize/functions"
)

// options is what the Makefile passes on.
type options struct {
	version, out, registry, tag string
	platforms                   []platform
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	var o options
	flags := flag.NewFlagSet("release", flag.ExitOnError)
	flags.StringVar(&o.version, "version", "dev", "what `specialize --version` prints")
	flags.StringVar(&o.out, "out", "dist", "the folder to write to")
	flags.StringVar(&o.registry, "registry", localRegistry, "the host and path to push images to; "+localRegistry+" writes tarballs instead")
	flags.StringVar(&o.tag, "tag", "latest", "the images' tag")
	platforms := flags.String("platforms", "", "the platforms to build for, as in 'linux/amd64 linux/arm64'")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if !plainWord.MatchString(o.version) {
		return fmt.Errorf("the version %q cannot be part of a file's name; use letters, digits and . _ + -", o.version)
	}
	var err error
	if o.platforms, err = parsePlatforms(*platforms); err != nil {
		return err
	}
	build := func(p platform) ([]byte, error) { return compile(p, o.version) }
	switch strings.Join(flags.Args(), " ") {
	case "dist":
		return dist(o, build)
	case "images":
		return images(o, functions.List(functions.Extras{}), build)
	}
	return errors.New("say what to build, after the flags: dist or images")
}
