package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const labelledNodeItem = `- apiVersion: v1
  kind: Node
  metadata:
    name: gpu-%05[1]d
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: gpu-%05[1]d
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-%017[2]x
      topology.k8s.aws/network-node-layer-2: nn-1%016[3]x
      topology.k8s.aws/network-node-layer-3: nn-2%016[4]x
      topology.kubernetes.io/zone: us-east-1a
    annotations:
      internal.config.kubernetes.io/path: gpu-%05[1]d.yaml
  spec:
    providerID: aws:///us-east-1a/i-%017[1]x
  status:
    capacity:
      cpu: "192"
      memory: 2097152Mi
      nvidia.com/gpu: "8"
      pods: "110"
`

// fatTree returns what ibnetdiscover prints for three tiers: 32 hosts on a leaf of each rail, and 16 such groups in a
// pod, with 32 spines for each rail. Every switch has as many cables up as down.
func fatTree(hosts, rails int) string {
	const perLeaf, groupsPerPod, spines = 32, 16, 32
	var text strings.Builder
	var order []string
	switches := map[string]*strings.Builder{}
	ids, ports := map[string]int{}, map[string]int{}
	plug := func(name string) (id, port int) {
		if switches[name] == nil {
			order, switches[name], ids[name] = append(order, name), &strings.Builder{}, len(order)
		}
		ports[name]++
		return ids[name], ports[name]
	}
	link := func(a, b string) {
		idA, portA := plug(a)
		idB, portB := plug(b)
		const line = "[%d]\t\"S-%016x\"[%d]\t\t# \"MF0;%s:MQM9700/U1\" lid 3 4xNDR\n"
		fmt.Fprintf(switches[a], line, portA, idB, portB, b)
		fmt.Fprintf(switches[b], line, portB, idA, portA, a)
	}
	for i := range hosts * rails {
		host, rail := i/rails, i%rails
		leaf := fmt.Sprintf("leaf-%03d-%d", host/perLeaf, rail)
		id, port := plug(leaf)
		fmt.Fprintf(switches[leaf], "[%d]\t\"H-%016x\"[1](%016[2]x) \t\t# \"gpu-%05d mlx5_%d\" lid 7 4xNDR\n", port, i, host, rail)
		fmt.Fprintf(&text, "\nvendid=0x2c9\ndevid=0x1021\nsysimgguid=0x%016x\ncaguid=0x%016[1]x\nCa\t1 \"H-%016[1]x\"\t\t# \"gpu-%05d mlx5_%d\"\n"+
			"[1](%016[1]x) \t\"S-%016[4]x\"[%d]\t\t# lid 7 lmc 0 \"MF0;%s:MQM9700/U1\" lid 3 4xNDR\n", i, host, rail, id, port, leaf)
		spine := fmt.Sprintf("spine-%02d-%d-%02d", host/perLeaf/groupsPerPod, rail, host%spines)
		link(leaf, spine)
		link(spine, fmt.Sprintf("core-%02d-%02d-%d", host%spines, host/perLeaf%groupsPerPod, rail/2))
	}
	for _, name := range order {
		fmt.Fprintf(&text, "\nvendid=0x2c9\nSwitch\t65 \"S-%016x\"\t\t# \"MF0;%s:MQM9700/U1\" enhanced port 0 lid 3 lmc 0\n%s", ids[name], name, switches[name])
	}
	return text.String()
}

func benchHyperNode(b *bench) error {
	capture := fatTree(10_000, 8)
	if err := b.write("fabric.out", capture); err != nil {
		return err
	}
	fold := job{args: []string{"hypernode", "site", "--", "source=ibnetdiscover", "data=@fabric.out"}}
	first := fold
	first.prepare = func() error { return errors.Join(os.RemoveAll(b.path("site")), os.Mkdir(b.path("site"), 0o777)) }
	c, err := b.measure(3, first)
	if err != nil {
		return err
	}
	row(fmt.Sprintf("hypernode, 10,000 hosts with 8 rails (%d MB)", len(capture)>>20), c, "target 2 s")
	if c, err = b.measure(3, fold); err != nil {
		return err
	}
	row("hypernode, the same again over its own output", c, "target 2 s")

	var list strings.Builder
	list.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	for i := range 10_000 {
		fmt.Fprintf(&list, labelledNodeItem, i, i/4096, i/512, i/32)
	}
	return b.filterRow("hypernode, 10,000 labelled Nodes", list.String(), "hypernode", "--", "preset=aws")
}
