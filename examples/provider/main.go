// Provider is a specialize with one more source for the hypernode function: a spreadsheet of cables.
package main

import (
	"os"

	"github.com/specialize/specialize"
	"github.com/specialize/specialize/lib/topology"
)

func main() { os.Exit(run()) }

func run() int {
	return specialize.Main(specialize.Extras{Providers: []topology.Source{
		{Name: "cablesheet", Summary: "a CSV file with the columns kind, device, port and switch", Provider: cableSheet{}},
	}})
}
