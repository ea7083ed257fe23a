// Package lab sends packets through generated sites. Network namespaces in a QEMU guest stand for nodes, pods and routers.
//
// The nodes get only what node-network wrote, the pods only what the real CNI plugins make of the NADs, and the routers
// only the frr template, in real FRR. The lab adds the cables, the routers' links and VRF devices, and a backbone.
package lab
