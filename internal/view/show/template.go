package show

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/netip"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/specialize/specialize/internal/view/overview"
)

//go:embed templates
var templates embed.FS

// BuiltInTemplates returns the names of the templates that the binary holds.
func BuiltInTemplates() []string { return []string{"frr", "netplan"} }

// BuiltInTemplate returns the text of one of BuiltInTemplates.
func BuiltInTemplate(name string) ([]byte, error) {
	return templates.ReadFile("templates/" + name + ".tmpl")
}

// Template returns the format that runs a Go template on the overview. It first puts every text of the overview on one
// line, so that no name can start a command of its own.
func Template(name string, text []byte) (Format, error) {
	parsed, err := template.New(name).Option("missingkey=error").Funcs(template.FuncMap{
		"word": word, "linkName": linkName, "quote": strconv.Quote, "netmask": netmask,
		"split": strings.Split, "hasPrefix": strings.HasPrefix,
	}).Parse(string(text))
	write := func(w *bufio.Writer, o *overview.Overview) error {
		putOnOneLine(reflect.ValueOf(o))
		// Half a router's configuration is worse than none.
		var whole bytes.Buffer
		if err := parsed.Execute(&whole, o); err != nil {
			return err
		}
		_, err := whole.WriteTo(w)
		return err
	}
	return Format{Name: name, write: write}, err
}

// putOnOneLine applies oneLine to every exported text below a value.
func putOnOneLine(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(oneLine(v.String()))
	case reflect.Pointer:
		putOnOneLine(v.Elem())
	case reflect.Slice:
		for _, item := range v.Seq2() {
			putOnOneLine(item)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				putOnOneLine(value)
			}
		}
	case reflect.Map:
		if labels, ok := v.Interface().(map[string]string); ok {
			plain := make(map[string]string, len(labels))
			for key, value := range labels {
				plain[oneLine(key)] = oneLine(value)
			}
			v.Set(reflect.ValueOf(plain))
		}
	}
}

var notInWord = regexp.MustCompile(`^[^A-Za-z0-9]|[^A-Za-z0-9._-]`)

// word makes a name one word of any configuration language.
func word(name string) string { return shortWord(name, len(name)+len("-0000")) }

// linkName makes a name fit for a Linux interface.
func linkName(name string) string {
	const longest = 15
	return shortWord(name, longest)
}

// shortWord returns a plain name as it is. Any other ends with a digest, so that two names do not become one.
func shortWord(name string, longest int) string {
	plain := notInWord.ReplaceAllString(name, "_")
	if plain == name && name != "" && len(name) <= longest {
		return name
	}
	digest := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("-%x", digest[:2])
	return cmp.Or(plain[:min(len(plain), longest-len(suffix))], "_") + suffix
}

// netmask gives a prefix's length as a mask, such as 255.255.255.0.
func netmask(p netip.Prefix) string {
	ones := netip.MustParseAddr("255.255.255.255")
	if p.Addr().Is6() {
		ones = netip.MustParseAddr("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")
	}
	return netip.PrefixFrom(ones, p.Bits()).Masked().Addr().String()
}
