package diag

import (
	"fmt"

	"github.com/specialize/specialize/lib/krm"
)

// Origin remembers an object for messages, without keeping it in memory.
type Origin struct {
	ID   krm.ID
	File string
}

// OriginOf returns an object's origin.
func OriginOf(o *krm.Object) Origin { return Origin{o.ID(), o.Path} }

// Errorf returns an error that names the object and the field.
func (o Origin) Errorf(field, format string, args ...any) error {
	return &krm.Problem{Object: o.ID, File: o.File, Field: field, Detail: fmt.Sprintf(format, args...)}
}

func (o Origin) String() string {
	if o.File == "" {
		return o.ID.String()
	}
	return o.ID.String() + " in " + o.File
}
