// Package patch applies kustomize's two sorts of patch to a package, and can take them back.
package patch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/lib/krm"
)

// Stage says whether a patch is applied before a package's pipeline or after it.
type Stage string

// The stages. Only a patch after the pipeline reaches generated objects.
const (
	Before Stage = "before"
	After  Stage = "after"
)

// Patch is a strategic merge patch or a JSON 6902 patch, with the objects that it is for.
type Patch struct {
	// Name says where it was written, such as "Override west: spec.patches[0]".
	Name string
	// Written is the name together with its file, for messages. It is kept apart, so that moving an Override changes no slice.
	Written  string
	Stage    Stage
	Optional bool
	// Target is nil if a strategic merge patch names its object itself.
	Target *Target
	Text   string
}

// Read reads an item of a list of patches, and checks its text. What is wrong becomes a fault of the object.
func Read(item krm.Field) Patch {
	item.Only("target", "patch", "stage", "optional")
	p := read(item)
	if p.Target != nil && !strings.Contains(string(item.Get("target").JSON()), "${") {
		if _, err := p.Target.matcher(); err != nil {
			item.Failf("cannot be used, since its %v", err)
		}
	}
	if !item.Get("patch").Exists() {
		item.Get("patch").Failf("is missing; write a strategic merge patch, or a list of JSON 6902 operations")
	} else if _, err := p.Documents(); err != nil {
		item.Get("patch").Failf("%v", err)
	}
	return p
}

func read(item krm.Field) Patch {
	p := Patch{Name: item.Get("name").Text(), Stage: Stage(cmp.Or(item.Get("stage").Text(), string(Before))), Optional: item.Get("optional").Bool()}
	p.Written = item.Get("written").Text()
	if p.Name == "" {
		p.Name = item.Object().String() + ": " + item.Path()
	}
	if p.Stage != Before && p.Stage != After {
		item.Get("stage").Failf("is %q; use before or after", p.Stage)
	}
	if target := item.Get("target"); target.Exists() {
		p.Target = readTarget(target)
	}
	if text := item.Get("patch"); text.IsMap() || text.IsList() { // the | behind the key was left out
		p.Text = string(text.JSON())
	} else {
		p.Text = text.Text()
	}
	return p
}

// Place says where the patch was written, with its file if that is known.
func (p Patch) Place() string { return cmp.Or(p.Written, p.Name) }

// Value returns the patch as an item that Read takes.
func (p Patch) Value() krm.Value {
	item := krm.Map().With("name", krm.Str(p.Name)).With("stage", krm.Str(string(p.Stage)))
	if p.Optional {
		item.With("optional", krm.Bool(true))
	}
	if p.Target != nil {
		item.With("target", p.Target.value())
	}
	return item.With("patch", krm.Str(p.Text))
}

var documentMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^---[ \t]*(#.*)?$`) })

// Documents parses the patch. Each document is a map, for a strategic merge, or a list of operations. An error carries
// on from the name of the field that holds the text.
func (p Patch) Documents() ([]krm.Field, error) {
	var documents []krm.Field
	for _, text := range documentMarker().Split(string(krm.Text([]byte(p.Text))), -1) {
		document, err := parseDocument(text)
		if err != nil {
			return nil, err
		}
		if !document.Exists() {
			continue
		}
		if err := p.check(document); err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	if documents == nil {
		return nil, errors.New("is empty; write a patch, or remove the entry")
	}
	return documents, nil
}

// parseDocument reads the text as a field of an object, so that it gets the checks and limits of any other input.
func parseDocument(text string) (krm.Field, error) {
	indented := "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ")
	objects, err := krm.Parse("", []byte("patch:\n"+indented+"\napiVersion: v1\nkind: Patch\n"))
	if err == nil {
		return objects[0].Get("patch"), nil
	}
	if _, own := yaml.Parse(text); own != nil {
		err = own // which has the line within the patch
	}
	return krm.Field{}, fmt.Errorf("is not valid YAML (%w); correct it, and put quotes around a ${reference} within { } or [ ]", err)
}

func (p Patch) check(document krm.Field) error {
	switch {
	case document.IsMap() && p.Target == nil && (!document.Get("kind").IsString() || !document.Get("metadata", "name").Exists()):
		return errors.New("does not say which object it is for; give it a kind and a metadata.name, or add a target")
	case document.IsMap() && document.Get("op").Exists():
		return errors.New("is one JSON 6902 operation; make it a list, with a dash before op")
	case document.IsMap():
		return nil
	case !document.IsList():
		return errors.New("is a single value; write the patch itself here, since a file cannot be named")
	case p.Target == nil:
		return errors.New("is a JSON 6902 patch, which needs a target; add one, such as {kind: Deployment}")
	}
	for i, operation := range document.Items() {
		if fault := faultIn(operation); fault != "" {
			return fmt.Errorf("has an operation (number %d) that %s", i+1, fault)
		}
	}
	return nil
}

func faultIn(operation krm.Field) string {
	needs := map[string]string{"add": "value", "replace": "value", "test": "value", "move": "from", "copy": "from", "remove": "path"}
	op := operation.Get("op").Text()
	switch {
	case needs[op] == "":
		return fmt.Sprintf("has the op %q; use add, remove, replace, move, copy or test", op)
	case !strings.HasPrefix(operation.Get("path").Text(), "/"):
		return "has no path that starts with a slash; write one such as /spec/replicas"
	case !operation.Get(needs[op]).Present():
		return fmt.Sprintf("has no %s, which %s needs; add it", needs[op], op)
	}
	return ""
}

// TextOf returns the text of a patch that is made of the given documents.
func TextOf(documents []krm.Value) (string, error) {
	texts := make([]string, len(documents))
	for i, document := range documents {
		holder := krm.NewFrom(krm.Map().With("patch", document))
		node := holder.RNode().Field("patch").Value
		tidyStyle(node.YNode())
		text, err := node.String()
		if err != nil {
			return "", err
		}
		texts[i] = text
	}
	return strings.Join(texts, "---\n"), nil
}

// tidyStyle makes maps and lists blocks, so that a patch which was typed on one line or as JSON gives ordinary YAML.
func tidyStyle(n *yaml.Node) {
	if len(n.Content) > 0 {
		n.Style = 0
	}
	for _, child := range n.Content {
		tidyStyle(child)
	}
}
