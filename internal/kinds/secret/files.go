package secret

import (
	"github.com/specialize/specialize/lib/krm"
)

// hiddenChange is printed in the place of a secret that has another value than before.
const hiddenChange = "(hidden, changed)"

// HideInFile returns both texts of a file without their secrets, for a diff that still shows which of them change.
// A text that cannot be read is hidden as a whole if it mentions a Secret.
func (v *Values) HideInFile(name string, old, now []byte) (oldText, newText string) {
	if !aboutSecrets().Match(old) && !aboutSecrets().Match(now) && v.Hide(string(now)) == string(now) {
		return v.Hide(string(old)), string(now)
	}
	before, after := readFile(name, old), readFile(name, now)
	type place struct {
		object krm.ID
		field  string
	}
	secrets := [2]map[place]krm.Field{{}, {}}
	for side, list := range []*krm.List{before, after} {
		for _, o := range list.Items() {
			eachSecretField(o.Root(), func(field krm.Field, _ bool) { secrets[side][place{o.ID(), field.Path()}] = field })
		}
	}
	earlier := map[krm.ID]*krm.Object{}
	for _, o := range before.Items() {
		earlier[o.ID()] = o
	}
	for _, o := range after.Items() {
		if earlier[o.ID()] == nil || earlier[o.ID()].SameAs(o) {
			continue
		}
		for _, c := range krm.DiffFields(earlier[o.ID()].Root(), o.Root()) {
			if c.Old.IsString() && c.New.IsString() && v.Replaces(c) {
				at := place{o.ID(), c.New.Path()}
				secrets[0][at], secrets[1][at] = c.Old, c.New
			}
		}
	}
	for at, field := range secrets[1] {
		word := Hidden
		if was, existed := secrets[0][at]; existed && was.Text() != field.Text() {
			word = hiddenChange
		}
		field.Set(krm.Str(word))
	}
	for _, field := range secrets[0] {
		field.Set(krm.Str(Hidden))
	}
	return v.Hide(textOf(before, old)), v.Hide(textOf(after, now))
}

// AddFile finds the secrets in a file. It parses only one that mentions a Secret.
func (v *Values) AddFile(name string, text []byte) {
	if aboutSecrets().Match(text) {
		v.Add(readFile(name, text).Items()...)
	}
}

// AddChartValues finds the secrets in a file of chart values, by their names.
func (v *Values) AddChartValues(text []byte) {
	v.Add()
	if values, err := krm.ParseData(text); err == nil {
		v.addNamed(values.Root(), nil)
	}
}

func readFile(name string, text []byte) *krm.List {
	list, err := krm.ReadFiles([]krm.File{{Path: name, Data: text}})
	if err != nil {
		return krm.NewList("")
	}
	return list
}

func textOf(list *krm.List, original []byte) string {
	if files, err := list.Files(); err == nil && len(files) == 1 {
		return string(files[0].Data)
	}
	if aboutSecrets().Match(original) {
		return Hidden + "\n"
	}
	return string(original)
}
