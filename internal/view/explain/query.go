package explain

import (
	"github.com/specialize/specialize/lib/driver"

	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
)

// Folder is a fleet's folder, with what it takes to render a package of it.
type Folder struct {
	List   *krm.List
	Driver driver.Driver
	Runner pipeline.Runner
}

// Query returns the lines that answer a question about an address, a prefix or <cluster>/<package>. read gives the
// folder; it may leave out the generated packages unless whole is set.
func Query(query string, read func(whole bool) (Folder, error)) ([]string, error) {
	prefix, isAddress := ParseAddress(query)
	folder, err := read(!isAddress)
	if err != nil {
		return nil, err
	}
	if isAddress {
		return Address(folder.List, prefix)
	}
	return Package(folder, query)
}
