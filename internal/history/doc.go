// Package history has only tests. They take a fleet on disk through random lives, with the mistakes that people make, and
// hold each step to the promises in docs/reference/siteplan.md. The checker reads the files itself, and shares no code with the gate.
package history
