package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const rowFormat = "%-58s %10s %10s %8s  %s\n"

// bench is where a suite works. Its files are named relative to dir.
type bench struct {
	bin, nephio, kpt, kustomize, helm, helmfile, corpus, keep string
	dir                                                       string
}

// cost is what a process took.
type cost struct {
	wall, cpu time.Duration
	peakMB    int64
}

// times returns the cost of doing the same work again and again.
func (c cost) times(n int) cost {
	return cost{c.wall * time.Duration(n), c.cpu * time.Duration(n), c.peakMB}
}

// job is one process.
type job struct {
	program       string // specialize, unless set
	args          []string
	stdin, stdout string // files; optional
	prepare       func() error
	// isCached is true if it gets the cache of the jobs before it. Any other starts with an empty one.
	isCached bool
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(b.path(name)), 0o777), os.WriteFile(b.path(name), []byte(text), 0o666))
}

// measure returns the cost of the median of some runs, by wall time.
func (b *bench) measure(runs int, j job) (cost, error) {
	return median(runs, func() (cost, error) { return b.once(j) })
}

func median(runs int, once func() (cost, error)) (cost, error) {
	costs := make([]cost, runs)
	for i := range costs {
		var err error
		if costs[i], err = once(); err != nil {
			return cost{}, err
		}
	}
	return middle(costs), nil
}

// inTurns returns the medians of two things that take turns, so that a busy machine slows both.
func inTurns(runs int, one, other func() (cost, error)) (first, second cost, err error) {
	firsts, seconds := make([]cost, runs), make([]cost, runs)
	for i := range runs {
		if firsts[i], err = one(); err != nil {
			return first, second, err
		}
		if seconds[i], err = other(); err != nil {
			return first, second, err
		}
	}
	return middle(firsts), middle(seconds), nil
}

func middle(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

// once runs the job under `floor measure`. A process inherits its parent's peak memory, and that parent is small.
func (b *bench) once(j job) (cost, error) {
	if j.prepare != nil {
		if err := j.prepare(); err != nil {
			return cost{}, err
		}
	}
	if !j.isCached {
		if err := os.RemoveAll(b.path("cache")); err != nil {
			return cost{}, err
		}
	}
	program := cmp.Or(j.program, filepath.Join(b.bin, "specialize"))
	return b.helper(slices.Concat([]string{"measure", cmp.Or(j.stdin, os.DevNull), cmp.Or(j.stdout, os.DevNull), program}, j.args)...)
}

// besideFloor measures a job and its floor: what it costs just to parse the input, and to encode and write the output.
// Each is a file or a folder.
func (b *bench) besideFloor(runs int, j job, input, output string) (c, floor cost, err error) {
	return inTurns(runs, func() (cost, error) { return b.once(j) }, func() (cost, error) {
		if err := os.RemoveAll(b.path("floor-output")); err != nil {
			return cost{}, err
		}
		return b.helper("copy", input, output, "floor-output")
	})
}

func (b *bench) helper(args ...string) (c cost, err error) {
	var stderr bytes.Buffer
	command := exec.Command(filepath.Join(b.bin, "floor"), args...)
	command.Dir, command.Stderr = b.dir, &stderr
	command.Env = append(command.Environ(), "SPECIALIZE_CACHE="+b.path("cache"))
	out, err := command.Output()
	if err != nil {
		return c, fmt.Errorf("%s: %w\n%.2000s", strings.Join(args, " "), err, &stderr)
	}
	_, err = fmt.Sscan(string(out), &c.wall, &c.cpu, &c.peakMB)
	return c, err
}

// row prints one measurement beside its target or its peer.
func row(work string, c cost, against string) {
	fmt.Printf(rowFormat, work, rounded(c.wall), rounded(c.cpu), fmt.Sprintf("%d MB", c.peakMB), against)
}

func rounded(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func overFloor(c, floor cost) string {
	return fmt.Sprintf("floor %s wall, %s CPU: %.2fx wall, %.2fx CPU", rounded(floor.wall), rounded(floor.cpu),
		c.wall.Seconds()/floor.wall.Seconds(), c.cpu.Seconds()/floor.cpu.Seconds())
}

// filterRow measures a function as a filter on the given input, beside the floor.
func (b *bench) filterRow(work, input string, args ...string) error {
	if err := b.write("input.yaml", input); err != nil {
		return err
	}
	c, floor, err := b.besideFloor(3, job{args: args, stdin: "input.yaml", stdout: "output.yaml"}, "input.yaml", "output.yaml")
	if err == nil {
		row(work, c, overFloor(c, floor))
	}
	return err
}
