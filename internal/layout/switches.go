package layout

// SwitchesKey is the annotation of a HyperNode that lists the switches it stands for, one to a line.
const SwitchesKey = "specialize.krm/switches"
