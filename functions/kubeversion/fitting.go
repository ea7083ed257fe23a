package kubeversion

import (
	"fmt"

	"github.com/specialize/specialize/lib/krm"
)

// fitting is the work on one object. Every edit is announced through mend, which is how mode=check knows of it.
type fitting struct {
	*settings
	target release
	// patches holds the files whose objects are not whole.
	patches map[string]bool

	object    *krm.Object // a copy under mode=check, and nil if the object is not deployed
	id        krm.ID
	results   krm.Results
	elections []election
	// configKeys holds the entries of a ConfigMap that hold a component's configuration.
	configKeys []string
}

func (f *fitting) fit(o *krm.Object) {
	if o.Is(krm.Kptfile()) || o.IsLocalConfig() {
		return
	}
	if f.checking() {
		o = o.Clone()
	}
	f.object, f.id = o, o.ID()
	f.fitReferences()
	if !isBuiltIn(f.id.Group()) {
		if c, ok := configurationOf(o); ok {
			f.fitConfiguration(c)
		}
		f.fitFields()
		return
	}
	if !f.fitVersion() {
		return
	}
	f.fitFields()
	if pod, ok := podOf(o); ok {
		f.fitProfiles(pod)
		f.checkMarks("Pod", pod.Field)
		for _, container := range pod.containers() {
			line := commandLine{container}
			f.fitLock(pod, line)
			f.fitGateFlags(line)
		}
	}
	switch f.id.Kind {
	case "Namespace", "Service":
		f.checkMarks(f.id.Kind, o.Root())
	case "ConfigMap":
		f.noteConfigurations()
	case "Role", "ClusterRole":
		f.fitRules()
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		f.checkWebhookRules()
	}
	// A conversion that was refused has left the object between two versions.
	if f.checking() || !f.results.Failed() {
		f.checkValidity()
	}
}

// location is what a message can be about: a field, or a spot.
type location interface {
	Errorf(format string, args ...any) error
}

// spot is where a field stood, for a message that comes after its object has been released.
type spot struct {
	object     krm.ID
	file, path string
	// lead goes before the message, and names a place within the field's text.
	lead string
}

func spotOf(f krm.Field) spot {
	return spot{object: f.Object().ID(), file: f.Object().Path, path: f.Path()}
}

func (s spot) Errorf(format string, args ...any) error {
	return &krm.Problem{Object: s.object, File: s.file, Field: s.path, Detail: s.lead + fmt.Sprintf(format, args...)}
}

func (f *fitting) fail(at location, format string, args ...any) {
	f.results.Add(krm.Error, at.Errorf(format, args...))
}

func (f *fitting) warn(at location, format string, args ...any) {
	f.results.Add(krm.Warning, at.Errorf(format, args...))
}

// mend announces an edit, and must come before it. The remedy completes "it is …", as "removed" does.
func (f *fitting) mend(severity krm.Severity, at location, remedy, format string, args ...any) {
	problem := fmt.Sprintf(format, args...)
	if f.checking() {
		f.fail(at, "%s; without mode=check it would be %s", problem, remedy)
	} else {
		f.results.Add(severity, at.Errorf("%s; it is %s", problem, remedy))
	}
}

// reportReach says where the target lies outside what the tables know.
func (f *fitting) reportReach() {
	switch {
	case f.target > newestAPIs:
		f.results.Add(krm.Warning, fmt.Errorf("the target %s is newer than these tables, which end at %s, so only the removals "+
			"that were planned by then are known; update specialize, or read the release notes", f.target, newestAPIs))
	case f.target > newestFields:
		f.results.Add(krm.Info, fmt.Errorf("feature gates that were removed after %s are not checked", newestFields))
	case f.target < oldestFields:
		f.results.Add(krm.Info, fmt.Errorf("not every field that came in %s or before is checked", oldestFields))
	}
}

// setDefault writes a value where the object leaves the choice to the server.
func setDefault(field krm.Field, v krm.Value) {
	if !field.Exists() {
		field.Set(v)
	}
}
