//go:build linux

package faults

import (
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

const tempSuffix = ".specialize-tmp"

// TestAKilledRunLeavesWholeFilesAndTheNextRunFinishes kills 100 runs, or SOAK times as many. Most of a run only computes, so only a quarter of the kills come
// after a random time. The others come after a random number of changes to the folder.
func TestAKilledRunLeavesWholeFilesAndTheNextRunFinishes(t *testing.T) {
	fresh := example(t).withEdges(1, 8)
	done := fresh.after(t)
	changes := []struct {
		name     string
		before   snapshot
		settings []string
	}{
		{"first run", fresh, nil},
		{"sites come and go", done.withEdges(4, 12), []string{"prune=true"}},
		{"rename", done.withEdges(3, 10), []string{"rename=site1:site9,site2:site10"}},
		{"reclaim", done.withEdges(5, 8).after(t, "prune=true").withEdges(5, 11), []string{"reclaim=true"}},
	}
	soak, _ := strconv.Atoi(os.Getenv("SOAK"))
	for i, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			want, random, midway := c.before.after(t, c.settings...), rand.New(rand.NewPCG(uint64(i), 0)), 0
			whole := runUntil(t, c.before.write(t, t.TempDir()), c.settings, progress{math.MaxInt64, math.MaxInt, math.MaxInt})
			tries := 100 * max(soak, 1) / len(changes)
			// On a busy machine few kills come in time, so it goes on until one has.
			for try := 0; try < tries || midway == 0 && try < 20*tries; try++ {
				dir, kill := c.before.write(t, t.TempDir()), progress{time.Minute, math.MaxInt, math.MaxInt}
				switch try % 4 {
				case 0:
					kill.time = time.Duration(random.Int64N(int64(whole.time)))
				case 1:
					kill.staged = 1 + random.IntN(max(whole.staged, 1))
				default:
					kill.placed = 1 + random.IntN(max(whole.placed, 1))
				}
				runUntil(t, dir, c.settings, kill)

				left := read(t, dir)
				checkWhole(t, c.before, want, left)
				if !maps.Equal(left, c.before) && !maps.Equal(left, want) {
					midway++
				}
				if !maps.Equal(left, want) { // a finished repair is not run again
					fleet(t, dir, c.settings...).Must(t)
					assert.DeepEqual(t, read(t, dir), want)
				}
				assert.NilError(t, os.RemoveAll(dir))
			}
			t.Logf("%d kills came while it wrote", midway)
			assert.Assert(t, midway > 0, "no kill came while the run was writing, so nothing was shown")
		})
	}
}

func merged(a, b snapshot) snapshot {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}

// progress is how far a run has come: in time, in events on temporary files, and in files put in place or removed.
type progress struct {
	time           time.Duration
	staged, placed int
}

// runUntil runs fleet, and kills it when it has come as far as kill in any one respect.
func runUntil(t *testing.T, dir string, settings []string, kill progress) (seen progress) {
	watcher, err := fsnotify.NewWatcher()
	assert.NilError(t, err)
	defer func() { assert.Check(t, watcher.Close()) }()
	go func() {
		for range watcher.Errors { // a watched folder that is removed gives one, and the watcher waits until it is read
		}
	}()
	assert.NilError(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return watcher.Add(name)
	}))
	run, started, ended := exec.Command(product.Binary(t), fleetArgs(dir, settings...)...), time.Now(), make(chan struct{})
	assert.NilError(t, run.Start())
	go func() {
		_ = run.Wait() // what it left is checked, however it ended
		close(ended)
	}()
	for running, timeUp := true, time.After(kill.time); running && seen.staged < kill.staged && seen.placed < kill.placed; {
		select {
		case event := <-watcher.Events:
			if strings.Contains(event.Name, tempSuffix) {
				seen.staged++
			} else {
				seen.placed++
			}
		case <-timeUp:
			running = false
		case <-ended:
			running = false
		}
	}
	_ = run.Process.Kill() // it may have ended
	<-ended
	seen.time = time.Since(started)
	return seen
}

// checkWhole holds what a killed run left: each file is the old one or the new one, no plan entry is lost that both
// have, and every package's addresses are in a plan.
func checkWhole(t *testing.T, before, after, left snapshot) {
	t.Helper()
	address := regexp.MustCompile(`address: ([\d.]+)/`)
	var plans strings.Builder
	for name := range merged(merged(before, after), left) {
		if strings.Contains(name, tempSuffix) {
			delete(left, name)
			continue
		}
		assert.Assert(t, left[name] == before[name] || left[name] == after[name], "%s is torn or lost", name)
		if strings.HasPrefix(name, "plans/") {
			plans.WriteString(left[name])
		}
	}
	for name, text := range left {
		for _, found := range address.FindAllStringSubmatch(text, -1) {
			assert.Assert(t, strings.Contains(plans.String(), " "+found[1]+":"), "%s holds %s, which no plan has", name, found[1])
		}
	}
}
