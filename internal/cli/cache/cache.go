// Package cache keeps what a run on a fleet has learnt, in one file for each fleet. The file is never trusted: if it is
// missing, damaged or from another build of the program, it is as good as empty. So nothing here returns an error.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/specialize/specialize/lib/driver"
)

// Variable names the environment variable that holds the cache's folder, or "off".
const Variable = "SPECIALIZE_CACHE"

const (
	suffix = ".specialize-cache"
	// The folder keeps this many files, and none that has not been written for this long.
	maxFiles, maxAge = 100, 30 * 24 * time.Hour
)

// File is the cache of one fleet. Many goroutines may use it.
type File struct {
	name    string
	program []byte
	stored  map[driver.Digest][]byte

	mu sync.Mutex
	// kept holds the entries that this run has put. Only they are saved, so a file never outgrows its fleet.
	kept map[driver.Digest][]byte
}

// Open returns the cache of the fleet in a folder, or nil if there is to be none.
func Open(fleet string) *File {
	dir := os.Getenv(Variable)
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		dir = filepath.Join(user, "specialize")
	}
	program, err := identifyProgram()
	if dir == "off" || err != nil {
		return nil
	}
	f := &File{name: filepath.Join(dir, fmt.Sprintf("%.16x%s", sha256.Sum256([]byte(fleet)), suffix)), program: program, kept: map[driver.Digest][]byte{}}
	data, _ := os.ReadFile(f.name)
	if len(data) > sha256.Size && bytes.Equal(data[:sha256.Size], f.checksum(data[sha256.Size:])) {
		_ = gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&f.stored)
	}
	return f
}

// identifyProgram returns bytes that differ for each build. Go's linker puts a digest of the whole program near its start.
func identifyProgram() ([]byte, error) {
	name, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer program.Close() //nolint:errcheck // it was only read
	start, err := io.ReadAll(io.LimitReader(program, 64<<10))
	info, _ := debug.ReadBuildInfo()
	return fmt.Append(start, info), err
}

func (f *File) checksum(payload []byte) []byte {
	sum := sha256.Sum256(slices.Concat(f.program, payload))
	return sum[:]
}

// Get returns what an earlier run has put under a key, or nil.
func (f *File) Get(key driver.Digest) []byte { return f.stored[key] }

// Put keeps a value for the next run.
func (f *File) Put(key driver.Digest, value []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kept[key] = value
}

// Save replaces the file in one step, so that another run reads the old one or the new one.
func (f *File) Save() {
	var payload bytes.Buffer
	dir := filepath.Dir(f.name)
	if len(f.kept) == 0 || gob.NewEncoder(&payload).Encode(f.kept) != nil || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	temporary, err := os.CreateTemp(dir, "*"+suffix)
	if err != nil {
		return
	}
	_, _ = temporary.Write(append(f.checksum(payload.Bytes()), payload.Bytes()...)) // a part of it fails the checksum
	if temporary.Close() != nil || os.Rename(temporary.Name(), f.name) != nil {
		_ = os.Remove(temporary.Name())
	}
	trim(dir)
}

// trim removes the oldest files. It touches only those with our suffix, since the folder may be shared.
func trim(dir string) {
	entries, _ := os.ReadDir(dir)
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == suffix {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		if i >= maxFiles || time.Since(file.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
