// Package external runs a step that is a program, through the driver. Equal inputs share one result, and a program whose
// result varies is refused. What a program or a script returns becomes edits of the originals, so that comments survive.
package external

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Step is one step of one blueprint, or of a package that is rendered in place. All its sites have an equal Step.
type Step struct {
	// Dir is the folder of the blueprint.
	Dir string
	// Name tells it from the blueprint's other steps.
	Name string
}

// Program is a step's program, ready to be started.
type Program struct {
	Step
	Memory *driver.Memory
	// Input is all that can differ between the step's sites.
	Input []byte
	Start func() (driver.Output, error)
	// Objects reads the program's standard output.
	Objects func([]byte) ([]*krm.Object, error)
}

type outcome struct {
	driver.Output
	err error
}

// Run returns the program's output, which is that of an earlier start if the input was the same.
func (p Program) Run() (driver.Output, error) {
	type key struct {
		Step
		input [sha256.Size]byte
	}
	result := driver.Remember(p.Memory, key{p.Step, sha256.Sum256(p.Input)}, p.start)
	return result.Output, result.err
}

func (p Program) start() outcome {
	timeout := driver.FirstTimeoutOf(p.Memory, p.Step)
	if err := timeout.Err(); err != nil {
		return outcome{err: err}
	}
	out, err := p.Start()
	if err != nil && out.Stderr != "" {
		err = fmt.Errorf("%w; it wrote:\n    %s", err, strings.ReplaceAll(out.Stderr, "\n", "\n    "))
	}
	if errors.Is(err, driver.ErrTimeLimit) {
		err = timeout.Keep(err)
	}
	return outcome{out, err}
}

// CheckOnce starts the program a second time, and returns an error if it gives other objects than Run did. The step's
// other sites get the same answer.
func (p Program) CheckOnce() error {
	type key struct{ Step }
	return driver.Remember(p.Memory, key{p.Step}, func() error {
		first, _ := p.Run() // which has succeeded
		second := p.start()
		if second.err != nil {
			return second.err
		}
		before, errBefore := p.Objects(first.Stdout)
		after, errAfter := p.Objects(second.Stdout)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return err
		}
		if where := Difference(before, after); where != "" {
			return fmt.Errorf("two runs with the same input differ in %s, so every run would change the site; "+
				"give it a fixed value, or refer to a Secret that is made elsewhere", where)
		}
		return nil
	})
}
