// Function is a specialize with one more function, cap-replicas.
package main

import (
	"os"

	"github.com/specialize/specialize"
	"github.com/specialize/specialize/lib/function"
)

func main() {
	os.Exit(specialize.Main(specialize.Extras{Functions: []function.Function{capReplicas()}}))
}
