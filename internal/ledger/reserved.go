package ledger

// NoCluster is the name of the plan for reservations that belong to no cluster. No cluster gets one of its VLANs,
// unless a Network or a claim asks for just that id.
const NoCluster = "reserved"

// vlansReservedEverywhere returns the VLANs of the plan [NoCluster]. A real cluster of that name keeps its plan to itself.
func (s *settlement) vlansReservedEverywhere() []IDs {
	shared := s.sites[NoCluster]
	if shared == nil || len(shared.requests)+len(shared.vlans) > 0 {
		return nil
	}
	var reserved []IDs
	for _, v := range shared.VLANs {
		if v.Reserved {
			reserved = append(reserved, v.IDs)
		}
	}
	return reserved
}
