package helm

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"
)

// chance stands in for the clock and the random source of one render. A chart that has asked for either is rendered once
// more with other answers, and must give the same objects.
type chance struct {
	// round is 0 in the first render, and 1 in the second.
	round int
	asked map[string]bool
}

// varying names the functions that are left as they are, since each call gives another result anyway.
var varying = [...]string{
	"bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey",
	"genSignedCert", "genSignedCertWithKey",
}

// addTo puts the stand-ins among a template's functions.
func (c *chance) addTo(functions template.FuncMap) {
	c.asked = map[string]bool{}
	for _, name := range varying {
		original := reflect.ValueOf(sprigFunctions()[name])
		functions[name] = reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
			c.asked[name] = true
			return original.Call(args)
		}).Interface()
	}
	c.addRandom(functions)
	c.addClock(functions)
	// Sprig gives these in the order of a Go map. Any order is right, so a fixed one is too.
	functions["keys"] = func(dicts ...map[string]any) []string {
		keys := []string{}
		for _, dict := range dicts {
			keys = append(keys, slices.Sorted(maps.Keys(dict))...)
		}
		return keys
	}
	functions["values"] = func(dict map[string]any) []any {
		values := []any{}
		for _, key := range slices.Sorted(maps.Keys(dict)) {
			values = append(values, dict[key])
		}
		return values
	}
}

// draw notes that a function was called, and returns the answer of this round.
func draw[T any](c *chance, function string, first, second T) T {
	c.asked[function] = true
	return [...]T{first, second}[c.round]
}

func (c *chance) addRandom(functions template.FuncMap) {
	text := func(function, first, second string, length int) string {
		checkSize(length, 1)
		return strings.Repeat(draw(c, function, first, second), max(length, 0))
	}
	for _, name := range []string{"randAlpha", "randAlphaNum", "randAscii"} {
		functions[name] = func(length int) string { return text(name, "a", "Z", length) }
	}
	functions["randNumeric"] = func(length int) string { return text("randNumeric", "1", "8", length) }
	functions["randBytes"] = func(length int) string {
		return base64.StdEncoding.EncodeToString([]byte(text("randBytes", "a", "Z", length)))
	}
	functions["randInt"] = func(least, above int) int { return draw(c, "randInt", least, above-1) }
	functions["uuidv4"] = func() string {
		return draw(c, "uuidv4", "aaaaaaaa-aaaa-4aaa-aaaa-aaaaaaaaaaaa", "bbbbbbbb-bbbb-4bbb-bbbb-bbbbbbbbbbbb")
	}
	functions["shuffle"] = func(text string) string {
		sorted := slices.Sorted(slices.Values([]rune(text)))
		reversed := slices.Clone(sorted)
		slices.Reverse(reversed)
		return string(draw(c, "shuffle", sorted, reversed))
	}
}

// addClock gives the rounds times that differ in every part. The time zone is UTC on every machine.
func (c *chance) addClock(functions template.FuncMap) {
	now := func() time.Time {
		return draw(c, "now", time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC), time.Date(2041, 8, 19, 20, 31, 42, 123456789, time.UTC))
	}
	timeOf := func(date any) time.Time {
		switch date := date.(type) {
		case time.Time:
			return date
		case int, int32, int64:
			return time.Unix(reflect.ValueOf(date).Int(), 0)
		}
		return now() // as Sprig does
	}
	inZone := func(format string, date any, zone string) string {
		if zone == "Local" {
			zone = "UTC"
		}
		return sprigFunctions()["dateInZone"].(func(string, any, string) string)(format, timeOf(date), zone)
	}
	maps.Copy(functions, template.FuncMap{
		"now": now, "dateInZone": inZone, "date_in_zone": inZone,
		"date":           func(format string, date any) string { return inZone(format, date, "UTC") },
		"htmlDate":       func(date any) string { return inZone(time.DateOnly, date, "UTC") },
		"htmlDateInZone": func(date any, zone string) string { return inZone(time.DateOnly, date, zone) },
		"ago":            func(date any) string { return fmt.Sprint(now().Sub(timeOf(date)).Round(time.Second)) },
		"mustToDate":     time.Parse,
		"toDate": func(format, text string) time.Time {
			date, _ := time.Parse(format, text) // Sprig gives the zero time too
			return date
		},
		"durationRound": func(duration any) string {
			if date, ok := duration.(time.Time); ok {
				duration = int64(now().Sub(date))
			}
			return sprigFunctions()["durationRound"].(func(any) string)(duration)
		},
	})
}
