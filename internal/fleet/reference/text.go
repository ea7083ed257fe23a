package reference

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/diag"
)

// Cut takes the text that follows a ${, and returns the reference's source and what follows its closing brace. Braces
// and quotes within the source come in pairs.
func Cut(text string) (source, after string, closed bool) {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

var (
	// fieldOfName matches where one of the names has a field read, and startsWithField a word that has, at the start.
	fieldOfName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[^\w.$-])(` + strings.Join(names[:], "|") + `)\s*(\.\s*[\w?]|\[\??\s*["'a-z])`)
	})
	startsWithField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([A-Za-z][\w-]*)\s*(\.[\w?]|\[["'])`) })
)

// IsExpression reports whether the source of a ${…} reads a field of one of the names. One that starts with such a field is
// taken for an expression even if it is faulty, and any other only if CEL can parse it.
func IsExpression(source string) bool {
	if !fieldOfName().MatchString(source) {
		return false
	}
	if slices.Contains(names[:], firstWord(source)) {
		return true
	}
	env, err := environment()
	if err != nil {
		return true // so that it is reported
	}
	tree, issues := env.Parse(source)
	if issues.Err() != nil {
		return strings.ContainsAny(source, "({") && !strings.Contains(source, "${") // a call or a map, which no shell has there
	}
	return len(readsOf(tree.NativeRep())) > 0
}

// firstWord returns the word that a source starts with, if it goes on to read a field of that word.
func firstWord(source string) string {
	if match := startsWithField().FindStringSubmatch(source); match != nil {
		return match[1]
	}
	return ""
}

// Text is a text with references, in a place where other programs' ${…} may stand too. Many goroutines may use it.
type Text struct{ parts []part }

// part is an expression, or else a literal.
type part struct {
	expression *Expression
	literal    string
	// lookalike is the source of a ${word.field} that is part of the literal. It is a mistake if word is an interface or a pool.
	lookalike string
}

// ParseText returns nil for a text in which there is nothing to replace or to check.
func ParseText(text string) (*Text, error) {
	var t Text
	for done, next := 0, 0; ; {
		start := strings.Index(text[next:], "${")
		if start < 0 && t.parts == nil {
			return nil, nil
		}
		if start < 0 {
			t.parts = append(t.parts, part{literal: text[done:]})
			return &t, nil
		}
		start += next
		next = start + len("${")
		source, _, closed := Cut(text[next:min(len(text), next+maxSource)])
		end := next + len(source) + len("}")
		if !closed {
			source, _, _ = strings.Cut(source, "\n")
		}
		word, isExpression := firstWord(source), IsExpression(source)
		switch {
		case word == "" && (!isExpression || !closed):
		case strings.HasSuffix(text[:start], "$"):
			if isExpression || nearName(word) != "" {
				t.parts, done = append(t.parts, part{literal: text[done : start-1]}), start
			}
		case isExpression && !closed:
			return nil, &Error{source, errors.New("that is not closed; add the }, or write $${ for a text that is no reference")}
		case isExpression:
			t.parts = append(t.parts, part{literal: text[done:start]}, part{expression: NewExpression(source)})
			done, next = end, end
		case nearName(word) != "":
			return nil, &Error{source, fmt.Errorf("no reference starts with %s; write %s, or $${ for a text that is no reference", word, nearName(word))}
		default:
			t.parts, done = append(t.parts, part{literal: text[done:start], lookalike: source}), start
		}
	}
}

// maxSource is the most bytes that one reference has. It keeps a text with many a ${ and no } from taking long.
const maxSource = 8 << 10

// nearName returns the name that a word is probably a typo of, or "".
func nearName(word string) string {
	for _, name := range names {
		if word != "" && diag.IsLikelyTypo(word, name) {
			return name
		}
	}
	return ""
}

// Evaluate gives a text that is exactly one reference the type of its result. Any other is a string.
func (t *Text) Evaluate(scope Scope) (any, error) {
	if p := t.parts; len(p) == 3 && p[1].expression != nil && p[0] == (part{}) && p[2] == (part{}) {
		return p[1].expression.Evaluate(scope)
	}
	return t.String(scope)
}

// String returns the text with its references replaced.
func (t *Text) String(scope Scope) (string, error) {
	var out strings.Builder
	for _, p := range t.parts {
		if err := checkLookalike(p.lookalike, scope); err != nil {
			return "", err
		}
		out.WriteString(p.literal)
		if p.expression == nil {
			continue
		}
		result, err := p.expression.Evaluate(scope)
		if err != nil {
			return "", err
		}
		if out.Len() > maxText {
			return "", &Error{p.expression.source, ErrTooLarge}
		}
		out.WriteString(AsText(result))
	}
	return out.String(), nil
}

// maxText leaves room for a large literal around the references.
const maxText = 4 * MaxSize

func checkLookalike(source string, scope Scope) error {
	if source == "" {
		return nil
	}
	for _, name := range []string{Interfaces, Pools} {
		content, _ := scope.Lookup(name, nil) // where there is none yet, the word names none
		if content[firstWord(source)] != nil {
			return &Error{source, fmt.Errorf("that would be deployed as it is; write ${%s.%s}", name, strings.TrimSpace(source))}
		}
	}
	return nil
}

// AsText returns a result as it stands within a text. A list or a map is JSON, which is also YAML.
func AsText(result any) string {
	if text, ok := result.(string); ok {
		return text
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(result) // a result has only the types of JSON
	return strings.TrimSuffix(out.String(), "\n")
}
