package cli

import (
	"io"
	"sync"
	"time"

	"github.com/jedib0t/go-pretty/v6/progress"
)

// progressBar draws how far a run has come, once it has taken long enough for someone to wonder.
type progressBar struct {
	out     io.Writer
	started time.Time

	mu       sync.Mutex
	tracker  *progress.Tracker
	rendered chan struct{}
}

func newProgressBar(out io.Writer) *progressBar { return &progressBar{out: out, started: time.Now()} }

func (b *progressBar) update(done, total int) {
	const patience = 300 * time.Millisecond
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tracker == nil {
		if time.Since(b.started) < patience {
			return
		}
		b.start()
	}
	b.tracker.UpdateTotal(int64(total) + 1) // the bar ends when the run does
	b.tracker.SetValue(max(int64(done), b.tracker.Value()))
}

func (b *progressBar) start() {
	b.tracker, b.rendered = &progress.Tracker{Message: "specializing", RemoveOnCompletion: true}, make(chan struct{})
	w := progress.NewWriter()
	w.SetOutputWriter(b.out)
	w.SetAutoStop(true)
	w.SetTrackerLength(40)
	w.SetUpdateFrequency(100 * time.Millisecond)
	w.Style().Visibility.Value = false
	w.AppendTracker(b.tracker)
	go func() {
		defer close(b.rendered)
		w.Render()
	}()
}

func (b *progressBar) close() {
	if b.tracker != nil {
		b.tracker.MarkAsDone()
		<-b.rendered
	}
}
