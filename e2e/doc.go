// Package e2e tests the built specialize binary against the real programs that it works with. It is a module of its
// own, so that the product does not depend on what only these tests need. `make e2e` installs the programs and runs them.
package e2e
