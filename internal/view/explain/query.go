package explain

import "github.com/specialize/specialize/lib/krm"

// Query returns the lines that answer a question about an address, a prefix or <cluster>/<package>. read gives the
// folder's objects; it may leave out the generated packages unless whole is set.
func Query(query string, read func(whole bool) (*krm.List, error)) ([]string, error) {
	prefix, isAddress := ParseAddress(query)
	list, err := read(!isAddress)
	if err != nil {
		return nil, err
	}
	if isAddress {
		return Address(list, prefix)
	}
	return Package(list, query)
}
