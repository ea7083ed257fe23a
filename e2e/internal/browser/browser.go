// Package browser opens a page from a file in headless Chromium, and records what the page asks for and complains of.
package browser

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"gotest.tools/v3/assert"
)

// Tab is an open page.
type Tab struct {
	// URL is the page's own.
	URL string

	t   testing.TB
	ctx context.Context

	mutex                sync.Mutex
	requests, complaints []string
}

// Open starts a browser that resolves no host name, and ends with the test. chromedp turns its sandbox off only for root.
func Open(t testing.TB, page string) *Tab {
	t.Helper()
	const patience = 3 * time.Minute // chromedp waits for ever for an element that never comes
	chromium, err := exec.LookPath("chromium")
	assert.NilError(t, err, "run `make e2e-tools`")
	file := filepath.Join(t.TempDir(), "page.html")
	assert.NilError(t, os.WriteFile(file, []byte(page), 0o666))
	tab := &Tab{URL: (&url.URL{Scheme: "file", Path: file}).String(), t: t}

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.StartTimeout(patience), chromedp.Flag("window-size", "1200,900"),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	tab.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(tab.record))
	t.Cleanup(cancel)
	tab.Do(chromedp.Navigate(tab.URL))
	return tab
}

func (tab *Tab) record(event any) {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(event.Request.URL, "data:") {
			tab.requests = append(tab.requests, event.Request.URL)
		}
	case *log.EventEntryAdded:
		if event.Entry.Level == "error" || event.Entry.Level == "warning" {
			tab.complaints = append(tab.complaints, event.Entry.Text)
		}
	case *runtime.EventExceptionThrown:
		tab.complaints = append(tab.complaints, event.ExceptionDetails.Text+" "+event.ExceptionDetails.Exception.Description)
	}
}

// Seen returns the URLs that were asked for, the page's own included, and the script's errors and what the page's policy blocked.
func (tab *Tab) Seen() (requests, complaints []string) {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	return slices.Clone(tab.requests), slices.Clone(tab.complaints)
}

// Do runs steps that must succeed.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	assert.NilError(tab.t, chromedp.Do(tab.ctx, steps...))
}

// Resize gives the page a screen of that size, in CSS pixels.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(width, height))
}

// Load opens the page afresh at a link such as #site-edge01.
func (tab *Tab) Load(link string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(tab.URL+link))
}

// Ask returns the value of a JavaScript expression.
func Ask[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](expression))
	assert.NilError(tab.t, err)
	return value
}

// Type replaces a field's text by pressing keys.
func (tab *Tab) Type(field, text string) {
	tab.t.Helper()
	Ask[bool](tab, "document.querySelector("+strconv.Quote(field)+").select(), true")
	tab.Do(chromedp.SendKeys(chromedp.CSS(field), "\b"+text))
}

// Shown returns the text of each element that matches the selector and is displayed, with single spaces.
func (tab *Tab) Shown(selector string) []string {
	tab.t.Helper()
	texts := Ask[[]string](tab, "[...document.querySelectorAll("+strconv.Quote(selector)+")].filter(e => e.checkVisibility()).map(e => e.textContent)")
	for i, text := range texts {
		texts[i] = strings.Join(strings.Fields(text), " ")
	}
	return texts
}
