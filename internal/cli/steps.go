package cli

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/specialize/specialize/internal/cli/programs"
	"github.com/specialize/specialize/lib/driver"
)

const defaultStepTimeout = time.Minute

// stepFlags is what the user allows the steps of pipelines.
type stepFlags struct {
	allowExec, allowContainers bool
	timeout                    time.Duration
}

func (s *stepFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVar(&s.allowExec, "allow-exec", false, "run the pipelines' exec: steps, which can do all that you can")
	flags.BoolVar(&s.allowContainers, "allow-containers", false, "run images that are not built in with podman or docker, without a network")
	flags.DurationVar(&s.timeout, "step-timeout", defaultStepTimeout, "end a script, a chart, a program or a container after this `DURATION`")
}

func (s *stepFlags) check() error {
	if s.timeout < 0 {
		return errors.New("--step-timeout is negative; give a duration such as 5m")
	}
	return nil
}

// lend returns the driver for a run on a folder. In a pipe, folder is nil and top is empty.
func (s *stepFlags) lend(top string, folder driver.Folder) driver.Driver {
	runner := &programs.Runner{Top: top, Limit: cmp.Or(s.timeout, defaultStepTimeout)}
	return driver.Driver{
		Folder: folder, Programs: runner, AllowExec: s.allowExec, AllowContainers: s.allowContainers,
		Watch: runner.Watch, Memory: &driver.Memory{},
	}
}
