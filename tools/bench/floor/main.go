//go:build unix

// Floor is the benchmark's baseline and its stopwatch. Both forms print wall time, CPU time and peak memory.
//
//	floor copy INPUT OUTPUT TO                  parse INPUT with kyaml, then encode OUTPUT and write it to TO
//	floor measure STDIN STDOUT PROGRAM ARGS...  run a program
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func main() {
	log.SetFlags(0)
	switch args := os.Args[1:]; {
	case len(args) == 4 && args[0] == "copy":
		floor(args[1], args[2], args[3])
	case len(args) >= 4 && args[0] == "measure":
		measure(args[1], args[2], args[3:])
	default:
		log.Fatal("usage: floor copy INPUT OUTPUT TO | floor measure STDIN STDOUT PROGRAM ARGS...")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func cpuOf(usage *syscall.Rusage) time.Duration {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func report(wall, cpu time.Duration, usage *syscall.Rusage) {
	peakMB := usage.Maxrss >> 10
	if runtime.GOOS == "darwin" { // which counts bytes
		peakMB >>= 10
	}
	fmt.Println(int64(wall), int64(cpu), peakMB)
}

func measure(stdin, stdout string, args []string) {
	command := exec.Command(args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = must(os.Open(stdin)), must(os.Create(stdout)), os.Stderr
	start := time.Now()
	check(command.Run())
	usage := command.ProcessState.SysUsage().(*syscall.Rusage)
	report(time.Since(start), cpuOf(usage), usage)
}

// stopwatch adds up the time of some parts of this process.
type stopwatch struct {
	wall, cpu time.Duration
	usage     syscall.Rusage
}

func (s *stopwatch) time(part func()) {
	runtime.GC()
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &s.usage))
	start, before := time.Now(), cpuOf(&s.usage)
	part()
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &s.usage))
	s.wall, s.cpu = s.wall+time.Since(start), s.cpu+cpuOf(&s.usage)-before
}

// floor does the work that no implementation can avoid. A real one makes its output, so reading OUTPUT is not timed.
func floor(input, output, to string) {
	var watch stopwatch
	watch.time(func() { parse(input) })
	files := parse(output)
	watch.time(func() {
		made := map[string]bool{}
		for _, f := range files {
			name := filepath.Join(to, f.name)
			if dir := filepath.Dir(name); !made[dir] {
				made[dir] = true
				check(os.MkdirAll(dir, 0o777))
			}
			check(os.WriteFile(name, encode(f.documents), 0o666))
		}
	})
	report(watch.wall, watch.cpu, &watch.usage)
}

type file struct {
	name      string
	documents []*yaml.Node
}

func parse(top string) []file {
	var files []file
	check(filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name != top && entry.Name() != "Kptfile" && !strings.HasSuffix(name, ".yaml") {
			return err
		}
		f := file{name: must(filepath.Rel(top, name))}
		for decoder := yaml.NewDecoder(bytes.NewReader(must(os.ReadFile(name)))); ; {
			var document yaml.Node
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			f.documents = append(f.documents, document.Content...)
		}
		files = append(files, f)
		return nil
	}))
	return files
}

// encode writes a ResourceList item by item, which is the cheapest way that kyaml has.
func encode(documents []*yaml.Node) []byte {
	var out []byte
	for i, document := range documents {
		if i > 0 {
			out = append(out, "---\n"...)
		}
		if items := yaml.NewRNode(document).Field("items"); items != nil {
			for _, item := range items.Value.Content() {
				out = append(out, must(yaml.Marshal(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}}))...)
			}
			items.Value.YNode().Content = nil
		}
		out = append(out, must(yaml.Marshal(document))...)
	}
	return out
}
