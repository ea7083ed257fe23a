package kubeversion

import (
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// eachObject calls do for each object, in parallel. An object of a large input is packed again as soon as its call returns.
func eachObject(objects []*krm.Object, do func(i int, o *krm.Object)) error {
	return parallel.Each(len(objects), func(i int) error {
		objects[i].Visit(func() { do(i, objects[i]) })
		return nil
	})
}
