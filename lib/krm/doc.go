// Package krm is the object model that every function works on, and the only place where YAML is read and written.
//
// A [List] holds [Object]s, grouped into [Package]s by their nearest Kptfile. An object is a kyaml tree behind checked
// accessors ([Field]) that never panic: a read of the wrong type gives the zero value and is remembered as a fault of
// the object, which fails the run. New content is built from [Value]s.
//
// Reading expands aliases and takes the host's bookkeeping annotations off each object, so functions meet neither.
// Writing puts the bookkeeping back, gives an untouched object the bytes it came with, and rewrites only the edited
// lines of the others.
package krm
