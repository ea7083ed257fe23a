package layout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// NumbersKey is the annotation in which a generated Kptfile or variant records the numbers that its package was made with, as in
// cell=cell-ids/7. Nothing else in the package tells them from other values.
const NumbersKey = "specialize.krm/numbers"

// Number is a value that has come from a NumberPool.
type Number struct {
	Name, Pool string
	Value      int64
}

// SetNumbers records numbers in a Kptfile or a variant.
func SetNumbers(o *krm.Object, numbers []Number) {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = fmt.Sprintf("%s=%s/%d", n.Name, n.Pool, n.Value)
	}
	o.SetAnnotation(NumbersKey, strings.Join(texts, ","))
}

// NumbersOf returns the numbers that a Kptfile or a variant records. Generated files are overwritten, so a damaged record is left out.
func NumbersOf(o *krm.Object) []Number {
	var numbers []Number
	for text := range strings.SplitSeq(o.Annotation(NumbersKey), ",") {
		name, rest, _ := strings.Cut(text, "=")
		pool, digits, _ := strings.Cut(rest, "/")
		if value, err := strconv.ParseUint(digits, 10, 32); err == nil {
			numbers = append(numbers, Number{Name: name, Pool: pool, Value: int64(value)})
		}
	}
	return numbers
}
