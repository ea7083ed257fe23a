package tree

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// Digest returns the digest of a generated package as the run would leave it: as it was replaced, or else as the target has it.
// It is zero for a package with no files.
func (f *Folder) Digest(dir string) (driver.Digest, error) {
	f.mu.Lock()
	digest, wasReplaced := f.digests[dir]
	f.mu.Unlock()
	if wasReplaced {
		return digest, nil
	}
	files := fileDigests{}
	for _, name := range f.target.Generated[dir] {
		err := f.target.borrow(name, func(text []byte) error {
			files.add(name, text)
			return nil
		})
		if err != nil {
			return digest, err
		}
	}
	return files.sum(), nil
}

func digestOf(files []krm.File) driver.Digest {
	digests := fileDigests{}
	for _, file := range files {
		digests.add(file.Path, file.Data)
	}
	return digests.sum()
}

// fileDigests holds the digest of each file by its path.
type fileDigests map[string]driver.Digest

// add leaves out the line ends that a checkout has given the file, as [sameText] does.
func (d fileDigests) add(name string, text []byte) { d[name] = sha256.Sum256(krm.Text(text)) }

func (d fileDigests) sum() driver.Digest {
	if len(d) == 0 {
		return driver.Digest{}
	}
	var all []byte
	for _, name := range slices.Sorted(maps.Keys(d)) {
		digest := d[name]
		all = append(append(append(all, name...), 0), digest[:]...)
	}
	return sha256.Sum256(all)
}
