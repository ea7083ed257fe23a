package function

import (
	"reflect"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// File is a setting that holds a file's text, for a function whose messages name the file.
type File struct {
	// Path is the file's place among a fleet's facts. It is empty where the text was given in another way.
	Path string
	Text string
}

// UnmarshalText takes the text as it is.
func (f *File) UnmarshalText(text []byte) error {
	f.Text = string(text)
	return nil
}

// storeSiteSetting parses a site's value into a settings struct, and first reads the file that it names, if any.
// A text that starts with @ and names no file is written with @@.
func (c *Context) storeSiteSetting(settings reflect.Value, s Setting, value krm.Field) error {
	name, isFile := strings.CutPrefix(value.Text(), "@")
	text := value.Text()
	if s.File && strings.HasPrefix(text, "@@") {
		text, isFile = name, false
	}
	if !s.File || !isFile {
		if err := s.store(settings, text); err != nil {
			return value.Errorf("%v", err)
		}
		return nil
	}
	if c.Host.Facts == nil {
		return value.Errorf("names the file %s, and only the packages that fleet generates can read a cluster's facts; here, pass %s=@FILE on the command line", name, s.Key)
	}
	fact, err := c.Host.Facts(name)
	if err != nil {
		return value.Errorf("%v", err)
	}
	if err := s.store(settings, string(krm.Text(fact.Data))); err != nil {
		return value.Errorf("names %s, which %v", fact.Path, err)
	}
	if file, ok := settings.FieldByIndex(s.index).Interface().(*File); ok {
		file.Path = fact.Path
	}
	return nil
}
