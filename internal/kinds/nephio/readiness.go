package nephio

import (
	"errors"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// ReadinessGate is the readiness gate of a specialized package.
const ReadinessGate = "nephio.org.Specializer.specialize"

// Conditions is a Kptfile's conditions as Nephio uses them: one for each object, whose type is the object's reference
// and whose reason is its owner's. A False one carries the first cause, so that it can be read without the others.
type Conditions struct{ *krm.Conditions }

// Done makes an object's condition True.
func (c Conditions) Done(object, owner Ref) {
	c.Set(krm.Condition{Type: string(object), True: true, Reason: string(owner), Message: "update done"})
}

// Wait makes an object's condition False.
func (c Conditions) Wait(object, owner Ref, cause string) {
	c.Set(krm.Condition{Type: string(object), Reason: string(owner), Message: cause})
}

// Record is Done for an empty cause, and Wait for any other.
func (c Conditions) Record(object, owner Ref, cause string) {
	if cause == "" {
		c.Done(object, owner)
	} else {
		c.Wait(object, owner, cause)
	}
}

// Cause returns why the first of the objects that is not done is waiting, or "" if all are done.
func (c Conditions) Cause(objects ...Ref) string {
	for _, object := range objects {
		if condition, _ := c.Get(string(object)); !condition.True && condition.Message != "" {
			return condition.Message
		} else if !condition.True {
			return Pending(object)
		}
	}
	return ""
}

// Pending is the cause for an object that its function has not come to yet.
func Pending(object Ref) string {
	t, name := object.Split()
	return t.Kind + " " + name + " is not done yet; run `specialize all`"
}

// CauseOf turns an error into a condition's message, which must not depend on where the package lies.
func CauseOf(err error) string {
	if problem, ok := errors.AsType[*krm.Problem](err); ok {
		return problem.Local()
	}
	if err == nil {
		return ""
	}
	return err.Error()
}

// ErrNoKptfile returns the error for an object that needs a Kptfile for its condition.
func ErrNoKptfile(o *krm.Object) error {
	return o.Errorf("mandatory Kptfile is missing from the package; add one with `kpt pkg init`, and keep it in the input")
}

// ForEach calls do for each package that has an object of one of the kinds, or a condition of one that is gone.
func ForEach(list *krm.List, kinds []Kind, do func(*krm.Package, Conditions) error) error {
	types := make([]krm.Type, len(kinds))
	for i, k := range kinds {
		types[i] = k.Type()
	}
	var errs []error
	for _, pkg := range list.Packages() {
		objects := pkg.Of(types...)
		switch {
		case layout.IsGenerated(pkg):
		case pkg.Kptfile == nil && len(objects) > 0:
			errs = append(errs, ErrNoKptfile(objects[0]))
		case pkg.Kptfile != nil && (len(objects) > 0 || pkg.Kptfile.Get("status", "conditions").Len() > 0):
			errs = append(errs, do(pkg, Conditions{pkg.Conditions()}))
		}
	}
	return errors.Join(errs...)
}
