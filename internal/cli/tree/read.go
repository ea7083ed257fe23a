// Package tree reads a package tree from disk, and writes changes to it so that a crash loses nothing.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	gitignore "github.com/monochromegane/go-gitignore"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

const ignoreFile = ".krmignore"

// Tree is a folder as it was read.
type Tree struct {
	Dir string
	// Files holds the Kptfiles, YAML and JSON files, sorted by path.
	Files []krm.File
	// Attachments holds the files of the folder that Options.Attach names.
	Attachments []krm.File
	// Others holds the paths of all other files, those in .krmignore among them.
	Others []string
	// Generated has the paths of the files of each generated site package, by its folder, if Options.Generated is set.
	Generated map[string][]string
	// Charts holds the folders that are Helm charts, except those in .krmignore. Their files are among Others.
	Charts []string
	// LinkedFolders holds the links that lead to folders, whose content was not read, except those in .krmignore.
	LinkedFolders []string

	ignores   map[string]gitignore.IgnoreMatcher // by the folder of each .krmignore
	links     []string                           // symbolic links, which are never written through
	leftovers []string                           // temporary files of a run that was killed
	leftOut   []string                           // files of a fleet that git ignores
	gitFault  error                              // why git could not say which those are
	// committed has the deleted folders for which copies from git's HEAD, in committedDir, stand in.
	committed    []string
	committedDir string
}

// Options narrows or widens what Read reads.
type Options struct {
	// Attach is a folder whose files are read as attachments, even if .krmignore lists it.
	Attach string
	// Skip is an absolute folder to leave out.
	Skip string
	// Generated is for a fleet. It leaves the files of its generated packages unread, and leaves out those that git ignores.
	Generated bool
	// OnlyCluster leaves out a fleet's plans, and what it keeps for its other clusters.
	OnlyCluster string
}

// isForOthers reports whether OnlyCluster leaves a file or a folder out.
func (o Options) isForOthers(file string) bool {
	switch dir, name := path.Split(file); {
	case o.OnlyCluster == "":
		return false
	case dir == "":
		return slices.Contains([]string{layout.Plans, layout.Variants, layout.Observed}, name)
	default:
		return name != o.OnlyCluster && slices.Contains([]string{layout.Sites, layout.Facts, layout.Files}, path.Clean(dir))
	}
}

// Read reads the files below dir, as kpt would: it honours .krmignore, and leaves out hidden folders. It reads a linked
// file, and does not follow a link to a folder.
func Read(dir string, options Options) (*Tree, error) {
	w := walker{Tree: &Tree{Dir: dir, Generated: map[string][]string{}, ignores: map[string]gitignore.IgnoreMatcher{}}, options: options, isOutput: map[string]bool{}}
	if options.Generated {
		w.gitIgnored, w.gitFault = ignoredByGit(dir)
	}
	if err := w.walk("", nil); err != nil {
		return nil, err
	}
	slices.SortFunc(w.Files, func(a, b krm.File) int { return strings.Compare(a.Path, b.Path) })
	loader := newLoader(w.Tree)
	for _, files := range [][]krm.File{w.Files, w.Attachments} {
		err := parallel.Each(len(files), func(i int) (err error) {
			files[i].Data, err = loader.load(files[i].Path, w.isOutput[path.Dir(files[i].Path)])
			return err
		})
		if err != nil {
			return nil, firstOf(err)
		}
	}
	return w.Tree, nil
}

// Parse returns the tree's objects.
func (t *Tree) Parse() (*krm.List, error) {
	list, err := krm.ReadFiles(t.Files)
	if err == nil {
		list.Attachments = t.Attachments
	}
	if problem, ok := errors.AsType[*krm.Problem](err); ok && t.mayBeRawText(problem.File) {
		err = fmt.Errorf("%w; or, if the file is a template or a generator's input, list it in %s", err, ignoreFile)
	}
	return list, err
}

// mayBeRawText reports whether a file that cannot be parsed was perhaps never meant to hold objects.
func (t *Tree) mayBeRawText(name string) bool {
	return layout.Holds(layout.Blueprints, name) || slices.ContainsFunc(t.Files, func(f krm.File) bool {
		return f.Path == name && (bytes.Contains(f.Data, []byte("{{")) || bytes.Contains(f.Data, []byte("{%")))
	})
}

// HasObserved reports whether there is a folder of dumps with files that would otherwise have been parsed.
func (t *Tree) HasObserved() bool {
	return slices.ContainsFunc(t.Others, func(file string) bool {
		return layout.Holds(layout.Observed, file) && isResourceFile(path.Base(file))
	})
}

func (t *Tree) abs(file string) string {
	if slices.ContainsFunc(t.committed, func(dir string) bool { return layout.Holds(dir, file) }) {
		return filepath.Join(t.committedDir, filepath.FromSlash(file))
	}
	return filepath.Join(t.Dir, filepath.FromSlash(file))
}

type walker struct {
	*Tree
	options Options
	// inGenerated is the folder of the generated package that is being walked, or "".
	inGenerated string
	// isOutput has each folder at or below a generated package.
	isOutput   map[string]bool
	gitIgnored map[string]bool
}

// walk visits a folder. A .krmignore holds for its folder and those below, up to the next package.
func (w *walker) walk(dir string, ignore gitignore.IgnoreMatcher) error {
	entries, err := os.ReadDir(w.abs(dir))
	if err != nil {
		return err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if has(ignoreFile) {
		patterns, err := os.ReadFile(w.abs(path.Join(dir, ignoreFile)))
		if err != nil {
			return err
		}
		ignore = gitignore.NewGitIgnoreFromReader(w.abs(dir), bytes.NewReader(krm.Text(patterns)))
		w.ignores[dir] = ignore
	} else if has("Kptfile") {
		ignore = nil
	}
	if has(chartFile) && (ignore == nil || !ignore.Match(w.abs(path.Join(dir, chartFile)), false)) && w.isChart(dir) {
		w.Charts = append(w.Charts, dir)
		ignore = chartFiles{w.abs(dir), has("Kptfile"), ignore}
	}
	if has("Kptfile") && w.isGenerated(dir) {
		w.inGenerated = dir
		defer func() { w.inGenerated = "" }()
	}
	if w.inGenerated != "" {
		w.isOutput[dir] = true
	}
	for _, entry := range entries {
		if err := w.visit(path.Join(dir, entry.Name()), entry, ignore); err != nil {
			return err
		}
	}
	return nil
}

// isFleet reports whether the folder is a fleet's, as far as can be told before its files are parsed.
func (w *walker) isFleet() bool {
	kptfile, _ := ReadFile(w.abs("Kptfile")) // a fleet may have none before its first run
	return w.options.Generated || bytes.Contains(kptfile, []byte(layout.PlanRootKey))
}

// everything ignores all that is below an ignored folder.
type everything struct{}

func (everything) Match(string, bool) bool { return true }

func (w *walker) visit(file string, entry fs.DirEntry, ignore gitignore.IgnoreMatcher) error {
	if w.options.isForOthers(file) {
		return nil
	}
	name, regular := entry.Name(), entry.Type().IsRegular()
	ignored := ignore != nil && ignore.Match(w.abs(file), entry.IsDir())
	if _, below := ignore.(everything); entry.IsDir() && keptVisible(file) && !below {
		ignored = false
	}
	if w.gitIgnored[file] && !strings.HasSuffix(name, tempSuffix) {
		if !ignored {
			w.leftOut = append(w.leftOut, file)
		}
		return nil
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		w.links = append(w.links, file)
		info, err := os.Stat(w.abs(file))
		if err != nil && isResourceFile(name) && !ignored && name[0] != '.' {
			return fmt.Errorf("%s is a link that leads nowhere; repair or remove it", file)
		}
		regular = err == nil && info.Mode().IsRegular()
		if err == nil && info.IsDir() && w.wouldRead(file, ignore) {
			w.LinkedFolders = append(w.LinkedFolders, file)
		}
	}
	switch {
	case strings.HasSuffix(name, tempSuffix):
		w.leftovers = append(w.leftovers, file)
	case entry.IsDir() && name[0] == '.' && name != ".git" && layout.Holds(layout.Plans, file):
		return w.walkIgnored(file) // so that CheckPlansAreRead sees it
	case entry.IsDir() && (name[0] == '.' || w.abs(file) == w.options.Skip):
	case entry.IsDir() && (ignored || file == layout.Observed || slices.Contains([]string{layout.Facts, layout.Values, layout.Files}, file) && w.isFleet()):
		return w.walkIgnored(file)
	case entry.IsDir():
		return w.walk(file, ignore)
	case !regular:
	case w.options.Attach != "" && path.Dir(file) == w.options.Attach && isResourceFile(name):
		w.Attachments = append(w.Attachments, krm.File{Path: file})
		w.Others = append(w.Others, file)
	case ignored || !isResourceFile(name):
		w.Others = append(w.Others, file)
	case w.inGenerated != "" && w.options.Generated:
		w.Generated[w.inGenerated] = append(w.Generated[w.inGenerated], file)
	default:
		w.Files = append(w.Files, krm.File{Path: file})
	}
	return nil
}

// wouldRead reports whether a run would use the files of a folder, if it were no link.
func (w *walker) wouldRead(dir string, ignore gitignore.IgnoreMatcher) bool {
	if layout.Holds(layout.Plans, dir) || slices.ContainsFunc(w.Charts, func(chart string) bool { return layout.Holds(chart, dir) }) {
		return true
	}
	return path.Base(dir)[0] != '.' && dir != layout.Observed && dir != layout.Sites && (ignore == nil || !ignore.Match(w.abs(dir), true))
}

func (w *walker) walkIgnored(dir string) error {
	entries, err := os.ReadDir(w.abs(dir))
	if errors.Is(err, fs.ErrPermission) {
		return nil
	}
	for _, entry := range entries {
		err = errors.Join(err, w.visit(path.Join(dir, entry.Name()), entry, everything{}))
	}
	return err
}

func isResourceFile(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return !strings.HasPrefix(name, "._") // macOS puts a file's attributes there
	}
	return name == "Kptfile"
}
