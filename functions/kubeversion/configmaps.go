package kubeversion

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// reader holds the pods of one service account that mount a ConfigMap.
type reader struct {
	account account
	// component is true if one of Kubernetes' own components mounts it there.
	component bool
}

// configKindIn returns the kind of configuration that a ConfigMap's entry seems to hold, without parsing it.
func configKindIn(entry krm.Field) (string, bool) {
	if !entry.IsString() {
		return "", false
	}
	text := entry.Text()
	for _, kind := range configKinds() {
		if strings.Contains(text, kind.kinds) && slices.ContainsFunc(kind.versions, func(a api) bool { return strings.Contains(text, a.group()+"/") }) {
			return kind.kinds, true
		}
	}
	return "", false
}

// noteConfigurations leaves a ConfigMap's configurations to fitConfigMaps, since they depend on who mounts them.
func (f *fitting) noteConfigurations() {
	if data := f.object.Get("data"); data.IsMap() {
		for key, entry := range data.Entries() {
			if _, ok := configKindIn(entry); ok {
				f.configKeys = append(f.configKeys, key)
			}
		}
	}
}

// fitConfigMaps fits the configurations in a package's ConfigMaps.
func fitConfigMaps(fittings []fitting) {
	if !slices.ContainsFunc(fittings, func(f fitting) bool { return len(f.configKeys) > 0 }) {
		return
	}
	readers := map[string][]reader{} // by the ConfigMap's name
	for _, f := range fittings {
		if isBuiltIn(f.id.Group()) {
			addReaders(readers, f.object)
		}
	}
	for i := range fittings {
		f := &fittings[i]
		for _, key := range f.configKeys {
			own := slices.DeleteFunc(slices.Clone(readers[f.id.Name]), func(r reader) bool { return !mayBeSame(r.account.namespace, f.id.Namespace) })
			f.fitEntry(key, own)
		}
	}
}

func addReaders(readers map[string][]reader, o *krm.Object) {
	p, ok := podOf(o)
	if !ok {
		return
	}
	for _, container := range p.containers() {
		for _, name := range p.configMapsOf(container) {
			r := reader{p.account(), commandLine{container}.isComponent()}
			if i := slices.IndexFunc(readers[name], func(other reader) bool { return other.account == r.account }); i >= 0 {
				readers[name][i].component = readers[name][i].component || r.component
			} else {
				readers[name] = append(readers[name], r)
			}
		}
	}
}

// fitEntry treats an entry as a file, so that all but the edited lines stay as they are.
func (f *fitting) fitEntry(key string, readers []reader) {
	entry := f.object.Get("data", key)
	kind, _ := configKindIn(entry)
	held := krm.File{Path: key, Data: []byte(entry.Text())}
	if json.Valid(held.Data) {
		held.Path += ".json" // which has it written as JSON again
	}
	file, err := krm.ReadFiles([]krm.File{held})
	if err != nil {
		f.warn(entry, "names a %s but cannot be read (%v); check it against Kubernetes %s yourself", kind, err, f.target)
		return
	}
	holder, found := spotOf(entry), false
	for _, document := range file.Items() {
		if c, ok := configurationOf(document); ok {
			c.holder, c.readers, found = &holder, readers, true
			f.fitConfiguration(c)
		}
	}
	if !found {
		f.warn(entry, "names a %s that is not a YAML or JSON document of its own; check it against Kubernetes %s yourself", kind, f.target)
	}
	err = file.Err()
	if err == nil && slices.ContainsFunc(file.Items(), (*krm.Object).Changed) {
		var files []krm.File
		files, err = file.Files()
		for _, written := range files {
			text := string(written.Data)
			if !strings.HasSuffix(entry.Text(), "\n") {
				text = strings.TrimSuffix(text, "\n")
			}
			entry.Set(krm.Str(text))
		}
	}
	var faults krm.Results
	faults.Add(krm.Error, err)
	for _, fault := range faults {
		f.fail(entry, "holds a faulty %s", fault.Local())
	}
}
