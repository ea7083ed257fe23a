package observed

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// CheckFreed refuses to free what a cluster's dump still shows. freed has the addresses and blocks by cluster, and disk may be nil.
func CheckFreed(list *krm.List, root *krm.Package, disk driver.Folder, freed map[string][]netip.Prefix) error {
	if len(freed) == 0 {
		return nil
	}
	known := map[string]string{}
	for _, o := range nephio.WorkloadCluster.In(root) {
		if site := workloadcluster.Name(o); freed[site] != nil {
			known[o.Name()] = site
		}
	}
	for site := range freed {
		known[site] = site
	}
	files, err := filesOf(list, disk, known)
	if err != nil {
		return err
	}
	dumps, err := readDumps(files, list.Items(), known)
	if err != nil {
		return err
	}
	var errs []error
	for _, cluster := range slices.Sorted(maps.Keys(freed)) {
		if d := dumps.of[cluster]; d != nil {
			errs = append(errs, d.checkFreed(cluster, retired{prefixes: freed[cluster]}))
		}
	}
	return errors.Join(errs...)
}

// filesOf returns the dumps of the known clusters. A run that has not asked for them as attachments finds them on the disk.
func filesOf(list *krm.List, disk driver.Folder, known map[string]string) ([]krm.File, error) {
	if disk == nil || len(list.Attachments) > 0 {
		return list.Attachments, nil
	}
	var files []krm.File
	for _, name := range disk.Others(Dir) {
		isDump := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
		if !isDump || (&dumps{known: known}).clusterOfFile(name) == "" {
			continue
		}
		data, err := disk.Read(name)
		if err != nil {
			return nil, err
		}
		files = append(files, krm.File{Path: name, Data: data})
	}
	return files, nil
}

func (d *dump) checkFreed(cluster string, freed retired) error {
	const ways = "dump the cluster again, or remove its dump if the cluster is gone"
	if d.unusable != "" {
		return fmt.Errorf("%s, so it cannot show that what reclaim would free on cluster %s is out of use; %s", d.unusable, cluster, ways)
	}
	var faults diag.Faults
	for _, o := range d.objects {
		if values := freed.among(slices.Concat(o.holds, d.configuredIn(o))); len(values) > 0 {
			faults.Addf("%w", o.from.Errorf("", "still has %s on cluster %s, which reclaim would hand out again; "+
				"delete it or let it follow the plan, as `specialize status` says, and then %s", diag.Some(values, ", "), cluster, ways))
		}
	}
	return faults.Err()
}

// configuredIn returns the addresses and pools in an operator's ConfigMap, while the Deployment that reads it is there.
func (d *dump) configuredIn(o *object) []netip.Prefix {
	reader := krm.ID{Type: operators.DeploymentType(), Namespace: o.id().Namespace, Name: o.id().Name}
	if !o.id().Is(krm.ConfigMap()) || d.get(reader) == nil {
		return nil
	}
	return operators.Configured(o.data())
}
