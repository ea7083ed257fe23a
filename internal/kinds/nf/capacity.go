package nf

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// CapacityKeys returns the fields of a capacity, in the order in which Nephio writes them.
func CapacityKeys() []string {
	return []string{"maxDownlinkThroughput", "maxNFConnections", "maxSessions", "maxSubscribers", "maxUplinkThroughput"}
}

// CapacityValue returns a field's value as Nephio writes it: an absent throughput is "0", and a count of 0 is absent.
func CapacityValue(key, text string) (krm.Value, error) {
	if text == "" {
		text = "0"
	}
	if strings.HasSuffix(key, "Throughput") {
		const longest = 30 // a quantity with a huge exponent takes for ever to parse
		_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
		if len(text) <= longest && len(exponent) <= 3 {
			if quantity, err := resource.ParseQuantity(text); err == nil && quantity.Sign() >= 0 {
				return krm.Str(quantity.String()), nil
			}
		}
		return krm.Value{}, fmt.Errorf("%q is not a quantity; write one such as 5G", text)
	}
	most := int64(math.MaxInt64)
	if key == "maxNFConnections" {
		most = math.MaxUint16
	}
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil || count < 0 || count > most {
		return krm.Value{}, fmt.Errorf("%q is not usable; write a whole number from 0 to %d", text, most)
	}
	if count == 0 {
		return krm.Value{}, nil
	}
	return krm.Int(count), nil
}

// ReadCapacity checks a capacity's fields, and returns the texts of those that it has.
func ReadCapacity(field krm.Field) map[string]string {
	field.Only(CapacityKeys()...)
	texts := map[string]string{}
	for key, value := range field.Entries() {
		text := value.Text()
		if value.Exists() && !value.IsString() && !strings.HasSuffix(key, "Throughput") {
			text = strconv.Itoa(value.Int())
		}
		if _, err := CapacityValue(key, text); err != nil {
			value.Failf("%v", err)
		} else if text != "" {
			texts[key] = text
		}
	}
	return texts
}

// CapacityKey is the package-context key by which an instance's capacity reaches its package, as <field>=<value>,….
const CapacityKey = "nfdeploy.capacity"

// fillCapacity writes the Capacity's fields, and over them those of the package context.
func fillCapacity(pkg *krm.Package, nf *krm.Object, wasOurs bool) {
	var texts map[string]string
	switch capacities := Owned(pkg, nephio.Capacity, nf); {
	case len(capacities) > 1:
		capacities[1].Root().Failf("is a second Capacity of %s, beside %s; keep one", nf, capacities[0].Name())
	case len(capacities) == 1:
		texts = ReadCapacity(capacities[0].Get("spec"))
	case wasOurs:
		nf.Get("spec").Delete("capacity")
	}
	if context := pkg.Context(); context != nil && context.Get("data", CapacityKey).Text() != "" {
		if texts == nil {
			texts = ReadCapacity(nf.Get("spec", "capacity"))
		}
		overrideCapacity(texts, context.Get("data", CapacityKey))
	}
	if texts == nil {
		return
	}
	capacity := krm.Map()
	for _, key := range CapacityKeys() {
		value, _ := CapacityValue(key, texts[key]) // checked as it was read
		capacity.With(key, value)
	}
	nf.Get("spec", "capacity").Set(capacity)
}

func overrideCapacity(texts map[string]string, field krm.Field) {
	for pair := range strings.SplitSeq(field.Text(), ",") {
		key, text, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if _, err := CapacityValue(key, text); err != nil {
			field.Failf("has %s, and %v", key, err)
		} else if !slices.Contains(CapacityKeys(), key) {
			field.Failf("has %q; write <field>=<value> with one of %v", pair, CapacityKeys())
		}
		texts[key] = text
	}
}
