// Package faults runs the real binary while things go wrong around it: kills, full disks, rival runs and huge inputs.
package faults
