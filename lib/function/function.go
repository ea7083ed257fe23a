// Package function declares KRM functions as values. Drivers (the command line, render, the images, the golden tests)
// work from such values, and know no function by name.
package function

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// APIVersion is that of this project's own kinds.
const APIVersion = "specialize.krm/v1alpha1"

// ImagePrefix starts the last part of this project's image names.
const ImagePrefix = "specialize-"

// Info describes a function.
type Info struct {
	// Name is the subcommand, such as "kube-version".
	Name string
	// Summary is one line, with no full stop.
	Summary string
	// Doc is the manual page in Markdown, without a title or a table of the settings.
	Doc string
	// Example is one or more command lines, with which its help ends.
	Example string
	// Attach is a folder whose files directory mode hands over unparsed, as [krm.List.Attachments].
	Attach string
	// SeesBlueprints keeps the objects under [BlueprintsDir] in the list. Other functions never meet them.
	SeesBlueprints bool
	// Generates says that the function writes a fleet's site packages through the driver, which then does not parse them.
	Generates bool
	// StoresSettings makes the function read the top package's object of its config kind that is annotated
	// specialize.krm/default: "true".
	StoresSettings bool
	// RunsSteps says that the function runs packages' pipelines, so its command has the flags that allow outside steps.
	RunsSteps bool
	// Stateless says that the result depends on nothing but the objects and the settings, and so not on [Host.Previous]
	// or on the cluster's files. A fleet then runs the function once for all sites with equal inputs.
	Stateless bool
	// ReadsConfig lets the functionConfig be of any kind, and have any keys: the function reads [Call.Config] itself.
	ReadsConfig bool
	// AnyKey lets key=value arguments have any key. They reach the function as the data of a ConfigMap in [Call.Config].
	AnyKey bool
	// Replaces is the last part of the name of another project's image that the function stands in for, if any.
	Replaces string
	// Resources holds the kinds that the function defines for a cluster to hold.
	Resources []Resource
	// Claims says what the function has to do with a package's claims.
	Claims Claims
	// Requests holds the annotations by which a workload asks for the function.
	Requests []string
	// RunsOnce says that a second run on its own output may change it again, as a script that adds a container does.
	RunsOnce bool
	// ValueKeys is set by a function that takes Overrides' values as its arguments. It returns the keys that the
	// function reads in a package.
	ValueKeys func(*krm.Package) []string
}

// Claims says what a function has to do with claims. A fleet first learns what each package claims, and runs only the
// steps that can change the answer.
type Claims int

const (
	// MayClaim is for a function that may write a claim, or something that leads to one.
	MayClaim Claims = iota
	// ClaimsForRequirements is for a part of `all` that turns requirements into claims.
	ClaimsForRequirements
	// ClaimsBySettings is for a function whose claims depend on its settings alone.
	ClaimsBySettings
	// MakesNoClaims is for a function that only fits objects to a cluster.
	MakesNoClaims
)

// Kind returns the kind of the function's own functionConfig, such as "KubeVersion".
func (i Info) Kind() string {
	var kind strings.Builder
	for word := range strings.FieldsFuncSeq(i.Name, func(r rune) bool { return r == '-' }) {
		kind.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return kind.String()
}

// Image returns the last part of the name of the function's container image, such as "specialize-kube-version".
func (i Info) Image() string { return ImagePrefix + i.Name }

// Function is a pure KRM function.
type Function struct {
	Info
	// Settings is what the function can be told, in the order of its settings struct.
	Settings []Setting

	run func(*Context) error
}

// New declares a function. S is the struct of its settings: see [Setting].
func New[S any](info Info, run func(*Call[S]) error) Function {
	f := Function{Info: info, Settings: settingsOf(reflect.TypeFor[S](), nil)}
	f.run = func(c *Context) error {
		call := &Call[S]{Context: c}
		if err := decode(&call.Settings, c); err != nil {
			return err
		}
		return run(call)
	}
	return f
}

// Input is what a function is given beside its objects.
type Input struct {
	// Config is the functionConfig, if there is one.
	Config *krm.Object
	// Args is the settings given as key=value. They win over Config.
	Args map[string]string
	// Host is what the driver knows about the run.
	Host Host
}

// Host is what a driver knows and the objects cannot tell. The zero value is a plain filter.
type Host struct {
	// Directory is true when the objects are a whole folder, so that no sibling of theirs is rendered unseen.
	Directory bool
	// RootAbove is the plan root above that folder, if there is one.
	RootAbove string
	// Pipeline is true when the settings come from a Kptfile, and so would apply again on every render.
	Pipeline bool
	// RequireReady is true when the user wants the run to fail unless everything is ready: see [Context.NotReady].
	RequireReady bool
	// Preview is true when the result is only compared and shown, and so need not be safe to merge.
	Preview bool
	// Previous is the package as it was last generated, if the driver has it.
	Previous []*krm.Object
	// Facts reads one of the files that a fleet keeps about the package's cluster, which a site setting names as @NAME.
	// It is set only for a package that a fleet generates.
	Facts func(name string) (krm.File, error)
	// Renamed is the former name of each cluster or package that this run renames, by its new name.
	Renamed map[string]string
	// Progress, if set, is told how far a long run has come. It may be called from several goroutines.
	Progress func(done, total int)
	// Driver is what the command line lends to the built-in functions.
	Driver driver.Driver
}

// Run applies the function to the list. If the results have Failed, the list may be half edited and must be dropped.
func (f Function) Run(list *krm.List, in Input) krm.Results {
	if f.AnyKey {
		in = argsAsData(in)
	}
	c := &Context{Config: in.Config, Host: in.Host, name: f.Name, settings: f.Settings}
	items := list.Items()
	if !f.SeesBlueprints && list.Dir == "" && slices.ContainsFunc(items, isBlueprint) {
		items = slices.DeleteFunc(slices.Clone(items), isBlueprint)
		if !IsFleet(items) {
			c.Warnf("%s/ was skipped, since a fleet keeps its blueprints there; to work on it, run %s on that folder", BlueprintsDir, f.Name)
		}
	}
	list.View(list.Dir, items, func(view *krm.List) {
		c.List = view
		err := parallel.Guard(func() (err error) {
			if c.given, err = f.Given(in); err != nil {
				return err
			}
			if c.given, err = f.withStored(c, c.given); err != nil {
				return err
			}
			return f.run(c)
		})
		// A field of the wrong type reads as empty, so its fault comes before whatever followed from it.
		var faults krm.Results
		faults.Add(krm.Error, view.Err())
		if in.Config != nil {
			faults.Add(krm.Error, in.Config.Err())
		}
		c.results = append(faults, c.results...)
		c.Fail(err)
	})
	return c.results.Unique()
}

// Context is one run of a function, less its typed settings.
type Context struct {
	// List holds the objects, to be edited in place.
	List *krm.List
	// Config is the functionConfig, or nil.
	Config *krm.Object
	// Host is what the driver knows about the run.
	Host Host

	name     string
	settings []Setting
	given    map[string]string
	storedIn map[string]*krm.Object // for the keys of given that are stored settings
	results  krm.Results
}

// Call is one run of a function with settings S.
type Call[S any] struct {
	*Context
	// Settings is what the function was told, with defaults for the rest. It has no site settings: see SettingsFor.
	Settings S
}

// Fail reports an error and lets the function go on to find more. Like Warn and Note, it ignores nil.
func (c *Context) Fail(err error) { c.results.Add(krm.Error, err) }

// Warn reports something that the user should look at.
func (c *Context) Warn(err error) { c.results.Add(krm.Warning, err) }

// Note reports something that needs no action.
func (c *Context) Note(err error) { c.results.Add(krm.Info, err) }

// NotReady reports something that is not ready and has no Kptfile to say so. It is a warning, or an error if the host
// requires readiness.
func (c *Context) NotReady(err error) {
	if c.Host.RequireReady {
		c.Fail(err)
	} else {
		c.Warn(err)
	}
}

// Warnf is Warn for a message that is about no one object.
func (c *Context) Warnf(format string, args ...any) { c.Warn(fmt.Errorf(format, args...)) }

// Notef is Note for a message that is about no one object.
func (c *Context) Notef(format string, args ...any) { c.Note(fmt.Errorf(format, args...)) }

// Report takes over the results of another run, and reports whether that run succeeded.
func (c *Context) Report(results krm.Results) bool {
	c.results = append(c.results, results...)
	return !results.Failed()
}

// Revise replaces the results so far, for a chain that can say them better than its steps.
func (c *Context) Revise(revise func(krm.Results) krm.Results) { c.results = revise(c.results) }

// Results returns what has been reported so far.
func (c *Context) Results() krm.Results { return c.results }

// Failed reports whether an error has been reported so far.
func (c *Context) Failed() bool { return c.results.Failed() }

// ArgsFor returns those of this run's given settings that next also has, for a chain to pass on.
func (c *Context) ArgsFor(next Function) map[string]string {
	args := map[string]string{}
	for key, value := range c.given {
		if _, known := next.Setting(key); known {
			args[key] = value
		}
	}
	return args
}
