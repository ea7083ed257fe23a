// Package gate holds the tests of the promise that a run which exits 0 is safe to merge. A real kube-apiserver is the judge.
package gate
