package kubeversion

import (
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// components holds the programs that are released with Kubernetes, so that the cluster's version is theirs.
var components = [...]string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy", "kubelet", "hyperkube"}

// commandLine is a container's command and args.
type commandLine struct{ container krm.Field }

// word is an argument, or a word of an argument that is a shell script.
type word struct {
	item  krm.Field
	start int // in the item's text
	text  string
}

// flag is a flag with its value, which is part of the same word or else the next word.
type flag struct {
	name, value word
}

func (c commandLine) words() []word {
	var words []word
	for _, key := range []string{"command", "args"} {
		for _, item := range c.container.Get(key).Items() {
			text := item.Text()
			if strings.HasPrefix(text, "-") || len(words) > 0 && words[len(words)-1].text == "--feature-gates" {
				words = append(words, word{item, 0, text})
				continue
			}
			offset := 0
			for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n;\\", r) }) {
				offset += strings.Index(text[offset:], part)
				words = append(words, word{item, offset, part})
				offset += len(part)
			}
		}
	}
	return words
}

// mentions is a quick test that spares most containers the split into words.
func (c commandLine) mentions(text string) bool {
	has := func(item krm.Field) bool {
		return !item.IsMap() && !item.IsList() && strings.Contains(item.Text(), text)
	}
	return slices.ContainsFunc(c.container.Get("args").Items(), has) || slices.ContainsFunc(c.container.Get("command").Items(), has)
}

// flags returns each use of a flag. A boolean flag never takes the next word, and alone is true.
func (c commandLine) flags(name string, boolean bool) []flag {
	var flags []flag
	words := c.words()
	for i, w := range words {
		key, value, joined := strings.Cut(w.text, "=")
		switch {
		case key != "--"+name && key != "-"+name:
		case joined:
			flags = append(flags, flag{w, word{w.item, w.start + len(key) + 1, value}})
		case boolean:
			flags = append(flags, flag{w, word{text: "true"}})
		case i+1 < len(words):
			flags = append(flags, flag{w, words[i+1]})
		}
	}
	return flags
}

// last returns the use of a flag that counts, among those of its names.
func (c commandLine) last(boolean bool, names ...string) (flag, bool) {
	for _, name := range names {
		if flags := c.flags(name, boolean); len(flags) > 0 {
			return flags[len(flags)-1], true
		}
	}
	return flag{}, false
}

// isComponent goes by the command, and by the image where there is none.
func (c commandLine) isComponent() bool {
	if c.container.Get("command").Len() == 0 {
		image, _, _ := strings.Cut(c.container.Get("image").Text(), "@")
		image, _, _ = strings.Cut(path.Base(image), ":")
		return slices.Contains(components[:], strings.TrimSuffix(strings.TrimSuffix(image, "-amd64"), "-arm64"))
	}
	// A shell or a wrapper may come first. A word behind a flag is that flag's value, such as /var/lib/kubelet.
	isValue := false
	for _, w := range c.words() {
		isFlag := strings.HasPrefix(w.text, "-")
		if !isFlag && !isValue && slices.Contains(components[:], path.Base(w.text)) && !strings.Contains(w.text, "/lib/") {
			return true
		}
		isValue = strings.HasPrefix(w.text, "--") && w.text != "--" && !strings.Contains(w.text, "=")
	}
	return false
}

func (fl flag) text() string { return strings.Trim(fl.value.text, `"'`) }

// set changes the value, and keeps a shell's quotes around it.
func (fl flag) set(value string) {
	fl.value.replace(strings.Replace(fl.value.text, fl.text(), value, 1))
}

func (fl flag) remove() {
	if !strings.Contains(fl.name.text, "=") {
		fl.value.replace("")
	}
	fl.name.replace("")
}

// replace leaves the places of earlier words as they are, so edit a command line from its end.
func (w word) replace(with string) {
	text := w.item.Text()
	text = text[:w.start] + with + text[w.start+len(w.text):]
	if text == "" {
		w.item.Set(krm.Value{})
	} else {
		w.item.Set(krm.Str(text))
	}
}
