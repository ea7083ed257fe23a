package workload

import "github.com/specialize/specialize/lib/krm"

// OptIn is what a workload's annotation says of some hardware that not every site has.
type OptIn int

// A workload does without the hardware, takes it where the site has it, or cannot run without it.
const (
	No OptIn = iota
	Auto
	Required
)

// ReadOptIn reads an annotation that is "true", "false", auto or absent. Anything else is a fault of the object.
func ReadOptIn(field krm.Field) OptIn {
	switch text := field.Text(); {
	case !field.Exists():
	case text == "auto":
		return Auto
	case text != "true" && text != "false":
		field.Failf(`is %q; use "true" or "false", or auto for the sites that have it`, text)
	case !field.IsString():
		field.Failf("is not a string, as an annotation must be; write %q with the quotes", text)
	case text == "true":
		return Required
	}
	return No
}
