package kustomize

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/krm"
)

// top is where the package lies on the disk that kustomize sees.
const top = "/.package"

// memoryDisk shows kustomize the package's files as the pipeline has left them. It reads only those that the build uses.
type memoryDisk struct {
	// FileSystem stays empty, since it refuses names that a real disk takes. A build calls only the methods below.
	filesys.FileSystem
	// isDir has every path, and tells the folders from the files.
	isDir   map[string]bool
	dir     string
	files   source.Package
	objects map[string][]*krm.Object
	// main is the kustomization at the top.
	main string

	read    map[string]bool
	refusal error
}

func newMemoryDisk(pkg *krm.Package, files source.Package) *memoryDisk {
	d := &memoryDisk{
		FileSystem: filesys.MakeFsInMemory(), dir: pkg.Dir, files: files, main: In(pkg, files),
		objects: map[string][]*krm.Object{}, read: map[string]bool{}, isDir: map[string]bool{"/": true},
	}
	for _, o := range pkg.Tree() {
		d.objects[d.relative(o)] = append(d.objects[d.relative(o)], o)
	}
	for _, file := range slices.AppendSeq(files.Files("."), maps.Keys(d.objects)) {
		d.isDir[path.Join(top, file)] = false
		for dir := path.Dir(path.Join(top, file)); !d.isDir[dir]; dir = path.Dir(dir) {
			d.isDir[dir] = true
		}
	}
	return d
}

func clean(name string) string { return path.Clean(filepath.ToSlash(name)) }

func (d *memoryDisk) IsDir(name string) bool { return d.isDir[clean(name)] }

func (d *memoryDisk) Exists(name string) bool {
	_, exists := d.isDir[clean(name)]
	return exists
}

// CleanedAbs returns a folder, or a file's folder and its name.
func (d *memoryDisk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	name = clean(name)
	switch {
	case d.IsDir(name):
		return filesys.ConfirmedDir(name), "", nil
	case d.Exists(name):
		return filesys.ConfirmedDir(path.Dir(name)), path.Base(name), nil
	}
	return d.FileSystem.CleanedAbs(name) // which words the error as kustomize expects
}

func (d *memoryDisk) relative(o *krm.Object) string { return strings.TrimPrefix(o.Path, d.dir+"/") }

// ReadFile is the only way by which kustomize learns of a path, so it is where remote ones are refused.
func (d *memoryDisk) ReadFile(name string) ([]byte, error) {
	if !d.Exists(name) || d.IsDir(name) {
		return d.FileSystem.ReadFile(name)
	}
	file := strings.TrimPrefix(clean(name), top+"/")
	d.read[file] = true
	data, err := d.content(file)
	if err == nil && isKustomization(file) {
		data, err = d.prepare(file, data)
	}
	d.refusal = cmp.Or(d.refusal, err)
	return data, err
}

// content returns a file's own bytes if the pipeline has left its objects alone, since a generator hashes those bytes.
func (d *memoryDisk) content(file string) ([]byte, error) {
	objects := d.objects[file]
	if d.files.Has(file) {
		data, err := d.files.Read(file)
		if err != nil || !d.files.WasParsed(file) {
			return data, err
		}
		original, err := krm.ReadFiles([]krm.File{{Path: file, Data: data}})
		if err != nil {
			return nil, err
		}
		isUntouched := func(before, now *krm.Object) bool { return before.SameAs(now) || before.StripUpstream().SameAs(now) }
		if slices.EqualFunc(original.Items(), objects, isUntouched) {
			return data, nil
		}
	}
	if objects == nil {
		return nil, nil
	}
	written, err := krm.NewList("", objects...).Files()
	if err != nil {
		return nil, err
	}
	return written[0].Data, nil
}

func (d *memoryDisk) hasKustomization(folder string) bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool { return d.files.Has(path.Join(folder, name)) })
}

// generated returns the files with deployable objects that the pipeline has added.
func (d *memoryDisk) generated() []string {
	var files []string
	for file, objects := range d.objects {
		if !d.files.Has(file) && slices.ContainsFunc(objects, isDeployable) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}
