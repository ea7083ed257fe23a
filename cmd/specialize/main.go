// Specialize turns a blueprint package and the facts about a site into a package that is ready to deploy there.
package main

import (
	"os"

	"github.com/specialize/specialize"
	_ "github.com/specialize/specialize/cmd/specialize/collector"
)

func main() {
	os.Exit(specialize.Main(specialize.Extras{}))
}
