package cli

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// withoutSecrets returns results that quote no secret. A script, a chart or a library can put any value into its error, so
// this is the one place where a finished text is searched. disk is nil in a pipe.
func withoutSecrets(results krm.Results, objects []*krm.Object, disk driver.Folder) krm.Results {
	if len(results) == 0 || len(results) == 1 && results[0].Severity == krm.Info {
		return results // nothing, or only the summary
	}
	secrets := secret.ValuesOf(objects)
	if disk != nil && results.Failed() {
		addSecretsOfCharts(secrets, results, disk)
	}
	results = slices.Clone(results)
	for i := range results {
		results[i].Detail = secrets.Hide(results[i].Detail)
	}
	return results
}

// addSecretsOfCharts reads the values files, and the earlier output of the packages that the results are about.
func addSecretsOfCharts(secrets *secret.Values, results krm.Results, disk driver.Folder) {
	for _, file := range disk.Sources(layout.Values) {
		text, _ := disk.ReadSource(layout.Values, file) // the run has reported a file that it needs and cannot read
		secrets.AddChartValues(text)
	}
	generated := disk.Generated()
	for _, result := range results {
		site, _ := layout.InSites(cmp.Or(result.Package, result.File))
		dirs := []string{site.Dir()}
		if len(result.Sites) > 0 {
			dirs = append(dirs, path.Join(layout.Sites, result.Sites[0]))
		}
		for _, dir := range dirs {
			for _, file := range generated[dir] {
				text, _ := disk.Read(file) // likewise
				secrets.AddFile(file, text)
			}
			delete(generated, dir)
		}
	}
}

// encryptedIn returns the encrypted documents. It parses only those that mention SOPS.
func encryptedIn(objects []*krm.Object) []*krm.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *krm.Object) bool {
		if !secret.Is(o) && !o.Is(krm.ConfigMap()) {
			return true
		}
		text, err := o.YAML()
		return err != nil || !bytes.Contains(text, []byte("sops")) || !secret.IsEncrypted(o)
	})
}

// checkUnchanged refuses a run that has edited an encrypted document.
func checkUnchanged(encrypted []*krm.Object) error {
	var errs []error
	for _, o := range encrypted {
		if o.Changed() {
			errs = append(errs, o.Errorf("is encrypted, and SOPS would refuse it after this change; list its file in .krmignore, or change it with sops"))
		}
	}
	return errors.Join(errs...)
}
