package external

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"strconv"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// The annotations by which the KRM function specification keeps track of items, and their older names.
const (
	internalPrefix = "internal.config.kubernetes.io/"
	idKey          = internalPrefix + "id"
	pathKey        = internalPrefix + "path"
	indexKey       = internalPrefix + "index"
	oldIDKey       = "config.k8s.io/id"
	oldPathKey     = "config.kubernetes.io/path"
	oldIndexKey    = "config.kubernetes.io/index"
)

// Send yields a copy of each of the list's objects, annotated with its place as kpt would.
func Send(list *krm.List) iter.Seq[*krm.Object] {
	return func(yield func(*krm.Object) bool) {
		next := map[string]int{}
		for i, o := range list.Items() {
			id, file, index := strconv.Itoa(i+1), relative(list, o), strconv.Itoa(next[o.Path])
			next[o.Path]++
			sent := krm.NewFrom(o.Root().Copy()).SetAnnotation(oldIDKey, id).SetAnnotation(idKey, id)
			if file != "" {
				sent.SetAnnotation(oldIndexKey, index).SetAnnotation(oldPathKey, file).SetAnnotation(indexKey, index).SetAnnotation(pathKey, file)
			}
			if !yield(sent) {
				return
			}
		}
	}
}

func relative(list *krm.List, o *krm.Object) string { return strings.TrimPrefix(o.Path, list.Dir+"/") }

// Unmark removes the annotations that say where an object lies.
func Unmark(o *krm.Object) {
	for key := range o.Get("metadata", "annotations").StringMap() {
		if strings.HasPrefix(key, internalPrefix) || key == oldIDKey || key == oldPathKey || key == oldIndexKey {
			o.SetAnnotation(key, "")
		}
	}
}

// Receive makes the list, which must be as it was for [Send], hold the objects that came back. A Kptfile is never removed.
func Receive(list *krm.List, returned []*krm.Object) error {
	for i, o := range returned {
		if flaw := krm.Flaw(o); flaw != "" {
			return fmt.Errorf("item %d of its output (%s) is no Kubernetes object, because its %s; correct that", i+1, o, flaw)
		}
	}
	items, top := list.Items(), list.Packages()[0]
	originals, taken := match(items, returned)
	for i, o := range returned {
		original, before := originals[i], ""
		if original != nil {
			before = relative(list, original)
		}
		file := destination(o, before, originalFile(list, items, o))
		if file != before && !krm.IsStepPath(file) {
			return fmt.Errorf("it puts %s into %q; name a YAML or JSON file within the package", o, file)
		}
		Unmark(o)
		if original == nil {
			o.Path = file
			top.Add(o)
			continue
		}
		if file != before {
			original.Path = path.Join(list.Dir, file)
		}
		update(original, o)
	}
	for _, o := range items {
		if !taken[o] && !o.Is(krm.Kptfile()) {
			o.Remove()
		}
	}
	return nil
}

// sentAs returns the object whose id annotation a returned one has, or nil.
func sentAs(items []*krm.Object, o *krm.Object) *krm.Object {
	for _, key := range []string{idKey, oldIDKey} {
		if id, err := strconv.Atoi(o.Annotation(key)); err == nil && id >= 1 && id <= len(items) {
			return items[id-1]
		}
	}
	return nil
}

func originalFile(list *krm.List, items []*krm.Object, o *krm.Object) string {
	if source := sentAs(items, o); source != nil {
		return relative(list, source)
	}
	return ""
}

// destination returns the file that an object asks for. Old code edits only the older of the two annotations, so the
// one that differs from what was sent counts.
func destination(o *krm.Object, before, sent string) string {
	for _, key := range []string{pathKey, oldPathKey} {
		if file := o.Annotation(key); file != "" && file != sent {
			return file
		}
	}
	return cmp.Or(before, o.Annotation(pathKey), o.Annotation(oldPathKey))
}

// match returns the original of each returned object, which is nil for a new one. Code that copies an object copies its
// id too, and code that rebuilds one loses it, so names count as well.
func match(items, returned []*krm.Object) (originals []*krm.Object, taken map[*krm.Object]bool) {
	originals, taken = make([]*krm.Object, len(returned)), map[*krm.Object]bool{}
	byName := make(map[krm.ID]*krm.Object, len(items))
	for _, o := range items {
		byName[o.ID()] = o
	}
	unrenamed := func(o *krm.Object) *krm.Object {
		if source := sentAs(items, o); source != nil && source.ID() == o.ID() {
			return source
		}
		return nil
	}
	renamed := func(o *krm.Object) *krm.Object { return sentAs(items, o) }
	rebuilt := func(o *krm.Object) *krm.Object { return byName[o.ID()] }
	for _, find := range []func(*krm.Object) *krm.Object{unrenamed, renamed, rebuilt} {
		for i, o := range returned {
			if source := find(o); originals[i] == nil && source != nil && !taken[source] {
				originals[i], taken[source] = source, true
			}
		}
	}
	return originals, taken
}
