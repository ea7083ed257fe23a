// Package driver declares what the command line lends to the engine. Functions stay pure: they touch no disk and start
// no process, and ask the driver when they need that.
package driver

import (
	"crypto/sha256"
	"time"

	"github.com/specialize/specialize/lib/krm"
)

// Driver is what the command line lends to one run. The zero value lends nothing, as under kpt or in a pipe.
type Driver struct {
	// Folder is nil unless the run is on a folder.
	Folder Folder
	// Programs may run commands only if AllowExec is set, and images only if AllowContainers is.
	Programs                   Programs
	AllowExec, AllowContainers bool
	// Watch, if set, calls cancel when a script or a chart takes too long or adds more memory than growth, and then after
	// every WatchInterval until stop is called.
	Watch func(growth uint64, cancel func(reason string)) (stop func())
	// Memory lets the sites of a run share work.
	Memory *Memory
	// Cache lets runs share work. It is nil unless the run writes, or would write, the folder that it reads.
	Cache Cache
}

// Digest is a SHA-256 sum.
type Digest [sha256.Size]byte

// Cache keeps values from one run to the next. It may forget any of them. Many goroutines may call its methods.
type Cache interface {
	// Get returns what the last run has put under a key, or nil.
	Get(key Digest) []byte
	// Put keeps a value for the next run.
	Put(key Digest, value []byte)
}

// WatchInterval is short, so that a value which doubles again and again is seen while there is memory for the next one.
const WatchInterval = 2 * time.Millisecond

// Folder holds the files of a run's folder that are not among its objects. Paths have slashes, and are relative to the top
// of the folder. Many goroutines may call its methods.
type Folder interface {
	// Generated returns the files of each generated site package, by its folder. They have not been read.
	Generated() map[string][]string
	// Others returns the sorted paths, below dir, of all other files that were not parsed.
	Others(dir string) []string
	// Read returns the bytes of a file that Generated or Others has named.
	Read(file string) ([]byte, error)
	// Replace says that a generated package is to hold just these files, and reports whether that is a change. With no
	// files, the package is removed. Nothing is written until the whole run has succeeded.
	Replace(dir string, files []krm.File) (changed bool, err error)
	// Digest sums up the files of a generated package, as Replace has left them. It is zero if there are none.
	Digest(dir string) (Digest, error)

	// Sources returns the sorted paths of all the files below dir, parsed or not, except those of generated packages.
	Sources(dir string) []string
	// ReadSource returns the bytes of a file that Sources(dir) has named. It refuses a link that leads out of dir.
	ReadSource(dir, file string) ([]byte, error)
	// WasParsed reports whether the run has looked for objects in a file.
	WasParsed(file string) bool
	// Charts returns the folders of the Helm charts in or below dir, except those that .krmignore lists.
	Charts(dir string) []string
	// InPlace reports whether the run writes the folder that it reads, and no clone of it.
	InPlace() bool
	// Consume says that a file has gone into the run's result, so that a clone gets no copy of it.
	Consume(file string)
}
