package main

import (
	"crypto/sha256"
	"fmt"
)

// dist writes an archive of the binary for each platform, and their checksums in the form that sha256sum reads.
func dist(o options, build builder) error {
	var archives []file
	sums := file{name: fmt.Sprintf("specialize_%s_checksums.txt", o.version)}
	for _, p := range o.platforms {
		binary, err := build(p)
		if err != nil {
			return err
		}
		program, extension, pack := "specialize", "tar.gz", tarGzipOf
		if p.os == "windows" {
			program, extension, pack = "specialize.exe", "zip", zipOf
		}
		archive := file{name: fmt.Sprintf("specialize_%s_%s_%s.%s", o.version, p.os, p.arch, extension)}
		if archive.data, err = pack(file{name: program, mode: 0o755, data: binary}); err != nil {
			return err
		}
		archives = append(archives, archive)
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(archive.data), archive.name)
	}
	return save(o.out, append(archives, sums)...)
}
