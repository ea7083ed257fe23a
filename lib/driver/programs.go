package driver

import (
	"errors"
)

// Programs runs the steps that are not built in. Many goroutines may call its methods.
type Programs interface {
	// Exec runs a step's command for the package in a folder, with its words as the program and its arguments.
	Exec(words []string, dir string, input []byte) (Output, error)
	// Container runs an image without a network.
	Container(image string, input []byte) (Output, error)
}

// Output is what a program wrote, even if it failed. Of standard error, it has only the end.
type Output struct {
	Stdout []byte
	Stderr string
}

// ErrTimeLimit is wrapped by the error of a program that had to be ended.
var ErrTimeLimit = errors.New("it was ended at the time limit")
