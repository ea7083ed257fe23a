package krmtest

import "os"

// A test that runs fleet twice means to see the second run work. So the cache is off, unless the test turns it on.
//
//nolint:gochecknoinits // it must hold for every package's tests
func init() {
	if _, isChosen := os.LookupEnv("SPECIALIZE_CACHE"); !isChosen {
		_ = os.Setenv("SPECIALIZE_CACHE", "off") // the name is valid
	}
}
