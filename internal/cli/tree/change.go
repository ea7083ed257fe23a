package tree

import (
	"bytes"
	"io"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Change is one file to write or delete. Old is nil for a new file, and New is nil for one to delete.
type Change struct {
	Path     string
	Old, New []byte
	// Ledger is true for a file that holds a plan, which must reach the disk before anything that depends on it.
	Ledger bool

	// more is the rest of the new text, after New, in pieces that other files share.
	more [][]byte
}

// NewText returns the whole new text, or nil for a file to delete.
func (c Change) NewText() []byte {
	if c.more == nil {
		return c.New
	}
	return slices.Concat(append([][]byte{c.New}, c.more...)...)
}

// writeNew writes the new text in one call.
func (c Change) writeNew(w io.Writer) error {
	if c.more == nil {
		_, err := w.Write(c.New)
		return err
	}
	text := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(text)
	text.Reset()
	text.Write(c.New)
	for _, piece := range c.more {
		text.Write(piece)
	}
	_, err := text.WriteTo(w)
	return err
}

// Paths returns the files that hold the list's objects now. Take it before a run, to learn what the run has emptied.
func Paths(list *krm.List) map[string]bool {
	paths := map[string]bool{}
	for _, o := range list.Items() {
		paths[o.Path] = true
	}
	return paths
}

// Changes compares the files that were read with the list, and returns the differences sorted by path. Of the files
// that the list does not have, only those in owned are deleted.
func Changes(before []krm.File, owned map[string]bool, list *krm.List) ([]Change, error) {
	after, err := list.Files()
	if err != nil {
		return nil, err
	}
	old := make(map[string][]byte, len(before))
	for _, f := range before {
		old[f.Path] = f.Data
	}
	ledger := map[string]bool{}
	for _, o := range list.Items() {
		if o.Type().Kind == "SitePlan" && !layout.Holds(layout.Variants, o.Path) {
			ledger[o.Path] = true
		}
	}
	var changes []Change
	for _, f := range after {
		if data, existed := old[f.Path]; !existed || !bytes.Equal(data, f.Data) {
			changes = append(changes, Change{Path: f.Path, Old: data, New: f.Data, Ledger: ledger[f.Path]})
		}
		delete(old, f.Path)
	}
	for file, data := range old {
		if owned[file] {
			changes = append(changes, Change{Path: file, Old: data})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// Diff returns the change as a unified diff, without secrets.
func (c Change) Diff(secrets *secret.Values) string {
	from, to := "a/"+c.Path, "b/"+c.Path
	if c.Old == nil {
		from = "/dev/null"
	}
	if c.New == nil {
		to = "/dev/null"
	}
	old, now := secrets.HideInFile(c.Path, c.Old, c.NewText())
	return udiff.Unified(from, to, old, now)
}

// CopiesFor returns the changes that give a clone the files of t that hold no objects, such as a README. withObjects is
// the other files, from Paths. A file that the clone has already stays as it is.
func (t *Tree) CopiesFor(clone *Tree, withObjects map[string]bool) ([]Change, error) {
	there := map[string]bool{}
	for _, file := range clone.paths() {
		there[file] = true
	}
	var copies []Change
	for _, file := range t.paths() {
		if there[file] || withObjects[file] {
			continue
		}
		data, err := ReadFile(t.abs(file))
		if err != nil {
			return nil, err
		}
		copies = append(copies, Change{Path: file, New: data})
	}
	return copies, nil
}

func (t *Tree) paths() []string {
	paths := slices.Clone(t.Others)
	for _, f := range t.Files {
		paths = append(paths, f.Path)
	}
	return paths
}
