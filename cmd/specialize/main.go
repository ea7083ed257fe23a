// Specialize turns a blueprint package and the facts about a site into a package that is ready to deploy there.
package main

import (
	"os"

	"github.com/specialize/specialize"
)

func main() { os.Exit(specialize.Main(specialize.Extras{})) }
