package explain

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/lib/krm"
)

// preview is a package as a run would render it now.
type preview struct {
	// isRendered is false if the run would fail, and cause then says why.
	isRendered bool
	cause      string
	// secretText is the data of its Secrets, and clearText its other objects.
	secretText, clearText string
}

func previewOf(objects []*krm.Object, errs []error) preview {
	if objects == nil {
		return preview{cause: fmt.Sprint(append(errs, errors.New("it is kept by hand"))[0])}
	}
	var secrets, others strings.Builder
	for _, o := range objects {
		if !secret.Is(o) {
			eachText(o.Root(), func(text string) { others.WriteString(text + "\n") })
			continue
		}
		secrets.WriteString("\n")
		eachText(o.Get("stringData"), func(text string) { secrets.WriteString(text + "\n") })
		eachText(o.Get("data"), func(text string) {
			decoded, _ := base64.StdEncoding.DecodeString(text) // the check of objects refuses what is not base64
			secrets.WriteString(text + "\n" + string(decoded) + "\n")
		})
	}
	return preview{isRendered: true, secretText: secrets.String(), clearText: others.String()}
}

func eachText(field krm.Field, visit func(string)) {
	switch {
	case field.IsMap():
		for _, value := range field.Entries() {
			eachText(value, visit)
		}
	case field.IsList():
		for _, item := range field.Items() {
			eachText(item, visit)
		}
	default:
		visit(field.Text())
	}
}

// mayBeSecret reports whether a chart value can have gone into a Secret. A chart may change a value on the way, so in a
// package with a Secret only those are safe that another object shows.
func (p preview) mayBeSecret(value any) bool {
	const telling = 3 // a shorter text would be found in any Secret
	switch value := value.(type) {
	case nil, bool:
		return false
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), p.mayBeSecret)
	case []any:
		return slices.ContainsFunc(value, p.mayBeSecret)
	}
	text := strings.TrimSpace(reference.AsText(value))
	isInSecret := len(text) >= telling && strings.Contains(p.secretText, text)
	return !p.isRendered || p.secretText != "" && (isInSecret || !strings.Contains(p.clearText, text))
}

// chartOf returns the lines about a placement's chart: its release, and which file gave each value.
func chartOf(p *place.Placement, rendered preview, secrets *secret.Values) []string {
	values, _ := p.Values.TraceChartValues(p.ChartLayers) // the preview tells of a fault
	var rows []string
	for _, v := range values {
		name, text := strings.Join(v.Path, "."), reference.AsText(v.Value)
		if _, isBool := v.Value.(bool); rendered.mayBeSecret(v.Value) || !isBool && v.Value != nil && secrets.Show(name, text) != text {
			text = secret.Hidden
		}
		rows = append(rows, strings.Join([]string{oneLine(name), oneLine(text), v.Layer.Source()}, "\t"))
	}
	lines := section("Chart values, over the chart's own", rows)
	if rows != nil && !rendered.isRendered {
		lines = append(lines, "  They are hidden, since the package cannot be rendered to see which go into a Secret: "+rendered.cause)
	}
	return lines
}

// oneLine keeps a long text, such as a whole configuration, from widening the table.
func oneLine(text string) string {
	const longest = 100
	if strings.ContainsFunc(text, unicode.IsControl) {
		text = strconv.Quote(text)
	}
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
