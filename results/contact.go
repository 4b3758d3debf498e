package results

// Contact records a first contact in which some ranks did not reach each other, or hardly did.
type Contact struct {
	// Hosts names each rank's host.
	Hosts []string `json:"hosts"`
	// Sparse says that each rank tried a few partners, not all.
	Sparse bool `json:"sparse,omitempty"`
	// Fine says that the messages grew in small steps, in a launch that was made to look at a failure.
	Fine     bool             `json:"fine,omitempty"`
	Failures []ContactFailure `json:"failures"`
	// Duplicate is an address that several hosts have, none of which reached another.
	Duplicate *DuplicateAddress `json:"duplicate_address,omitempty"`
}

// FirstContactBytes is the size of the first message between two ranks.
const FirstContactBytes = 8

// A ContactFailure is a pair of ranks whose exchange of growing messages stopped, or was given up.
type ContactFailure struct {
	A int `json:"a"`
	B int `json:"b"`
	// Passed is the largest message that went both ways, or 0. Pending is the one that then did not.
	Passed  int `json:"passed_bytes"`
	Pending int `json:"pending_bytes,omitempty"`
	// Trips counts the round trips that ended, and Stalls those of them that took far longer than the ones before.
	Trips  int `json:"trips,omitempty"`
	Stalls int `json:"stalls,omitempty"`
	// Recoveries counts the round trips that were quick again right after a long one.
	Recoveries int `json:"recoveries,omitempty"`
	// Bytes went each way in ElapsedNs, which begins once the two are connected.
	Bytes     int64 `json:"bytes,omitempty"`
	ElapsedNs int64 `json:"elapsed_ns,omitempty"`
	// StalledNs is the part of that time which was spent in stalls, the unfinished one included.
	StalledNs int64 `json:"stalled_ns,omitempty"`
	// ResumedNs is the part of StalledNs which was spent in stalls that ended.
	ResumedNs int64 `json:"resumed_ns,omitempty"`
	// Resent is how many packets the host of rank A had to send again meanwhile.
	Resent int64 `json:"resent,omitempty"`
}

// TripsPerChanceStall says that one round trip in so many may stall by chance, as on any busy host.
const TripsPerChanceStall = 50

// StallsOften reports whether the pair stalled more often than chance explains.
func (f ContactFailure) StallsOften() bool { return f.Stalls > f.Trips/TripsPerChanceStall }

// A DuplicateAddress is one that several hosts have, as a container bridge's is.
// An MPI library that dials it reaches its own host.
type DuplicateAddress struct {
	Address   string   `json:"address"`
	Interface string   `json:"interface"`
	Hosts     []string `json:"hosts"`
	// Setting is the variable that keeps the library in use off that interface.
	Setting string `json:"setting"`
}
