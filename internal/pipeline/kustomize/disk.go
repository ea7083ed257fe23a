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

// memoryDisk shows kustomize the package's files as the pipeline has left them. Its FileSystem has only their names, so
// that just the files that the build uses are read.
type memoryDisk struct {
	filesys.FileSystem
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
		objects: map[string][]*krm.Object{}, read: map[string]bool{},
	}
	for _, o := range pkg.Tree() {
		d.objects[d.relative(o)] = append(d.objects[d.relative(o)], o)
	}
	for _, file := range slices.AppendSeq(files.Files("."), maps.Keys(d.objects)) {
		// This refuses some odd names. Such a file is then missing, which matters only if the build asks for it.
		_ = d.WriteFile(path.Join(top, file), nil)
	}
	return d
}

func (d *memoryDisk) relative(o *krm.Object) string { return strings.TrimPrefix(o.Path, d.dir+"/") }

// ReadFile is the only way by which kustomize learns of a path, so it is where remote ones are refused.
func (d *memoryDisk) ReadFile(name string) ([]byte, error) {
	if _, err := d.FileSystem.ReadFile(name); err != nil {
		return nil, err
	}
	file := strings.TrimPrefix(filepath.ToSlash(name), top+"/")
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
