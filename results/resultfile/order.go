package resultfile

import (
	"errors"
	"fmt"
	"hash/maphash"

	"commbench/results"
)

var (
	errRepeated = errors.New("it repeats an earlier line, or is out of order")
	errMissing  = errors.New("a line before it is missing")
)

// An order notices the records of a file that are repeated or missing, either of which would give wrong totals.
type order struct {
	records int
	// Format 1 does not number its records. There seen has each line's hash, and latest the last step.
	seen   map[uint64]bool
	seed   maphash.Seed
	latest results.Record
}

// next takes the record that a line holds, before it is added to the run.
func (o *order) next(run *results.Run, record results.Record, line []byte) error {
	o.records++
	switch {
	case record.Header != nil:
		return nil
	case run.Header.Format == 1:
		return o.nextOfFormat1(run, record, line)
	case record.Number < o.records:
		return errRepeated
	case record.Number > o.records:
		return fmt.Errorf("%w (this is record %d, and %d was due)", errMissing, record.Number, o.records)
	}
	return nil
}

func (o *order) nextOfFormat1(run *results.Run, record results.Record, line []byte) error {
	if o.seen == nil {
		o.seen = map[uint64]bool{}
		o.seed = maphash.MakeSeed()
	}
	hash := maphash.Bytes(o.seed, line)
	if o.seen[hash] {
		return errRepeated
	}
	o.seen[hash] = true
	skipsStep := record.Launch == o.latest.Launch && record.Step > o.latest.Step+1
	lacksStart := record.Launch != o.latest.Launch && record.Step > 0
	profile := run.Profile
	lacksRank := record.End != nil && profile != nil && profile.Partial == "" && len(profile.Seen) < profile.Ranks
	o.latest = results.Record{Launch: record.Launch, Step: record.Step}
	if skipsStep || lacksStart || lacksRank {
		return errMissing
	}
	return nil
}
