package change

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// ByField returns the list with a change for each field that differs, in the place of each edited object. That takes
// parsing them all, which only a reader needs. No value in it is one of the secrets.
func (l List) ByField(secrets *secret.Values) List {
	var list List
	known := map[[2]*krm.Object]List{} // sites share their objects, and so the work
	for _, c := range l {
		if c.Sort == Edited && (c.Before == nil) != (c.After == nil) {
			c.Sort = sortOfEdit(cmp.Or(c.Before, c.After), "")
		}
		hasFields := c.Before != nil && c.After != nil && (c.Sort == Edited || c.Sort == Recreated)
		// A hook gets a new name with each edit, and that is no danger.
		if c.Sort == Recreated && c.After.Annotation(layout.HookKey) != "" {
			c.Sort = Edited
		}
		if !hasFields || c.Sort == Recreated {
			list = append(list, c)
		}
		if !hasFields {
			continue
		}
		pair := [2]*krm.Object{c.Before, c.After}
		if _, done := known[pair]; !done {
			known[pair] = edits(c.Before, c.After, secrets)
		}
		for _, edit := range known[pair] {
			if edit.Name = c.Name; c.Sort != Recreated || edit.Field != "metadata.name" && edit.Field != "metadata.namespace" {
				list = append(list, edit)
			}
		}
	}
	list.Sort()
	return list
}

// sortOfEdit tells the copy of a peer from a package's own content.
func sortOfEdit(o *krm.Object, field string) Sort {
	isCopy := nephio.Config.Is(o) && nephio.OwnerOf(o).Is(nephio.Dependency)
	if isCopy && (field == "" || strings.HasPrefix(field, "spec.config")) || o.Is(siteplan.Type()) && strings.HasPrefix(field, "spec.peers") {
		return Follows
	}
	return Edited
}

// edits lists the fields in which two versions of an object differ.
func edits(old, now *krm.Object, secrets *secret.Values) List {
	var list List
	places := secret.PlacesIn(old, now)
	for _, c := range krm.DiffFields(old.Root(), now.Root()) {
		// A diff is posted where more people read than may see a Secret.
		isSecret := places.Touch(c.Old) || places.Touch(c.New) || secrets.Replaces(c)
		for _, change := range withinText(c, isSecret) {
			edit := Change{Object: now.ID(), Field: change.Path.String(), Old: textOf(change.Old, secrets), New: textOf(change.New, secrets)}
			edit.Sort = sortOfEdit(now, edit.Field)
			if isSecret {
				edit.Old, edit.New = hidden(edit.Old), hidden(edit.New)
			}
			if edit.Field != "spec.packageContext.data."+porch.DigestKey {
				list = append(list, edit)
			}
		}
	}
	return list
}

func hidden(text string) string {
	if text == "" {
		return ""
	}
	return secret.Hidden
}

// withinText narrows a change to a long text: to the fields that differ in JSON, such as a CNI's config, and otherwise
// to the lines that differ.
func withinText(c krm.FieldChange, isSecret bool) []krm.FieldChange {
	if isSecret || !c.Old.IsString() || !c.New.IsString() {
		return []krm.FieldChange{c}
	}
	hold := func(value krm.Value) krm.Field { return krm.NewFrom(krm.Map().With("value", value)).Get("value") }
	old, oldErr := krm.ValueOf(json.RawMessage(c.Old.Text()))
	now, newErr := krm.ValueOf(json.RawMessage(c.New.Text()))
	if oldErr == nil && newErr == nil && hold(old).IsMap() {
		inner := krm.DiffFields(hold(old), hold(now))
		for i := range inner {
			inner[i].Path = slices.Concat(c.Path, inner[i].Path)
		}
		if inner != nil {
			return inner
		}
	}
	before, after := strings.Split(c.Old.Text(), "\n"), strings.Split(c.New.Text(), "\n")
	for len(before) > 1 && len(after) > 1 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 1 && len(after) > 1 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	c.Old, c.New = hold(krm.Str(strings.Join(before, "\n"))), hold(krm.Str(strings.Join(after, "\n")))
	return []krm.FieldChange{c}
}

// textOf returns a value as a reader would type it. A string that looks like something else keeps its quotes.
func textOf(field krm.Field, secrets *secret.Values) string {
	switch {
	case !field.Exists():
		return ""
	case secrets.AreIn(field) && !field.IsString(): // JSON may write a secret in another way
		return secret.Hidden
	case secrets.AreIn(field):
		return secrets.Hide(field.Text())
	case field.IsString() && field.Text() != "" && !json.Valid([]byte(field.Text())):
		return field.Text()
	}
	return string(field.JSON())
}
