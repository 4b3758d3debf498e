package profile

import (
	"encoding/json"

	"commbench/results"
)

// A state is what a rank says of itself.
type state string

const (
	running  state = "running"
	finished state = "finished"
	aborted  state = "aborted"
	// exited is the state of a rank that left without MPI_Finalize.
	exited state = "exited"
	// unknownABI and outOfMemory are failures of the counter itself.
	unknownABI  state = "unknown-abi"
	outOfMemory state = "out-of-memory"
)

// A snapshot is all that a rank has counted so far. The counter sends each as one line of JSON.
type snapshot struct {
	results.RankProfile
	State state
	// Ranks is the size of MPI_COMM_WORLD.
	Ranks            int
	Library, Version string
	// Launch is the same for all ranks of a job, and may be empty.
	Launch string
	// Process tells a rank that connects again from another rank on its host.
	Process string
	// Barriers says that the rank still wants to use them.
	Barriers bool
	// Threads holds the counts, which each thread keeps for itself.
	Threads []results.RankProfile
}

// parseSnapshot reads a line. It refuses what could not be saved in a profile.
func parseSnapshot(line []byte) (s snapshot, ok bool) {
	if err := json.Unmarshal(line, &s); err != nil {
		return s, false
	}
	// A counter that does not know the ABI cannot ask for its rank, and counts nothing.
	return s, s.State == unknownABI || s.canBeTrue()
}

// isFinal reports whether the rank will send no more.
func (s *snapshot) isFinal() bool {
	return s.State == finished || s.State == aborted || s.State == exited
}

func (s *snapshot) canBeTrue() bool {
	isKnownState := s.isFinal() || s.State == running || s.State == outOfMemory
	if !isKnownState {
		return false
	}
	for _, thread := range s.Threads {
		if !thread.CanBeTrue(s.Ranks) {
			return false
		}
	}
	return s.CanBeTrue(s.Ranks)
}

// supersedes reports whether a snapshot is to replace an earlier one of the same process.
// A rank's old connection may deliver its last lines after the new one has delivered later ones.
func (s *snapshot) supersedes(earlier *snapshot) bool {
	if earlier.isFinal() || s.Rank != earlier.Rank || s.Ranks != earlier.Ranks {
		return false
	}
	return s.isFinal() || s.Seconds >= earlier.Seconds
}
