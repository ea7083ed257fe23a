package krm

import (
	"fmt"
	"slices"
	"strings"
)

// Problem is a diagnostic: what is wrong, and where. [Object.Errorf] and [Field.Errorf] make them. Whoever knows more
// about one fills in a field, and only [Problem.Error] turns the fields into text.
type Problem struct {
	// Package is the folder of the package that the problem was found in. It is printed only where there is no File.
	Package string
	File    string
	Object  ID
	Field   string
	// Detail is the cause and the way out. It carries on from the name of the field.
	Detail string
	// Placed is true if Detail itself says where the problem is, so that the fields above are not printed.
	Placed bool
	// Sites names the packages that share the problem. If Package is set, these are the others. If not, they are all of
	// them, and File is what they were made from.
	Sites []string
	// Notes follow the detail, each in parentheses.
	Notes []string
}

// Error gives the whole message.
func (p *Problem) Error() string {
	var places []string
	switch {
	case p.Placed:
	case p.File != "":
		places = append(places, p.File)
	case p.Package != "":
		places = append(places, "package "+p.Package)
	}
	message := p.Local()
	if sites := Abridge(p.Sites, 5, ", "); sites != "" && p.Package == "" {
		places = append(places, "for "+sites)
	} else if sites != "" {
		message += " (and the same for " + sites + ")"
	}
	if len(places) == 0 {
		return message
	}
	return strings.Join(places, ", ") + ": " + message
}

// Local is the message without files and sites, for text that must be the same wherever the package lies.
func (p *Problem) Local() string {
	message := p.Detail
	if !p.Placed {
		message = strings.TrimSpace(p.Field + " " + message)
	}
	if object := p.Object.String(); object != "" && !p.Placed {
		message = object + ": " + message
	}
	for _, note := range p.Notes {
		message += " (" + note + ")"
	}
	return message
}

// Note adds a remark.
func (p *Problem) Note(format string, args ...any) {
	p.Notes = append(slices.Clip(p.Notes), fmt.Sprintf(format, args...))
}

// Within returns the message as it reads inside a folder: with a relative file, and no package.
func (p *Problem) Within(dir string) string {
	inside := *p
	inside.File = strings.TrimPrefix(p.File, dir+"/")
	inside.Package = ""
	return inside.Error()
}

// Abridge joins the first items of a list, and gives the number of the rest.
func Abridge(items []string, shown int, separator string) string {
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], separator), len(items)-shown)
}

// NameFields is for an object that nobody has written, and that stands for values written elsewhere. A problem with one
// of its fields then starts with what name returns for the field's path, unless that is "".
func (o *Object) NameFields(name func(path string) string) { o.nameField = name }

func (o *Object) problem(field, format string, args []any) *Problem {
	detail := fmt.Sprintf(format, args...)
	if o.nameField != nil {
		if name := o.nameField(field); name != "" {
			return &Problem{Detail: name + " " + detail}
		}
	}
	return &Problem{Object: o.ID(), File: o.Path, Field: field, Detail: detail}
}
