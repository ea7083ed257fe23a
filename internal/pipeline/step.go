package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/specialize/specialize/lib/krm"
)

// All is the function that Nephio's steps stand for.
const All = "all"

// Patch is the function that applies Overrides' patches.
const Patch = "patch"

// PatchStage returns the stage that a step for [Patch] is given, and "" for any other step.
func PatchStage(step krm.Field) string {
	call := Identify(step)
	if call.Function != Patch {
		return ""
	}
	return cmp.Or(call.Args["stage"], step.Get("configMap", "stage").Text())
}

// Call is the function that a pipeline step names, with its key=value arguments.
type Call struct {
	Function string
	Args     map[string]string
	// Nephio is true for one of Nephio's images.
	Nephio bool
	// Bare is true for an image that has the name of one of our functions without our prefix.
	Bare bool
}

// Identify says which function a step would be, if there is one of that name. It goes by the last part of the image's
// name, under any registry or tag, or by `exec: specialize FUNCTION [-- key=value ...]`.
func Identify(step krm.Field) Call {
	if image := step.Get("image").Text(); image != "" {
		return identifyImage(image)
	}
	words, err := shlex.Split(step.Get("exec").Text())
	if err != nil || len(words) < 2 || strings.TrimSuffix(path.Base(words[0]), ".exe") != "specialize" {
		return Call{}
	}
	call := Call{Function: words[1], Args: map[string]string{}}
	for i, word := range words[2:] {
		key, value, isPair := strings.Cut(word, "=")
		switch {
		case i == 0 && word == "--":
		case i == 0 || !isPair || strings.HasPrefix(value, "@"):
			return Call{} // flags and files take a real process
		default:
			call.Args[key] = value
		}
	}
	return call
}

// checkFields records a fault for each key of a step that kpt does not know, as kpt refuses those too.
func checkFields(step krm.Field) {
	step.Only("image", "tag", "exec", "name", "configPath", "configMap", "selectors", "exclude")
	for _, selector := range slices.Concat(step.Get("selectors").Items(), step.Get("exclude").Items()) {
		selector.Only("apiVersion", "kind", "name", "namespace", "labels", "annotations")
	}
}

// narrows reports whether the step sees only some of its package's objects.
func (s step) narrows() bool { return s.Get("selectors").Exists() || s.Get("exclude").Exists() }

// selects reports whether a step's selectors and exclusions let it see an object.
func selects(step krm.Field, o *krm.Object) bool {
	matches := func(selector krm.Field) bool {
		id := o.ID()
		for key, want := range selector.Entries() {
			switch key {
			case "labels", "annotations":
				for name, value := range want.Entries() {
					if have := o.Get("metadata", key, name); !have.Exists() || have.Text() != value.Text() {
						return false
					}
				}
			default:
				have := map[string]string{"apiVersion": id.APIVersion, "kind": id.Kind, "name": id.Name, "namespace": id.Namespace}[key]
				if want.Text() != "" && want.Text() != have {
					return false
				}
			}
		}
		return true
	}
	selectors := step.Get("selectors").Items()
	return (len(selectors) == 0 || slices.ContainsFunc(selectors, matches)) &&
		!slices.ContainsFunc(step.Get("exclude").Items(), func(exclusion krm.Field) bool { return exclusion.Len() > 0 && matches(exclusion) })
}
