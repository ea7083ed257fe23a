package function

import "reflect"

// Resource is a kind of [APIVersion] that a function writes and a cluster must hold, and so needs a schema for.
type Resource struct {
	Kind, Plural string
	// Help is a sentence or two for `kubectl explain`.
	Help string
	// Spec is the struct that mirrors its spec. A field is a string, a bool, an int, a struct, a slice or a map of
	// those, or a json.RawMessage for any value. It is required unless it is omitempty, and column:"true" has
	// `kubectl get` show it:
	//
	//	Cluster string `json:"cluster" column:"true" help:"The cluster's name"`
	Spec reflect.Type
	// Local is true for a kind that stays in the repository. Its schema is only for editors and validators.
	Local bool
}
