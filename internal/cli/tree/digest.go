package tree

import (
	"crypto/sha256"
	"maps"
	"slices"
	"weak"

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
			files[name] = digestOfText(text, digestOfDocument)
			return nil
		})
		if err != nil {
			return digest, err
		}
	}
	return files.sum(), nil
}

func (f *Folder) digestOf(files []krm.File) driver.Digest {
	digests := fileDigests{}
	for _, file := range files {
		digests[file.Path] = f.digestOfShared(file.Data)
	}
	return digests.sum()
}

// digestOfShared sums up only once the texts whose memory sites share, and the documents that their files share.
func (f *Folder) digestOfShared(text []byte) driver.Digest {
	if len(text) < smallFile {
		return digestOfText(text, digestOfDocument)
	}
	type place struct {
		start  weak.Pointer[byte] // which lets the text be freed, and then equals no other
		length int
	}
	return driver.Remember(&f.sharedDigests, place{weak.Make(&text[0]), len(text)}, func() driver.Digest {
		return digestOfText(text, func(document []byte) driver.Digest { return f.pooled(document).digest })
	})
}

// digestOfText leaves out the line ends that a checkout has given the file, as [sameText] does.
func digestOfText(text []byte, digestOf func(document []byte) driver.Digest) driver.Digest {
	var all []byte
	for _, document := range splitDocuments(krm.Text(text)) {
		digest := digestOf(document)
		all = append(all, digest[:]...)
	}
	return sha256.Sum256(all)
}

func digestOfDocument(document []byte) driver.Digest { return sha256.Sum256(document) }

// fileDigests holds the digest of each file by its path.
type fileDigests map[string]driver.Digest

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
