// Package searchreplace finds fields by their value or path, and gives them a value or a comment.
package searchreplace

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	ByValue      string `key:"by-value" help:"Match fields that have this value"`
	ByValueRegex string `key:"by-value-regex" help:"Match fields whose value holds a match of this regular expression"`
	ByPath       string `key:"by-path" help:"Match fields at this path, in which * is any key, ** any keys and [*] any item"`
	ByFilePath   string `key:"by-file-path" help:"Search only the files that match this pattern, such as **/*.yaml"`
	PutValue     string `key:"put-value" help:"The new value, in which ${1} is the expression's first group"`
	PutComment   string `key:"put-comment" help:"The comment to put at the end of the line, with groups as in put-value"`
}

// Function returns search-replace.
func Function() function.Function {
	info := function.Info{
		Name: "search-replace", Summary: "Find fields by value or path, and give them a value or a comment", Doc: doc,
		Stateless: true, RunsOnce: true, Replaces: "search-replace",
		Example: "specialize search-replace shop -- by-path=spec.replicas put-value=3",
	}
	return function.New(info, run)
}

type search struct {
	*function.Context
	settings
	expression *regexp.Regexp
	found      bool
}

func run(c *function.Call[settings]) error {
	s := &search{Context: c.Context, settings: c.Settings}
	if err := s.prepare(); err != nil {
		return err
	}
	for _, o := range c.List.Items() {
		file := strings.TrimPrefix(o.Path, c.List.Dir+"/")
		if s.ByFilePath == "" || doublestar.MatchUnvalidated(s.ByFilePath, file) {
			c.Fail(krm.EditChecked(o, func() { s.in(o) }))
		}
	}
	if !s.found {
		c.Notef("search-replace matched no field")
	}
	return nil
}

func (s *search) prepare() (err error) {
	switch {
	case s.ByValue != "" && s.ByValueRegex != "":
		return errors.New("search-replace was given both by-value and by-value-regex; keep one")
	case !doublestar.ValidatePattern(s.ByFilePath):
		return fmt.Errorf("the setting by-file-path is %q, which is not a pattern; close its brackets", s.ByFilePath)
	case s.ByValueRegex == "":
		return nil
	}
	s.expression, err = regexp.Compile(s.ByValueRegex)
	if err != nil {
		return fmt.Errorf("the setting by-value-regex is not usable: %w; correct it", err)
	}
	for _, group := range regexp.MustCompile(`\$\{(\d+)}`).FindAllStringSubmatch(s.PutValue+" "+s.PutComment, -1) {
		if n, _ := strconv.Atoi(group[1]); n == 0 || n > s.expression.NumSubexp() {
			return fmt.Errorf("%s stands for no group of by-value-regex, which has %d; correct one of them", group[0], s.expression.NumSubexp())
		}
	}
	return nil
}

func (s *search) in(o *krm.Object) {
	byValue := s.ByValue != "" || s.expression != nil
	keys := strings.Split(s.ByPath, ".")
	// A plain path with a value to put names a field that need not be there yet.
	if !byValue && s.PutValue != "" && !strings.ContainsAny(s.ByPath, "*[") && !slices.Contains(keys, "") && !o.Get(keys...).Exists() {
		o.Get(keys...).Set(edit.Bare(o, s.ByPath, s.PutValue))
	}
	edit.WalkScalars(o, func(p *edit.Scalar) {
		isSingle := !p.IsMap() && !p.IsList()
		switch {
		case isSingle && byValue && !s.matchesValue(p.Node.Value):
		case s.ByPath == "" && (!isSingle || !byValue):
		case s.ByPath != "" && !matchesPath(keys, strings.Split(p.Dotted(), ".")):
		case isSingle:
			s.put(p)
		case p.IsList() && p.Key != nil && s.PutComment != "":
			s.found = true
			p.SetComment(s.PutComment)
		}
	})
}

func (s *search) matchesValue(text string) bool {
	if s.expression != nil {
		return s.expression.MatchString(text)
	}
	return text == s.ByValue
}

func (s *search) put(p *edit.Scalar) {
	s.found = true
	if s.PutValue == "" && s.PutComment == "" {
		s.Note(p.Errorf("is %q", p.Node.Value))
		return
	}
	groups := s.groupsIn(p.Node.Value)
	if s.PutComment != "" {
		p.SetComment(groups.Replace(s.PutComment))
	}
	if s.PutValue != "" {
		p.Put(groups.Replace(s.PutValue))
	}
}

// groupsIn returns what replaces ${1}, ${2} and so on by the groups that the expression finds in a text.
func (s *search) groupsIn(text string) *strings.Replacer {
	var pairs []string
	if s.expression != nil {
		for i, group := range s.expression.FindStringSubmatch(text) {
			pairs = append(pairs, "${"+strconv.Itoa(i)+"}", group)
		}
	}
	return strings.NewReplacer(pairs...)
}
