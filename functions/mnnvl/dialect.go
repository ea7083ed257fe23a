package mnnvl

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// Grove's annotations.
const (
	autoKey  = "grove.io/auto-mnnvl"
	groupKey = "grove.io/mnnvl-group"
	noGroup  = "none"
)

var groveKeys = [...]string{autoKey, groupKey}

const groupNameRule = "is not a group name; use 1 to 63 lower-case letters, digits and hyphens, with a letter or digit at each end"

func isGroupName(text string) bool { return len(content.IsDNS1123Label(text)) == 0 }

// dialect is the annotation that some releases of Grove read.
type dialect struct {
	name, key string
	// on and off are the values that enrol and opt out. Where any group name enrols, on is empty.
	on, off string
}

var dialects = [...]dialect{
	{name: "auto", key: autoKey, on: "enabled", off: "disabled"},
	{name: "boolean", key: autoKey, on: "true", off: "false"},
	{name: "group", key: groupKey, off: noGroup},
}

func dialectNamed(name string) dialect {
	return dialects[slices.IndexFunc(dialects[:], func(d dialect) bool { return d.name == name })]
}

func (d dialect) grouped() bool { return d.key == groupKey }

// mark is the value of one of Grove's annotations.
type mark struct {
	text string
	// bare is true for an unquoted boolean or number, which the API server refuses as an annotation.
	bare bool
}

// marks is Grove's annotations in one place, by key.
type marks map[string]mark

// show gives a key's value for a message.
func (m marks) show(key string) string {
	if value, ok := m[key]; ok {
		return strconv.Quote(value.text)
	}
	return "absent"
}

// enrolling returns the value that enrols a set on this site.
func (s site) enrolling() string {
	if s.dialect.grouped() {
		return string(s.Group)
	}
	return s.dialect.on
}

// translate returns what a value of autoKey, from any dialect, is in the site's.
func (s site) translate(text string) (string, bool) {
	for _, d := range dialects {
		switch {
		case d.grouped():
		case text == d.on:
			return s.enrolling(), true
		case text == d.off:
			return s.dialect.off, true
		}
	}
	return "", false
}

// migrated returns one place's annotations in the site's dialect. What has no translation stays, for faults to refuse.
func (s site) migrated(m marks) marks {
	auto, hasAuto := m[autoKey]
	group, hasGroup := m[groupKey]
	value, known := s.translate(auto.text)
	switch {
	case s.dialect.grouped() && known && !hasGroup:
		return marks{groupKey: {text: value}}
	case s.dialect.grouped():
	case group.text == noGroup && (!hasAuto || value == s.dialect.off):
		return marks{autoKey: {text: s.dialect.off}}
	case known:
		m = maps.Clone(m)
		m[autoKey] = mark{text: value}
	}
	return m
}

// faults returns, by key, what is wrong with one place's annotations whether or not the site has the feature.
func (s site) faults(m marks) map[string]string {
	d, faults := s.dialect, map[string]string{}
	auto, hasAuto := m[autoKey]
	group, hasGroup := m[groupKey]
	value, known := s.translate(auto.text)

	switch {
	case !hasAuto || d.grouped() && hasGroup:
	case d.grouped() && known:
		faults[autoKey] = fmt.Sprintf("is %q, which Grove ignores in the group dialect; write %s: %s instead, or set migrate=true", auto.text, groupKey, value)
	case d.grouped():
		faults[autoKey] = fmt.Sprintf("is %q, which Grove ignores in the group dialect; write %s instead, with a group name or %s", auto.text, groupKey, noGroup)
	case !known:
		faults[autoKey] = fmt.Sprintf("is %q; use %q or %q", auto.text, d.on, d.off)
	case value != auto.text:
		faults[autoKey] = fmt.Sprintf("is %q, which the %s dialect does not have; write %q, or set migrate=true", auto.text, d.name, value)
	case auto.bare:
		faults[autoKey] = fmt.Sprintf("is not a string, as an annotation must be; write %q with the quotes, or set migrate=true", value)
	}

	switch {
	case !hasGroup:
	case !isGroupName(group.text):
		faults[groupKey] = fmt.Sprintf("%q %s", group.text, groupNameRule)
	case group.bare:
		faults[groupKey] = fmt.Sprintf("is not a string, as an annotation must be; write %q with the quotes", group.text)
	case d.grouped():
	case value == d.off:
		faults[groupKey] = fmt.Sprintf("is %q beside %s: %s, and Grove refuses the two together; remove one", group.text, autoKey, auto.text)
	case group.text == noGroup && !hasAuto:
		faults[groupKey] = fmt.Sprintf("is %q, which opts nothing out in the %s dialect, so Grove would enrol the set anyway; "+
			"write %s: %q instead, or set migrate=true", noGroup, d.name, autoKey, d.off)
	}
	return faults
}

// asks reports whether Grove takes an annotation for an opt-in, and so refuses it where the feature is off.
func (d dialect) asks(key string, value mark) bool {
	if key == groupKey {
		return !d.grouped() || value.text != noGroup
	}
	return !d.grouped() && value.text == d.on
}
