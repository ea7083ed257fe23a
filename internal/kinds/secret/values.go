package secret

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/lib/krm"
)

// Values is the data of Secrets, and the values that go into it. The zero value has none. It is not safe for concurrent use.
type Values struct {
	// names has the names of the values that a patch, a setter or a replacement puts into a Secret.
	names map[string]bool
	texts map[string]bool
	// public has the names of objects. A Secret often repeats one, as a user or a database, and messages need them.
	public map[string]bool
	// searched has the texts that replacer finds.
	searched []string
	replacer *strings.Replacer
}

// shortest is the length from which a secret is looked for within other text. A shorter one would be found everywhere.
const shortest = 6

// longLine is that length for one line of a file in a Secret. Shorter ones, such as "enabled: true", are in many files.
const longLine = 20

var (
	// reference matches ${name} of a patch or a setter, and the source of a replacement.
	reference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\{\s*([^}:\s]+)|fieldPath: *["']?data\.\[?([^\s"',}\]]+)`)
	})
	// telling matches the names that people give to secrets. What a chart or a script does with a value cannot be seen.
	telling = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(password|passwd|passphrase|token|(api|access|private|secret)[-_]?key|client[-_]?secret)$`)
	})
	aboutSecrets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`kind"?: *["']?Secret\b|stringData`) })
)

// ValuesOf finds the secrets in objects: a fleet's inputs, its output, or both.
func ValuesOf(objects []*krm.Object) *Values {
	v := &Values{}
	v.Add(objects...)
	return v
}

// Add finds the secrets in more objects.
func (v *Values) Add(objects ...*krm.Object) {
	if v.texts == nil {
		v.names, v.texts, v.public = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	v.replacer = nil
	var carriers []*krm.Object
	for _, o := range objects {
		v.public[o.Name()], v.public[o.Namespace()] = true, true
		if Is(o) || carriesValues(o) {
			carriers = append(carriers, o.Clone())
			v.addSecrets(carriers[len(carriers)-1])
		}
	}
	// A value can be made of others, which are then secret too.
	for known := -1; known != len(v.names); {
		known = len(v.names)
		for _, o := range carriers {
			v.addNamed(o.Root(), nil)
		}
	}
}

// carriesValues reports whether an object can hold values or patches for a package.
func carriesValues(o *krm.Object) bool {
	kinds := []string{"Override", "App", "Patch", "PackageVariant", "PackageVariantSet", "Kptfile", "ApplyReplacements", "RenderHelmChart", "Kustomization"}
	isSlice := o.Type().Kind == "SitePlan" && !strings.HasPrefix(o.Path, "plans/")
	return slices.Contains(kinds, o.Type().Kind) || isSlice || o.Is(krm.ConfigMap()) && o.IsLocalConfig()
}

func (v *Values) addSecrets(o *krm.Object) {
	if Is(o) || o.Type().Kind == "ApplyReplacements" {
		if text, _ := o.YAML(); aboutSecrets().Match(text) { // an object that cannot be written has no setters
			v.addReferences(string(text))
		}
	}
	eachSecretField(o.Root(), func(field krm.Field, isPatch bool) {
		if !isPatch {
			v.addText(field.Text())
			return
		}
		v.addReferences(field.Text())
		if patch, err := krm.ParseData([]byte(field.Text())); err == nil {
			v.addPatch(patch.Root())
		}
	})
}

func (v *Values) addPatch(patch krm.Field) {
	add := func(leaf krm.Field) { v.addText(leaf.Text()) }
	if patch.IsMap() {
		eachLeaf(patch.Get("data"), add)
		eachLeaf(patch.Get("stringData"), add)
	} else if patch.IsList() {
		for _, operation := range patch.Items() {
			if operation.IsMap() && !strings.HasPrefix(operation.Get("path").Text(), "/metadata") {
				eachLeaf(operation.Get("value"), add)
			}
		}
	}
}

func (v *Values) addReferences(text string) {
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		if name := cmp.Or(match[1], match[2]); name != "name" && !strings.HasPrefix(name, "cluster.") {
			v.names[strings.TrimPrefix(name, "values.")] = true
		}
	}
}

// addText adds a secret in each form in which it can show: as it is, in base64 or out of it, and line by line.
func (v *Values) addText(text string) {
	v.addReferences(text)
	forms := []string{text, base64.StdEncoding.EncodeToString([]byte(text))}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		forms = append(forms, string(decoded))
	}
	for _, form := range forms {
		v.texts[strings.TrimSpace(form)] = true
		for line := range strings.Lines(form) {
			if line = strings.TrimSpace(line); len(line) >= longLine {
				v.texts[line] = true
			}
		}
	}
	delete(v.texts, "")
}

// addNamed adds the values that have the name of a secret.
func (v *Values) addNamed(field krm.Field, path []string) {
	switch {
	case field.IsMap():
		for key, value := range field.Entries() {
			v.addNamed(value, append(path, key))
		}
	case field.IsList():
		for _, item := range field.Items() {
			v.addNamed(item, path)
		}
	case field.Exists() && v.IsName(strings.Join(path, ".")) && field.Text() != "true" && field.Text() != "false":
		v.addText(field.Text())
	}
}

// IsName reports whether a dotted path ends with the name of a secret value, or leads through one.
func (v *Values) IsName(path string) bool {
	for name := range v.names {
		if strings.Contains("."+path+".", "."+name+".") {
			return true
		}
	}
	return telling().MatchString(path)
}

// Holds reports whether a value is a secret, has one in it, or is a part of one.
func (v *Values) Holds(text string) bool {
	if v.public[text] {
		return false
	}
	if v.texts[text] || v.Hide(text) != text {
		return true
	}
	for known := range v.texts {
		if len(text) >= shortest && strings.Contains(known, text) {
			return true
		}
	}
	return false
}

// Replaces reports whether a change puts a secret in the place of something else, or the reverse. The other is then a
// secret too. It is false where both sides have the same secrets, as two tags of an image that is named like a user.
func (v *Values) Replaces(c krm.FieldChange) bool {
	if !c.Old.Exists() || !c.New.Exists() {
		return false
	}
	old, now := v.within(c.Old), v.within(c.New)
	return !slices.Equal(old, now)
}

// AreIn reports whether a field has a secret in it.
func (v *Values) AreIn(field krm.Field) bool { return len(v.within(field)) > 0 }

// within returns the secrets in a field.
func (v *Values) within(field krm.Field) []string {
	var found []string
	eachLeaf(field, func(leaf krm.Field) {
		if text := leaf.Text(); v.Hide(text) != text {
			found = append(found, slices.DeleteFunc(slices.Clone(v.searched), func(known string) bool { return !strings.Contains(text, known) })...)
		}
	})
	return found
}

// Show returns a named value for printing.
func (v *Values) Show(name, text string) string {
	if text != "" && (v.IsName(name) || v.Holds(text)) {
		return Hidden
	}
	return text
}

// Hide returns a text without the secrets in it.
func (v *Values) Hide(text string) string {
	if v.replacer == nil {
		var pairs []string
		v.searched = nil
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
		for _, known := range slices.SortedFunc(maps.Keys(v.texts), longestFirst) {
			if len(known) >= shortest && !v.public[known] && !strings.Contains(known, "${") {
				pairs, v.searched = append(pairs, known, Hidden), append(v.searched, known)
			}
		}
		v.replacer = strings.NewReplacer(pairs...)
	}
	return v.replacer.Replace(text)
}
