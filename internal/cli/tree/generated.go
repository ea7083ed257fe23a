package tree

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// isGenerated reports whether dir is a site package with the mark as a fleet writes it. A Kptfile that has been
// reformatted is parsed like any other file, and the engine finds the mark then.
func (t *Tree) isGenerated(dir string) bool {
	site, ok := layout.InSites(dir)
	if !ok || site.Rest != "" {
		return false
	}
	kptfile, err := ReadFile(t.abs(dir + "/Kptfile"))
	return err == nil && bytes.Contains(kptfile, []byte("\n    "+layout.GeneratedKey+`: "true"`))
}

// Folder lends the engine the files that were not parsed, and collects the changes to generated packages. Those are
// compared as bytes, one package at a time, so a fleet's output can be far larger than the memory that a run takes.
type Folder struct {
	// KeepOld makes each change hold the old text, which a diff needs.
	KeepOld bool

	source, target *Tree
	others         []string
	sources        func() []string
	parsed         map[string]bool // the target's files that were parsed

	sharedDigests driver.Memory

	mu        sync.Mutex
	changes   []Change
	replaced  map[string]bool
	consumed  map[string]bool
	documents map[string]*document
	digests   map[string]driver.Digest // of the packages that were replaced
}

// NewFolder returns the Folder of a run that reads source and writes target, which are often the same tree.
func NewFolder(source, target *Tree) *Folder {
	f := &Folder{
		source: source, target: target, others: slices.Sorted(slices.Values(source.Others)),
		parsed: make(map[string]bool, len(target.Files)), replaced: map[string]bool{}, documents: map[string]*document{},
		sources: sync.OnceValue(func() []string { return slices.Sorted(slices.Values(source.paths())) }), consumed: map[string]bool{},
		digests: map[string]driver.Digest{},
	}
	for _, file := range target.Files {
		f.parsed[file.Path] = true
	}
	return f
}

// Generated returns the generated packages of both trees. Where both have one, the source's counts.
func (f *Folder) Generated() map[string][]string {
	all := map[string][]string{}
	maps.Copy(all, f.target.Generated)
	maps.Copy(all, f.source.Generated)
	return all
}

// Others returns the source's files below dir that were not parsed.
func (f *Folder) Others(dir string) []string {
	start, _ := slices.BinarySearch(f.others, dir+"/")
	end := start
	for end < len(f.others) && strings.HasPrefix(f.others[end], dir+"/") {
		end++
	}
	return f.others[start:end:end]
}

// Read returns a file's bytes. It refuses a path that is not a file of either tree.
func (f *Folder) Read(file string) ([]byte, error) {
	site, _ := layout.InSites(file)
	_, isOther := slices.BinarySearch(f.others, file)
	switch {
	case isOther || slices.Contains(f.source.Generated[site.Dir()], file):
		return ReadFile(f.source.abs(file))
	case slices.Contains(f.target.Generated[site.Dir()], file):
		return ReadFile(f.target.abs(file))
	}
	return nil, fmt.Errorf("there is no file %s", file)
}

// Replace compares a generated package with the target's, and keeps the differences.
func (f *Folder) Replace(dir string, files []krm.File) (changed bool, err error) {
	stale := map[string]bool{}
	for _, file := range f.target.Generated[dir] {
		stale[file] = true
	}
	var changes []Change
	for _, file := range files {
		if err := f.checkIsNoNote(dir, file.Path); err != nil {
			return false, err
		}
		change := Change{Path: file.Path}
		if stale[file.Path] || f.parsed[file.Path] {
			delete(stale, file.Path)
			change.Old, err = f.oldIf(file.Path, func(old []byte) bool { return !sameText(old, file.Data) })
			if err != nil {
				return false, err
			}
			if change.Old == nil {
				continue
			}
		}
		change.New, change.more = f.share(file.Data)
		changes = append(changes, change)
	}
	for file := range stale {
		old, err := f.oldIf(file, mayHoldObjects)
		if err != nil {
			return false, err
		}
		if old != nil {
			changes = append(changes, Change{Path: file, Old: old})
		}
	}

	digest := f.digestOf(files)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.digests[dir] = digest
	f.changes = append(f.changes, changes...)
	for _, file := range files {
		if f.parsed[file.Path] {
			f.replaced[file.Path] = true
		}
	}
	return len(changes) > 0, nil
}

// checkIsNoNote refuses to write a new package over a file of only comments, which no object gives away as somebody's.
func (f *Folder) checkIsNoNote(dir, file string) error {
	if !f.parsed[file] || f.parsed[dir+"/Kptfile"] {
		return nil
	}
	return f.target.borrow(file, func(text []byte) error {
		if len(bytes.TrimSpace(text)) == 0 || mayHoldObjects(text) {
			return nil
		}
		return fmt.Errorf("%s was not generated, and would be overwritten; move it out of %s", file, dir)
	})
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// sameText reports whether a file has the wanted text, whatever line ends a checkout has given it.
func sameText(file, want []byte) bool {
	return bytes.Equal(file, want) || bytes.Equal(krm.Text(file), want)
}

// mayHoldObjects is false for a file that no run can have written, such as somebody's values.yaml.
func mayHoldObjects(file []byte) bool {
	return bytes.Contains(file, []byte("apiVersion")) && bytes.Contains(file, []byte("kind"))
}

// oldIf returns the Old of a change to one of the target's files, or nil if mustChange is false for its text.
func (f *Folder) oldIf(name string, mustChange func(old []byte) bool) (old []byte, err error) {
	err = f.target.borrow(name, func(text []byte) error {
		switch {
		case !mustChange(text):
		case f.KeepOld:
			old = append([]byte{}, text...)
		default:
			old = []byte{}
		}
		return nil
	})
	return old, err
}

// share cuts a large file into its documents, and keeps each distinct document once. The sites of a fleet mostly differ
// in a few of a file's documents.
func (f *Folder) share(data []byte) (first []byte, more [][]byte) {
	if len(data) < smallFile {
		return data, nil
	}
	texts := splitDocuments(data)
	for i, text := range texts {
		texts[i] = f.pooled(text).text
	}
	return texts[0], texts[1:]
}

// smallFile is the size below which sharing a file's documents saves nothing.
const smallFile = 8 << 10

func splitDocuments(data []byte) [][]byte { return bytes.SplitAfter(data, []byte("\n---\n")) }

// document is a part of a large file.
type document struct {
	text   []byte
	digest driver.Digest
}

func (f *Folder) pooled(text []byte) *document {
	f.mu.Lock()
	defer f.mu.Unlock()
	kept := f.documents[string(text)]
	if kept == nil {
		kept = &document{bytes.Clone(text), sha256.Sum256(text)}
		f.documents[string(text)] = kept
	}
	return kept
}

// With returns the changes to generated packages together with the given changes to other files, sorted by path.
func (f *Folder) With(others []Change) []Change {
	others = slices.DeleteFunc(others, func(c Change) bool { return f.replaced[c.Path] })
	all := slices.Concat(others, f.changes)
	slices.SortFunc(all, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return all
}
