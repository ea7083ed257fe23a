package output

import (
	"errors"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// notesIn returns copies of what a rendered package holds for people, with paths that are relative to its cluster's folder.
func notesIn(rendered Rendered) []*krm.Object {
	var notes []*krm.Object
	name := path.Base(rendered.Top.Dir)
	for _, o := range rendered.List.Items() {
		if layout.IsNote(o) {
			note := o.Clone().SetAnnotation(layout.NoteOfKey, name)
			note.Path = path.Join(layout.Notes, name+"-"+path.Base(o.Path))
			notes = append(notes, note)
		}
	}
	return notes
}

// notesOf returns the notes of a cluster's packages. No kustomization lists them.
func notesOf(entries []*Entry) ([]*krm.Object, error) {
	var notes []*krm.Object
	for _, e := range entries {
		for _, o := range e.deploys.notes {
			notes = append(notes, o.Clone())
		}
	}
	if len(notes) > 0 && slices.ContainsFunc(entries, func(e *Entry) bool { return e.Package == layout.Notes }) {
		return nil, errors.New("cluster " + entries[0].Cluster + " has a package called " + layout.Notes + ", which is the folder for its notes; rename the package")
	}
	return notes, nil
}
