package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/specialize/specialize/internal/pipeline/source"
)

const (
	// maxChart is the most bytes that a chart unpacks to. Helm has this limit for each archive, and we for all together.
	maxChart = 100 << 20
	// maxNesting is how deep subcharts may lie in each other.
	maxNesting = 20
)

var errTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MiB; leave out what is not needed, with .helmignore", maxChart>>20)

// subchartArchive matches the path of an archive that Helm takes for a subchart.
var subchartArchive = regexp.MustCompile(`^(charts/[^/]+/)*charts/[^/_.][^/]*\.tgz$`)

// unpacker gathers the files of a chart within the limits.
type unpacker struct {
	files []*archive.BufferedFile
	left  int64
}

// add takes in a file. A subchart's archive becomes a folder.
func (u *unpacker) add(name string, data []byte) error {
	u.left -= int64(len(data))
	switch {
	case u.left < 0:
		return errTooLarge
	case strings.Count(name, "charts/") > maxNesting:
		return fmt.Errorf("its subcharts are nested deeper than the limit of %d; flatten them", maxNesting)
	case !subchartArchive.MatchString(name):
		u.files = append(u.files, &archive.BufferedFile{Name: name, Data: data})
		return nil
	}
	if err := u.unpack(name+".d", data); err != nil {
		return fmt.Errorf("%s: %w", path.Base(name), err)
	}
	return nil
}

// unpack takes in the files of an archive, and puts them into a folder.
func (u *unpacker) unpack(folder string, data []byte) error {
	if err := checkArchive(data, u.left); err != nil {
		return err
	}
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	for _, file := range files {
		if err := u.add(path.Join(folder, file.Name), file.Data); err != nil {
			return err
		}
	}
	return nil
}

// checkArchive finds what Helm lets pass: a path that starts outside the archive, a link, and a wrong checksum.
func checkArchive(data []byte, limit int64) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	limited := &io.LimitedReader{R: unzipped, N: limit}
	entries := tar.NewReader(limited)
	for err == nil {
		var header *tar.Header
		header, err = entries.Next()
		switch {
		case err != nil:
		case !source.IsWithin(strings.ReplaceAll(header.Name, `\`, "/")):
			return fmt.Errorf("it has the path %q, which leads out of it; get the chart from a source that you trust", header.Name)
		case header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink:
			return fmt.Errorf("it has the link %q; pack the chart with `helm package`, which takes the file itself", header.Name)
		case header.Size > limited.N:
			return errTooLarge
		}
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, limited)
	}
	if limited.N <= 0 {
		return errTooLarge
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(err error) error {
	return fmt.Errorf("it is damaged, or no chart's archive (%w); get it again with `helm pull`", err)
}
