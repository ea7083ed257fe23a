// Package setimage changes the name, tag or digest of an image wherever it is used.
package setimage

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Name    string `key:"name" help:"The image to change, without its tag or digest"`
	NewName string `key:"newName" help:"Its new name"`
	NewTag  string `key:"newTag" help:"Its new tag"`
	Digest  string `key:"digest" help:"Its new digest, such as sha256:3cbb…"`
}

// Function returns set-image.
func Function() function.Function {
	info := function.Info{
		Name: "set-image", Summary: "Change an image's name, tag or digest wherever it is used", Doc: doc,
		ReadsConfig: true, Stateless: true, Replaces: "set-image",
		Example: "specialize set-image shop -- name=nginx newTag=1.29",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		s := c.Settings
		var additional []edit.FieldSpec
		if c.Config != nil {
			if err := edit.CheckConfig(c.Config, info, "ConfigMap", "SetImage"); err != nil {
				return err
			}
			s.read(edit.Pairs(c.Config, "image"))
			additional = edit.ReadFieldSpecs(c.Config.Root(), "additionalImageFields")
		}
		matcher, err := s.check()
		if err != nil {
			return err
		}
		for _, o := range c.List.Items() {
			if o.Type().Kind == "CustomResourceDefinition" {
				continue
			}
			fields := imagesIn(nil, o.Root())
			for _, spec := range additional {
				fields = append(fields, spec.Find(o)...)
			}
			for _, field := range fields {
				s.apply(field, matcher)
			}
		}
		return nil
	})
}

// read fills the settings that were not given as arguments.
func (s *settings) read(image krm.Field) {
	image.Only("name", "newName", "newTag", "digest")
	s.Name = cmp.Or(s.Name, image.Get("name").Text())
	s.NewName = cmp.Or(s.NewName, image.Get("newName").Text())
	s.NewTag = cmp.Or(s.NewTag, image.Get("newTag").Text())
	s.Digest = cmp.Or(s.Digest, image.Get("digest").Text())
}

// check returns the expression that matches the names of the images to change.
func (s settings) check() (*regexp.Regexp, error) {
	switch {
	case s.Name == "":
		return nil, errors.New("set-image was given no name; set name to the image to change")
	case s.NewName+s.NewTag+s.Digest == "":
		return nil, fmt.Errorf("set-image has nothing to change in %s; set newName, newTag or digest", s.Name)
	case s.NewTag != "" && s.Digest != "":
		return nil, fmt.Errorf("set-image was given both a newTag and a digest for %s; keep one", s.Name)
	}
	matcher, err := regexp.Compile("^(?:" + s.Name + ")$")
	if err != nil {
		return nil, fmt.Errorf("the setting name is %q, which is no image's name and no regular expression; correct it", s.Name)
	}
	return matcher, nil
}

// imagesIn adds the image of each container below a field, in an object of any kind.
func imagesIn(found []krm.Field, f krm.Field) []krm.Field {
	if f.IsList() {
		for _, item := range f.Items() {
			found = imagesIn(found, item)
		}
	}
	if !f.IsMap() {
		return found
	}
	for key, value := range f.Entries() {
		if key != "containers" && key != "initContainers" || !value.IsList() {
			found = imagesIn(found, value)
			continue
		}
		for _, container := range value.Items() {
			if container.IsMap() && container.Get("image").IsString() {
				found = append(found, container.Get("image"))
			}
		}
	}
	return found
}

func (s settings) apply(field krm.Field, matcher *regexp.Regexp) {
	image := field.Text()
	name, version := split(image)
	if image == "" || !matcher.MatchString(name) && !matcher.MatchString(image) {
		return
	}
	if s.NewTag != "" {
		version = ":" + s.NewTag
	}
	if s.Digest != "" {
		version = "@" + s.Digest
	}
	field.Set(krm.Str(cmp.Or(s.NewName, name) + version))
}

// split cuts an image before its tag or digest. A colon before the last slash is a registry's port.
func split(image string) (name, version string) {
	name, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name = name[:colon]
	}
	return name, image[len(name):]
}
